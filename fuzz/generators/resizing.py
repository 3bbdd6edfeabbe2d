"""The one structural move: cuts or stretches every array along a field. Coordinates and vertices follow."""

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
    layout, count, given = batch.layout, len(batch), batch
    at, across = (for_each_case(each, count)[:, None] for each in (at, at if across is None else across))
    changes = {name: for_each_case(change, count)}
    if followers := [table for table in layout.tables if name in table.follows]:
        batch, size = batch.copy(), batch.values[name]
        start = _start(at[:, 0], size, np.maximum(size + change, 0))
        for table in followers:
            changes = {**table.before_cut(batch, name, start, changes[name]), **changes}
    header = batch.header.copy()
    for field, more in changes.items():
        header[:, layout.columns[field]] += more
    header = layout.headers.clipped(header)
    possible = layout.headers.allows(header) & (header[:, layout.columns[name]] == batch.values[name] + change)
    header = np.where(possible[:, None], header, batch.header)
    if not possible.any():
        return given
    cut = _Cut(name, at, across, spread(batch.values, 1), spread(layout.headers.values(header), 1))
    arrays = [_cut_array(cut, table, batch, for_each_case(fill, count)) for table in layout.tables]
    changed = Batch.holding(batch.format, header, *arrays)
    for point in layout.all_points:
        places = zip(changed.coordinates(point), point.coordinates, point.axes, cut.along(point.axes), strict=True)
        for new, coordinate, axis, (start, growth) in places:
            # One in the header has been clipped already.
            new[:] = _shifted(cut.old[coordinate] if point.table is None else new, start, growth, axis(cut.new))
    for vertices in (each for each in layout.vertices.values() if name in each.count.names):
        for field in vertices.fields:
            changed.values[field][:] = batch.values[field]
        start, growth = (each[:, :, None] for each in cut.along([vertices.count])[0])
        for view in vertices.views(changed):
            size = vertices.counts(changed)[:, None, None]
            view[:] = _shifted(view.astype(np.int64) - vertices.base, start, growth, size) + vertices.base
    return changed.replaced(kept := np.flatnonzero(~possible), given[kept]) if followers else changed


def _start(at: Array, before: Array, after: Array) -> Array:
    return np.asarray(np.minimum(at, np.where(after > before, np.maximum(before - 1, 0), after)))


def _shifted(place: Array, start: Array, growth: Array, size: Array) -> Array:
    return np.asarray(np.minimum(np.where(place < start, place, np.maximum(place + growth, start)), size - 1))


@dataclass(frozen=True)
class _Cut:
    """All arrays here are `[case, 1]`."""

    name: str
    at: Array
    across: Array
    old: Values
    new: Values

    def along(self, axes: Sequence[Expression], at_end: bool = False) -> list[tuple[Array, Array]]:
        """For each axis, where it changes and by how much. One that only follows a bound changes at its end."""
        steps, changes = np.maximum(abs(self.new[self.name] - self.old[self.name]), 1), []
        for number, axis in enumerate(axes):
            before, after = axis(self.old) + 0 * self.at, axis(self.new) + 0 * self.at
            at = self.across if number and number == len(axes) - 1 else self.at
            # A size such as 2*N+1 has two lines for each step of the field.
            start = at * (abs(after - before) // steps) if self.name in axis.names and not at_end else before
            changes.append((_start(start, before, after), after - before))
        return changes


def _cut_array(cut: _Cut, table: Table, batch: Batch, fill: Array) -> Array:
    array, changes = batch.arrays[table.index], cut.along(table.axes, at_end=cut.name in table.follows)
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
