"""Counts of the textbook search: every sequence of throws, with no pruning but the depth."""

import numpy as np
from numba import njit

from ...core.arrays import Array
from ...model.batch import Batch
from ...solvers.curling import first_hit, load, toggle

# A state is known by the exclusive or of a random number for each broken block and one for the stone.
_KEYS = np.random.default_rng(0).integers(1, 2**62, (2, 1024))


def nodes(batch: Batch, depth: int) -> Array:
    """Calls of the search, the first included."""
    return _count(batch.grid, batch.rows, batch.cols, depth)[0]


def wins(batch: Batch, depth: int) -> Array:
    return _count(batch.grid, batch.rows, batch.cols, depth)[1]


def states(batch: Batch, depth: int) -> Array:
    return _count_states(batch.grid, batch.rows, batch.cols, depth, _KEYS, nodes(batch, depth))


@njit(cache=True, inline="always")
def _last_throws(line: int, goal: int, at: int) -> tuple[int, int]:
    """How many of the two throws along a line stop at a block, and how many win. No branches."""
    bit = 1 << at
    ahead, behind = line & -bit, line & (bit - 1)
    nearest = ahead & -ahead
    wins_ahead = (nearest & goal) != 0
    wins_behind = ((behind & goal) != 0) & (behind < 2 * goal)
    stops_ahead = (nearest > 2 * bit) & (not wins_ahead)
    stops_behind = (behind != 0) & (2 * behind < bit) & (not wins_behind)
    return int(stops_ahead) + int(stops_behind), int(wins_ahead) + int(wins_behind)


@njit(cache=True)
def _count(boards: Array, rows: Array, cols: Array, most: int) -> tuple[Array, Array]:
    all_nodes, all_wins = np.zeros(len(boards), np.int64), np.zeros(len(boards), np.int64)
    lines, goals = np.zeros(64, np.int64), np.zeros(64, np.int64)
    stack, trail = np.zeros(64, np.int64), np.zeros(16, np.int64)
    for case in range(len(boards)):
        place, goal = load(boards[case], rows[case], cols[case], lines)
        goals[:] = 0
        toggle(goals, goal)
        toggle(lines, goal)
        nodes, wins, top, depth, broken = 1, 0, 0, 0, 0
        while True:
            for direction in range(4):
                hit, step = first_hit(lines, place, direction)
                stop = hit - step
                if hit == goal:
                    wins += 1
                elif hit >= 0 and stop != place:
                    nodes += 1
                    if depth + 2 < most:
                        stack[top] = stop | hit << 10 | (depth + 1) << 20
                        top += 1
                        continue
                    # The last two levels hold most of the tree, so they are counted without being visited.
                    row, col = stop >> 5 & 31, stop & 31
                    across = lines[row] ^ (1 << (hit & 31) if direction < 2 else 0)
                    upright = lines[32 + col] ^ (0 if direction < 2 else 1 << (hit >> 5))
                    stops_across, wins_across = _last_throws(across, goals[row], col)
                    stops_upright, wins_upright = _last_throws(upright, goals[32 + col], row)
                    nodes += stops_across + stops_upright
                    wins += wins_across + wins_upright
            if not top:
                break
            top -= 1
            place, hit, depth = stack[top] & 1023, stack[top] >> 10 & 1023, stack[top] >> 20
            while broken >= depth:
                broken -= 1
                toggle(lines, trail[broken])
            toggle(lines, hit)
            trail[broken] = hit
            broken += 1
        all_nodes[case], all_wins[case] = nodes, wins
    return all_nodes, all_wins


@njit(cache=True)
def _count_states(boards: Array, rows: Array, cols: Array, most: int, keys: Array, nodes: Array) -> Array:
    """Each throw breaks one block, so a state is always met at the same depth and is expanded once."""
    totals = np.ones(len(boards), np.int64)
    lines, stack = np.zeros(64, np.int64), np.zeros((64, 4), np.int64)
    trail = np.zeros(16, np.int64)
    for case in range(len(boards)):
        place, goal = load(boards[case], rows[case], cols[case], lines)
        toggle(lines, goal)
        seen = np.zeros(2 << int(np.log2(1.2 * nodes[case])), np.int64)
        top, depth, broken, blocks_key = 0, 0, 0, 0
        while True:
            for direction in range(4):
                hit, step = first_hit(lines, place, direction)
                if hit < 0 or hit == goal or hit - step == place:
                    continue
                key = blocks_key ^ keys[0, hit] ^ keys[1, hit - step]
                slot = key & (len(seen) - 1)
                while seen[slot] != 0 and seen[slot] != key:
                    slot = (slot + 1) & (len(seen) - 1)
                if seen[slot] == 0:
                    seen[slot] = key
                    totals[case] += 1
                    if depth + 1 < most:
                        for column, value in enumerate((hit - step, hit, depth + 1, blocks_key ^ keys[0, hit])):
                            stack[top, column] = value
                        top += 1
            if not top:
                break
            top -= 1
            place, hit, depth, blocks_key = stack[top, 0], stack[top, 1], stack[top, 2], stack[top, 3]
            while broken >= depth:
                broken -= 1
                toggle(lines, trail[broken])
            toggle(lines, hit)
            trail[broken] = hit
            broken += 1
    return totals
