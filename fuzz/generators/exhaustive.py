"""Every small board, smallest first, numbered so that any stretch can be made on its own."""

import math
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, product

import numpy as np

from ..model.batch import Batch
from ..model.format import Array, Format

# Enumeration ends before the first size with more boards than this, or more ways to lay out its markers.
MOST_BOARDS = 30_000_000
MOST_LAYOUTS = 200_000
MOST_CELLS = 24


@dataclass(frozen=True)
class _Stretch:
    """The boards of one shape with one number of each marker."""

    format: Format
    rows: int
    cols: int
    markers: tuple[int, ...]

    @cached_property
    def layout_count(self) -> int:
        cells = self.rows * self.cols
        return math.perm(cells, sum(self.markers)) // math.prod(map(math.factorial, self.markers))

    @cached_property
    def size(self) -> int:
        fills: int = len(self.format.terrain) ** (self.rows * self.cols - sum(self.markers))
        headers = math.prod(high - low + 1 for low, high in self.format.extras.values())
        return self.layout_count * fills * headers

    @cached_property
    def layouts(self) -> Array:
        """For each layout, each cell's place in a list of the markers followed by the free cells."""
        orders: list[tuple[int, ...]] = [()]
        cells = range(self.rows * self.cols)
        for number in self.markers:
            orders = [
                (*taken, *more)
                for taken in orders
                for more in combinations([cell for cell in cells if cell not in taken], number)
            ]
        whole = [(*taken, *(cell for cell in cells if cell not in taken)) for taken in orders]
        return np.argsort(np.array(whole), axis=1).astype(np.uint8)

    def boards(self, start: int, stop: int) -> Batch:
        fmt = self.format
        number = np.arange(start, stop)
        extras = {}
        for name, (low, high) in fmt.extras.items():
            number, digit = np.divmod(number, high - low + 1)
            extras[name] = low + digit
        # Boards that differ only in the header are made once.
        distinct = np.arange(number[0], number[-1] + 1)
        fill, layout = np.divmod(distinct, self.layout_count)
        cells = np.empty((len(distinct), self.rows * self.cols), fmt.dtype)
        placed = sum(self.markers)
        cells[:, :placed] = np.repeat([marker.code for marker in fmt.markers], self.markers)
        for column in range(placed, self.rows * self.cols):
            fill, digit = np.divmod(fill, len(fmt.terrain))
            cells[:, column] = fmt.terrain_codes(digit)
        grid = np.take_along_axis(cells, self.layouts[layout], axis=1)[number - number[0]]
        return Batch.build(fmt, grid.reshape(-1, self.rows, self.cols), self.rows, self.cols, **extras)


class Enumeration:
    def __init__(self, fmt: Format) -> None:
        self._stretches: list[_Stretch] = []
        self._ends = [0]
        for cells in range(1, MOST_CELLS + 1):
            group = list(_stretches_of(fmt, cells))
            if sum(part.size for part in group) > MOST_BOARDS:
                break
            if sum(part.layout_count for part in group) > MOST_LAYOUTS:
                break
            for part in group:
                self._stretches.append(part)
                self._ends.append(self._ends[-1] + part.size)

    def __len__(self) -> int:
        return self._ends[-1]

    def boards(self, start: int, stop: int) -> Batch:
        parts = []
        while start < min(stop, len(self)):
            index = bisect_right(self._ends, start) - 1
            first, end = self._ends[index], min(stop, self._ends[index + 1])
            parts.append(self._stretches[index].boards(start - first, end - first))
            start = end
        return Batch.join(parts)

    def count_up_to(self, cells: int) -> int:
        """How many of the boards have at most so many cells."""
        return sum(part.size for part in self._stretches if part.rows * part.cols <= cells)

    def shapes_within(self, count: int) -> list[tuple[int, int]]:
        """The (rows, cols) whose boards all lie among the first `count`."""
        ends = {(part.rows, part.cols): end for part, end in zip(self._stretches, self._ends[1:], strict=True)}
        return [shape for shape, end in ends.items() if end <= count]


def _stretches_of(fmt: Format, cells: int) -> Iterator[_Stretch]:
    for rows in range(1, cells + 1):
        if cells % rows == 0 and fmt.fits(rows, cells // rows):
            for markers in product(*(range(low, min(high, cells) + 1) for _, low, high in fmt.markers)):
                if sum(markers) <= cells:
                    yield _Stretch(fmt, rows, cells // rows, markers)
