"""The textbook search with a choice of mistakes, for the misreadings that no change of board can express."""

import numpy as np
from numba import njit
from numba.cpython.unsafe.numbers import trailing_zeros

from ...core.arrays import Array
from ...model.problem import UNDECIDED
from ...solvers.tempter import count_cells, flooded, load

(
    START_UNMARKED,
    DOOR_CROSSED_ONCE,
    DOOR_UNMARKED,
    OPEN_MARKS_STAY,
    PRUNED_MARKS_STAY,
    DOOR_MARK_STAYS,
    FIRST_ARRIVAL_DECIDES,
    COUNTS_FREE_CELLS,
) = (1 << bit for bit in range(8))
# With these the answer depends on the order of the search, so no further pruning is safe.
ORDER_MATTERS = OPEN_MARKS_STAY | PRUNED_MARKS_STAY | DOOR_MARK_STAYS | FIRST_ARRIVAL_DECIDES
# A mistake can defeat every pruning. The search then gives up after this many steps.
PATIENCE = 1_000_000
# The columns of a stack frame.
DOG, TRIED, MARK = range(3)


@njit(cache=True)
def search(boards: Array, rows: Array, cols: Array, seconds: Array, mistakes: int, steps: Array) -> Array:
    """`steps` are the directions in the order tried, as offsets on a board of eight bits to a row."""
    answers = np.zeros(len(boards), np.int64)
    frames = np.zeros((51, 3), np.int64)
    for case in range(len(boards)):
        dog, door, floor = load(boards[case], rows[case], cols[case])
        if not mistakes & COUNTS_FREE_CELLS or seconds[case] <= count_cells(floor) + 1:
            unmarked = floor | door | (dog if mistakes & START_UNMARKED else 0)
            start, end = trailing_zeros(dog), trailing_zeros(door)
            answers[case] = _escapes(start, end, unmarked, seconds[case], mistakes, steps, frames)
    return answers


@njit(cache=True)
def _escapes(start: int, door: int, board: int, seconds: int, mistakes: int, steps: Array, frames: Array) -> int:
    dog, unmarked, now, entering = start, board, 0, True
    returns = 4 if mistakes & DOOR_UNMARKED else 1 if mistakes & DOOR_CROSSED_ONCE else 0
    for _ in range(PATIENCE):
        if now < 0:
            return 0
        if entering:
            entering = False
            left = seconds - now
            if dog == door and (left == 0 or mistakes & FIRST_ARRIVAL_DECIDES):
                return int(left == 0)
            fresh = unmarked >> dog & 1 == 1
            slack = left - abs((dog >> 3) - (door >> 3)) - abs((dog & 7) - (door & 7))
            pruned = slack < 0 or slack % 2 == 1
            ends_here = dog == door and not (returns and fresh)
            marks = now > 0 and fresh and not (dog == door and mistakes & DOOR_UNMARKED)
            if marks:
                unmarked ^= 1 << dog
            if not (pruned or mistakes & ORDER_MATTERS):
                reached = flooded(1 << dog, unmarked | 1 << door)
                pruned = count_cells(reached) - 1 + returns + (now == 0) < left or not reached >> door & 1
            stays = mistakes & (DOOR_MARK_STAYS if ends_here else PRUNED_MARKS_STAY if pruned else OPEN_MARKS_STAY)
            frames[now, DOG], frames[now, TRIED] = dog, len(steps) if pruned or ends_here else 0
            frames[now, MARK] = 1 << dog if marks and not stays else 0
        if frames[now, TRIED] == len(steps):
            unmarked |= frames[now, MARK]
            now -= 1
            continue
        dog = frames[now, DOG] + steps[frames[now, TRIED]]
        frames[now, TRIED] += 1
        # A door that was walked over once still counts when the dog comes back to it.
        if dog >= 0 and (unmarked >> dog & 1 or (dog == door and mistakes & DOOR_CROSSED_ONCE)):
            now, entering = now + 1, True
    return UNDECIDED
