"""Four exact jobs in icepool. Prints the seconds taken, without its import, and a sum of means."""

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


def grid() -> float:
    """The turns to cast for each pool and cost. One running total of motes serves all of a pool's costs."""
    die = Die([0] * 6 + [1] * 3 + [2])
    total = 0.0
    for pool in range(4, 21):
        roll, motes = pool @ die, Die([0])
        by_turn = [motes]
        for _ in range(30):
            motes = (motes + roll).clip(None, 40)
            by_turn.append(motes)
        for cost in range(5, 41):
            cast = [motes.probability(">=", cost) for motes in by_turn]
            total += float(sum(turn * (cast[turn] - cast[turn - 1]) for turn in range(1, 31)) / cast[30])
    return total


def main() -> None:
    job = {"keep": keep, "best": best, "sets": sets, "grid": grid}[sys.argv[1]]
    start = time.perf_counter()
    figure = job()
    print(time.perf_counter() - start, figure)


main()
