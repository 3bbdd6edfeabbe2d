"""A list of lines that all have the same fields, such as queries or points."""

import ast
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np

from ..arrays import Array
from ..errors import FormatError
from ..expressions import UNBOUNDED, Expression
from ..source import Source
from .columns import Columns, Point
from .part import Breach, Parsed, Table, Variables, spread

if TYPE_CHECKING:
    from ..batch import Batch
    from ..layout import Layout


class Lines(Table):
    """`count` lines with these fields. `distinct` names the fields that no two lines share, or is True for all."""

    def __init__(
        self, name: str, count: int | str, /, *, where: str = "", distinct: bool | str = False, **fields: Any
    ) -> None:
        super().__init__()
        self.name, self.count, self.where, self.distinct, self.fields = name, count, where, distinct, fields

    def join(self, layout: "Layout") -> None:
        self.measure(layout, {"count": self.count}, least=0)
        scope = layout.scope.inner()
        scope.declared = [*scope.declared, *self.fields]
        if taken := set(self.fields) & set(layout.scope.declared):
            raise FormatError(f"two fields are called {min(taken)}")
        self.columns = Columns(self.fields, layout, scope)
        self.height, self.width = self.axes[0], Expression.number(len(self.columns.slots))
        self.conditions = scope.conditions(self.where) if self.where else []
        named = list(self.fields) if self.distinct is True else str(self.distinct or "").replace(",", " ").split()
        if unknown := set(named) - set(self.fields):
            raise FormatError(f"distinct names {min(unknown)!r}, which is no field of {self.name}")
        kept = [self.columns.fields[name] for name in named]
        slots = {name for each in kept for name in (each.coordinates if isinstance(each, Point) else [each.name])}
        # The columns that must differ, together, from line to line.
        self.key = [column for column, slot in enumerate(self.columns.slots) if slot.name in slots]
        self.key_in_words = " and ".join(named)
        layout.needs += self._room_for_distinct_lines()
        layout.add_table(self)

    def _room_for_distinct_lines(self) -> list[Expression]:
        alphabets, kinds = [self.columns.slots[column].alphabet for column in self.key], Expression.number(1)
        if not alphabets or any(name in self.fields for alphabet in alphabets for name in alphabet.names):
            return []
        for alphabet in alphabets:
            kinds = kinds.then(ast.Mult, alphabet.size.then("min", UNBOUNDED)).then("min", UNBOUNDED)
        return [kinds.then(ast.GtE, self.height)]

    def values(self, batch: "Batch", array: Array) -> dict[str, Any]:
        """The case's fields and the lines' own, as arrays `[case, line]`. The latter are views."""
        own = {slot.name: array[:, :, column] for column, slot in enumerate(self.columns.slots)}
        return spread(batch.values, 1) | own

    def read(self, source: Source, parsed: Parsed, layout: "Layout") -> None:
        slots = self.columns.slots

        def allowed(numbers: Array) -> bool:
            numbers -= [slot.base for slot in slots]
            values = parsed.values | {slot.name: numbers[:, column] for column, slot in enumerate(slots)}
            return all(slot.alphabet.holds(values[slot.name], values).all() for slot in slots)

        if not any(slot.alphabet.words for slot in slots) and self.read_numbers(source, parsed, allowed):
            return
        rows, values = parsed.rows.setdefault(self.index, []), dict[str, int]()
        for line in self.more_lines(source, parsed, layout):
            values = values or dict(parsed.values)
            rows.append(self.columns.parse(line, values, source, "the line"))

    def text(self, batch: "Batch") -> Array:
        array = batch.arrays[self.index]
        text = self.columns.text(list(array.transpose(2, 0, 1))) * self.present(batch)[:, :, None]
        return text.reshape(len(batch), -1)

    def present(self, batch: "Batch") -> Array:
        """A mask `[case, line]` of the lines that belong to their cases."""
        return np.asarray(np.arange(batch.arrays[self.index].shape[1]) < batch.shapes[self.index][0][:, None])

    def any_broken(self, batch: "Batch", array: Array, present: Array) -> Array:
        return np.asarray(np.any([broken for broken, _ in self._broken_lines(batch, array, present)], axis=0))

    def _broken_lines(self, batch: "Batch", array: Array, present: Array) -> Iterator[tuple[Array, str]]:
        """For each rule, a mask `[case, line]` of the present lines that break it, and what it says."""
        values = self.values(batch, array)
        for slot in self.columns.slots:
            yield present & ~slot.alphabet.holds(values[slot.name], values), f"{slot.name} is out of its range"
        for well, rule in self.columns.standing(values, batch):
            yield present & ~well, rule
        for condition in self.conditions:
            yield present & (condition(values) == 0), f"{condition} does not hold"
        if self.key:
            yield repeats(array[:, :, self.key], present), f"an earlier line has the same {self.key_in_words}"

    def breaches(self, batch: "Batch") -> Iterator[Breach]:
        def explain(broken: Array, rule: str, case: int, parsed: Parsed) -> tuple[int, str]:
            return parsed.lines[self.index][broken[case].argmax()], rule

        for broken, rule in self._broken_lines(batch, batch.arrays[self.index], self.present(batch)):
            yield Breach(np.asarray(broken.any(axis=1)), partial(explain, broken, rule))

    def plainest(self, batch: "Batch") -> Any:
        array = batch.arrays[self.index]
        values, plain = self.values(batch, array), np.empty_like(array)
        for column, slot in enumerate(self.columns.slots):
            plain[:, :, column] = slot.alphabet.plainest(values)
        return plain

    def entries(self, batch: "Batch") -> Mapping[str, Iterable[Any]]:
        flat = batch.arrays[self.index][self.present(batch)]
        fields = self.columns.decoded({slot.name: flat[:, column] for column, slot in enumerate(self.columns.slots)})
        lines = list(zip(*fields.values(), strict=True)) if len(fields) > 1 else next(iter(fields.values()))
        ends = np.cumsum(batch.shapes[self.index][0]).tolist()
        return {self.name: (lines[start:end] for start, end in pairwise([0, *ends]))}

    def encoded(self, entry: Any) -> tuple[Sequence[int], list[list[int | None]]]:
        lines = (dict(zip(self.fields, line if len(self.fields) > 1 else [line], strict=True)) for line in entry)
        rows = [[codes[slot.name] for slot in self.columns.slots] for codes in map(self.columns.encoded, lines)]
        return [len(rows)], rows

    def description(self) -> str:
        rules = [f" On each line, {self.where}."] * bool(self.where)
        rules += [f" No two lines have the same {self.key_in_words}."] * bool(self.key)
        return f"The {self.name}: {self.height} lines, each with {self.columns.description()}.{''.join(rules)}"

    def spec(self) -> dict[str, object]:
        return {"name": self.name, "sizes": [str(self.height)], "unstated": self.reveals, "fields": self.columns.spec()}

    def cpp(self, variables: Variables) -> Iterable[str]:
        own = self._variables(variables)
        yield from (f"{variables[name]} = lines_ahead();" for name in self.reveals)
        yield f"for (long long line = 0; line < {self.height.cpp(variables)}; line++) {{"
        yield f"    Row row({len(self.columns.slots)});"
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
        return {**variables, **{slot.name: f"row[{column}]" for column, slot in enumerate(self.columns.slots)}}


def repeats(keys: Array, present: Array) -> Array:
    """A mask `[case, item]` of the present items whose `keys[case, item]` an earlier one of their case has."""
    case, item = np.nonzero(present)
    rows = np.column_stack([case, keys[case, item]])
    order = np.lexsort(rows.T[::-1])
    later = order[1:][(rows[order[1:]] == rows[order[:-1]]).all(axis=1)]
    found = np.zeros(present.shape, bool)
    found[case[later], item[later]] = True
    return found
