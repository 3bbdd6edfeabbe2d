"""Curling 2.0: depth-first search with one bitboard for each row and each column.

deepening  allow one throw, then two, and so on, so that a short win ends the search early;
ghost      a lower bound from a game in which the stone may pass through any block or stop before it,
           which allows every real throw whatever has been broken;
rings      the blocks form numbered rings around the goal, a throw breaks one block, and every ring
           between the stone and the goal must be opened before the winning throw;
arms       a stone that is out of line with the goal needs a throw to enter one of its lines (two, if
           none does so now), and one for each block between there and the goal; it also needs one more
           than its rings, because opening a ring with every throw means digging straight ahead.
"""

from typing import Any

import numpy as np
from numba import njit
from numba.cpython.unsafe.numbers import leading_zeros, trailing_zeros
from numpy.typing import NDArray

Array = NDArray[Any]
EMPTY, BLOCK, START, GOAL = range(4)
DEEPENING, GHOST, RINGS, ARMS = (1 << bit for bit in range(4))
PRUNINGS = {"deepening": DEEPENING, "ghost": GHOST, "rings": RINGS, "arms": ARMS}
ALL = sum(PRUNINGS.values())
MOST_THROWS = 10
LAST_DEEPENING = 8
FAR = 99
SEALED = 0xFFF << 32


@njit(cache=True)
def load(board: Array, rows: int, cols: int, lines: Array) -> tuple[int, int]:
    """Puts row r's blocks in lines[r], column c's in lines[32 + c]. Gives start and goal as 32 * row + col."""
    lines[:] = 0
    start = goal = 0
    for row in range(rows):
        blocks = 0
        for col in range(cols):
            cell = board[row, col]
            blocks |= int(cell == BLOCK) << col
            lines[32 + col] |= int(cell == BLOCK) << row
            if cell == START:
                start = 32 * row + col
            if cell == GOAL:
                goal = 32 * row + col
        lines[row] = blocks
    return start, goal


@njit(cache=True, inline="always")
def toggle(lines: Array, place: int) -> None:
    lines[place >> 5 & 31] ^= 1 << (place & 31)
    lines[32 + (place & 31)] ^= 1 << (place >> 5 & 31)


@njit(cache=True, inline="always")
def first_hit(lines: Array, place: int, direction: int) -> tuple[int, int]:
    """Going right, left, down or up: the place of the first set bit, or -1; and the size of one step."""
    row, col = place >> 5 & 31, place & 31
    line, at, step = (lines[row], col, 1) if direction < 2 else (lines[32 + col], row, 32)
    if direction & 1:
        behind = line & ((1 << at) - 1)
        return place - (at - 63 + leading_zeros(behind)) * step | -int(behind == 0), -step
    ahead = line >> (at + 1)
    return place + (1 + trailing_zeros(ahead)) * step | -int(ahead == 0), step


@njit(cache=True)
def fill_ghost(board: Array, rows: int, cols: int, goal: int, ghost: Array, queue: Array) -> None:
    """ghost[place]: the fewest throws to the goal in the ghost game, by searching backward."""
    ghost[: 32 * rows] = FAR
    ghost[goal], queue[0] = 0, goal
    head, tail = 0, 1
    while head < tail:
        place = queue[head]
        head += 1
        for down, right in ((0, 1), (0, -1), (1, 0), (-1, 0)):
            row, col = (place >> 5) + down, (place & 31) + right
            if place != goal and not (0 <= row < rows and 0 <= col < cols and board[row, col] == BLOCK):
                continue
            row, col = row - 2 * down, col - 2 * right
            while 0 <= row < rows and 0 <= col < cols:
                if ghost[32 * row + col] == FAR:
                    ghost[32 * row + col] = ghost[place] + 1
                    queue[tail] = 32 * row + col
                    tail += 1
                row, col = row - down, col - right


@njit(cache=True)
def fill_rings(board: Array, rows: int, cols: int, goal: int, ring: Array, queue: Array) -> None:
    """ring[place]: the fewest blocks, this place included, on any walk from the goal."""
    ring[: 32 * rows] = FAR
    head = tail = len(queue) // 2
    ring[goal], queue[head] = 0, goal
    while head <= tail:
        place = queue[head]
        head += 1
        for down, right in ((0, 1), (0, -1), (1, 0), (-1, 0)):
            row, col = (place >> 5) + down, (place & 31) + right
            if 0 <= row < rows and 0 <= col < cols and ring[32 * row + col] == FAR:
                if board[row, col] == BLOCK:
                    tail += 1
                    ring[32 * row + col], queue[tail] = ring[place] + 1, 32 * row + col
                else:
                    head -= 1
                    ring[32 * row + col], queue[head] = ring[place], 32 * row + col


@njit(cache=True)
def _count(bits: int) -> int:
    count = 0
    while bits:  # LLVM turns this loop into one instruction.
        bits &= bits - 1
        count += 1
    return count


@njit(cache=True)
def closed_rings(ring: int, opened: int) -> int:
    return _count(((2 << ring) - 2) & ~opened)


@njit(cache=True)
def _between(here: int, there: int) -> int:
    return (1 << max(here, there)) - (2 << min(here, there))


@njit(cache=True)
def _stops_at(line: int, here: int, there: int) -> bool:
    """Whether a throw along this line ends exactly there."""
    beyond = 2 << there if there > here else 1 << there >> 1
    return (beyond != 0) & (line & (_between(here, there) | 1 << there | beyond) == beyond)


