"""Every small case, smallest first, numbered so that any stretch can be made on its own."""

from bisect import bisect_right
from itertools import islice

import numpy as np

from ..core.arrays import Array
from ..model.batch import Batch
from ..model.format import Format
from ..model.layout import Layout
from ..parts.choices import FEW_CELL_VALUES, Choices
from .stretches import Stretch, stretches_of

# Enumeration ends before the first size with more cases than this, or more ways to lay out or to count its markers.
MOST_BOARDS, MOST_LAYOUTS, MOST_STRETCHES = 30_000_000, 200_000, 3000
# It goes so many cells past the smallest case, if that has no more than MOST_CELLS.
MOST_MORE_CELLS, MOST_CELLS, MOST_SKELETONS = 23, 100, 50_000


class Enumeration:
    """Of a wide range of numbers it takes only the simplest few, and is then not `whole`."""

    def __init__(self, fmt: Format) -> None:
        self._layout = layout = fmt.layout
        self._stretches: list[Stretch] = []
        self._ends = [0]
        choices = Choices(layout, [slot for table in layout.tables for slot in table.slots])
        skeletons = _skeletons(layout, choices)
        sizes = layout.cells(skeletons)
        least = int(sizes.min(initial=MOST_CELLS + 1))
        for cells in range(least, least + MOST_MORE_CELLS + 1) if least <= MOST_CELLS and layout.can_change else ():
            every = (each for header in skeletons[sizes == cells] for each in stretches_of(fmt, header, choices))
            group = list(islice(every, MOST_STRETCHES + 1))
            if len(group) > MOST_STRETCHES or sum(part.size for part in group) > MOST_BOARDS:
                break
            if sum(part.layout_count for part in group) > MOST_LAYOUTS:
                break
            for part in sorted((part for part in group if part.size), key=lambda part: part.shape):
                self._stretches.append(part)
                self._ends.append(self._ends[-1] + part.size)
        self.whole = not choices.narrowed

    def __len__(self) -> int:
        return self._ends[-1]

    @property
    def complete(self) -> bool:
        """Whether it holds every case of the Format."""
        return self.whole and any(part.cells == self._layout.most_cells for part in self._stretches)

    @property
    def conforming(self) -> bool:
        """Whether all its cases keep the Format's rules. If not, those that do are to be picked out."""
        layout = self._layout
        return layout.tables[0].enumerates_only_legal and not (layout.tables[1:] or layout.points)

    def boards(self, start: int, stop: int) -> Batch:
        parts = []
        while start < min(stop, len(self)):
            index = bisect_right(self._ends, start) - 1
            first, end = self._ends[index], min(stop, self._ends[index + 1])
            parts.append(self._stretches[index].cases(start - first, end - first))
            start = end
        return Batch.join(parts)

    def count_up_to(self, cells: int) -> int:
        """How many of the cases have at most so many cells."""
        return sum(part.size for part in self._stretches if part.cells <= cells)

    def shapes_within(self, count: int) -> list[tuple[int, int]]:
        """The (rows, cols) whose cases all lie among the first `count`, where a case is one plain grid."""
        if not self.whole or self._layout.tables[1:] or not self._layout.board or len(self._layout.frame) > 2:
            return []
        ends = {part.shape: end for part, end in zip(self._stretches, self._ends[1:], strict=True)}
        return [shape for shape, end in ends.items() if end <= count]


def _skeletons(layout: Layout, choices: Choices) -> Array:
    """Legal headers with every choice of the fields that something else depends on."""
    headers = layout.headers
    header, each = headers.least[None], int(MOST_SKELETONS ** (1 / max(len(layout.sizes), 1)))
    for column, slot in enumerate(layout.slots):
        if slot.name in layout.sizes:
            low, high = headers.reach[slot.name]
            values = np.arange(low, min(low + min(each, MOST_MORE_CELLS + 1), high + 1))
            choices.narrowed |= each <= min(MOST_MORE_CELLS, high - low)
        elif slot.name in choices.skeleton:
            values = choices.of_field(slot, None, FEW_CELL_VALUES if slot.name in layout.axes else None)
        else:
            continue
        if len(header) * len(values) > 20 * MOST_SKELETONS:
            return header[:0]
        header = header.repeat(len(values), axis=0)
        header[:, column] = np.resize(values, len(header))
    fixed = [layout.columns[name] for name in choices.skeleton]
    clipped = headers.clipped(header)
    return np.asarray(clipped[headers.allows(clipped) & (clipped[:, fixed] == header[:, fixed]).all(axis=1)])
