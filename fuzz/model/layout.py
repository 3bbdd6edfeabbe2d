"""The parts of a case, joined: their fields and conditions, and the arrays that those size."""

import ast
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from copy import copy
from functools import cached_property
from math import prod
from typing import cast

import numpy as np

from ..core.arrays import Array
from ..core.errors import FormatError
from ..core.expressions import MAX_CELLS, Expression
from ..core.schema import Schema
from ..core.slots import Point, Slot
from ..core.vertices import Vertices
from ..parts.cells.grids import Cells
from ..parts.cells.rows import Row
from ..parts.part import Part
from ..parts.table import Table


class Layout(Schema):
    """Raises FormatError."""

    board: Cells | None

    def __init__(self, parts: Sequence[Part], where: str, total: Mapping[str, int]) -> None:
        self.parts: list[Part] = []
        for part in map(copy, parts):
            with _blaming(part):
                self.parts += [part, *part.companions()]
        # The board is the first grid or stack. `At` and `case.grid` refer to it, and its array comes first.
        board = next((cast(Cells, part) for part in self.parts if part.can_be_board), None)
        tables = [part for part in self.parts if isinstance(part, Table)]
        # Every batch has an array, even where a case is only lines of fields.
        self.tables = sorted(tables, key=lambda table: table is not board) or [Row("", 0, ".")]
        declared = [name for part in self.parts for name in part.declared]
        super().__init__(declared, board, [table.name for table in self.tables])
        for index, table in enumerate(self.tables):
            table.index = index
        for part in [*self.parts, *self.tables[len(tables) :]]:
            with _blaming(part):
                self._join(part)
        self._find_vertices()
        if self._unstated:
            raise FormatError(f"no part has the unstated {min(self._unstated)} for a size")
        self.conditions += self.scope.conditions(where) if where else []
        self.totals = [(self.scope.size(text, "total"), self.scope.size(most, "total")) for text, most in total.items()]
        for each, most in self.totals:
            if (each.bounds[0] < 0 and not each.operands) or most.names:
                raise FormatError(f"the total of {each} needs a plain number, and terms that are not negative")
            self.require(each.then(ast.LtE, most, f"{each} <= {most}"))
        self._require_legal_sizes()

    def _join(self, part: Part) -> None:
        # A field may be called "grid": the board is known by that name only if nothing else is.
        named = [each.declared for each in self.parts if each is not self.board or each.declared != ["grid"]]
        for name in part.declared:
            if sum(name in names for names in named) > 1 or self.table_names.count(name) > 1:
                raise FormatError(f"two fields or parts are called {name}; a second grid needs name=")
        part.join(self)

    def _find_vertices(self) -> None:
        def vertices_of(slot: Slot) -> Vertices:
            count, base = cast(Expression, slot.alphabet.vertices), slot.alphabet.codes[0]
            if not set(count.names) <= set(self.scope.numbers):
                raise FormatError(f"the vertices of {slot.name} must be counted by the case, and not by its own line")
            if (vertices := self.vertices.setdefault(count, Vertices(count, base))).base != base:
                raise FormatError(f"the {count} vertices are numbered both from 0 and from 1; give each the same base")
            self.require(count.then(ast.GtE, 1, f"{count} >= 1"))
            return vertices

        for slot in (slot for slot in self.slots if slot.alphabet.vertices):
            vertices_of(slot).fields.append(slot.name)
        for table in self.tables:
            for column, slot in (pair for pair in enumerate(table.slots) if pair[1].alphabet.vertices):
                vertices_of(slot).columns.append((table.index, slice(column, column + 1 if table.slots[1:] else None)))
        for count, vertices in self.vertices.items():
            sides = (
                (table, axis, side) for table in self.tables for axis, side in ((1, table.height), (2, table.width))
            )
            vertices.listed = [(table.index, axis) for table, axis, side in sides if side == count and count.names]

    def _require_legal_sizes(self) -> None:
        extremes, known = self.headers.values(self.headers.extremes), len(self.conditions)
        for table in self.tables if self.can_change else ():
            if (cells := int(np.max(table.cells(extremes)))) > MAX_CELLS:
                advice = 'where="R*C <= 10**6" is how to bound a product'
                with _blaming(table):
                    raise FormatError(f"{cells:,} cells in one part are past the limit of {MAX_CELLS:,}; {advice}")
            self.require(table.cells.then(ast.LtE, MAX_CELLS, f"the limit of {MAX_CELLS:,} cells in one part"))
        if len(self.conditions) > known:
            del self.headers

    @cached_property
    def frame(self) -> Sequence[Expression]:
        """The axes of the board, be it drawn or only given by coordinates; or none."""
        return self.board.axes if self.board else next((point.axes for point in self.all_points), ())

    @property
    def can_change(self) -> bool:
        return all(table.can_change for table in self.tables)

    @property
    def off_board(self) -> Sequence[Table]:
        """The other tables. A case is filled in this order: the board, the points of the header, and these."""
        return self.tables[1:] if self.board else self.tables

    @cached_property
    def points_on_board(self) -> list[Point]:
        return [point for point in self.all_points if list(point.axes) == list(self.frame)]

    @cached_property
    def most_cells(self) -> int:
        return int(self.cells(self.headers.extremes).max())

    @cached_property
    def least_cells(self) -> int:
        return int(self.cells(self.headers.least[None])[0])

    @cached_property
    def most_bulk(self) -> int:
        return int(self.bulk(self.headers.extremes).max())

    @property
    def written(self) -> list[Part]:
        """The parts that put text on a line."""
        return [part for part in self.parts if part.has_text]

    def cells(self, header: Array) -> Array:
        """How many cells all the arrays of each case hold, with its unlisted vertices; at least one."""
        values, cells = self.headers.values(header), np.zeros(len(header), np.int64)
        for count in self.unlisted_vertices:
            cells += count(values)
        for table in self.tables:
            cells += table.height(values) * table.width(values)
        return np.maximum(cells, 1)

    def bulk(self, header: Array) -> Array:
        """The cells that a program works on: those of the arrays, and of a board that only points lie on."""
        values = self.headers.values(header)
        return self.cells(header) + (prod(axis(values) for axis in self.frame) if self._has_undrawn_board else 0)

    @cached_property
    def _has_undrawn_board(self) -> bool:
        """One that is too large to hold is not walked by any program, and one of a fixed size tells no case apart."""
        varies = any(axis.names for axis in self.frame)
        return varies and not self.board and prod(axis.bounds[1] for axis in self.frame) <= MAX_CELLS


@contextmanager
def _blaming(part: Part) -> Iterator[None]:
    try:
        yield
    except FormatError as error:
        error.place = part.place
        raise
