"""The fields of one line of input: numbers, symbols, points and series."""

import ast
from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from itertools import pairwise
from typing import Any

import numpy as np

from ..core.alphabet import Alphabet, cpp_string, decimal
from ..core.arrays import Array, unpadded
from ..core.case_arrays import Arrays
from ..core.errors import FormatError
from ..core.expressions import Expression, Scope, Values
from ..core.field_kinds import Counted, Word
from ..core.schema import Schema
from ..core.slots import COORDINATES, At, Point, Series, Slot, require_in_range
from ..core.source import Parsed, Source, quoted
from .part import NEWLINE, SPACE, Variables

# A byte from this one on stands in a line's text for the values of a series.
PLACEHOLDER = 128


class Columns:
    def __init__(self, fields: Mapping[str, object], schema: Schema, scope: Scope) -> None:
        """Adds the fields to the scope."""
        if not fields:
            raise FormatError("a line needs at least one field")
        self.slots: list[Slot] = []
        self.points: list[Point] = []
        self.series: list[Series] = []
        self.fields: dict[str, Slot | Point | Series] = {}
        for name, given in fields.items():
            if name in scope.numbers or name in scope.points:
                raise FormatError(f"two fields are called {name}")
            if isinstance(given, At):
                self.fields[name] = self._point(name, given, schema, scope)
                continue
            if isinstance(given, Word | Counted):
                self.fields[name] = series = _series(name, given, schema, scope)
                self.series.append(series)
                slot = series.length
            else:
                self.fields[name] = slot = Slot(name, Alphabet.of(given, scope, f"header field {name}"))
            if " " in slot.alphabet.words:
                raise FormatError(f"the field {name} cannot be a space")
            self.slots.append(slot)
            if slot.alphabet.is_whole:
                scope.numbers[slot.name] = slot.alphabet.codes[0], slot.alphabet.codes[-1]

    def slots_of(self, name: str) -> list[Slot]:
        if isinstance(field := self.fields[name], Point):
            return [slot for slot in self.slots if slot.name in field.coordinates]
        return [field.length if isinstance(field, Series) else field]

    def only(self, names: Sequence[str]) -> "Columns":
        """A line with these of the fields, in this order."""
        some = copy(self)
        some.fields = {name: self.fields[name] for name in names}
        some.slots = [slot for name in names for slot in self.slots_of(name)]
        some.points = [each for each in self.points if each.name in names]
        some.series = [each for each in self.series if each.name in names]
        return some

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

    def parse(self, line: str, values: dict[str, int], source: Source, parsed: Parsed, what: str = "the line") -> None:
        """Puts each slot's code among the values."""
        tokens, at = line.split(), 0
        if len(tokens) != len(self.slots) and all(each.is_word for each in self.series):
            raise self._unexpected(line, source, what)
        for slot in self.slots:
            series = self._series_of(slot) if self.series else None
            if at >= len(tokens):
                raise self._unexpected(line, source, what)
            token, at = tokens[at], at + 1
            if (code := slot.alphabet.known.get(token)) is None:
                code = len(token) if series and series.is_word else _number(slot, token, values, source)
                if code is None:
                    raise self._unexpected(line, source, what)
                require_in_range(slot, code := code - slot.base, values, source)
            values[slot.name] = code
            if series:
                items, at = (token, at) if series.is_word else (tokens[at : at + code], at + code)
                codes = codes_read(series.alphabet, items, values, source)
                parsed.rows.setdefault(series.table, []).extend(zip(codes))
        if at != len(tokens):
            raise source.error(f"this line has {len(tokens)} values, but by its counts it should have {at}")

    def _series_of(self, slot: Slot) -> Series | None:
        return next((each for each in self.series if each.length is slot), None)

    def _unexpected(self, line: str, source: Source, what: str) -> Exception:
        names = " ".join(series.name if (series := self._series_of(slot)) else slot.name for slot in self.slots)
        kind = "" if self.series or any(slot.alphabet.words for slot in self.slots) else " as numbers"
        return source.error(f"expected {what} '{names}'{kind}, found {quoted(line)}")

    def text(self, values: Values) -> Array:
        """The line's bytes, along a new last axis of the slots' codes. It is whole once it has been `spliced`."""
        pieces = []
        for slot in self.slots:
            column, series = values[slot.name], self._series_of(slot)
            if not (series and series.is_word):
                pieces.append(decimal(column + slot.base) if slot.base else slot.alphabet.text(column))
            ends = [PLACEHOLDER + series.table] if series else []
            ends.append(NEWLINE if slot is self.slots[-1] else SPACE)
            pieces.append(np.full((*column.shape, len(ends)), ends, np.uint8))
        return np.concatenate(pieces, axis=-1)

    def spliced(self, text: Array, batch: Arrays, lengths: Values) -> Array:
        """The text `[case, byte]` with its series in it. `lengths` has theirs on each line, case after case."""
        for series in self.series:
            items = series.alphabet.text(batch.arrays[series.table][:, :, 0])[batch.present(series.table)]
            if not series.is_word:
                items = np.column_stack([np.full(len(items), SPACE, np.uint8), items])
            ends, whole = (np.cumsum(lengths[series.length.name]) * items.shape[1]).tolist(), items.tobytes()
            inserts = (whole[start:end] for start, end in pairwise([0, *ends]))
            texts = []
            for first, *others in (unpadded(case).split(bytes([PLACEHOLDER + series.table])) for case in text):
                texts.append(b"".join([first, *(next(inserts) + other for other in others)]))
            text = np.array(texts).view(np.uint8).reshape(len(texts), -1)
        return text

    def decoded(self, values: Values, batch: Arrays) -> dict[str, list[Any]]:
        """Each field's Python values, from one flat array of codes for each slot."""
        return {name: _decoded(each, values, batch) for name, each in self.fields.items()}

    def encoded(self, entries: Mapping[str, Any]) -> dict[str, int | None]:
        """The slots' codes for those of the fields that are given."""
        codes: dict[str, int | None] = {}
        for name, each in ((name, each) for name, each in self.fields.items() if name in entries):
            if isinstance(each, Point):
                codes |= zip(each.coordinates, entries[name], strict=True)
            elif isinstance(each, Series):
                codes[each.length.name] = len(entries[name])
            else:
                codes[name] = entries[name] if each.alphabet.is_whole else each.alphabet.code(entries[name])
        return codes

    def standing(self, values: Values, batch: Arrays) -> Iterator[tuple[Array, str]]:
        """For each point that may not stand anywhere: a mask `[case, line]` of where it stands well, and the rule."""
        for point in self.points:
            if point.on is not None:
                yield point.stands_well(values, batch.grid), f"{point.name} must be on {_cells_in_words(point)}"

    def description(self) -> str:
        return ", ".join(f"{name} ({_in_words(each)})" for name, each in self.fields.items())

    def spec(self) -> list[tuple[object, ...]]:
        """For each field: its name, the function of runtime.py.txt that reads it, and that function's arguments."""
        return [(name, *_spec(each)) for name, each in self.fields.items()]

    def cpp(self, variables: Variables) -> Iterator[str]:
        for slot in self.slots:
            reading, series = slot.alphabet.cpp(variables), self._series_of(slot)
            low, last = (bound.cpp(variables) for bound in slot.alphabet.numbers) if slot.alphabet.numbers else ("", "")
            if slot.base:
                reading = f"number({slot.base}, {last} + ({slot.base})) - ({slot.base})"
            elif series and series.is_word:
                reading = f"letters(table{series.table}, {cpp_string(series.alphabet.characters)}, {low}, {last})"
            elif series:
                reading = f"series(table{series.table}, {reading}, [&] {{ return {series.alphabet.cpp(variables)}; }})"
            yield f"{variables[slot.name]} = {reading};"
            yield "end_of_line();" if slot is self.slots[-1] else "space();"

    def cpp_standing(self, variables: Variables) -> Iterator[str]:
        for point in self.points:
            if point.on is not None:
                *layer, row, col = (variables[name] for name in point.coordinates)
                line = f"{layer[0]} * {point.axes[1].cpp(variables)} + {row}" if layer else row
                codes = ", ".join(map(str, point.on))
                yield f'require(among(table0[{line}][{col}], {{{codes}}}), "a point is on a cell where it may not be");'


