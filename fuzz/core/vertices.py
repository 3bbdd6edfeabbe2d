"""All the places of a case that name one of its vertices, or that hold something for each."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np

from .arrays import Array, for_each_case
from .expressions import Expression

if TYPE_CHECKING:
    from .case_arrays import Arrays


@dataclass
class Vertices:
    count: Expression
    base: int
    # The fields of the header that are such vertices; and the tables' columns that are, by the table's index.
    fields: list[str] = field(default_factory=list)
    columns: list[tuple[int, slice]] = field(default_factory=list)
    # The tables that have a line (1) or a column (2) for each vertex.
    listed: list[tuple[int, int]] = field(default_factory=list)

    def counts(self, batch: "Arrays") -> Array:
        return for_each_case(self.count(batch.values), len(batch))

    def views(self, batch: "Arrays") -> Iterator[Array]:
        """Each is `[case, line, column]`."""
        yield from (batch.values[name][:, None, None] for name in self.fields)
        yield from (batch.arrays[table][:, :, columns] for table, columns in self.columns)

    def rename(self, batch: "Arrays", names: Array) -> None:
        """`names` has a number from 0 for each vertex of each case in turn."""
        counts = self.counts(batch)
        first = (np.cumsum(counts) - counts)[:, None, None]
        for view in self.views(batch):
            view[:] = (
                names[first + np.clip(view.astype(np.int64) - self.base, 0, counts[:, None, None] - 1)] + self.base
            )

    def renumber(self, batch: "Arrays", names: Array) -> None:
        """The same for a permutation of each case's vertices. What is listed for a vertex moves with it."""
        self.rename(batch, names)
        counts = self.counts(batch)
        case = np.arange(len(batch)).repeat(counts)
        old = np.arange(len(names)) - (np.cumsum(counts) - counts)[case]
        for table, axis in self.listed:
            array = batch.arrays[table].swapaxes(1, axis)
            array[case, names] = array[case, old]
