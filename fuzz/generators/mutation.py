"""Small random changes that keep a case within its Format."""

from collections.abc import Sequence

import numpy as np
from numpy.random import Generator

from ..model.alphabet import Alphabet
from ..model.arrays import Array, among
from ..model.batch import Batch
from ..model.expressions import Values
from ..model.parts.cell_rules import CellRules
from ..model.parts.grids import Cells
from ..model.parts.lists import Lines
from ..model.problem import Problem
from .chances import below
from .fields import draw_codes
from .repair import repaired
from .resizing import resized

REPAINT, NUDGE, SWAP, MOVE_MARKER, RECOUNT, HEADER, RESIZE = range(7)
SIDES = np.array([(0, 1), (1, 0), (0, -1), (-1, 0)])


def mutate(problem: Problem, batch: Batch, rng: Generator, moves: int = 1) -> Batch:
    """Each case after so many random moves."""
    for _ in range(moves if len(batch) else 0):
        batch = batch.under(problem.format).mapped(lambda piece: _one_move(piece, rng, problem.tied_fields))
    return batch


def _one_move(batch: Batch, rng: Generator, tied_fields: Sequence[str]) -> Batch:
    layout = batch.layout
    # The first part, which is the board, is changed as often as all the others.
    others = len(layout.tables) - 1
    table = layout.tables[max(int(rng.integers(1 - others, 1 + others)), 0) if others else 0]
    markers = table.rules.markers if isinstance(table, Cells) else ()
    # The smaller the board, the larger the share of it that the markers are.
    marker_odds = (1.5 + 300 / batch.arrays[table.index][0].size) * bool(markers)
    varying = any(marker.low < marker.high for marker in markers)
    odds = np.array([10, 5, 2, marker_odds, varying, 2 * bool(layout.extras), 0.5 * bool(layout.axes)])
    # A case that is only fields has nothing else to change.
    odds[:HEADER] *= bool(table.name) or 1e-9
    move = rng.choice(len(odds), len(batch), p=odds / odds.sum())

    changed = batch.copy()
    if isinstance(table, Cells):
        _change_cells(table, changed, rng, move)
    elif isinstance(table, Lines):
        _change_lines(table, changed, rng, move)
    _change_fields(changed, rng, move == HEADER, tied_fields)
    if (chosen := move == RESIZE).any():
        name = layout.axes[rng.integers(len(layout.axes))]
        at, across = (below(rng, np.maximum(batch.values[name], 1)) for _ in range(2))
        some = np.flatnonzero(chosen)
        change = np.where(rng.random(len(some)) < 0.6, 1, -1)
        changed = changed.replaced(some, resized(batch[some], name, at[some], change, across[some]))
    changed, conforming = repaired(changed, rng)
    return changed.replaced(failed := np.flatnonzero(~conforming), batch[failed])


def _change_cells(table: Cells, batch: Batch, rng: Generator, move: Array) -> None:
    rules, grid, (rows, cols) = table.rules, batch.arrays[table.index], batch.shapes[table.index]
    case, row, col = np.arange(len(batch)), below(rng, rows), below(rng, cols)
    if (chosen := move == MOVE_MARKER).any():
        code = rules.markers[int(rng.integers(len(rules.markers)))].code
        row[chosen], col[chosen] = batch[chosen].locate(code, table.index)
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


def _change_lines(table: Lines, batch: Batch, rng: Generator, move: Array) -> None:
    """Changes one field of one line, or swaps two lines."""
    array, lengths, case = batch.arrays[table.index], batch.shapes[table.index][0], np.arange(len(batch))
    line, other = below(rng, lengths), below(rng, lengths)
    other = np.where(move == SWAP, other, line)
    array[case, line], array[case, other] = array[case, other], array[case, line]
    slots, chosen = table.columns.slots, rng.integers(array.shape[2], size=len(batch))
    values = batch.values | {slot.name: array[case, line, column] for column, slot in enumerate(slots)}
    for column, slot in enumerate(slots):
        changed = _near_or_anywhere(slot.alphabet, rng, values[slot.name], values)
        array[case, line, column] = np.where((move < SWAP) & (chosen == column), changed, values[slot.name])


def _change_fields(batch: Batch, rng: Generator, changing: Array, tied_fields: Sequence[str]) -> None:
    extras, values, count = batch.layout.extras, batch.values, len(batch)
    chosen = rng.integers(len(extras) or 1, size=count)
    for number, slot in enumerate(extras):
        value = values[slot.name]
        if slot.name in tied_fields:
            following = np.clip(value + rng.choice([-1, 1], count), *slot.alphabet.limits(values))
            value[:] = np.where(~changing & (rng.random(count) < 0.35), following, value)
        if (here := changing & (chosen == number)).any():
            value[here] = _near_or_anywhere(slot.alphabet, rng, value, values)[here]


def _near_or_anywhere(alphabet: Alphabet, rng: Generator, old: Array, values: Values) -> Array:
    near = np.clip(old + rng.choice([-2, -1, 1, 2], len(old)), *alphabet.limits(values))
    return np.where(rng.random(len(old)) < 0.75, near, draw_codes(alphabet, rng, values, len(old), np.ones(len(old))))
