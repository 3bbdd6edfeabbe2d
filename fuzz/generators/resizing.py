"""The one structural move: cuts or stretches every array along a field, and shifts each coordinate to match."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..core.arrays import Array, for_each_case, spread
from ..core.expressions import Expression, Values
from ..model.batch import Batch
from ..parts.table import Table

COPY = -1


def resized(batch: Batch, name: str, at: Any, change: Any, across: Any = None, fill: Any = COPY) -> Batch:
    """Lowers the field by dropping lines from `at` on, or raises it by inserting some. The result may need repair.

    New lines of cells hold the terrain of index `fill`, or are copies. Where the field sizes both sides of a board,
    the columns are cut at `across`. A case whose fields would break a rule stays as it is. The batch is one piece.
    """
    layout, count = batch.layout, len(batch)
    header = batch.with_field(name, wanted := batch.values[name] + change).header
    header = layout.headers.clipped(header)
    possible = layout.headers.allows(header) & (header[:, layout.columns[name]] == wanted)
    header = np.where(possible[:, None], header, batch.header)
    if not possible.any():
        return batch
    at, across = (for_each_case(each, count)[:, None] for each in (at, at if across is None else across))
    cut = _Cut(name, at, across, spread(batch.values, 1), spread(layout.headers.values(header), 1))
    arrays = [_cut_array(cut, table, batch, for_each_case(fill, count)) for table in layout.tables]
    changed = Batch.holding(batch.format, header, *arrays)
    for point in layout.all_points:
        changes = zip(changed.coordinates(point), point.coordinates, point.axes, cut.along(point.axes), strict=True)
        for new, coordinate, axis, (start, growth) in changes:
            # One in the header has been clipped already.
            old = cut.old[coordinate] if point.table is None else new
            new[:] = np.minimum(np.where(old < start, old, np.maximum(old + growth, start)), axis(cut.new) - 1)
    return changed


@dataclass(frozen=True)
class _Cut:
    """All arrays here are `[case, 1]`."""

    name: str
    at: Array
    across: Array
    old: Values
    new: Values

    def along(self, axes: Sequence[Expression]) -> list[tuple[Array, Array]]:
        """For each axis, where it changes and by how much. One that only follows a bound changes at its end."""
        steps, changes = np.maximum(abs(self.new[self.name] - self.old[self.name]), 1), []
        for number, axis in enumerate(axes):
            before, after = axis(self.old) + 0 * self.at, axis(self.new) + 0 * self.at
            at = self.across if number and number == len(axes) - 1 else self.at
            # A size such as 2*N+1 has two lines for each step of the field.
            start = at * (abs(after - before) // steps) if self.name in axis.names else before
            changes.append(
                (np.minimum(start, np.where(after > before, np.maximum(before - 1, 0), after)), after - before)
            )
        return changes


def _cut_array(cut: _Cut, table: Table, batch: Batch, fill: Array) -> Array:
    array, changes = batch.arrays[table.index], cut.along(table.axes)
    if not any(growth.any() for _, growth in changes):
        return array.copy()
    line, col = (np.arange(max(int(np.max(side(cut.new))), 1)) + 0 * cut.at for side in (table.height, table.width))
    fresh_lines, fresh_cols = np.zeros(line.shape, bool), np.zeros(col.shape, bool)
    if table.width is table.axes[-1]:
        col, fresh_cols = _sources(col, *changes.pop())
    if len(changes) == 2:
        layer, row = np.divmod(line, table.axes[1](cut.new))
        (layer, fresh_layers), (row, fresh_rows) = _sources(layer, *changes[0]), _sources(row, *changes[1])
        line, fresh_lines = layer * table.axes[1](cut.old) + row, fresh_layers | fresh_rows
    elif changes:
        line, fresh_lines = _sources(line, *changes[0])
    line, col = np.minimum(line, array.shape[1] - 1), np.minimum(col, array.shape[2] - 1)
    moved: Array = array[np.arange(len(array))[:, None, None], line[:, :, None], col[:, None, :]]
    if (fill != COPY).any():
        fresh = (fresh_lines[:, :, None] | fresh_cols[:, None, :]) & (fill != COPY)[:, None, None]
        table.fill_inserted(moved, fresh, fill)
    return moved


def _sources(place: Array, start: Array, growth: Array) -> tuple[Array, Array]:
    """Where each place of the new axis was in the old one, and a mask of those that were inserted."""
    return np.where(place < start, place, np.maximum(place - growth, start)), (place >= start) & (
        place < start + growth
    )
