"""What the parts of a case declare: its fields and points, and the conditions on them."""

import ast
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, Protocol

from .errors import FormatError
from .expressions import Expression, Scope
from .headers import Headers
from .slots import Point, Slot, require_in_range
from .source import Parsed, Source
from .vertices import Vertices


class Board(Protocol):
    """The grid that points lie on."""

    @property
    def sizes(self) -> Mapping[str, int | str]: ...

    def codes_of(self, symbols: Any, scope: Scope, what: str) -> list[int]: ...


class Schema:
    """Each part adds to it in turn."""

    def __init__(self, declared: Sequence[str], board: Board | None, table_names: Sequence[str]) -> None:
        self.scope, self.board, self.table_names = Scope(declared=declared), board, table_names
        # The columns of a batch's header, and the points among them; then those points and the ones in tables.
        self.slots: list[Slot] = []
        self.points: list[Point] = []
        self.all_points: list[Point] = []
        # The sizes of all the tables.
        self.table_axes: list[Expression] = []
        # What a legal case meets. A case that fails one of the needs breaks some other rule.
        self.conditions: list[Expression] = []
        self.needs: list[Expression] = []
        # By their count.
        self.vertices: dict[Expression, Vertices] = {}
        self._unstated: dict[str, Slot] = {}

    def add_fields(self, slots: Sequence[Slot], points: Sequence[Point], unstated: bool = False) -> None:
        self.slots += slots
        self.all_points[len(self.points) : len(self.points)] = points
        self.points += points
        self._unstated |= {slot.name: slot for slot in slots if unstated}

    def require(self, condition: Expression) -> None:
        if not condition.always_holds:
            self.conditions.append(condition)

    def narrow(self, size: Expression, sign: type[ast.cmpop], bound: Expression, why: str) -> None:
        """Requires a bound. Where it can be the field's own, cases are drawn within it, and often on it."""
        condition = size.then(sign, bound, f"{size} {'>=' if sign is ast.GtE else '<='} {bound}, {why},")
        self.require(condition)
        names = [slot.name for slot in self.slots]
        if size.name and not condition.always_holds and set(bound.names) <= set(names[: names.index(size.name)]):
            slot = self.slots[place := names.index(size.name)]
            low, high = slot.alphabet.numbers or (bound, bound)
            ends = (low.then("max", bound), high) if sign is ast.GtE else (low, high.then("min", bound))
            self.slots[place] = replace(slot, alphabet=replace(slot.alphabet, numbers=ends))
            if not self.slots[place].alphabet.codes:
                raise FormatError(f"no values of {size} fit: {condition} cannot hold")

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
        """Checks each condition as soon as its fields are read, so that an oversized case is refused at its header."""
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
    def sizes(self) -> list[str]:
        """The fields that size an array, or count vertices."""
        named = {name for axis in (*self.table_axes, *self.vertices) for name in axis.names}
        return [name for name in self.columns if name in named]

    @cached_property
    def unlisted_vertices(self) -> list[Expression]:
        """The counts of vertices that size no array. A program has to hold them all the same."""
        named = {name for axis in self.table_axes for name in axis.names}
        return [count for count in self.vertices if set(count.names) - named]

    @cached_property
    def axes(self) -> list[str]:
        """The fields along which a case can be cut: the sizes, and those of a board that only points lie on."""
        named = {name for point in self.all_points for axis in point.axes for name in axis.names}
        return [name for name in self.columns if name in named or name in self.sizes]

    @cached_property
    def extras(self) -> list[Slot]:
        """The other fields."""
        return [slot for slot in self.slots if slot.name not in self.axes]
