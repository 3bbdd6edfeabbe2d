"""Small random changes that keep a case within its Format."""

from collections.abc import Sequence

import numpy as np
from numpy.random import Generator

from ..model.batch import Batch
from ..model.format import SMALL_ALPHABET, Array
from ..model.problem import Problem
from .uniform import below

REPAINT, NUDGE, SWAP, MOVE_MARKER, RECOUNT, HEADER, RESIZE = range(7)
SIDES = np.array([(0, 1), (1, 0), (0, -1), (-1, 0)])


def mutate(problem: Problem, batch: Batch, rng: Generator, moves: int = 1) -> Batch:
    """Each case after so many random moves."""
    for _ in range(moves if len(batch) else 0):
        batch = _one_move(batch, rng, problem.tied_fields)
    return batch


def _one_move(batch: Batch, rng: Generator, tied_fields: Sequence[str]) -> Batch:
    fmt = batch.format
    varying = any(marker.low < marker.high for marker in fmt.markers)
    # The smaller the board, the larger the share of it that the markers are.
    marker_odds = (1.5 + 300 / batch.grid[0].size) * bool(fmt.markers)
    odds = np.array([10, 5, 2, marker_odds, varying, 2 * bool(fmt.extras), 0.5])
    move = rng.choice(len(odds), len(batch), p=odds / odds.sum())
    changed = Batch(fmt, batch.header.copy(), batch.grid.copy())
    grid, rows, cols = changed.grid, batch.rows, batch.cols
    case, row, col = np.arange(len(batch)), below(rng, rows), below(rng, cols)

    if fmt.markers and (chosen := move == MOVE_MARKER).any():
        row[chosen], col[chosen] = batch[chosen].locate(fmt.markers[rng.integers(len(fmt.markers))].code)
    near = (move == NUDGE) | ((move == MOVE_MARKER) & (rng.random(len(batch)) < 0.5))
    down, right = SIDES[rng.integers(4, size=len(batch))].T
    other_row = np.where(near, np.clip(row + down, 0, rows - 1), below(rng, rows))
    other_col = np.where(near, np.clip(col + right, 0, cols - 1), below(rng, cols))
    here, there = grid[case, row, col], grid[case, other_row, other_col]
    # Swapping equal cells would waste an evaluation.
    move[((move == NUDGE) | (move == SWAP)) & (here == there)] = REPAINT
    swapped = (move == NUDGE) | (move == SWAP) | (move == MOVE_MARKER)
    new = np.where(swapped, there, np.where(move == REPAINT, _repainted(batch, rng, here), here))
    if varying:
        optional = rng.choice([marker.code for marker in fmt.markers if marker.low < marker.high], len(batch))
        new = np.where(move == RECOUNT, np.where(here == optional, fmt.plain, optional), new)
    grid[case, other_row, other_col] = np.where(swapped, here, there)
    grid[case, row, col] = new

    for name, (low, high) in fmt.extras.items():
        value = batch.field(name)
        near_value = np.clip(value + rng.choice([-2, -1, 1, 2], len(batch)), low, high)
        fresh = np.where(rng.random(len(batch)) < 0.75, near_value, rng.integers(low, high + 1, len(batch)))
        follows = (rng.random(len(batch)) < 0.35) & (name in tied_fields)
        fresh = np.where(move == HEADER, fresh, np.clip(value + rng.choice([-1, 1], len(batch)), low, high))
        chosen = ((move == HEADER) | follows) & (rng.integers(len(fmt.extras), size=len(batch)) == 0)
        changed = changed.with_field(name, np.where(chosen, fresh, value))
    if (chosen := move == RESIZE).any():
        changed = _resized(changed, rng, chosen)

    both = Batch.join([changed, batch])
    return both[np.where(changed.conforms(), case, case + len(batch))]


def _repainted(batch: Batch, rng: Generator, old: Array) -> Array:
    fmt = batch.format
    kinds = len(fmt.terrain)
    if kinds > SMALL_ALPHABET and not fmt.markers:
        nearby = np.clip(old.astype(np.int64) + rng.choice([-1, 1], len(old)), fmt.codes[0], fmt.codes[-1])
        anything = fmt.terrain_codes(rng.integers(kinds, size=len(old)))
        return np.where(rng.random(len(old)) < 0.5, nearby, anything)
    shift = rng.integers(1, max(kinds, 2), len(old))
    return fmt.terrain_codes((np.searchsorted(fmt.terrain, old) + shift) % kinds)


def _resized(batch: Batch, rng: Generator, chosen: Array) -> Batch:
    """Drops a row or a column of the chosen boards, or adds a copy of one without its markers."""
    fmt = batch.format
    _, height, width = batch.grid.shape
    grid = batch.padded(min(height + 1, fmt.row_bounds[1]), min(width + 1, fmt.col_bounds[1])).grid.copy()
    rows, cols = batch.rows.copy(), batch.cols.copy()
    for index in np.flatnonzero(chosen).tolist():
        board, grow = batch.board(index), rng.random() < 0.6
        for axis in (0, 1) if fmt.square else (int(rng.integers(2)),):
            at = int(rng.integers(board.shape[axis]))
            line = np.take(board, at, axis)
            line[np.isin(line, [marker.code for marker in fmt.markers])] = fmt.plain
            board = np.insert(board, at + rng.integers(2), line, axis) if grow else np.delete(board, at, axis)
        if fmt.fits(*board.shape):
            rows[index], cols[index] = board.shape
            grid[index, : rows[index], : cols[index]] = board
    return batch.with_boards(grid, rows, cols)
