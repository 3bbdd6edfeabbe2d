"""Counts of the textbook search: right, down, up, left, with the two classic prunings."""

import numpy as np
from numba import njit
from numba.cpython.unsafe.numbers import trailing_zeros

from ...core.arrays import Array
from ...model.batch import Batch
from ...solvers.tempter import count_cells, flooded, load

CALLS, PATHS, STATES = range(3)
# The columns of a stack frame.
DOG, FLOOR, WAYS, KEY, BEFORE = range(5)
STEPS = np.array([1, 8, -8, -1])
# Subtrees with fewer seconds left are cheaper to count again than to look up.
WORTH_REMEMBERING = 5
MEMO_BITS, STATE_BITS = 16, 24
# Shorter routes have searches too small to pay for clearing a full memo.
LONG_ROUTE = 24
MIXER = 0x2545F4914F6CDD1D


def nodes(batch: Batch) -> Array:
    """Calls of the search, pruned calls included, until it finds the first route."""
    return _count(batch.grid, batch.rows, batch.cols, batch.field("T"), CALLS)


def wins(batch: Batch) -> Array:
    """All routes that enter the door at second T."""
    return _count(batch.grid, batch.rows, batch.cols, batch.field("T"), PATHS)


def states(batch: Batch) -> Array:
    """Distinct (position, entered cells) among the calls."""
    return _count(batch.grid, batch.rows, batch.cols, batch.field("T"), STATES)


@njit(cache=True)
def _count(boards: Array, rows: Array, cols: Array, seconds: Array, what: int) -> Array:
    totals = np.zeros(len(boards), np.int64)
    frames = np.zeros((50, 5), np.int64)
    memo = np.zeros((1 << (MEMO_BITS if (seconds > LONG_ROUTE).any() else 10), 3), np.int64)
    for case in range(len(boards)):
        dog, door, floor = load(boards[case], rows[case], cols[case])
        if seconds[case] <= count_cells(floor) + 1:
            # A table of states as small as the board allows stays in the processor's cache.
            bits = min(STATE_BITS, 6 + count_cells(floor) // 2) if what == STATES else 0
            seen = np.zeros(1 << bits, np.int64)
            start, end = trailing_zeros(dog), trailing_zeros(door)
            totals[case] = _walk(start, end, floor, seconds[case], what, case + 1, frames, memo, seen)
    return totals


@njit(cache=True)
def _walk(
    start: int, door: int, board: int, seconds: int, what: int, owner: int, frames: Array, memo: Array, seen: Array
) -> int:
    """A failed subtree depends only on the floor that the dog can still reach, so it is counted once."""
    total, depth = 0, -1
    dog, floor, entering = start, board, True
    while entering or depth >= 0:
        if entering:
            entering = False
            left = seconds - depth - 1
            slack = left - abs((dog >> 3) - (door >> 3)) - abs((dog & 7) - (door & 7))
            if what == STATES and not _is_new(seen, floor | (dog + 1) << 48):
                continue
            total += what != PATHS
            if slack < 0 or slack % 2:
                continue
            key = 0
            if what != STATES and left >= WORTH_REMEMBERING:
                floor &= flooded(1 << dog, floor)
                key = floor | dog << 48 | left << 54
                slot = key * MIXER >> 40 & (len(memo) - 1)
                if memo[slot, 0] == key and memo[slot, 1] == owner:
                    total += memo[slot, 2]
                    continue
            depth += 1
            # One bit for each direction that is open, in the order of STEPS.
            near = (floor | (left == 1) << door) << 8 >> dog
            ways = (near >> 9 & 1) | (near >> 15 & 2) | (near << 2 & 4) | (near >> 4 & 8)
            frames[depth, DOG], frames[depth, FLOOR], frames[depth, WAYS] = dog, floor, ways
            frames[depth, KEY], frames[depth, BEFORE] = key, total
        ways = frames[depth, WAYS]
        if not ways:
            key = frames[depth, KEY]
            if key:
                slot = key * MIXER >> 40 & (len(memo) - 1)
                memo[slot, 0], memo[slot, 1], memo[slot, 2] = key, owner, total - frames[depth, BEFORE]
            depth -= 1
            continue
        frames[depth, WAYS] = ways & (ways - 1)
        dog = frames[depth, DOG] + STEPS[trailing_zeros(ways)]
        if dog == door:
            if what != PATHS:
                break
            total += 1
        else:
            floor, entering = frames[depth, FLOOR] ^ 1 << dog, True
    return total


@njit(cache=True)
def _is_new(table: Array, key: int) -> bool:
    slot = key * MIXER >> 32 & (len(table) - 1)
    for _ in range(len(table)):
        if table[slot] == key:
            return False
        if table[slot] == 0:
            table[slot] = key
            break
        slot = (slot + 1) & (len(table) - 1)
    return True
