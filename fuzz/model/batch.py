"""Many cases as arrays, so that the hot path makes no Python object per case."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import pairwise, repeat

import numpy as np

from ..core.arrays import Array, for_each_case
from ..core.case_arrays import Arrays, Shape
from ..parts.part import Breach
from .case import Case, LayeredCase
from .encoding import encoded
from .format import Format
from .layout import Layout

# The most cells, padding included, that a generated or parsed batch holds, unless one case is larger.
BATCH_CELLS = 2_000_000
# Cases share arrays, each padded to the largest, while that takes at most so many times their own cells.
MOST_PADDING = 8
# So many cells, for each case or for them all, cost less than a second set of arrays would.
CHEAP_CELLS_A_CASE, CHEAP_CELLS = 512, 60_000


class Batch(Arrays):
    """`header[case, field]`, and an array `[case, row, col]` for each part that holds one, `grid` being the first.

    Cells outside a case's own size mean nothing.
    """

    layout: Layout

    def __init__(self, format: Format, header: Array, grid: Array, others: Sequence[Array] = ()) -> None:
        self.format, self.layout = format, format.layout
        # One memory layout means that each kernel compiles once.
        self.header = np.ascontiguousarray(header, np.int64)
        pairs = zip((grid, *others), self.layout.tables, strict=True)
        self._arrays = tuple(np.ascontiguousarray(array, table.dtype) for array, table in pairs)

    @staticmethod
    def holding(fmt: Format, header: Array, grid: Array, *others: Array) -> "Batch":
        return Batch(fmt, header, grid, others)

    @staticmethod
    def of(fmt: Format, cases: Iterable[Case]) -> "Batch":
        """Sizes come from the parts, so a case's header needs only the other fields."""
        return Batch.packed(fmt, [encoded(fmt.layout, case) for case in cases])

    @staticmethod
    def packed(fmt: Format, cases: Sequence[tuple[Sequence[int], Sequence[Sequence[Sequence[int]]]]]) -> "Batch":
        """Each case is its header, and each table's rows of codes."""
        header = np.array([fields for fields, _ in cases], np.int64).reshape(len(cases), len(fmt.layout.slots))
        pieces = []
        for run in sharing_runs(fmt, header):
            pieces.append(piece := Batch.blank(fmt, header[run]))
            for index, array in enumerate(piece.arrays):
                for target, (_, tables) in zip(array, cases[run], strict=True):
                    if (rows := tables[index]) and isinstance(rows[0], bytes):
                        codes = np.frombuffer(b"".join(map(bytes, rows)), np.uint8)
                        target[: len(rows), : len(rows[0])] = codes.reshape(len(rows), -1)
                    elif rows:
                        target[: len(rows), : len(rows[0])] = rows
        return Batch.join(pieces)

    @staticmethod
    def blank(fmt: Format, header: Array) -> "Batch":
        """Cases with these fields, and zeros to be filled in."""
        pairs = zip(fmt.layout.tables, _shapes(fmt, header), strict=True)
        return Batch.holding(
            fmt, header, *(np.zeros((len(header), *each.extent(*shape)), each.dtype) for each, shape in pairs)
        )

    @staticmethod
    def join(batches: Sequence["Batch"]) -> "Batch":
        pieces = [piece for batch in batches if len(batch) for piece in batch.pieces] or batches[:1]
        if len(pieces) == 1:
            return pieces[0]
        if _fit_together(pieces):
            return _stacked(pieces)
        header, starts = np.concatenate([piece.header for piece in pieces]), np.cumsum([0, *map(len, pieces)]).tolist()
        groups = []
        for run in sharing_runs(pieces[0].format, header):
            touched = range(bisect_right(starts, run.start) - 1, bisect_left(starts, run.stop))
            shares = (pieces[n][max(run.start - starts[n], 0) : run.stop - starts[n]] for n in touched)
            groups.append(_stacked([share.cropped() for share in shares]))
        return groups[0] if len(groups) == 1 else Mixed(groups)

    def __getitem__(self, which: int | slice | Array | list[int]) -> "Batch":
        """A batch of the chosen cases, even for a single index."""
        chosen = [which] if isinstance(which, int | np.integer) else which
        return Batch.holding(self.format, self.header[chosen], *(array[chosen] for array in self.arrays))

    @property
    def arrays(self) -> Sequence[Array]:
        return self._arrays

    @property
    def pieces(self) -> Sequence["Batch"]:
        """The cases in order, in batches whose arrays are of a sensible size."""
        return [self]

    @property
    def runs(self) -> list[slice]:
        """Which cases each piece holds."""
        return [slice(*ends) for ends in pairwise(np.cumsum([0, *map(len, self.pieces)]).tolist())]

    def mapped(self, change: Callable[["Batch"], "Batch"]) -> "Batch":
        return Batch.join([change(piece) for piece in self.pieces])

    def gathered(self, measure: Callable[["Batch"], Array]) -> Array:
        return np.concatenate([measure(piece) for piece in self.pieces])

    def part(self, name: str) -> Array:
        """The array of the part of this name."""
        return {table.name: array for table, array in zip(self.layout.tables, self.arrays, strict=True)}[name]

    @cached_property
    def shapes(self) -> list[Shape]:
        return _shapes(self.format, self.header)

    @property
    def rows(self) -> Array:
        return self.shapes[0][0]

    @property
    def cols(self) -> Array:
        return self.shapes[0][1]

    @property
    def sizes(self) -> Array:
        return self.layout.cells(self.header)

    @property
    def bulks(self) -> Array:
        return self.layout.bulk(self.header)

    def with_array(self, array: Array, index: int = 0) -> "Batch":
        return Batch.holding(self.format, self.header, *self.arrays[:index], array, *self.arrays[index + 1 :])

    def with_header(self, header: Array) -> "Batch":
        return Batch.holding(self.format, header, *self.arrays)

    def with_field(self, name: str, values: Array | int) -> "Batch":
        header = self.header.copy()
        header[:, self.layout.columns[name]] = values
        return self.with_header(header)

    def replaced(self, which: Array, others: "Batch") -> "Batch":
        """A batch with the others in place of the cases at these indices, which are in order."""
        if len(which) in (0, len(self)):
            return others if len(which) else self
        order = np.arange(len(self))
        order[which] = len(self) + np.arange(len(which))
        return Batch.join([self, others])[order]

    def under(self, fmt: Format) -> "Batch":
        """The same cases, to be held to a Format of the same parts."""
        return (
            self if fmt is self.format else self.mapped(lambda piece: Batch.holding(fmt, piece.header, *piece.arrays))
        )

    def copy(self) -> "Batch":
        return Batch.holding(self.format, self.header.copy(), *(array.copy() for array in self.arrays))

    def repeated(self, times: int) -> "Batch":
        return self[np.tile(np.arange(len(self)), times)]

    def cropped(self) -> "Batch":
        extents = [table.extent(*shape) for table, shape in zip(self.layout.tables, self.shapes, strict=True)]
        if extents == [array.shape[1:] for array in self.arrays]:
            return self
        pairs = zip(self.arrays, extents, strict=True)
        return Batch.holding(self.format, self.header, *(array[:, :height, :width] for array, (height, width) in pairs))

    def conforms(self) -> Array:
        """A mask of the cases that the Format allows."""
        return self.gathered(Batch._conforms)

    def _conforms(self) -> Array:
        legal = self.layout.headers.allows(self.header, roomy=False)
        for condition in self.layout.conditions if self.layout.points else ():
            legal &= condition(self.values) != 0
        for (rows, cols), array in zip(self.shapes, self.arrays, strict=True):
            legal &= (rows <= array.shape[1]) & (cols <= array.shape[2])
        if not legal.all():
            legal[legal] = self[legal]._conforms()
        elif len(self):
            for breach in self.breaches():
                legal &= ~breach.cases
        return legal

    def breaches(self) -> Iterator[Breach]:
        return (breach for part in self.layout.parts for breach in part.breaches(self))

    def keys(self) -> list[bytes]:
        """Equal cases have equal keys."""
        keys: list[bytes] = []
        for piece in self.pieces:
            tables = [
                [board[:height, :width].tobytes() for board, height, width in zip(array, *sides, strict=True)]
                for array, sides in zip(piece.arrays, np.array(piece.shapes).tolist(), strict=True)
            ]
            keys += map(b"".join, zip(map(np.ndarray.tobytes, piece.header), *tables, strict=True))
        return keys

    def distinct(self) -> "Batch":
        first: dict[bytes, int] = {}
        for index, key in enumerate(self.keys()):
            first.setdefault(key, index)
        return self[list(first.values())]

    def chunks(self, size: int) -> Iterator["Batch"]:
        return (self[start : start + size] for start in range(0, len(self), size))

    def cases(self) -> Iterator[Case]:
        board = self.layout.board
        kind = LayeredCase if board and len(board.axes) > 2 else Case
        for piece in self.pieces:
            entries: dict[str, Iterable[object]] = {}
            for part in self.layout.parts:
                entries |= {} if part is board and board.name == "grid" else dict(part.entries(piece))
            grids = board.entries(piece)[board.name] if board else ([] for _ in range(len(piece)))
            for grid, values in zip(
                grids, zip(*entries.values(), strict=True) if entries else repeat(()), strict=False
            ):
                yield kind(grid, dict(zip(entries, values, strict=True)))


