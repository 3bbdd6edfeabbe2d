"""Turning and mirroring boards, with the points on them."""

import numpy as np

from ..core.arrays import Array, spread
from ..model.batch import Batch

SYMMETRIES = 8
ROTATIONS, MIRROR = (0, 5, 3, 6), 1


def turned(batch: Batch, symmetry: int) -> Batch:
    """The boards under one of the eight symmetries. One that may not be transposed is only mirrored.

    Other parts stay as they are, and fixed cells move, so a case may no longer conform.
    """
    if not (symmetry and batch.layout.frame and len(batch)):
        return batch
    mirrored = batch.mapped(lambda piece: _mirrored(piece, symmetry))
    return mirrored.mapped(_transposed) if symmetry & 4 else mirrored


def turned_at_random(batch: Batch, rng: np.random.Generator) -> Batch:
    """The boards in their order, each eighth of them under its own symmetry."""
    parts = np.array_split(np.arange(len(batch)), SYMMETRIES)
    turns = rng.permutation(SYMMETRIES).tolist()
    return Batch.join([turned(batch[part], turn) for part, turn in zip(parts, turns, strict=True)])


def _mirrored(batch: Batch, symmetry: int) -> Batch:
    batch = batch.cropped()
    layout, grid, sizes = batch.layout, batch.grid, spread(batch.values, 1)
    if layout.board and symmetry & 1:
        rows, line = layout.frame[-2](sizes) + 0 * batch.rows[:, None], np.arange(grid.shape[1])
        order = (line + rows - 1 - 2 * (line % rows)) % grid.shape[1]
        grid = np.take_along_axis(grid, order[:, :, None], axis=1)
    if layout.board and symmetry & 2:
        order = (batch.cols[:, None] - 1 - np.arange(grid.shape[2])) % grid.shape[2]
        grid = np.take_along_axis(grid, order[:, None, :], axis=2)
    batch = batch.with_array(grid).copy() if layout.all_points else batch.with_array(grid)
    for place in _places(batch):
        for bit, coordinate, side in zip((1, 2), place, layout.frame[-2:], strict=True):
            coordinate[:] = side(sizes) - 1 - coordinate if symmetry & bit else coordinate
    return batch


def _transposed(batch: Batch) -> Batch:
    layout, (*layers, rows, cols) = batch.layout, batch.layout.frame
    sides = {rows.name, cols.name}
    others = {
        name for table in layout.tables if table is not layout.board for axis in table.axes for name in axis.names
    }
    if layers or (rows != cols and (None in sides or sides & others)):
        return batch
    swapped = batch.copy()
    if rows != cols:
        first, second = (layout.columns[str(name)] for name in (rows.name, cols.name))
        swapped.header[:, [first, second]] = batch.header[:, [second, first]]
    for row, col in _places(swapped):
        row[:], col[:] = col.copy(), row.copy()
    swapped = (
        swapped.with_array(swapped.grid.transpose(0, 2, 1)) if layout.board else swapped.with_header(swapped.header)
    )
    may = np.flatnonzero(layout.headers.allows(swapped.header))
    return batch.replaced(may, swapped[may].cropped())


def _places(batch: Batch) -> list[list[Array]]:
    """Views `[case, line]` of the row and the column of each point on the board."""
    return [batch.coordinates(point)[-2:] for point in batch.layout.points_on_board]
