"""From headers to whole cases: the cells, then the points and lists that depend on them, then repair."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from ..model.arrays import Array
from ..model.batch import BATCH_CELLS, Batch, sharing_runs
from ..model.format import Format
from ..model.parts.grids import Cells
from ..model.parts.lists import Lines
from . import fields, terrain
from .chances import chance
from .lines import draw_lines, with_fresh_points
from .markers import MOST_PLACED, add_markers
from .repair import repaired


@dataclass(frozen=True)
class Style:
    """One kind of case. Called with a Format, a generator and a count, it gives up to so many that conform."""

    sizes: fields.Sizer
    paint: terrain.Painter = terrain.varied
    # Whether markers go to the board's rim.
    rim: bool = False
    # Of the values in lists and points, if not any: see `fields.draw_codes`.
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
        for table in layout.tables:
            if isinstance(table, Cells):
                self._paint(table, batch, rng)
        batch = with_fresh_points(batch, rng, self.spread) if layout.points else batch
        for table, array in zip(layout.tables, batch.arrays, strict=True):
            if isinstance(table, Lines):
                array[:] = draw_lines(table, batch, rng, array.shape[1], self.spread)
        batch, conforming = repaired(batch, rng)
        return batch if conforming.all() else batch[conforming]

    def _paint(self, table: Cells, batch: Batch, rng: Generator) -> None:
        rules, grid, (rows, cols) = table.rules, batch.arrays[table.index], batch.shapes[table.index]
        # A pattern belongs inside the border, which repair draws.
        margin = int(bool(rules.border) and min(grid.shape[1:]) > 2)
        paint = self.paint if table.index == 0 or rng.random() < 0.5 else terrain.varied
        painted = paint(rules, rng, np.maximum(rows - 2 * margin, 1), np.maximum(cols - 2 * margin, 1))
        grid[:] = rules.plain
        grid[:, margin : margin + painted.shape[1], margin : margin + painted.shape[2]] = painted
        add_markers(rules, rng, grid, rows, cols, batch.values, self.rim)
        for marker in rules.markers:
            if marker.high > MOST_PLACED and marker.fewest != marker.most and marker.code in rules.counted:
                density = rng.random(len(batch)) * (rng.random(len(batch)) < 0.2)
                grid[chance(rng, rows, cols, density) & (grid == rules.plain)] = marker.code