class Mixed(Batch):
    """Cases whose shapes differ too much to share arrays, such as 1×1,000,000 and 1,000,000×1."""

    def __init__(self, pieces: Sequence[Batch]) -> None:
        self.format, self.layout, self._pieces = pieces[0].format, pieces[0].layout, pieces
        self.header = np.concatenate([piece.header for piece in pieces])
        self._starts = np.cumsum([0, *map(len, pieces)])

    @property
    def pieces(self) -> Sequence[Batch]:
        return self._pieces

    @property
    def arrays(self) -> Sequence[Array]:
        """The engine goes piece by piece instead. Only a problem's own kernels, on small boards, come here."""
        return self._whole.arrays

    @cached_property
    def _whole(self) -> Batch:
        return _stacked(self._pieces)

    def __getitem__(self, which: int | slice | Array | list[int]) -> Batch:
        chosen = np.atleast_1d(np.arange(len(self))[which])
        owner = self._starts.searchsorted(chosen, side="right") - 1
        places, parts = chosen - self._starts[owner], []
        if not len(chosen) or (owner == owner[0]).all():
            return self._pieces[owner[0] if len(chosen) else 0][places]
        for run in sharing_runs(self.format, self.header[chosen]):
            parts.append(part := Batch.blank(self.format, self.header[chosen[run]]))
            for number in np.unique(owner[run]).tolist():
                own = np.flatnonzero(owner[run] == number)
                for array, source in zip(part.arrays, self._pieces[number].arrays, strict=True):
                    _, height, width = np.minimum(array.shape, source.shape)
                    array[own, :height, :width] = source[places[run][own], :height, :width]
        return parts[0] if len(parts) == 1 else Mixed(parts)

    def with_header(self, header: Array) -> Batch:
        pairs = zip(self._pieces, np.split(header, self._starts[1:-1]), strict=True)
        return Mixed([piece.with_header(part) for piece, part in pairs])

    def cropped(self) -> Batch:
        return self

    def board(self, index: int = 0, table: int = 0) -> Array:
        return self[index].board(0, table)


