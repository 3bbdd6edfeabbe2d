"""Lines of several kinds, whose first word picks the fields."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import islice, permutations, product
from typing import Any

import numpy as np
from numpy.random import Generator

from ..core.alphabet import Symbol
from ..core.arrays import Array, spread
from ..core.case_arrays import Arrays
from ..core.errors import FormatError
from ..core.expressions import Scope
from ..core.schema import Schema
from ..core.source import Source, quoted
from .choices import CellChoices, Choices
from .columns import Columns
from .designs.picks import Picks, Plot, Shape, families_of
from .features import Feature, Selection, flag, measure_of
from .lists import Kind, Lines
from .part import Part, Variables

KIND = "kind"
MOST_ORDERED_KINDS, MOST_ENUMERATED_LINES = 4, 2000


def _one_kind(plot: Plot) -> Array:
    """But for one of each other kind at the end, which may be what shows the work of the rest."""
    left = plot.length - plot.place
    return np.asarray(((plot.share * plot.span).astype(np.int64) + left * (left < plot.span)) % plot.span)


def _in_turn(plot: Plot, step: Array) -> Array:
    first = (plot.share * 2 * plot.span).astype(np.int64)
    return np.asarray((first // 2 + step * (1 - first % 2 * 2)) % plot.span)


ORDERS = {
    "mixed_kinds": Shape(lambda plot: plot.below(plot.span), "lines of every kind, in any order"),
    "one_kind": Shape(_one_kind, "lines of one kind"),
    "phases": Shape(
        lambda plot: _in_turn(plot, plot.place * plot.span // plot.length),
        "all the lines of one kind, then those of the next",
    ),
    "kinds_in_turn": Shape(lambda plot: _in_turn(plot, plot.place), "a line of each kind, over and over"),
}


class Queries(Lines):
    """`count` lines. `kinds` gives the fields that follow each first word, and under "where" a condition on them.

    Every field of every kind has a column, which holds 0 on the lines of other kinds.
    """

    def __init__(self, name: str, count: int | str, kinds: Mapping[Symbol, Mapping[str, Any]]) -> None:
        super().__init__(name, count)
        self._given = kinds

    def companions(self) -> Sequence[Part]:
        given = self._given
        if not (isinstance(given, Mapping) and given and all(isinstance(each, Mapping) for each in given.values())):
            raise FormatError(f"the kinds of {self.name} must be a dict from each first word to a dict of fields")
        fields: dict[str, Any] = {KIND: list(given)}
        for name, field in (pair for each in given.values() for pair in each.items() if pair[0] != "where"):
            if fields.setdefault(name, field) != field:
                raise FormatError(f"{name} means two things in {self.name}; give one of them another name")
        self.fields = fields
        return super().companions()

    def _kinds(self, schema: Schema, scope: Scope) -> Iterator[Kind]:
        for given in self._given.values():
            names, own = [name for name in given if name != "where"], schema.scope.inner()
            # Declared again on their own, so that none can name a field of another kind.
            own.declared = scope.declared
            Columns({KIND: self.fields[KIND], **{name: given[name] for name in names}}, schema, own)
            yield Kind(self.columns.only([KIND, *names]), own.conditions(given["where"]) if given.get("where") else [])

    def _kind_of(self, line: str, source: Source) -> Kind:
        alphabet, word = self.slots[0].alphabet, line.split(maxsplit=1)[0]
        if word not in alphabet.known:
            raise source.error(f"this line begins with {quoted(word)}, expected {alphabet.in_words()}")
        return self.kinds[alphabet.known[word]]

    def _numbers_of_kinds(self, array: Array) -> Array:
        return np.asarray(array[:, :, 0].clip(0, len(self.kinds) - 1))

    def _lines(self, fields: Mapping[str, list[Any]], flat: Array) -> Iterable[Any]:
        columns = [[fields[name] for name in kind.columns.fields] for kind in self.kinds]
        return (tuple(column[line] for column in columns[kind]) for line, kind in enumerate(flat[:, 0].tolist()))

    def _named(self, line: Any) -> Mapping[str, Any]:
        kind = self.kinds[self.slots[0].alphabet.code(line[0]) or 0]
        return dict(zip(kind.columns.fields, line, strict=True))

    def selection(self, column: int) -> Selection:
        return partial(_of_kinds, super().selection(column), self.index, self._uses[:, column])

    @property
    def families(self) -> Mapping[str, str]:
        return {**super().families, **families_of(ORDERS)}

    def _order(self, batch: Arrays, picks: Picks) -> None:
        if not (picks.design or picks.family in ORDERS) and (picks.family == "uniform" or picks.rng.random() < 0.8):
            picks = picks._replace(family="mixed_kinds")
        array, count = batch.arrays[self.index], batch.shapes[self.index][0][:, None]
        array[:, :, 0] = picks.drawn(f"{self.name} kinds", ORDERS, np.arange(array.shape[1]), count, len(self.kinds))[0]

    def repair(self, batch: Arrays, rng: Generator) -> None:
        """A line whose word has no room in the total becomes one of a kind that has no such word."""
        super().repair(batch, rng)
        array, values = batch.arrays[self.index], spread(batch.values, 1)
        for series in self.columns.series:
            needed = self.lengths(batch, series)[1].cumsum(axis=1) * series.length.alphabet.limits(values)[0]
            crowded = self.lengths(batch, series)[1] & (needed > values[f"sum({series.length.name})"])
            if crowded.any():
                array[crowded, 0] = min(range(len(self.kinds)), key=lambda at: len(self.kinds[at].columns.series))
                super().repair(batch, rng)

    def choices(self, blank: Arrays, choices: Choices) -> CellChoices:
        values, width, lines = blank.fields_of_first(), len(self.slots), list[tuple[int, ...]]()
        for number, uses in enumerate(self._uses):
            codes = [
                choices.of_cell(slot.alphabet, values) if used else [0]
                for slot, used in zip(self.slots, uses, strict=True)
            ]
            lines += islice(product([number], *codes[1:]), MOST_ENUMERATED_LINES)
        choices.narrowed |= len(lines) >= MOST_ENUMERATED_LINES
        array = np.array(lines, np.int64)[None]
        legal = array[self._good_lines(blank, array, np.ones(array.shape[:2], bool))]
        return CellChoices([([*range(line * width, (line + 1) * width)], legal) for line in range(self.height(values))])

    def features(self, schema: Schema) -> Iterator[Feature]:
        yield from super().features(schema)
        words = list(self.slots[0].alphabet.known.items())[:MOST_ORDERED_KINDS]
        for (earlier, one), (later, other) in (*permutations(words, 2), *zip(words, words, strict=True)):
            what = f"two `{later}` lines" if one == other else f"a `{later}` line after a `{earlier}` line"
            yield flag(what, measure_of(_follows, self.index, one, other), 0.98)

    def description(self) -> str:
        kinds = [
            (
                f"{word}, and then {kind.columns.only(list(kind.columns.fields)[1:]).description()}"
                if kind.columns.slots[1:]
                else f"{word} alone"
            )
            + (f", where {given['where']}" if kind.conditions else "")
            for (word, given), kind in zip(self._given.items(), self.kinds, strict=True)
        ]
        return f"The {self.name}: {self.height} lines, each of one of these kinds: {'; '.join(kinds)}."

    def spec(self) -> dict[str, object]:
        kinds = zip(self.slots[0].alphabet.known, self.kinds, strict=True)
        return super().spec() | {"kinds": {word: kind.columns.spec() for word, kind in kinds}}

    def _cpp_line(self, variables: Variables) -> Iterable[str]:
        yield "size_t start = at;"
        yield f"row[0] = {self.slots[0].alphabet.cpp(variables)}, at = start;"
        for number, kind in enumerate(self.kinds):
            yield f"if (row[0] == {number}) {{ {' '.join(kind.cpp(variables))} }}"


def _of_kinds(selection: Selection, index: int, uses: Array, cases: Arrays) -> tuple[Array, Array]:
    values, present = selection(cases)
    return values, present & uses.take(cases.arrays[index][:, :, 0], mode="clip")


def _follows(index: int, one: int, other: int, cases: Arrays) -> Array:
    kind = np.where(cases.present(index), cases.arrays[index][:, :, 0], -1)
    return np.asarray((((kind == one).cumsum(axis=1) > (kind == one)) & (kind == other)).any(axis=1))
