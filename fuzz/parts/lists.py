"""A list of lines that all have the same fields, such as queries or points."""

import ast
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice, starmap
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from ..core.arrays import Array, repeats
from ..core.case_arrays import Arrays
from ..core.errors import FormatError
from ..core.expressions import UNBOUNDED, Expression, Scope
from ..core.schema import Schema
from ..core.slots import Series
from ..core.source import Parsed, Source
from . import pairs
from .columns import Columns
from .designs.drawing import Drawing
from .designs.picks import Picks, families_of
from .features import Feature, Selection, measure_of
from .items import items_of
from .part import Breach, Part, Variables
from .points import stand
from .table import Diagram, Table

REPAIR_ROUNDS = 8


class Kind(NamedTuple):
    """What is written on a line of one kind, and what must hold there."""

    columns: Columns
    conditions: Sequence[Expression]

    def cpp(self, variables: Variables) -> Iterator[str]:
        yield from self.columns.cpp(variables)
        yield from (f'require({each.cpp(variables)}, "a line breaks its condition");' for each in self.conditions)


class Lines(Table):
    """`count` lines with these fields. `distinct` names the fields that no two lines share, or is True for all.

    They are all of one kind, unless a subclass has several.
    """

    def __init__(
        self, name: str, count: int | str, /, *, where: str = "", distinct: bool | str = False, **fields: Any
    ) -> None:
        super().__init__()
        self.name, self.count, self.where, self.distinct = name, count, where, distinct
        self.fields: Mapping[str, Any] = fields

    def companions(self) -> Sequence[Part]:
        return items_of(self)

    def join(self, schema: Schema) -> None:
        self.measure(schema, {"count": self.count}, least=0)
        scope = schema.scope.inner()
        scope.declared = [*scope.declared, *self.fields]
        if taken := set(self.fields) & set(schema.scope.declared) - {each.name for each in items_of(self)}:
            raise FormatError(f"two fields are called {min(taken)}")
        self.columns = Columns(self.fields, schema, scope)
        self.slots = self.columns.slots
        self.height, self.width = self.axes[0], Expression.number(len(self.slots))
        self.kinds = list(self._kinds(schema, scope))
        # Which columns a line of each kind has.
        self._uses = np.array([[slot in kind.columns.slots for slot in self.slots] for kind in self.kinds])
        self._uses |= len(self.kinds) == 1
        # On a board, the board's own patterns place the lines.
        self.shaped = not (schema.board or self.columns.points)
        self._pairs = [pair for kind in self.kinds for pair in pairs.pairs_in(kind.columns) if self.shaped]
        self._find_key()
        schema.needs += self._room_for_distinct_lines()
        schema.all_points += [
            replace(point, table=self.index, columns=self._columns_of(point.name)) for point in self.columns.points
        ]

    def _kinds(self, schema: Schema, scope: Scope) -> Iterator[Kind]:
        yield Kind(self.columns, scope.conditions(self.where) if self.where else [])

    def _kind_of(self, line: str, source: Source) -> Kind:
        return self.kinds[0]

    def _numbers_of_kinds(self, array: Array) -> Array:
        return np.zeros(array.shape[:2], np.int64)

    def is_on_every_line(self, name: str) -> bool:
        return all(name in kind.columns.fields for kind in self.kinds)

    def _find_key(self) -> None:
        named = list(self.fields) if self.distinct is True else str(self.distinct or "").replace(",", " ").split()
        if unknown := set(named) - set(self.fields):
            raise FormatError(f"distinct names {min(unknown)!r}, which is no field of {self.name}")
        self.distinct_series = next((each.name for each in self.columns.series if each.name in named), None)
        if self.distinct_series and named[1:]:
            raise FormatError(f"distinct can name {self.distinct_series} only on its own")
        # The columns that must differ, together, from line to line. A series is held to that by its own table.
        self.key = [] if self.distinct_series else sorted(at for name in named for at in self._columns_of(name))
        self.key_in_words = " and ".join(named)

    def _room_for_distinct_lines(self) -> list[Expression]:
        alphabets, kinds = [self.slots[column].alphabet for column in self.key], Expression.number(1)
        if not alphabets or any(name in self.fields for alphabet in alphabets for name in alphabet.names):
            return []
        for alphabet in alphabets:
            kinds = kinds.then(ast.Mult, alphabet.size.then("min", UNBOUNDED)).then("min", UNBOUNDED)
        return [kinds.then(ast.GtE, self.height)]

    def read(self, source: Source, parsed: Parsed, schema: Schema) -> None:
        slots = self.slots

        def allowed(numbers: Array) -> bool:
            numbers -= [slot.base for slot in slots]
            values = parsed.values | {slot.name: numbers[:, column] for column, slot in enumerate(slots)}
            return all(slot.alphabet.holds(values[slot.name], values).all() for slot in slots)

        plain = all(slot.alphabet.is_whole for slot in slots) and not self.columns.series
        if plain and self.kinds[0].columns is self.columns and self.read_numbers(source, parsed, allowed):
            return
        rows, blank = parsed.rows.setdefault(self.index, []), {slot.name: 0 for slot in slots}
        values: dict[str, int] = {}
        for line in self.more_lines(source, parsed, schema):
            values = values or dict(parsed.values)
            values |= blank
            self._kind_of(line, source).columns.parse(line, values, source, parsed)
            rows.append([values[name] for name in blank])

    def text(self, batch: Arrays) -> Array:
        array, present = batch.arrays[self.index], batch.present(self.index)
        values, masks = self.values(batch, array), self._masks(array, present)
        texts = [kind.columns.text(values) * mask[:, :, None] for kind, mask in zip(self.kinds, masks, strict=True)]
        text = (np.concatenate(texts, axis=2) if texts[1:] else texts[0]).reshape(len(batch), -1)
        lengths = {each.length.name: np.extract(*self.lengths(batch, each)[::-1]) for each in self.columns.series}
        return self.columns.spliced(text, batch, lengths)

    def _masks(self, array: Array, present: Array) -> list[Array]:
        """Of the lines of each kind."""
        numbers = self._numbers_of_kinds(array) if self.kinds[1:] else 0
        return [present & (numbers == number) for number in range(len(self.kinds))]

    def _used(self, array: Array) -> Array:
        """A mask of the cells that their lines have. It broadcasts to the array's shape."""
        return np.asarray(self._uses[self._numbers_of_kinds(array)] if self.kinds[1:] else self._uses[None])

    def lengths(self, batch: Arrays, series: Series) -> tuple[Array, Array]:
        return self.column(self.slots.index(series.length), batch)

    def breaches(self, batch: Arrays) -> Iterator[Breach]:
        return starmap(self.breach, self._broken_lines(batch, batch.arrays[self.index], batch.present(self.index)))

    def _broken_lines(self, batch: Arrays, array: Array, present: Array) -> Iterator[tuple[Array, str]]:
        """For each rule, a mask `[case, line]` of the present lines that break it, and what it says."""
        values, used = self.values(batch, array), self._used(array)
        for column, slot in enumerate(self.slots):
            held = slot.alphabet.holds(codes := values[slot.name], values)
            held = held if self._uses[:, column].all() else np.where(used[:, :, column], held, codes == 0)
            yield present & ~held, f"{slot.name} is out of its range"
        for kind, mask in zip(self.kinds, self._masks(array, present), strict=True):
            yield from ((mask & ~well, rule) for well, rule in kind.columns.standing(values, batch))
            yield from ((mask & (each(values) == 0), f"{each} does not hold") for each in kind.conditions)
        if self.key:
            yield repeats(array[:, :, self.key], present), f"an earlier line has the same {self.key_in_words}"

    def _good_lines(self, batch: Arrays, array: Array, present: Array) -> Array:
        return np.asarray(present & ~np.any([mask for mask, _ in self._broken_lines(batch, array, present)], axis=0))

    @property
    def families(self) -> Mapping[str, str]:
        return {name: about for pair in self._pairs for name, about in families_of(pair.shapes).items()}

    def draw(self, batch: Arrays, rng: Generator, shape: str, spread: float | None) -> None:
        super().draw(batch, rng, shape, spread)
        self._order(batch, Picks(len(batch), rng, family=shape))
        for pair in (pair for pair in self._pairs if shape in pair.shapes):
            self._draw_pair(pair, batch, Picks(len(batch), rng, family=shape))

    def sketch(self, batch: Arrays, drawing: Drawing) -> None:
        super().sketch(batch, drawing)
        values, picks = self.values(batch, batch.arrays[self.index]), Picks(1, drawing.rng, drawing.design)
        self._order(batch, picks)
        for slot in self.slots if self.shaped else ():
            if slot.alphabet.numbers and drawing.design.happens(f"{self.name} {slot.name} has a shape", 0.2):
                pairs.draw_column(slot, picks, values, batch.shapes[self.index][0])
        for pair in self._pairs:
            if drawing.design.happens(f"{self.name} {pair.name} has a shape", 0.5, classic=True):
                self._draw_pair(pair, batch, picks)

    def _draw_pair(self, pair: pairs.Pair, batch: Arrays, picks: Picks) -> None:
        own = self.column(self.slots.index(pair.first), batch)[1] & self.column(self.slots.index(pair.second), batch)[1]
        pair.draw(picks, self.values(batch, batch.arrays[self.index]), own)

    def _order(self, batch: Arrays, picks: Picks) -> None:
        """Draws the kind of each line."""

    def draw_lines(self, batch: Arrays, array: Array, rng: Generator, spread: float | None) -> None:
        super().draw_lines(batch, array, rng, spread)
        stand(self.columns.points, self.values(batch, array), batch, rng)

    def _clear_unused(self, array: Array) -> None:
        if self.kinds[1:]:
            array *= self._used(array)

    def plainest(self, batch: Arrays) -> Any:
        return super().plainest(batch) * self._used(batch.arrays[self.index])

    def repair(self, batch: Arrays, rng: Generator) -> None:
        """Fresh lines take the place of those that break a rule. A list for which too few are found is cut short."""
        super().repair(batch, rng)
        array, wanted = batch.arrays[self.index], batch.shapes[self.index][0]
        stand(self.columns.points, self.values(batch, array), batch, rng)
        self._clear_unused(array)
        kept, (_, height, width) = self._good_lines(batch, array, batch.present(self.index)), array.shape
        for _ in range(REPAIR_ROUNDS):
            if not len(short := np.flatnonzero(kept.sum(axis=1) < wanted)):
                return
            some, fresh = batch[short], np.zeros((len(short), 2 * height + 2, width), np.int64)
            self.draw_lines(some, fresh, rng, 1.0)
            self._clear_unused(fresh)
            longer = np.concatenate([array[short], fresh], axis=1)
            good = self._good_lines(some, longer, np.hstack([kept[short], np.ones(fresh.shape[:2], bool)]))
            first = np.argsort(~good, axis=1, kind="stable")[:, :height]
            array[short] = np.take_along_axis(longer, first[:, :, None], axis=1)
            kept[short] = np.take_along_axis(good, first, axis=1)
        if self.height.name:
            batch.values[self.height.name][:] = np.minimum(wanted, kept.sum(axis=1))

    def features(self, schema: Schema) -> Iterator[Feature]:
        yield from super().features(schema)
        for name in (name for name, field in self.columns.fields.items() if not isinstance(field, Series)):
            true, false = (f"when {some}two of the {self.name} have the same {name}" for some in ("", "no "))
            columns = self._columns_of(name)
            yield Feature(measure_of(_has_repeats, self.index, columns, self.selection(columns[0])), true, false)
        for pair in self._pairs:
            yield from pair.features(*(self.selection(self.slots.index(slot)) for slot in (pair.first, pair.second)))

    def diagram(self, case: Arrays) -> Diagram | None:
        values, count = self.values(case, case.board(0, self.index)[None]), len(self.kinds)
        return next(filter(None, (pair.diagram(values) for pair in self._pairs if count == 1)), None)

    def _columns_of(self, name: str) -> list[int]:
        if point := next((point for point in self.columns.points if point.name == name), None):
            return [[slot.name for slot in self.slots].index(each) for each in point.coordinates]
        return [self.slots.index(slot) for slot in self.columns.slots_of(name)]

    def entries(self, batch: Arrays) -> Mapping[str, Iterable[Any]]:
        flat = batch.arrays[self.index][batch.present(self.index)]
        fields = self.columns.decoded({slot.name: flat[:, column] for column, slot in enumerate(self.slots)}, batch)
        return {self.name: _cut(self._lines(fields, flat), batch.shapes[self.index][0].tolist())}

    def _lines(self, fields: Mapping[str, list[Any]], flat: Array) -> Iterable[Any]:
        written = [fields[name] for name in self.kinds[0].columns.fields]
        return zip(*written, strict=True) if written[1:] else written[0]

    def _named(self, line: Any) -> Mapping[str, Any]:
        """One of `_lines`, by its fields."""
        names = self.kinds[0].columns.fields
        return dict(zip(names, line if len(names) > 1 else [line], strict=True))

    def each_of(self, name: str, entries: Mapping[str, Any]) -> Sequence[Any]:
        return [line[name] for line in map(self._named, entries[self.name]) if name in line]

    def encoded(self, entry: Any) -> tuple[Sequence[int], list[list[int | None]]]:
        lines = (self.columns.encoded(self._named(line)) for line in entry)
        rows = [[codes.get(slot.name, 0) for slot in self.slots] for codes in lines]
        return [len(rows)], rows

    def column_in_words(self, column: int) -> str | None:
        return None if self.kinds[0].columns is self.columns and not self.columns.series else self.slots[column].name

    def description(self) -> str:
        rules = [f" On each line, {self.where}."] if self.where else []
        if self.key_in_words:
            rules.append(f" No two lines have the same {self.key_in_words}.")
        return f"The {self.name}: {self.height} lines, each with {self.columns.description()}.{''.join(rules)}"

    def spec(self) -> dict[str, object]:
        return {
            "name": self.name,
            "sizes": [str(self.height)],
            "unstated": self.reveals,
            "fields": self.kinds[0].columns.spec(),
        }

    def python(self) -> Iterable[str]:
        return [f"values[{self.name!a}] = listed({self.spec()!a}, values)"]

    def cpp(self, variables: Variables) -> Iterable[str]:
        yield from (f"{variables[name]} = lines_ahead();" for name in self.reveals)
        yield f"for (long long line = 0; line < {self.height.cpp(variables)}; line++) {{"
        yield f"    Row row({len(self.slots)});"
        yield from (f"    {statement}" for statement in self._cpp_line(self._variables(variables)))
        yield f"    table{self.index}.push_back(row);"
        yield "}"

    def _cpp_line(self, variables: Variables) -> Iterable[str]:
        return self.kinds[0].cpp(variables)

    def cpp_checks(self, variables: Variables) -> Iterable[str]:
        for number, kind in enumerate(self.kinds):
            only = f"if (row[0] == {number}) " if self.kinds[1:] else ""
            for statement in kind.columns.cpp_standing(self._variables(variables)):
                yield f"for (const Row &row : table{self.index}) {only}{statement}"
        if self.key:
            yield f"distinct_lines(table{self.index}, {{{', '.join(map(str, self.key))}}});"

    def _variables(self, variables: Variables) -> Variables:
        return {**variables, **{slot.name: f"row[{column}]" for column, slot in enumerate(self.slots)}}


def _cut(lines: Iterable[Any], counts: Sequence[int]) -> Iterator[list[Any]]:
    remaining = iter(lines)
    return (list(islice(remaining, count)) for count in counts)


def _has_repeats(index: int, columns: Sequence[int], selection: Selection, cases: Arrays) -> Array:
    return np.asarray(repeats(cases.arrays[index][:, :, columns], selection(cases)[1]).any(axis=1))
