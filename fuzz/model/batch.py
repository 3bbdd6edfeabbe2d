"""Many cases as arrays, so that the hot path makes no Python object per case."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .case import Case
from .errors import ProblemError
from .format import Array, Format

# The most cells, padding included, that a generated or parsed batch holds, unless one board is larger.
BATCH_CELLS = 2_000_000


@dataclass(frozen=True, eq=False)
class Batch:
    """`header[case, field]` and `grid[case, row, col]`. Cells outside a case's own size mean nothing."""

    format: Format
    header: Array
    grid: Array

    def __post_init__(self) -> None:
        # One memory layout means that each kernel compiles once.
        object.__setattr__(self, "header", np.ascontiguousarray(self.header, np.int64))
        object.__setattr__(self, "grid", np.ascontiguousarray(self.grid, self.format.dtype))

    @staticmethod
    def build(fmt: Format, grid: Array, rows: Array | int, cols: Array | int, /, **extras: Array) -> "Batch":
        values = {**extras, str(fmt.rows): rows, str(fmt.cols): cols}
        header = np.empty((len(grid), len(fmt.header)), np.int64)
        for column, name in enumerate(fmt.header):
            header[:, column] = values[name]
        return Batch(fmt, header, grid)

    @staticmethod
    def of(fmt: Format, cases: Iterable[Case]) -> "Batch":
        """Sizes come from each grid, so a case's header needs only the other fields."""
        cases = list(cases)
        rows = np.array([case.height for case in cases], np.int64)
        cols = np.array([case.width for case in cases], np.int64)
        grid = np.zeros((len(cases), rows.max(initial=1), cols.max(initial=1)), fmt.dtype)
        for board, case in zip(grid, cases, strict=True):
            codes = [[fmt.code(symbol) for symbol in line] for line in case.grid]
            if any(None in line or len(line) != case.width for line in codes):
                raise ProblemError(f"this board is ragged or holds an unknown symbol: {case.grid}")
            board[: case.height, : case.width] = codes
        if not fmt.fits(rows, cols).all():
            raise ProblemError(f"this board has an illegal size: {cases[fmt.fits(rows, cols).argmin()].grid}")
        extras = {name: np.array([case[name] for case in cases], np.int64) for name in fmt.extras}
        return Batch.build(fmt, grid, rows, cols, **extras)

    @staticmethod
    def join(batches: Sequence["Batch"]) -> "Batch":
        if len(batches) == 1:
            return batches[0]
        height = max(batch.grid.shape[1] for batch in batches)
        width = max(batch.grid.shape[2] for batch in batches)
        grid = np.concatenate([batch.padded(height, width).grid for batch in batches])
        return Batch(batches[0].format, np.concatenate([batch.header for batch in batches]), grid)

    def __len__(self) -> int:
        return len(self.grid)

    def __getitem__(self, which: int | slice | Array | list[int]) -> "Batch":
        """A batch of the chosen cases, even for a single index."""
        chosen = [which] if isinstance(which, int | np.integer) else which
        return Batch(self.format, self.header[chosen], self.grid[chosen])

    def field(self, name: str | int) -> Array:
        if isinstance(name, int):
            return np.full(len(self), name, np.int64)
        return self.header[:, list(self.format.header).index(name)].copy()

    @cached_property
    def rows(self) -> Array:
        return self.field(self.format.rows)

    @cached_property
    def cols(self) -> Array:
        return self.field(self.format.cols)

    @property
    def sizes(self) -> Array:
        return self.rows * self.cols

    def with_boards(self, grid: Array, rows: Array | int, cols: Array | int) -> "Batch":
        extras = {name: self.field(name) for name in self.format.extras}
        return Batch.build(self.format, grid, rows, cols, **extras)

    def with_field(self, name: str, values: Array | int) -> "Batch":
        header = self.header.copy()
        header[:, list(self.format.header).index(name)] = values
        return Batch(self.format, header, self.grid)

    def repeated(self, times: int) -> "Batch":
        return self[np.tile(np.arange(len(self)), times)]

    def padded(self, height: int, width: int) -> "Batch":
        """The same cases in arrays of this shape, which must hold every board."""
        if self.grid.shape[1:] == (height, width):
            return self
        grid = np.full((len(self), height, width), self.format.plain, self.grid.dtype)
        kept = self.grid[:, :height, :width]
        grid[:, : kept.shape[1], : kept.shape[2]] = kept
        return Batch(self.format, self.header, grid)

    def cropped(self) -> "Batch":
        return self.padded(int(self.rows.max(initial=1)), int(self.cols.max(initial=1)))

    def board(self, index: int = 0) -> Array:
        return self.grid[index, : self.rows[index], : self.cols[index]]

    def inside(self) -> Array:
        """A mask of the cells that belong to their boards."""
        count, height, width = self.grid.shape
        if count <= (height + 1) * (width + 1):
            return _masks(self.rows, self.cols, height, width)
        # Copying a mask for each case is several times faster than comparing along such short axes.
        every_shape = _masks(*np.divmod(np.arange((height + 1) * (width + 1)), width + 1), height, width)
        return np.asarray(every_shape.take(self.rows * (width + 1) + self.cols, axis=0))

    def locate(self, code: int) -> tuple[Array, Array]:
        """The row and the column of the first cell with this code on each board."""
        _, height, width = self.grid.shape
        first = ((self.grid == code) & self.inside()).reshape(len(self), height * width).argmax(axis=1)
        return first // width, first % width

    def count(self, code: int) -> Array:
        return np.asarray(np.einsum("ijk->i", (self.grid == code) & self.inside(), dtype=np.int64))

    def conforms(self) -> Array:
        """A mask of the cases that the Format allows."""
        fmt = self.format
        # A size that the Format fixes is not in the header, so only the array shows that a line was dropped.
        legal = fmt.fits(self.rows, self.cols) & (self.rows <= self.grid.shape[1]) & (self.cols <= self.grid.shape[2])
        if not legal.all():
            legal[legal] = self[legal].conforms()
            return np.asarray(legal)
        for name, (low, high) in fmt.extras.items():
            legal &= (self.field(name) >= low) & (self.field(name) <= high)
        unknown = (self.grid < fmt.codes[0]) | (self.grid > fmt.codes[-1])
        legal &= ~(unknown & self.inside()).any(axis=(1, 2))
        for code, low, high in fmt.markers:
            found = self.count(code)
            legal &= (found >= low) & (found <= high)
        return np.asarray(legal)

    def keys(self) -> list[bytes]:
        """Equal cases have equal keys."""
        return [self.header[index].tobytes() + self.board(index).tobytes() for index in range(len(self))]

    def distinct(self) -> "Batch":
        first: dict[bytes, int] = {}
        for index, key in enumerate(self.keys()):
            first.setdefault(key, index)
        return self[list(first.values())]

    def chunks(self, size: int) -> Iterator["Batch"]:
        return (self[start : start + size] for start in range(0, len(self), size))

    def cases(self) -> Iterator[Case]:
        names, cells = list(self.format.header), self.format.cells
        _, height, width = self.grid.shape
        shapes = enumerate(zip(self.header.tolist(), self.rows.tolist(), self.cols.tolist(), strict=True))
        if isinstance(cells, range):
            for index, (values, rows, cols) in shapes:
                yield Case(self.grid[index, :rows, :cols].tolist(), dict(zip(names, values, strict=True)))
            return
        text = self.grid.tobytes().translate(cells.encode().ljust(256)).decode()
        for index, (values, rows, cols) in shapes:
            top = index * height * width
            lines = [text[start : start + cols] for start in range(top, top + rows * width, width)]
            yield Case(lines, dict(zip(names, values, strict=True)))


def _masks(rows: Array, cols: Array, height: int, width: int) -> Array:
    return (np.arange(height) < rows[:, None])[:, :, None] & (np.arange(width) < cols[:, None])[:, None, :]
