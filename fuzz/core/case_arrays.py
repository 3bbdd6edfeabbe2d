"""The arrays of many cases, as a part sees them. A Batch adds what needs the whole Format."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from .arrays import Array, for_each_case, inside, per_case
from .schema import Schema
from .slots import Point

Shape = tuple[Array, Array]


class Arrays(ABC):
    """`header[case, field]`, and an array `[case, row, col]` for each table. Cells past a case's size mean nothing."""

    layout: Schema
    header: Array

    @property
    @abstractmethod
    def arrays(self) -> Sequence[Array]: ...

    @property
    @abstractmethod
    def shapes(self) -> list[Shape]:
        """Each case's own rows and columns, in each array."""

    @abstractmethod
    def __getitem__(self, which: Array) -> "Arrays": ...

    @abstractmethod
    def gathered(self, measure: Callable[[Any], Array]) -> Array:
        """One value for each case. The measure is given cases whose arrays are of a sensible size."""

    def __len__(self) -> int:
        return len(self.header)

    @property
    def grid(self) -> Array:
        return self.arrays[0]

    @cached_property
    def values(self) -> dict[str, Array]:
        return self.layout.headers.values(self.header)

    def field(self, name: str | int) -> Array:
        return for_each_case(name if isinstance(name, int) else self.values[name], len(self))

    def fields_of_first(self) -> dict[str, int]:
        return {name: int(value[0]) for name, value in self.values.items()}

    def board(self, index: int = 0, table: int = 0) -> Array:
        rows, cols = self.shapes[table]
        return self.arrays[table][index, : rows[index], : cols[index]]

    def inside(self, table: int = 0) -> Array:
        """A mask of the cells that belong to their cases."""
        _, height, width = self.arrays[table].shape
        return inside(*self.shapes[table], height, width)

    def locate(self, code: int, table: int = 0) -> tuple[Array, Array]:
        """The row and the column of the first cell with this code in each case."""

        def first(piece: Arrays) -> Array:
            count, height, width = piece.arrays[table].shape
            found = (piece.arrays[table] == code) & piece.inside(table)
            return np.column_stack(np.divmod(found.reshape(count, height * width).argmax(axis=1), width))

        row, col = np.ascontiguousarray(self.gathered(first).T)
        return row, col

    def count(self, code: int, table: int = 0) -> Array:
        return self.gathered(lambda piece: per_case((piece.arrays[table] == code) & piece.inside(table)))

    def coordinates(self, point: Point) -> list[Array]:
        """Views `[case, line]`."""
        if point.table is None:
            return [self.values[name][:, None] for name in point.coordinates]
        return [self.arrays[point.table][:, :, column] for column in point.columns]

    def present(self, table: int) -> Array:
        """A mask `[case, line]` of the lines that belong to their cases."""
        return np.asarray(np.arange(self.arrays[table].shape[1]) < self.shapes[table][0][:, None])
