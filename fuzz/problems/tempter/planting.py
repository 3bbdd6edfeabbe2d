"""Boards built around a random path."""

import numpy as np
from numba import njit

from ...core.arrays import Array
from .format import DOOR, FLOOR, START

SIDES = ((0, 1), (1, 0), (0, -1), (-1, 0))


@njit(cache=True)
def carve(grid: Array, rows: Array, cols: Array, lengths: Array, hugging: Array, rng: np.random.Generator) -> Array:
    """Clears a path of up to `lengths` steps from a start to a door on each board. Returns the steps taken.

    With probability `hugging` a step goes where the fewest ways lead on, which tends to fill the board.
    """
    steps = np.zeros(len(grid), np.int64)
    for case in range(len(grid)):
        # One bit a cell, eight to a row, inside a margin of one.
        unused = 0
        for row in range(rows[case]):
            unused |= ((1 << cols[case]) - 1) << (8 * row + 9)
        place = 8 * int(rng.random() * rows[case]) + int(rng.random() * cols[case]) + 9
        start = place
        while steps[case] < lengths[case]:
            unused ^= 1 << place
            draw = rng.random()
            hug, first = draw < hugging[case], int(draw * 2**20)
            best, fewest = -1, 9
            for turn in range(4):
                down, right = SIDES[(first + turn * (1 + (first >> 1 & 2))) & 3]
                ahead = place + 8 * down + right
                if unused >> ahead & 1:
                    ways = (unused >> (ahead - 1) & 1) + (unused >> (ahead + 1) & 1)
                    ways += (unused >> (ahead - 8) & 1) + (unused >> (ahead + 8) & 1)
                    rank = 5 if ways == 0 else ways * hug
                    if rank < fewest:
                        best, fewest = ahead, rank
            if best < 0:
                break
            place = best
            steps[case] += 1
            grid[case, (place >> 3) - 1, (place & 7) - 1] = FLOOR
        grid[case, (start >> 3) - 1, (start & 7) - 1] = START
        grid[case, (place >> 3) - 1, (place & 7) - 1] = DOOR
    return steps
