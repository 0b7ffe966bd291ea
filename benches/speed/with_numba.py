"""Three rules in Numba, compiled before the clock starts. Prints seconds a trial, and the chance of success."""

import sys
import time

import numpy as np
from numba import njit
from numpy.random import Generator
from numpy.typing import NDArray

TRIALS = 4_000_000

Counts = NDArray[np.int64]


@njit(inline="always")
def roll(rng: Generator, sides: int) -> int:
    # In Numba this is several times faster than `rng.integers`.
    return int(rng.random() * sides) + 1


@njit
def ritual(rng: Generator, trials: int, counts: Counts) -> None:
    for _ in range(trials):
        own = roll(rng, 10) + roll(rng, 10)
        margin = own + 8 + 1 - (roll(rng, 10) + roll(rng, 10) + 11)
        result = 0 if own == 2 else 1 + int(margin > 0)
        for output, value in enumerate((int(result == 2), result, margin)):
            counts[output, value] += 1


@njit(inline="always")
def open_d6(rng: Generator) -> int:
    total = roll(rng, 6)
    while total % 6 == 0:
        total += roll(rng, 6)
    return total


@njit
def spell(rng: Generator, trials: int, counts: Counts) -> None:
    for _ in range(trials):
        positive, negative = open_d6(rng), open_d6(rng)
        boxcars = positive > 6 and negative > 6
        outcome = 12 + positive - negative - 10
        result = 2 if outcome >= 0 else int(outcome >= -10 and not boxcars)
        for output, value in enumerate((int(result == 2), result, outcome, int(boxcars), max(outcome, -1))):
            counts[output, value] += 1


@njit
def shaping(rng: Generator, trials: int, counts: Counts) -> None:
    for _ in range(trials):
        motes = turns = 0
        while motes < 15 and turns < 30:
            turns += 1
            for _ in range(10):
                face = roll(rng, 10)
                motes += int(face >= 7) + int(face == 10)
        cast = int(motes >= 15)
        for output, value in enumerate((cast, 2 + cast, 1 - cast, cast * turns)):
            counts[output, value] += 1


def main() -> None:
    rule = {"ritual": ritual, "spell": spell, "shaping": shaping}[sys.argv[1]]
    rng, counts = Generator(np.random.SFC64(1)), np.zeros((5, 256), np.int64)
    rule(rng, 0, counts)
    start = time.perf_counter()
    rule(rng, TRIALS, counts)
    print((time.perf_counter() - start) / TRIALS, counts[0, 1] / TRIALS)


main()
