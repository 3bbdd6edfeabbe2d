"""Tempter of the Bone, by walking every path. Compiled, because an open 6×6 board has millions."""

from typing import Any

import numpy as np
from numba import njit
from numpy.typing import NDArray

Array = NDArray[Any]
FLOOR, WALL, START, DOOR = range(4)
MOVES = ((-1, 0), (1, 0), (0, -1), (0, 1))


@njit(cache=True)
def walk(board: Array, seconds: int, enough: int, path: Array) -> int:
    """Counts the paths that enter the door at exactly `seconds`, stopping at `enough` of them.

    `path[t]` is the dog's row, column and number of moves tried at second t.
    """
    rows, cols = board.shape
    entered = np.zeros((rows, cols), np.bool_)
    for row in range(rows):
        for col in range(cols):
            if board[row, col] == START:
                path[0, 0], path[0, 1], path[0, 2] = row, col, 0
                entered[row, col] = True
    found = now = 0
    while now >= 0:
        row, col, tried = path[now, 0], path[now, 1], path[now, 2]
        at_door = board[row, col] == DOOR
        if at_door and now == seconds:
            found += 1
            if found == enough:
                break
        if at_door or now == seconds or tried == len(MOVES):
            entered[row, col] = False
            now -= 1
            continue
        path[now, 2] += 1
        row, col = row + MOVES[tried][0], col + MOVES[tried][1]
        if 0 <= row < rows and 0 <= col < cols and board[row, col] != WALL and not entered[row, col]:
            now += 1
            path[now, 0], path[now, 1], path[now, 2] = row, col, 0
            entered[row, col] = True
    return found


@njit(cache=True)
def escapes(boards: Array, rows: Array, cols: Array, seconds: Array) -> Array:
    """For each board, 1 if the dog can escape and 0 if not."""
    answers = np.zeros(len(boards), np.int64)
    path = np.zeros((boards.shape[1] * boards.shape[2], 3), np.int64)
    for case in range(len(boards)):
        answers[case] = walk(boards[case, : rows[case], : cols[case]], seconds[case], 1, path)
    return answers


def route(board: Array, seconds: int) -> list[tuple[int, int]] | None:
    """The dog's cell at each second, or None."""
    path = np.zeros((board.size, 3), np.int64)
    if not walk(board, seconds, 1, path):
        return None
    return [(row, col) for row, col, _ in path[: seconds + 1].tolist()]
