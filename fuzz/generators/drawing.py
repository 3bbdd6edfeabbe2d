"""From headers to whole cases: the cells, then the points and lists that depend on them, then repair."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from ..core.arrays import Array
from ..model.batch import BATCH_CELLS, Batch, sharing_runs
from ..model.format import Format
from . import fields
from .repair import repaired, with_fresh_points


@dataclass(frozen=True)
class Style:
    """One kind of case. Called with a Format, a generator and a count, it gives up to so many that conform."""

    sizes: fields.Sizer
    # One that a table knows how to draw, such as "mazes".
    shape: str = ""
    # Of the values in lists and points, if not any: see `draw_codes`.
    spread: float | None = None

    def __call__(self, fmt: Format, rng: Generator, count: int, cells: int = fields.ANY_SIZE) -> Batch:
        return self.filled(fmt, rng, fields.within(fmt.layout, rng, self.sizes(fmt.layout, rng, count), cells))

    def filled(self, fmt: Format, rng: Generator, header: Array) -> Batch:
        if next(sharing_runs(fmt, header)).stop < len(header):
            values = fmt.layout.headers.values(header)
            sides = [
                side(values) + 0 * header[:, 0] for each in fmt.layout.tables for side in (each.width, each.height)
            ]
            header = header[np.lexsort(np.log2(np.maximum(sides, 1)).astype(int))]
        pieces = [Batch.of(fmt, [])]
        for run in (header[run] for run in sharing_runs(fmt, header)):
            step = max(BATCH_CELLS // int(fmt.layout.cells(run).max(initial=1)), 1)
            pieces += [self._piece(fmt, rng, run[start : start + step]) for start in range(0, len(run), step)]
        return Batch.join(pieces)

    def _piece(self, fmt: Format, rng: Generator, header: Array) -> Batch:
        batch, layout = Batch.blank(fmt, header), fmt.layout
        if layout.board:
            layout.board.draw(batch, rng, self.shape, self.spread)
        batch = with_fresh_points(batch, rng, self.spread) if layout.points else batch
        for table in layout.off_board:
            table.draw(batch, rng, self.shape, self.spread)
        batch, conforming = repaired(batch, rng)
        return batch if conforming.all() else batch[conforming]