@njit(cache=True)
def _arms(lines: Array, line: int, goal_at: int) -> tuple[int, int]:
    """For each half of one of the goal's lines, the cells before the first at which a throw across it can stop."""
    entries = lines[line - 1 & 63] | lines[line + 1]
    behind, ahead = entries & ((1 << goal_at) - 1), entries >> (goal_at + 1)
    # With no such cell the mask holds more blocks, off the board, than can be broken.
    return (
        _between(63 - leading_zeros(behind), goal_at) if behind else SEALED,
        _between(goal_at + 1 + trailing_zeros(ahead), goal_at) if ahead else SEALED,
    )


@njit(cache=True)
def _search(
    lines: Array, start: int, goal: int, limit: int, ghost: Array, ring: Array, stack: Array, trail: Array, arms: bool
) -> tuple[int, int, int]:
    """The best win within `limit` throws, or FAR; the least bound that was cut off; the nodes."""
    best = beyond = FAR
    nodes = broken = top = depth = opened = 0
    place, goal_row, goal_col = start, goal >> 5 & 31, goal & 31
    left, right = _arms(lines, goal_row, goal_col)
    up, down = _arms(lines, 32 + goal_col, goal_row)
    while True:
        nodes += 1
        across, upright = lines[goal_row] | SEALED, lines[32 + goal_col] | SEALED
        thinnest = min(_count(across & left), _count(across & right), _count(upright & up), _count(upright & down))
        for direction in range(4):
            hit, step = first_hit(lines, place, direction)
            if hit == goal:
                best = min(best, depth + 1)
                limit = best - 1
                break
            stop = hit - step & 1023
            if hit < 0 or stop == place:
                continue
            if depth + 1 + ghost[stop] > limit:
                beyond = min(beyond, depth + 1 + ghost[stop])
                continue
            now_open = opened | 1 << (ring[hit & 1023] & 31)
            need = 1 + closed_rings(ring[stop] & 31, now_open)
            if arms:
                # The block that this throw breaks may be one of those counted.
                entering = 2 + thinnest - ((hit >> 5 == goal_row) | (hit & 31 == goal_col))
                if stop >> 5 == goal_row:
                    need = max(need, min(_count(across & _between(stop & 31, goal_col)), entering + 1))
                elif stop & 31 == goal_col:
                    need = max(need, min(_count(upright & _between(stop >> 5, goal_row)), entering + 1))
                else:
                    need = max(need + 1, entering)
                    if need == 2 and depth + 3 == limit:
                        own_col = lines[32 + (stop & 31)] & ~((direction >= 2) << (hit >> 5 & 31))
                        own_row = lines[stop >> 5] & ~((direction < 2) << (hit & 31))
                        need += not (_stops_at(own_col, stop >> 5, goal_row) | _stops_at(own_row, stop & 31, goal_col))
            bound = depth + 1 + max(need, ghost[stop])
            # Whether the bound holds is a coin toss to the processor, so arithmetic settles it, not a branch.
            stack[top & 63] = stop | (hit & 1023) << 10 | (depth + 1) << 20 | (bound & 15) << 24 | now_open << 28
            top += bound <= limit
            beyond = min(beyond, bound + FAR * (bound <= limit))
        while top and stack[top - 1] >> 24 & 15 > limit:
            top -= 1
        entry = stack[top - 1] if top else 1 << 20
        place, hit, depth, opened = entry & 1023, entry >> 10 & 1023, entry >> 20 & 15, entry >> 28
        while broken >= depth:
            broken -= 1
            toggle(lines, trail[broken])
        if not top:
            return best, beyond, nodes
        top -= 1
        toggle(lines, hit)
        trail[broken] = hit
        broken += 1


@njit(cache=True)
def solve(boards: Array, rows: Array, cols: Array, prunings: int) -> tuple[Array, Array]:
    """For each board: the fewest throws, or -1; and the nodes searched."""
    answers = np.full(len(boards), -1, np.int64)
    nodes = np.zeros(len(boards), np.int64)
    lines, stack, trail = np.zeros(64, np.int64), np.zeros(64, np.int64), np.zeros(16, np.int64)
    ghosts, rings, nothing = np.zeros(1024, np.int8), np.zeros(1024, np.int8), np.zeros(1024, np.int8)
    queue = np.zeros(2048, np.int64)
    for case in range(len(boards)):
        board = boards[case]
        start, goal = load(board, rows[case], cols[case], lines)
        toggle(lines, goal)  # The goal ends a slide as a block does.
        ghost, ring, filled = nothing, nothing, False
        limit = 1 if prunings & DEEPENING else MOST_THROWS
        while limit <= MOST_THROWS:
            # The tables are filled only once the search has cost about as much as they do.
            if not filled and (nodes[case] > rows[case] * cols[case] // 2 or not prunings & DEEPENING):
                filled = True
                if prunings & GHOST:
                    ghost = ghosts
                    fill_ghost(board, rows[case], cols[case], goal, ghost, queue)
                if prunings & RINGS:
                    ring = rings
                    fill_rings(board, rows[case], cols[case], goal, ring, queue)
            # The last rounds hold nearly all the work, so they are run as one.
            limit = MOST_THROWS if limit > LAST_DEEPENING else limit
            best, limit, visited = _search(lines, start, goal, limit, ghost, ring, stack, trail, prunings & ARMS != 0)
            nodes[case] += visited
            if best != FAR:
                answers[case] = best
                break
    return answers, nodes