def sharing_runs(fmt: Format, header: Array) -> Iterator[slice]:
    """Cuts the headers into runs whose cases can share arrays. There is one even for no case."""
    shapes, start = _shapes(fmt, header), 0
    while True:
        counts = np.arange(1.0, len(header) - start + 1)
        tallest, widest = ([np.maximum.accumulate(shape[side][start:]) for shape in shapes] for side in (0, 1))
        padded = counts * sum(map(np.multiply, tallest, widest))
        fitting = padded <= _most_padded(counts, np.cumsum(fmt.layout.cells(header[start:])))
        end = len(header) if fitting[-1:].all() else start + int(fitting.argmin())
        yield slice(start, end)
        if (start := end) == len(header):
            return


def _shapes(fmt: Format, header: Array) -> list[Shape]:
    values, count = fmt.layout.headers.values(header), len(header)
    tables = fmt.layout.tables
    return [(for_each_case(table.height(values), count), for_each_case(table.width(values), count)) for table in tables]


def _extents(pieces: Sequence[Batch]) -> list[tuple[int, int]]:
    by_table = zip(*(piece.arrays for piece in pieces), strict=True)
    return [(max(each.shape[1] for each in table), max(each.shape[2] for each in table)) for table in by_table]


def _fit_together(pieces: Sequence[Batch]) -> bool:
    count = sum(map(len, pieces))
    padded = count * sum(height * width for height, width in _extents(pieces))
    return padded <= CHEAP_CELLS or bool(padded <= _most_padded(count, sum(int(piece.sizes.sum()) for piece in pieces)))


def _most_padded(count: Array | int, cells: Array | int) -> Array:
    return np.asarray(np.maximum(np.clip(CHEAP_CELLS_A_CASE * count, CHEAP_CELLS, BATCH_CELLS), MOST_PADDING * cells))


def _stacked(pieces: Sequence[Batch]) -> Batch:
    header = np.concatenate([piece.header for piece in pieces])
    stacks = []
    for index, extent in enumerate(_extents(pieces)):
        stack, start = np.zeros((len(header), *extent), pieces[0].arrays[index].dtype), 0
        for piece in pieces:
            count, height, width = piece.arrays[index].shape
            stack[start : start + count, :height, :width] = piece.arrays[index]
            start += count
        stacks.append(stack)
    return Batch.holding(pieces[0].format, header, *stacks)
