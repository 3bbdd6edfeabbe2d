"""Boards whose answer is known before the goal is placed.

Until the stone first passes over it the goal behaves as an empty cell. So one search of a board with no
goal labels each cell with the answer that a goal there would give.
"""

import numpy as np
from numba import njit
from numba.cpython.unsafe.numbers import trailing_zeros

from ...core.arrays import Array
from ...solvers.curling import first_hit, load, toggle
from .format import BLOCK, EMPTY, START

TRUE_RULES, BLOCKS_STAY, START_BARS, ONLY_STOPS = range(4)
SIDES = ((0, 1), (0, -1), (1, 0), (-1, 0))


@njit(cache=True)
def carve(grid: Array, rows: Array, cols: Array, throws: int, rng: np.random.Generator) -> None:
    """Puts a start on each board, and changes undecided cells so that some throws in a row are possible."""
    decided = np.zeros(grid.shape[1:], np.uint8)
    clear = 1
    for case in range(len(grid)):
        board = grid[case]
        decided[:] = 0
        row, col = int(rng.random() * rows[case]), int(rng.random() * cols[case])
        board[row, col], decided[row, col] = START, clear
        made = 0
        for _ in range(6 * throws):
            draw = int(rng.random() * 2**20)
            down, right = SIDES[draw & 3]
            reach = 2 + (draw >> 2) % (3 if draw >> 18 else 12)
            length = 1
            while 0 <= row + down * length < rows[case] and 0 <= col + right * length < cols[case]:
                if length >= reach and decided[row + down * length, col + right * length] != clear:
                    break
                length += 1
            else:
                continue
            for step in range(1, length):
                if not decided[row + down * step, col + right * step]:
                    board[row + down * step, col + right * step] = EMPTY
                    decided[row + down * step, col + right * step] = clear
            # The block stands on the board, and is clear for the throws that follow.
            board[row + down * length, col + right * length] = BLOCK
            decided[row + down * length, col + right * length] = clear
            row, col = row + down * (length - 1), col + right * (length - 1)
            made += 1
            if made == throws:
                break


@njit(cache=True)
def labels(grid: Array, rows: Array, cols: Array, most: int, rules: int, most_nodes: int) -> Array:
    """For each empty cell, the fewest throws (up to `most`) that pass over it, or else `most` + 1.

    Other cells, and all cells of a board whose search has more than `most_nodes`, get 0.
    """
    found = np.zeros(grid.shape, np.uint8)
    lines, passed = np.zeros(64, np.int64), np.zeros((most + 1, 64), np.int64)
    stack, trail = np.zeros(64, np.int64), np.zeros(16, np.int64)
    for case in range(len(grid)):
        place, _ = load(grid[case], rows[case], cols[case], lines)
        bar = place if rules == START_BARS else -2
        if rules == START_BARS:
            toggle(lines, bar)
        passed[:] = 0
        top = depth = broken = 0
        for _ in range(most_nodes):
            for direction in range(4):
                hit, step = first_hit(lines, place, direction)
                line, at = (place >> 5, place & 31) if direction < 2 else (32 + (place & 31), place >> 5)
                end = (hit & 31 if direction < 2 else hit >> 5) if hit >= 0 else -1 if step < 0 else 21
                stops = hit >= 0 and hit != bar and hit - step != place
                if rules != ONLY_STOPS:
                    passed[depth + 1, line] |= (1 << max(at, end)) - (1 << (min(at, end) + 1))
                elif stops:
                    passed[depth + 1, (hit - step) >> 5] |= 1 << ((hit - step) & 31)
                if stops and depth + 1 < most:
                    stack[top] = (hit - step) | hit << 10 | (depth + 1) << 20
                    top += 1
            if not top:
                _fill(found[case], grid[case], rows[case], cols[case], passed)
                break
            top -= 1
            place, hit, depth = stack[top] & 1023, stack[top] >> 10 & 1023, stack[top] >> 20
            if rules != BLOCKS_STAY:
                while broken >= depth:
                    broken -= 1
                    toggle(lines, trail[broken])
                toggle(lines, hit)
                trail[broken] = hit
                broken += 1
    return found


@njit(cache=True)
def _fill(found: Array, board: Array, rows: int, cols: int, passed: Array) -> None:
    for row in range(rows):
        for col in range(cols):
            found[row, col] = len(passed) * (board[row, col] == EMPTY)
    for first, count, length in ((0, rows, cols), (32, cols, rows)):
        for line in range(count):
            unseen = (1 << length) - 1
            for throws in range(1, len(passed)):
                cells = passed[throws, first + line] & unseen
                unseen ^= cells
                while cells:
                    at = trailing_zeros(cells)
                    cells &= cells - 1
                    row, col = (at, line) if first else (line, at)
                    found[row, col] = min(found[row, col], throws)


@njit(cache=True)
def stops(grid: Array, rows: Array, cols: Array, throws: int) -> Array:
    """The start, and the places after each throw of a route that wins with so many. Each board must have one."""
    found = np.zeros((len(grid), throws + 1), np.int64)
    lines, hits, ways = np.zeros(64, np.int64), np.zeros(throws, np.int64), np.zeros(throws, np.int64)
    for case in range(len(grid)):
        places, depth = found[case], 0
        places[0], goal = load(grid[case], rows[case], cols[case], lines)
        toggle(lines, goal)
        ways[:] = 0
        while True:
            if ways[depth] == 4:
                ways[depth], depth = 0, depth - 1
                toggle(lines, hits[depth])
                continue
            hits[depth], step = first_hit(lines, places[depth], ways[depth])
            ways[depth] += 1
            if hits[depth] == goal:
                places[depth + 1] = goal
                break
            if hits[depth] >= 0 and hits[depth] - step != places[depth] and depth < throws - 1:
                places[depth + 1] = hits[depth] - step
                toggle(lines, hits[depth])
                depth += 1
    return found
