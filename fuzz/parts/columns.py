"""The fields of one line of input: numbers, words and points."""

import ast
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from ..core.alphabet import NUMBER, Alphabet, decimal
from ..core.arrays import Array
from ..core.case_arrays import Arrays
from ..core.errors import FormatError
from ..core.expressions import Expression, Scope, Values
from ..core.schema import Schema
from ..core.slots import COORDINATES, At, Point, Slot, require_in_range
from ..core.source import Source, quoted
from .part import NEWLINE, SPACE, Variables


class Columns:
    def __init__(self, fields: Mapping[str, object], schema: Schema, scope: Scope) -> None:
        """Adds the fields to the scope."""
        if not fields:
            raise FormatError("a line needs at least one field")
        self.slots: list[Slot] = []
        self.points: list[Point] = []
        self.fields: dict[str, Slot | Point] = {}
        for name, given in fields.items():
            if name in scope.numbers or name in scope.points:
                raise FormatError(f"two fields are called {name}")
            if isinstance(given, At):
                self.fields[name] = self._point(name, given, schema, scope)
                continue
            self.fields[name] = slot = Slot(name, Alphabet.of(given, scope, f"header field {name}"))
            if " " in slot.alphabet.words:
                raise FormatError(f"the field {name} cannot be a space")
            self.slots.append(slot)
            if not slot.alphabet.words:
                scope.numbers[name] = slot.alphabet.codes[0], slot.alphabet.codes[-1]

    def _point(self, name: str, at: At, schema: Schema, scope: Scope) -> Point:
        board, framed = schema.board, at.rows is not None or at.cols is not None
        if (framed or not board) and (at.on is not None or at.rows is None or at.cols is None):
            raise FormatError(f"{name} needs either a grid to lie on, or At(rows, cols) without `on`")
        if not isinstance(at.base, int):
            raise FormatError(f"the base of {name} must be a number, not {at.base!r}")
        sizes = {"rows": at.rows, "cols": at.cols} if framed or not board else board.sizes
        axes = [scope.size(size, f"for {name}, {what}") for what, size in sizes.items()]
        slots = [
            Slot(f"{name}.{what}", Alphabet((), (Expression.number(0), axis.then(ast.Sub, 1))), at.base)
            for what, axis in zip(COORDINATES[-len(axes) :], axes, strict=True)
        ]
        if not all(slot.alphabet.codes for slot in slots):
            raise FormatError(f"{name} needs a board of at least one cell")
        on = None if at.on is None or not board else board.codes_of(at.on, scope, f"the `on` of {name}")
        self.slots += slots[::-1] if at.col_first else slots
        self.points.append(Point(name, at, [slot.name for slot in slots], axes, on))
        scope.points[name] = {slot.name: (0, slot.alphabet.codes[-1]) for slot in slots}
        return self.points[-1]

    def parse(self, line: str, values: dict[str, int], source: Source, what: str) -> list[int]:
        """Also puts each code among the values."""
        tokens, codes = line.split(), []
        if len(tokens) != len(self.slots):
            raise self._unexpected(line, source, what)
        for slot, token in zip(self.slots, tokens, strict=True):
            alphabet = slot.alphabet
            if (code := alphabet.known.get(token)) is None:
                if alphabet.words and not (alphabet.numbers and NUMBER.fullmatch(token)):
                    raise source.error(f"{slot.name} is {quoted(token)}, expected {alphabet.in_words(values)}")
                if not NUMBER.fullmatch(token):
                    raise self._unexpected(line, source, what)
                code = int(token) - slot.base
                require_in_range(slot, code, values, source)
            values[slot.name] = code
            codes.append(code)
        return codes

    def _unexpected(self, line: str, source: Source, what: str) -> Exception:
        names = " ".join(slot.name for slot in self.slots)
        kind = "" if any(slot.alphabet.words for slot in self.slots) else " as numbers"
        return source.error(f"expected {what} '{names}'{kind}, found {quoted(line)}")

    def text(self, codes: Sequence[Array]) -> Array:
        """The line's bytes, along a new last axis of the slots' codes."""
        pieces = []
        for slot, column in zip(self.slots, codes, strict=True):
            tokens = decimal(column + slot.base) if slot.base else slot.alphabet.text(column)
            pieces += [tokens, np.full((*column.shape, 1), NEWLINE if slot is self.slots[-1] else SPACE, np.uint8)]
        return np.concatenate(pieces, axis=-1)

    def decoded(self, values: Values) -> dict[str, list[Any]]:
        """Each field's Python values, from one flat array of codes for each slot."""
        return {
            name: each.alphabet.symbols(values[name])
            if isinstance(each, Slot)
            else list(zip(*(values[coordinate].tolist() for coordinate in each.coordinates), strict=True))
            for name, each in self.fields.items()
        }

    def encoded(self, entries: Mapping[str, Any]) -> dict[str, int | None]:
        """The slots' codes for those of the fields that are given."""
        codes: dict[str, int | None] = {}
        for name, each in self.fields.items():
            if name in entries and isinstance(each, Point):
                codes |= zip(each.coordinates, entries[name], strict=True)
            elif name in entries and isinstance(each, Slot):
                codes[name] = each.alphabet.code(entries[name]) if each.alphabet.words else entries[name]
        return codes

    def standing(self, values: Values, batch: Arrays) -> Iterator[tuple[Array, str]]:
        """For each point that may not stand anywhere: a mask `[case, line]` of where it stands well, and the rule."""
        for point in self.points:
            if point.on is not None:
                yield point.stands_well(values, batch.grid), f"{point.name} must be on {_cells_in_words(point)}"

    def description(self) -> str:
        return ", ".join(
            f"{name} ({each.alphabet.in_words().removeprefix('a number ')})"
            if isinstance(each, Slot)
            else _point_in_words(each)
            for name, each in self.fields.items()
        )

    def spec(self) -> list[tuple[object, ...]]:
        """For a value its name and its words; for a point its name, its length, its base and its direction."""
        return [
            (name, [word for word in each.alphabet.words if isinstance(word, str)])
            if isinstance(each, Slot)
            else (name, len(each.axes), each.at.base, 1 - 2 * each.at.col_first)
            for name, each in self.fields.items()
        ]

    def cpp(self, variables: Variables) -> Iterator[str]:
        for slot in self.slots:
            reading = slot.alphabet.cpp(variables)
            if slot.base and slot.alphabet.numbers:
                last = slot.alphabet.numbers[1].cpp(variables)
                reading = f"number({slot.base}, {last} + ({slot.base})) - ({slot.base})"
            yield f"{variables[slot.name]} = {reading};"
            yield "end_of_line();" if slot is self.slots[-1] else "space();"

    def cpp_standing(self, variables: Variables) -> Iterator[str]:
        for point in self.points:
            if point.on is not None:
                *layer, row, col = (variables[name] for name in point.coordinates)
                line = f"{layer[0]} * {point.axes[1].cpp(variables)} + {row}" if layer else row
                codes = ", ".join(map(str, point.on))
                yield f'require(among(table0[{line}][{col}], {{{codes}}}), "a point is on a cell where it may not be");'


def _cells_in_words(point: Point) -> str:
    return f"a cell that holds {' or '.join(map(repr, point.at.on or ()))}"


def _point_in_words(point: Point) -> str:
    order = [name.replace("col", "column") for name in COORDINATES[-len(point.axes) :]][:: 1 - 2 * point.at.col_first]
    cell = "a cell" if point.on is None else _cells_in_words(point)
    board = f" on a board of {' by '.join(map(str, point.axes))}" if point.at.rows is not None else ""
    return f"{point.name} (the {' and '.join(order)} of {cell}{board}, counted from {point.at.base})"
