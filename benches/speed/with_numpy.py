"""Three rules in NumPy, in batches that fit the cache. Prints seconds a trial, and the chance of success."""

import sys
import time
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

BATCH = 1 << 15
BATCHES = 128
rng = np.random.Generator(np.random.SFC64(1))

Column = NDArray[np.int16]
Outputs = list[NDArray[np.generic]]


def roll(sides: int, shape: int | tuple[int, int]) -> Column:
    return rng.integers(1, sides + 1, shape, dtype=np.int16)


def ritual() -> Outputs:
    dice = roll(10, (4, BATCH))
    own = dice[0] + dice[1]
    margin = own - dice[2] - dice[3] + (8 + 1 - 11)
    safe = own != 2
    success = safe & (margin > 0)
    return [success, safe.view(np.int8) + success, margin + 128]


def open_d6() -> Column:
    total = roll(6, BATCH)
    going = np.flatnonzero(total == 6)
    while going.size:
        faces = roll(6, going.size)
        total[going] += faces
        going = going[faces == 6]
    return total


def spell() -> Outputs:
    positive, negative = open_d6(), open_d6()
    boxcars = (positive > 6) & (negative > 6)
    outcome = positive - negative + (12 - 10)
    success = outcome >= 0
    unharmed = success | ~(boxcars | (outcome < -10))
    return [success, unharmed.view(np.int8) + success, outcome + 128, boxcars, np.maximum(outcome + 1, 0)]


def shaping() -> Outputs:
    turns = np.zeros(BATCH, np.int8)
    going, motes = np.arange(BATCH), np.zeros(BATCH, np.int8)
    for turn in range(1, 31):
        dice = roll(10, (10, going.size))
        motes += ((dice >= 7).view(np.int8) + (dice == 10)).sum(axis=0, dtype=np.int8)
        turns[going] = turn
        short = np.flatnonzero(motes < 15)
        going, motes = going[short], motes[short]
        if not going.size:
            break
    turns[going] = 0
    cast = turns > 0
    return [cast, cast.view(np.int8) + 2, ~cast, turns]


def main(rule: Callable[[], Outputs]) -> None:
    counts = np.zeros((5, 256), np.int64)
    start = time.perf_counter()
    for _ in range(BATCHES):
        for output, values in enumerate(rule()):
            if values.dtype == bool:
                counts[output, 1] += np.count_nonzero(values)
            else:
                counts[output] += np.bincount(values, minlength=256)
    trials = BATCH * BATCHES
    print((time.perf_counter() - start) / trials, counts[0, 1] / trials)


main({"ritual": ritual, "spell": spell, "shaping": shaping}[sys.argv[1]])