def codes_read(alphabet: Alphabet, tokens: Sequence[str], values: Values, source: Source) -> list[int]:
    codes, known, (low, high) = [], alphabet.known, alphabet.limits(values) if alphabet.numbers else (1, 0)
    for token in tokens:
        if (code := known.get(token)) is None:
            try:
                code = alphabet.number_in(token)
            except ValueError as error:
                raise source.error(f"{quoted(token)} {error}") from None
            if code is None or not low <= code <= high:
                raise source.error(f"unknown symbol {quoted(token)}, expected {alphabet.in_words(values)}")
        codes.append(code)
    return codes


def _number(slot: Slot, token: str, values: Values, source: Source) -> int | None:
    try:
        code = slot.alphabet.number_in(token) if slot.alphabet.numbers else None
    except ValueError as error:
        raise source.error(f"{slot.name} is {quoted(token)}, which {error}") from None
    if code is None and slot.alphabet.words:
        raise source.error(f"{slot.name} is {quoted(token)}, expected {slot.alphabet.in_words(values)}")
    return code


def _series(name: str, given: Word | Counted, schema: Schema, scope: Scope) -> Series:
    is_word, span = isinstance(given, Word), given.length if isinstance(given.length, tuple) else (given.length,) * 2
    length = Slot(f"len({name})", Alphabet.of(span, scope, f"the length of {name}"))
    alphabet = Alphabet.of(given.letters if isinstance(given, Word) else given.values, scope, f"the values of {name}")
    if length.alphabet.codes[0] < is_word:
        raise FormatError(f"the length of {name} must be at least {int(is_word)}")
    if " " in alphabet.words or (is_word and not alphabet.characters):
        raise FormatError(f"{name} can hold no space" if alphabet.characters else f"{name} needs a string of letters")
    if not {*length.alphabet.names, *alphabet.names} <= set(schema.scope.numbers):
        raise FormatError(f"the bounds of {name} cannot name a field of its own list")
    return Series(name, length, alphabet, schema.table_names.index(name), is_word)


