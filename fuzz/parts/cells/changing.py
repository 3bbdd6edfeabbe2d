"""Random changes of cells, small and large."""

from collections.abc import Sequence

import numpy as np
from numpy.random import Generator

from ...core.arrays import Array, among
from ...core.case_arrays import Arrays
from ...core.chances import below
from .rules import CellRules

REPAINT, NUDGE, SWAP, MOVE_MARKER, RECOUNT = range(5)
SIDES = np.array([(0, 1), (1, 0), (0, -1), (-1, 0)])


def move_odds(rules: CellRules, batch: Arrays) -> Sequence[float]:
    # The smaller the board, the larger the share of it that the markers are.
    moving = 1.5 + 300 / batch.arrays[rules.index][0].size if rules.markers else 0
    return 10, 5, 2, moving, any(marker.low < marker.high for marker in rules.markers)


def mutate(rules: CellRules, batch: Arrays, rng: Generator, move: Array) -> None:
    grid, (rows, cols) = batch.arrays[rules.index], batch.shapes[rules.index]
    case, row, col = np.arange(len(batch)), below(rng, rows), below(rng, cols)
    if (chosen := move == MOVE_MARKER).any():
        code = rules.markers[int(rng.integers(len(rules.markers)))].code
        row[chosen], col[chosen] = batch[chosen].locate(code, rules.index)
    near = (move == NUDGE) | ((move == MOVE_MARKER) & (rng.random(len(batch)) < 0.5))
    down, right = SIDES[rng.integers(4, size=len(batch))].T
    other_row = np.where(near, np.clip(row + down, 0, rows - 1), below(rng, rows))
    other_col = np.where(near, np.clip(col + right, 0, np.maximum(cols - 1, 0)), below(rng, cols))
    here, there = grid[case, row, col], grid[case, other_row, other_col]
    # Swapping equal cells would waste an evaluation.
    move = np.where(((move == NUDGE) | (move == SWAP)) & (here == there), REPAINT, move)
    swapped = (move == NUDGE) | (move == SWAP) | (move == MOVE_MARKER)
    repainted = (move == REPAINT) & ~among(here, [marker.code for marker in rules.markers if marker.low == marker.high])
    new = np.where(swapped, there, np.where(repainted, _repainted(rules, rng, here), here))
    if optional := [marker.code for marker in rules.markers if marker.low < marker.high]:
        codes = rng.choice(optional, len(batch))
        new = np.where(move == RECOUNT, np.where(here == codes, rules.plain, codes), new)
    grid[case, other_row, other_col] = np.where(swapped, here, there)
    grid[case, row, col] = new


def _repainted(rules: CellRules, rng: Generator, old: Array) -> Array:
    kinds, places = len(rules.terrain), rules.terrain.below(old)
    other = (places + rng.integers(1, max(kinds, 2), len(old))) % kinds
    if rules.is_quantity:
        nearby = np.clip(places + rng.choice([-1, 1], len(old)), 0, kinds - 1)
        other = np.where(rng.random(len(old)) < 0.5, nearby, other)
    return rules.terrain_codes(other)


def scramble(rules: CellRules, batch: Arrays, rng: Generator, chosen: Array) -> None:
    array = batch.arrays[rules.index]
    if rng.random() < 0.5:
        new = rules.terrain_codes(rng.integers(len(rules.terrain), size=array.shape))
    else:
        row, col = (below(rng, np.broadcast_to(side[:, None, None], array.shape)) for side in batch.shapes[rules.index])
        new = array[np.arange(len(batch))[:, None, None], row, col]
    np.copyto(array, new, where=chosen & ~among(array, rules.counted) & ~among(new, rules.counted))


def relabel(rules: CellRules, batch: Arrays, rng: Generator) -> None:
    """One symbol gives way to another, or they change places; or all quantities shift by as much."""
    grid, codes, terrain = batch.arrays[rules.index], rules.alphabet.codes, rules.terrain
    old = grid[np.arange(len(batch)), *(below(rng, side) for side in batch.shapes[rules.index])][:, None, None]
    new = rng.integers(codes[0], codes[-1] + 1, old.shape).astype(grid.dtype)
    if rules.is_quantity and rng.random() < 0.6:
        reach = np.rint(len(terrain) ** rng.random(old.shape) * rng.choice([-1, 1], old.shape)).astype(np.int64)
        shifted = rules.terrain_codes(np.clip(terrain.below(grid) + reach, 0, len(terrain) - 1))
        np.copyto(grid, shifted, where=~among(grid, rules.counted))
    else:
        swapping = (grid == new) & (rng.random(old.shape) < 0.5)
        grid[:] = np.where(grid == old, new, np.where(swapping, old, grid))
