"""Curling, with or without TNT, played cell by cell with one mistake of the caller's choice."""

import numpy as np
from numba import njit

from ...core.arrays import Array
from ...model.problem import UNDECIDED
from .format import BLOCK, EMPTY, GOAL, START, TNT
from .mistakes import Mistake

# The board lies in a flat array, 32 cells to a row, inside a margin of OUTSIDE.
OUTSIDE, CELLS = 9, 32 * 22
STEPS = (-32, 1, 32, -1)
AROUND = (*STEPS, -33, -31, 31, 33)
BLAST = 4
NONE = 99
# The columns of a stack frame. A slide that goes on after a block resumes from REACHED.
PLACE, TRIED, REACHED, STICKS, MOVES, CAME_BY, CLEARED = range(7)
DEEPEST = 20
SHALLOW = 3
# Some mistakes widen the tree enormously. A search that is to find an answer gives up after this many calls.
PATIENCE = 20_000


@njit(cache=True)
def search(
    boards: Array, rows: Array, cols: Array, mistake: int, affected: int, order: Array, limit: int, prune: bool
) -> tuple[Array, Array, Array]:
    """The answers, calls and wins. `affected` has a bit for each direction in which the mistake is made."""
    answers, nodes = np.full(len(boards), -1, np.int64), np.zeros(len(boards), np.int64)
    wins = np.zeros(len(boards), np.int64)
    frames, trail = np.zeros((DEEPEST, 7), np.int64), np.zeros((CELLS, 2), np.int64)
    grid, rested = np.empty(CELLS, np.uint8), np.empty(CELLS, np.uint8)
    ordered = mistake >= Mistake.NOT_RESTORED or not prune
    by_layers = mistake >= Mistake.QUEUE_OF_POSITIONS
    for case in range(len(boards)):
        # Where the order of the search cannot matter, deepening finds the same answer sooner.
        first, stride = (1, 1) if by_layers else (limit, 1) if ordered else ((limit - 1) % SHALLOW + 1, SHALLOW)
        rested[:] = NONE
        for most in range(first, limit + 1, stride):
            grid[:], frames[0] = OUTSIDE, 0
            # A breadth-first search gives each cell to its first arrival, who may then pass again.
            for place in range(CELLS if by_layers else 0):
                rested[place] += rested[place] != NONE
            for row in range(rows[case]):
                for col in range(cols[case]):
                    grid[32 * row + col + 33] = boards[case, row, col]
                    if boards[case, row, col] == START:
                        frames[0, PLACE] = frames[0, REACHED] = 32 * row + col + 33
            frames[0, STICKS], frames[0, CAME_BY] = mistake == Mistake.STARTS_ARMED, BLAST
            if mistake != Mistake.QUEUE_OF_POSITIONS_BUT_START:
                rested[frames[0, PLACE]] = 0
            best, nodes[case], wins[case] = _explore(grid, rested, frames, trail, mistake, affected, order, most, prune)
            gave_up = prune and nodes[case] > PATIENCE
            if gave_up or best != NONE:
                answers[case] = UNDECIDED if gave_up else best
                break
    return answers, nodes, wins


