"""Makes cases keep their Format's rules, with few changes. It follows every drawing, mutation and cut."""

import numpy as np
from numpy.random import Generator

from ..core.arrays import Array, spread
from ..core.chances import draw_codes, spreads
from ..model.batch import Batch
from ..parts.points import stand

POINT_ROUNDS = 16


def repaired(batch: Batch, rng: Generator) -> tuple[Batch, Array]:
    """The cases in their order, and a mask of those that now conform."""
    conforming = batch.conforms()
    if conforming.all():
        return batch, conforming
    header = batch.layout.headers.clipped(batch.header)
    if not len(hopeful := np.flatnonzero(~conforming & batch.layout.headers.allows(header))):
        return batch, conforming
    mended = batch[hopeful].with_header(header[hopeful]).mapped(lambda piece: _mended(piece, rng))
    conforming[hopeful] = mended.conforms()
    return batch.replaced(hopeful, mended), conforming


def _mended(given: Batch, rng: Generator) -> Batch:
    # A field that was brought within its bounds may size an array.
    batch = Batch.blank(given.format, given.header.copy())
    for array, old in zip(batch.arrays, given.arrays, strict=True):
        _, height, width = np.minimum(array.shape, old.shape)
        array[:, :height, :width] = old[:, :height, :width]
    if board := batch.layout.board:
        board.repair(batch, rng)
    batch = _with_legal_points(batch, rng) if batch.layout.points else batch
    for table in batch.layout.off_board:
        table.repair(batch, rng)
        # It may have lowered a size.
        batch = batch.with_header(batch.header)
    return batch


def _with_legal_points(batch: Batch, rng: Generator) -> Batch:
    stand(batch.layout.points, spread(batch.values, 1), batch, rng)
    for _ in range(POINT_ROUNDS):
        broken = np.zeros(len(batch), bool)
        for condition in batch.layout.conditions:
            broken |= condition(batch.values) == 0
        if not broken.any():
            break
        batch = batch.with_header(np.where(broken[:, None], with_fresh_points(batch, rng, 1.0).header, batch.header))
    return batch


def with_fresh_points(batch: Batch, rng: Generator, window: float | None) -> Batch:
    """The points of the header, drawn again. See `draw_codes` for the window, which it calls a spread."""
    layout, fresh = batch.layout, batch.with_header(batch.header.copy())
    values, windows = spread(fresh.values, 1), spreads(rng, len(batch), window)
    for name in (name for point in layout.points for name in point.coordinates):
        values[name][:] = draw_codes(layout.slots[layout.columns[name]].alphabet, rng, values, windows.shape, windows)
    stand(layout.points, values, batch, rng)
    return fresh