def _decoded(field: Slot | Point | Series, values: Values, batch: Arrays) -> list[Any]:
    if isinstance(field, Slot):
        return list(field.alphabet.symbols(values[field.name]))
    if isinstance(field, Point):
        return list(zip(*(values[coordinate].tolist() for coordinate in field.coordinates), strict=True))
    codes = batch.arrays[field.table][:, :, 0][batch.present(field.table)]
    whole = field.alphabet.text(codes).tobytes().decode() if field.is_word else field.alphabet.symbols(codes)
    return [whole[start:end] for start, end in pairwise([0, *np.cumsum(values[field.length.name]).tolist()])]


def _spec(field: Slot | Point | Series) -> tuple[object, ...]:
    if isinstance(field, Point):
        return "point", len(field.axes), field.at.base, 1 - 2 * field.at.col_first
    if isinstance(field, Series) and field.is_word:
        return ("word",)
    words = [word for word in field.alphabet.words if isinstance(word, str)]
    return "counted" if isinstance(field, Series) else "value", words, field.alphabet.decimals


def _in_words(field: Slot | Point | Series) -> str:
    if isinstance(field, Point):
        return _point_in_words(field)
    if isinstance(field, Slot):
        return "a vertex " * bool(field.alphabet.vertices) + field.alphabet.in_words().removeprefix("a number ")
    length = field.length.alphabet.in_words().removeprefix("a number from ")
    if field.is_word:
        return f"a word of {length} letters, from {field.alphabet.characters}"
    return f"a count from {length}, and then so many values, each {field.alphabet.in_words()}"


def _cells_in_words(point: Point) -> str:
    return f"a cell that holds {' or '.join(map(repr, point.at.on or ()))}"


def _point_in_words(point: Point) -> str:
    order = [name.replace("col", "column") for name in COORDINATES[-len(point.axes) :]][:: 1 - 2 * point.at.col_first]
    cell = "a cell" if point.on is None else _cells_in_words(point)
    board = f" on a board of {' by '.join(map(str, point.axes))}" if point.at.rows is not None else ""
    return f"the {' and '.join(order)} of {cell}{board}, counted from {point.at.base}"
