"""The parts of a case, joined: which fields there are, what they must meet, and which arrays they size."""

import ast
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from copy import copy
from functools import cached_property
from math import prod

import numpy as np

from .arrays import Array
from .errors import FormatError
from .expressions import Expression, Scope
from .headers import Headers
from .parts.columns import Columns, Point, Slot, require_in_range
from .parts.grids import Cells, Row
from .parts.line import Blank, Unstated
from .parts.lists import Lines
from .parts.part import Parsed, Part, Table
from .source import Source

# For one part of one case.
MAX_CELLS = 4_000_000


class Layout:
    """Raises FormatError."""

    def __init__(self, parts: Sequence[Part], where: str, total: Mapping[str, int]) -> None:
        self.parts = [copy(part) for part in parts]
        self.scope = Scope(declared=[name for part in self.parts for name in part.declared])
        # The columns of a batch's header, and the points among them.
        self.slots: list[Slot] = []
        self.points: list[Point] = []
        # The board comes first: the first grid or stack, which `At` and `case.grid` refer to.
        self.board = next((part for part in self.parts if isinstance(part, Cells) and len(part.sizes) > 1), None)
        self.tables: list[Table] = []
        # What a legal case meets. A case that fails one of the needs breaks some other rule.
        self.conditions: list[Expression] = []
        self.needs: list[Expression] = []
        self._unstated: dict[str, Slot] = {}
        for part in self.parts:
            with _blaming(part):
                self._join(part)
        if self._unstated:
            raise FormatError(f"no part has the unstated {min(self._unstated)} for a size")
        if not self.tables:
            # Every batch has an array, even where a case is only lines of fields.
            Row("", 0, ".").join(self)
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
        tables = [each.name for each in self.parts if isinstance(each, Table)]
        for name in part.declared:
            if sum(name in names for names in named) > 1 or tables.count(name) > 1:
                raise FormatError(f"two fields or parts are called {name}; a second grid needs name=")
        part.join(self)

    def _require_legal_sizes(self) -> None:
        extremes, known = self.headers.values(self.headers.extremes), len(self.conditions)
        for table in self.tables:
            if (cells := int(np.max(table.cells(extremes)))) > MAX_CELLS:
                advice = 'where="R*C <= 10**6" is how to bound a product'
                with _blaming(table):
                    raise FormatError(f"{cells:,} cells in one part are past the limit of {MAX_CELLS:,}; {advice}")
            self.require(table.cells.then(ast.LtE, MAX_CELLS, f"the limit of {MAX_CELLS:,} cells in one part"))
        if len(self.conditions) > known:
            del self.headers

    def require(self, condition: Expression) -> None:
        if not condition.always_holds:
            self.conditions.append(condition)

    def add_fields(self, columns: Columns, unstated: bool = False) -> None:
        self.slots += columns.slots
        self.points += columns.points
        self._unstated |= {slot.name: slot for slot in columns.slots if unstated}

    def add_table(self, table: Table) -> None:
        self.tables.insert(0 if table is self.board else len(self.tables), table)
        for index, each in enumerate(self.tables):
            each.index = index

    def reveal(self, name: str) -> bool:
        """If the name is an unstated size that no part has had yet, lets later expressions see it."""
        if slot := self._unstated.pop(name, None):
            self.scope.numbers[name] = slot.alphabet.codes[0], slot.alphabet.codes[-1]
        return slot is not None

    def enter(self, name: str, size: int, source: Source, parsed: Parsed) -> None:
        """Takes an unstated size that a part has counted."""
        slot = self.slots[self.columns[name]]
        require_in_range(slot, size, parsed.values, source)
        parsed.values[name] = size
        self.check_conditions([slot], source, parsed)

    def check_conditions(self, new: Sequence[Slot], source: Source, parsed: Parsed) -> None:
        """As soon as their fields are known, so that an oversized case is refused at its header."""
        for condition, names in self._conditions_and_names:
            due = any(slot.name in names for slot in new) and all(name in parsed.values for name in names)
            if due and not condition(parsed.values):
                found = (f"{name} = {parsed.values[name] + self.slots[self.columns[name]].base}" for name in names)
                raise source.error(f"{condition} does not hold with {', '.join(found)}")

    @cached_property
    def _conditions_and_names(self) -> list[tuple[Expression, list[str]]]:
        return [(condition, condition.names) for condition in self.conditions]

    @cached_property
    def columns(self) -> dict[str, int]:
        return {slot.name: column for column, slot in enumerate(self.slots)}

    @cached_property
    def headers(self) -> Headers:
        on_numbers = [each for each in self.conditions if set(each.names) <= set(self.scope.numbers)]
        return Headers(self.slots, on_numbers, [need for need in self.needs if not need.always_holds])

    @cached_property
    def all_points(self) -> list[tuple[Lines | None, Point]]:
        """Those of the header, and those of each list with that list."""
        lists = [table for table in self.tables if isinstance(table, Lines)]
        listed = [(table, point) for table in lists for point in table.columns.points]
        return [*((None, point) for point in self.points), *listed]

    @cached_property
    def frame(self) -> Sequence[Expression]:
        """The axes of the board, be it drawn or only given by coordinates; or none."""
        return self.board.axes if self.board else next((point.axes for _, point in self.all_points), ())

    @cached_property
    def sizes(self) -> list[str]:
        """The fields that size an array."""
        named = {name for table in self.tables for axis in table.axes for name in axis.names}
        return [name for name in self.columns if name in named]

    @cached_property
    def axes(self) -> list[str]:
        """The fields along which a case can be cut: the sizes, and those of a board that only points lie on."""
        named = {name for _, point in self.all_points for axis in point.axes for name in axis.names}
        return [name for name in self.columns if name in named or name in self.sizes]

    @cached_property
    def extras(self) -> list[Slot]:
        """The other fields."""
        return [slot for slot in self.slots if slot.name not in self.axes]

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
        return [part for part in self.parts if not isinstance(part, Unstated | Blank)]

    def cells(self, header: Array) -> Array:
        """How many cells all the arrays of each case hold; at least one."""
        values, cells = self.headers.values(header), np.zeros(len(header), np.int64)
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
