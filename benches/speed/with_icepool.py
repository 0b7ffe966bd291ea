"""Exact jobs in icepool. Prints the seconds taken, without its import, and a sum of means."""

import sys
import time

from icepool import Die, d10


def keep() -> float:
    # Fifteen rolls of a die leave out as little as Sortilege does.
    return float(d10.explode(depth=14).highest(10, 5).mean())


def best() -> float:
    return float(d10.highest(20, 2).mean())


def sets() -> float:
    return float(d10.pool(10).largest_count().mean())


def motes_by_turn(pool: int, most: int) -> list[Die[int]]:
    roll = pool @ Die([0] * 6 + [1] * 3 + [2])
    by_turn = [Die([0])]
    for _ in range(30):
        by_turn.append((by_turn[-1] + roll).clip(None, most))
    return by_turn


def mean_turns(by_turn: list[Die[int]], cost: int) -> float:
    cast = [motes.probability(">=", cost) for motes in by_turn]
    return float(sum(turn * (cast[turn] - cast[turn - 1]) for turn in range(1, 31)) / cast[30])


def grid() -> float:
    """Each cell on its own, as Sortilege does it. This is far quicker than icepool's `time_to_sum`."""
    return sum(mean_turns(motes_by_turn(pool, cost), cost) for pool in range(4, 21) for cost in range(5, 41))


def shared() -> float:
    """The same grid, using the insight that one running total of motes serves all of a pool's costs."""
    totals = [motes_by_turn(pool, 40) for pool in range(4, 21)]
    return sum(mean_turns(by_turn, cost) for by_turn in totals for cost in range(5, 41))


def main() -> None:
    job = {"keep": keep, "best": best, "sets": sets, "grid": grid, "shared": shared}[sys.argv[1]]
    Die([1, 2]).mean()
    start = time.perf_counter()
    figure = job()
    print(time.perf_counter() - start, figure)


main()
