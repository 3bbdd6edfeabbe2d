"""Curling with TNT: the Curling search with a fifth move, and bounds that allow for it.

deepening  allow one move, then two, and so on, so that a short win ends the search early;
ghost      Curling's ghost bound, which holds because a blast only removes blocks;
rings      a throw opens one ring of blocks around the goal and a blast at most three, so the closed
           rings bound the moves left;
idle-blast a blast with no block beside the stone changes nothing.
"""

from typing import Any

import numpy as np
from numba import njit
from numpy.typing import NDArray

from .curling import FAR, closed_rings, fill_ghost, fill_rings, first_hit, load, toggle

Array = NDArray[Any]
TNT = 4
DEEPENING, GHOST, RINGS, IDLE_BLAST = (1 << bit for bit in range(4))
PRUNINGS = {"deepening": DEEPENING, "ghost": GHOST, "rings": RINGS, "idle-blast": IDLE_BLAST}
ALL = sum(PRUNINGS.values())
MOST_MOVES = 10
BLAST = 4
# The columns of a stack frame.
PLACE, NEXT_MOVE, TAKEN, HELD, SPENT, OPENED, TRAIL = range(7)


@njit(cache=True)
def _search(
    lines: Array, sticks: Array, goal: int, limit: int, ghost: Array, ring: Array, frames: Array, idle: bool
) -> tuple[int, int, int]:
    """The best win within `limit` moves, or FAR; the least bound that was cut off; the nodes."""
    best = beyond = FAR
    trail = np.empty(4 * MOST_MOVES + 4, np.int64)
    nodes, depth, broken = 1, 0, 0
    frames[0, NEXT_MOVE] = 0
    while depth >= 0:
        while broken > frames[depth, TRAIL]:
            broken -= 1
            toggle(lines, trail[broken])
        place, move = frames[depth, PLACE], frames[depth, NEXT_MOVE]
        taken, held, spent = frames[depth, TAKEN], frames[depth, HELD], frames[depth, SPENT]
        if move > BLAST or depth >= limit:
            depth -= 1
            continue
        frames[depth, NEXT_MOVE] += 1
        stop, first_broken = place, broken
        if move == BLAST:
            if not held:
                continue
            held, spent = held - 1, spent + 1
            for direction in range(4):
                hit, step = first_hit(lines, place, direction)
                if hit >= 0 and hit == place + step and hit != goal:
                    trail[broken] = hit
                    broken += 1
            if broken == first_broken and not idle:
                continue
        else:
            hit, step = first_hit(lines, place, move)
            if hit == goal:
                best, limit = depth + 1, depth
            if hit < 0 or hit == goal or hit - step == place:
                continue
            stop = hit - step
            trail[broken] = hit
            broken += 1
            for index in range(len(sticks)):
                stick = sticks[index]
                passed = min(place, stop) <= stick <= max(place, stop) and (stick - place) % step == 0
                if passed and not taken >> index & 1:
                    taken, held = taken | 1 << index, held + 1
        opened = frames[depth, OPENED]
        for index in range(first_broken, broken):
            toggle(lines, trail[index])
            opened |= 1 << ring[trail[index]]
        closed = closed_rings(ring[stop], opened)
        breaks = max(closed - 2 * (len(sticks) - spent), (closed + 2) // 3)
        bound = depth + 1 + max(ghost[stop], 1 + breaks)
        if bound > limit:
            beyond = min(beyond, bound)
            continue
        nodes += 1
        depth += 1
        for column, value in enumerate((stop, 0, taken, held, spent, opened, broken)):
            frames[depth, column] = value
    return best, beyond, nodes


@njit(cache=True)
def solve(boards: Array, rows: Array, cols: Array, prunings: int) -> tuple[Array, Array]:
    """For each board: the fewest moves, or -1; and the nodes searched."""
    answers = np.full(len(boards), -1, np.int64)
    nodes = np.zeros(len(boards), np.int64)
    lines, queue, places = np.zeros(64, np.int64), np.zeros(2048, np.int64), np.zeros(400, np.int64)
    ghost, ring = np.zeros(1024, np.int8), np.zeros(1024, np.int8)
    frames = np.zeros((MOST_MOVES + 1, 7), np.int64)
    for case in range(len(boards)):
        board = boards[case]
        frames[0, PLACE], goal = load(board, rows[case], cols[case], lines)
        toggle(lines, goal)
        found = 0
        for row in range(rows[case]):
            for col in range(cols[case]):
                if board[row, col] == TNT:
                    places[found] = 32 * row + col
                    found += 1
        if prunings & GHOST:
            fill_ghost(board, rows[case], cols[case], goal, ghost, queue)
        if prunings & RINGS:
            fill_rings(board, rows[case], cols[case], goal, ring, queue)
        limit, idle = 1 if prunings & DEEPENING else MOST_MOVES, not prunings & IDLE_BLAST
        while limit <= MOST_MOVES:
            best, limit, visited = _search(lines, places[:found], goal, limit, ghost, ring, frames, idle)
            nodes[case] += visited
            if best != FAR:
                answers[case] = best
                break
    return answers, nodes