@njit(cache=True)
def _explore(
    grid: Array,
    rested: Array,
    frames: Array,
    trail: Array,
    mistake: int,
    affected: int,
    order: Array,
    most: int,
    prune: bool,
) -> tuple[int, int, int]:
    """One function, because passing arrays to a helper on every throw would triple the time."""
    best, nodes, wins, depth, cleared = NONE, 1, 0, 0, 0
    while depth >= 0 and (nodes <= PATIENCE or not prune):
        while cleared > frames[depth, CLEARED] and mistake != Mistake.NOT_RESTORED:
            cleared -= 1
            grid[trail[cleared, 0]] = trail[cleared, 1]
        place, tried, sticks = frames[depth, PLACE], frames[depth, TRIED], frames[depth, STICKS]
        moves = frames[depth, MOVES] + 1
        if tried >= BLAST + (sticks > 0) or moves > (min(most, best - 1) if prune else most):
            depth -= 1
            continue
        move = order[tried] if tried < BLAST else BLAST
        made = mistake if affected >> move & 1 else 0
        ahead, stop = frames[depth, REACHED], place
        frames[depth, TRIED], frames[depth, REACHED] = tried + 1, place

        if move == BLAST:
            before = cleared
            for side in range(8 if made == Mistake.WIDE_BLAST else 4):
                if grid[place + AROUND[side]] == BLOCK:
                    trail[cleared, 0], trail[cleared, 1] = place + AROUND[side], BLOCK
                    grid[place + AROUND[side]], cleared = EMPTY, cleared + 1
            if cleared == before:
                continue
            sticks -= made != Mistake.STICK_KEPT
            moves -= made == Mistake.FREE_BLAST
        else:
            if _forbidden(made, move, frames[depth, CAME_BY]):
                continue
            ahead += STEPS[move]
            while _passable(grid[ahead], made):
                if grid[ahead] == TNT and made != Mistake.STICKS_IGNORED and made != Mistake.PICKS_ONLY_AT_REST:
                    sticks += 1
                    if made != Mistake.STICK_RETURNS:
                        trail[cleared, 0], trail[cleared, 1] = ahead, TNT
                        grid[ahead], cleared = EMPTY, cleared + 1
                ahead += STEPS[move]
            met, stop = grid[ahead], ahead - STEPS[move]
            if _loses(met, made, stop == place):
                continue
            if met == GOAL or grid[stop] == GOAL:
                best, wins = min(best, moves), wins + 1
                if mistake == Mistake.FIRST_ROUTE:
                    break
                continue
            if met != OUTSIDE and made != Mistake.BLOCKS_STAY:
                trail[cleared, 0], trail[cleared, 1] = ahead, met
                grid[ahead], cleared = EMPTY, cleared + 1
            if made == Mistake.SLIDES_ON:
                frames[depth, TRIED], frames[depth, REACHED] = tried, ahead
            if made == Mistake.STOPS_ON_BLOCK:
                stop = ahead
            if made == Mistake.PICKS_ONLY_AT_REST and grid[stop] == TNT:
                trail[cleared, 0], trail[cleared, 1] = stop, TNT
                grid[stop], cleared, sticks = EMPTY, cleared + 1, sticks + 1

        again = _remembered(made, rested[stop], moves)
        rested[stop] = min(rested[stop], moves)
        for above in range(depth + 1 if made == Mistake.NO_SECOND_REST else 0):
            again |= frames[above, PLACE] == stop
        if not again and depth + 1 < DEEPEST:
            nodes, depth = nodes + 1, depth + 1
            frames[depth, PLACE], frames[depth, TRIED], frames[depth, REACHED] = stop, 0, stop
            frames[depth, STICKS], frames[depth, MOVES] = sticks, moves
            frames[depth, CAME_BY], frames[depth, CLEARED] = move, cleared
    return best, nodes, wins


@njit(cache=True)
def _forbidden(mistake: int, move: int, came_by: int) -> bool:
    if mistake == Mistake.NO_REVERSAL:
        return move == came_by ^ 2
    return mistake == Mistake.NO_THROW or (mistake == Mistake.NO_REPEAT and move == came_by)


@njit(cache=True)
def _passable(cell: int, mistake: int) -> bool:
    if cell == BLOCK:
        return mistake == Mistake.BLOCKS_IGNORED
    if cell == GOAL:
        return mistake == Mistake.MUST_STOP_ON_GOAL
    if cell == START:
        return mistake != Mistake.START_IS_BLOCK and mistake != Mistake.START_BARS
    return cell == EMPTY or (cell == TNT and mistake != Mistake.STICK_IS_BLOCK)


@njit(cache=True)
def _loses(met: int, mistake: int, adjacent: bool) -> bool:
    if met == GOAL:
        return adjacent and mistake == Mistake.GOAL_BESIDE_BARS
    if met == OUTSIDE:
        return adjacent or mistake != Mistake.EDGE_STOPS
    return (adjacent and mistake != Mistake.ADJACENT_THROW) or (met == START and mistake == Mistake.START_BARS)


@njit(cache=True)
def _remembered(mistake: int, earlier: int, now: int) -> bool:
    if mistake == Mistake.REMEMBERS_DEPTHS or mistake >= Mistake.QUEUE_OF_POSITIONS:
        return earlier <= now
    if mistake == Mistake.REMEMBERS_LOWER_DEPTHS:
        return earlier < now
    return mistake == Mistake.REMEMBERS_POSITIONS and earlier != NONE
