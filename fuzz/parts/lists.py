"""A list of lines that all have the same fields, such as queries or points."""

import ast
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise, starmap
from typing import Any

import numpy as np
from numpy.random import Generator

from ..core.arrays import Array, repeats
from ..core.case_arrays import Arrays
from ..core.errors import FormatError
from ..core.expressions import UNBOUNDED, Expression
from ..core.schema import Schema
from ..core.slots import Point, Slot
from ..core.source import Parsed, Source
from .columns import Columns
from .features import Feature, measure_of
from .part import Breach, Variables
from .points import stand
from .table import Table

REPAIR_ROUNDS = 8


class Lines(Table):
    """`count` lines with these fields. `distinct` names the fields that no two lines share, or is True for all."""

    def __init__(
        self, name: str, count: int | str, /, *, where: str = "", distinct: bool | str = False, **fields: Any
    ) -> None:
        super().__init__()
        self.name, self.count, self.where, self.distinct, self.fields = name, count, where, distinct, fields

    def join(self, schema: Schema) -> None:
        self.measure(schema, {"count": self.count}, least=0)
        scope = schema.scope.inner()
        scope.declared = [*scope.declared, *self.fields]
        if taken := set(self.fields) & set(schema.scope.declared):
            raise FormatError(f"two fields are called {min(taken)}")
        self.columns = Columns(self.fields, schema, scope)
        self.slots = self.columns.slots
        self.height, self.width = self.axes[0], Expression.number(len(self.slots))
        self.conditions = scope.conditions(self.where) if self.where else []
        named = list(self.fields) if self.distinct is True else str(self.distinct or "").replace(",", " ").split()
        if unknown := set(named) - set(self.fields):
            raise FormatError(f"distinct names {min(unknown)!r}, which is no field of {self.name}")
        # The columns that must differ, together, from line to line.
        self.key = sorted({column for name in named for column in self._columns_of(self.columns.fields[name])})
        self.key_in_words = " and ".join(named)
        schema.needs += self._room_for_distinct_lines()
        schema.all_points += [replace(it, table=self.index, columns=self._columns_of(it)) for it in self.columns.points]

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

        if not any(slot.alphabet.words for slot in slots) and self.read_numbers(source, parsed, allowed):
            return
        rows, values = parsed.rows.setdefault(self.index, []), dict[str, int]()
        for line in self.more_lines(source, parsed, schema):
            values = values or dict(parsed.values)
            rows.append(self.columns.parse(line, values, source, "the line"))

    def text(self, batch: Arrays) -> Array:
        array = batch.arrays[self.index]
        text = self.columns.text(list(array.transpose(2, 0, 1))) * batch.present(self.index)[:, :, None]
        return text.reshape(len(batch), -1)

    def breaches(self, batch: Arrays) -> Iterator[Breach]:
        yield from super().breaches(batch)
        yield from starmap(self.breach, self._broken_lines(batch, batch.arrays[self.index], batch.present(self.index)))

    def _broken_lines(self, batch: Arrays, array: Array, present: Array) -> Iterator[tuple[Array, str]]:
        """For each rule but the bounds, a mask `[case, line]` of the present lines that break it, and what it says."""
        values = self.values(batch, array)
        for well, rule in self.columns.standing(values, batch):
            yield present & ~well, rule
        for condition in self.conditions:
            yield present & (condition(values) == 0), f"{condition} does not hold"
        if self.key:
            yield repeats(array[:, :, self.key], present), f"an earlier line has the same {self.key_in_words}"

    def _good_lines(self, batch: Arrays, array: Array, present: Array) -> Array:
        values = self.values(batch, array)
        broken = [~slot.alphabet.holds(values[slot.name], values) for slot in self.slots]
        broken += [mask for mask, _ in self._broken_lines(batch, array, present)]
        return np.asarray(present & ~np.any(broken, axis=0))

    def draw_lines(self, batch: Arrays, array: Array, rng: Generator, spread: float | None) -> None:
        super().draw_lines(batch, array, rng, spread)
        stand(self.columns.points, self.values(batch, array), batch, rng)

    def repair(self, batch: Arrays, rng: Generator) -> None:
        """Fresh lines take the place of those that break a rule. A list for which too few are found is cut short."""
        super().repair(batch, rng)
        array, wanted = batch.arrays[self.index], batch.shapes[self.index][0]
        stand(self.columns.points, self.values(batch, array), batch, rng)
        kept, (_, height, width) = self._good_lines(batch, array, batch.present(self.index)), array.shape
        for _ in range(REPAIR_ROUNDS):
            if not len(short := np.flatnonzero(kept.sum(axis=1) < wanted)):
                return
            some, fresh = batch[short], np.zeros((len(short), 2 * height + 2, width), np.int64)
            self.draw_lines(some, fresh, rng, 1.0)
            longer = np.concatenate([array[short], fresh], axis=1)
            good = self._good_lines(some, longer, np.hstack([kept[short], np.ones(fresh.shape[:2], bool)]))
            first = np.argsort(~good, axis=1, kind="stable")[:, :height]
            array[short] = np.take_along_axis(longer, first[:, :, None], axis=1)
            kept[short] = np.take_along_axis(good, first, axis=1)
        if self.height.name:
            batch.values[self.height.name][:] = np.minimum(wanted, kept.sum(axis=1))

    def features(self, schema: Schema) -> Iterator[Feature]:
        yield from super().features(schema)
        for name, field in self.columns.fields.items():
            true, false = (f"when {some}two of the {self.name} have the same {name}" for some in ("", "no "))
            yield Feature(measure_of(_has_repeats, self.index, self._columns_of(field)), true, false)

    def _columns_of(self, field: Slot | Point) -> list[int]:
        names = [slot.name for slot in self.slots]
        return [names.index(name) for name in (field.coordinates if isinstance(field, Point) else [field.name])]

    def entries(self, batch: Arrays) -> Mapping[str, Iterable[Any]]:
        flat = batch.arrays[self.index][batch.present(self.index)]
        fields = self.columns.decoded({slot.name: flat[:, column] for column, slot in enumerate(self.slots)})
        lines = list(zip(*fields.values(), strict=True)) if len(fields) > 1 else next(iter(fields.values()))
        ends = np.cumsum(batch.shapes[self.index][0]).tolist()
        return {self.name: (lines[start:end] for start, end in pairwise([0, *ends]))}

    def encoded(self, entry: Any) -> tuple[Sequence[int], list[list[int | None]]]:
        lines = (dict(zip(self.fields, line if len(self.fields) > 1 else [line], strict=True)) for line in entry)
        rows = [[codes[slot.name] for slot in self.slots] for codes in map(self.columns.encoded, lines)]
        return [len(rows)], rows

    def description(self) -> str:
        rules = [f" On each line, {self.where}."] if self.where else []
        if self.key:
            rules.append(f" No two lines have the same {self.key_in_words}.")
        return f"The {self.name}: {self.height} lines, each with {self.columns.description()}.{''.join(rules)}"

    def spec(self) -> dict[str, object]:
        return {"name": self.name, "sizes": [str(self.height)], "unstated": self.reveals, "fields": self.columns.spec()}

    def python(self) -> Iterable[str]:
        return [f"values[{self.name!a}] = listed({self.spec()!a}, values)"]

    def cpp(self, variables: Variables) -> Iterable[str]:
        own = self._variables(variables)
        yield from (f"{variables[name]} = lines_ahead();" for name in self.reveals)
        yield f"for (long long line = 0; line < {self.height.cpp(variables)}; line++) {{"
        yield f"    Row row({len(self.slots)});"
        yield from (f"    {statement}" for statement in self.columns.cpp(own))
        yield from (f'    require({each.cpp(own)}, "a line breaks its condition");' for each in self.conditions)
        yield f"    table{self.index}.push_back(row);"
        yield "}"

    def cpp_checks(self, variables: Variables) -> Iterable[str]:
        for statement in self.columns.cpp_standing(self._variables(variables)):
            yield f"for (const Row &row : table{self.index}) {statement}"
        if self.key:
            yield f"distinct_lines(table{self.index}, {{{', '.join(map(str, self.key))}}});"

    def _variables(self, variables: Variables) -> Variables:
        return {**variables, **{slot.name: f"row[{column}]" for column, slot in enumerate(self.slots)}}


def _has_repeats(index: int, columns: Sequence[int], cases: Arrays) -> Array:
    return np.asarray(repeats(cases.arrays[index][:, :, columns], cases.present(index)).any(axis=1))
