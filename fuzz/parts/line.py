"""The parts that hold no array: a line of fields, sizes that are not stated, and a blank line."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from ..core.arrays import Array, spread, unpadded
from ..core.case_arrays import Arrays
from ..core.errors import FormatError, InputError
from ..core.field_kinds import Counted, Real, Vertex, Word
from ..core.schema import Schema
from ..core.slots import Point, Series, Slot
from ..core.source import Parsed, Source
from .columns import Columns
from .items import items_of
from .part import NEWLINE, Breach, Part, Variables, every_case


class Line(Part):
    """One line. Each field is `(low, high)`, a string or list of the symbols that it may be, or an `At`."""

    def __init__(self, /, **fields: Any) -> None:
        super().__init__()
        self.fields: Mapping[str, Any] = fields

    @property
    def declared(self) -> Sequence[str]:
        return list(self.fields)

    def companions(self) -> Sequence[Part]:
        return items_of(self)

    def join(self, schema: Schema) -> None:
        self.columns = Columns(self.fields, schema, schema.scope)
        schema.add_fields(self.columns.slots, self.columns.points)

    def read(self, source: Source, parsed: Parsed, schema: Schema) -> None:
        if (line := source.take()) is None:
            raise source.error(f"the file ends before the line '{' '.join(self.fields)}' of case {source.case}")
        what = "the line" if parsed.values or parsed.rows else "the header"
        self.columns.parse(line, parsed.values, source, parsed, what)
        parsed.places |= dict.fromkeys(self.fields, source.line)
        schema.check_conditions(self.columns.slots, source, parsed)

    def text(self, batch: Arrays) -> Array:
        return self.columns.spliced(self.columns.text(batch.values), batch, batch.values)

    def lengths(self, batch: Arrays, series: Series) -> tuple[Array, Array]:
        """A view `[case, line]`, and a mask of the lines that have the series."""
        return batch.values[series.length.name][:, None], np.ones((len(batch), 1), bool)

    def each_of(self, name: str, entries: Mapping[str, Any]) -> Sequence[Any]:
        """A field's value on each line that has it."""
        return [entries[name]]

    def first_line(self, header: Array) -> bytes | None:
        if not self.has_text or self.columns.series:
            return None
        return unpadded(self.columns.text({slot.name: header[:, at] for at, slot in enumerate(self.columns.slots)}))

    def breaches(self, batch: Arrays) -> Iterator[Breach]:
        def explain(rule: str, _: int, parsed: Parsed) -> tuple[int, str]:
            return parsed.places[self.declared[0]], rule

        if self.columns.points:
            for well, rule in self.columns.standing(spread(batch.values, 1), batch):
                yield Breach(~well[:, 0], partial(explain, rule))

    def entries(self, batch: Arrays) -> Mapping[str, Iterable[Any]]:
        return self.columns.decoded(batch.values, batch)

    def description(self) -> str:
        return f"A line with {self.columns.description()}."

    def encoded_fields(self, entries: Mapping[str, Any]) -> Mapping[str, int | None]:
        return self.columns.encoded(entries)

    def could_be(self, line: str, schema: Schema) -> bool:
        try:
            self.read(Source(line.encode(), ""), Parsed(1, 1), schema)
        except (InputError, KeyError):
            return False
        return True

    def fields_in_words(self, case: Arrays) -> Iterable[str]:
        for name, each in self.columns.fields.items():
            if isinstance(each, Point):
                written = [str(case.values[coordinate][0] + each.at.base) for coordinate in each.coordinates]
                yield f"{name}=({', '.join(reversed(written) if each.at.col_first else written)})"
            elif isinstance(each, Slot):
                yield f"{name}={each.alphabet.symbol(int(case.values[name][0]))}"

    def python(self) -> Iterable[str]:
        return [f"values.update(fields(next_line(), {self.columns.spec()!a}))"]

    def cpp(self, variables: Variables) -> Iterable[str]:
        return self.columns.cpp(variables)

    def cpp_checks(self, variables: Variables) -> Iterable[str]:
        return self.columns.cpp_standing(variables)


class Unstated(Line):
    """Sizes that the input does not state. Each is counted in the first later part that has it for a size."""

    has_text = False

    def companions(self) -> Sequence[Part]:
        return ()

    def join(self, schema: Schema) -> None:
        if any(isinstance(each, Word | Counted | Real | Vertex) for each in self.fields.values()):
            raise FormatError("an unstated size needs (low, high), and must be at least 1")
        self.columns = Columns(self.fields, schema, schema.scope.inner())
        if self.columns.points or any(slot.alphabet.words or slot.alphabet.codes[0] < 1 for slot in self.columns.slots):
            raise FormatError("an unstated size needs (low, high), and must be at least 1")
        if any(set(slot.alphabet.names) & set(self.fields) for slot in self.columns.slots):
            raise FormatError("the bounds of an unstated size cannot name another; say that with where=")
        schema.add_fields(self.columns.slots, (), unstated=True)

    def read(self, source: Source, parsed: Parsed, schema: Schema) -> None:
        pass

    def text(self, batch: Arrays) -> Array:
        return np.zeros((len(batch), 0), np.uint8)

    def description(self) -> str:
        return f"The input does not state {self.columns.description()}."

    def python(self) -> Iterable[str]:
        return ()

    def cpp(self, variables: Variables) -> Iterable[str]:
        return ()

    def cpp_checks(self, variables: Variables) -> Iterable[str]:
        for slot in self.columns.slots:
            low, high = (bound.cpp(variables) for bound in slot.alphabet.numbers or ())
            yield f"within({variables[slot.name]}, {low}, {high});"


class Blank(Part):
    """An empty line. Like any other, it may be missing from a file that is not validated strictly."""

    has_text, is_break = False, True

    def join(self, schema: Schema) -> None:
        pass

    def read(self, source: Source, parsed: Parsed, schema: Schema) -> None:
        pass

    def text(self, batch: Arrays) -> Array:
        return every_case(batch, NEWLINE)

    def description(self) -> str:
        return "An empty line."

    def cpp(self, variables: Variables) -> Iterable[str]:
        return ["end_of_line();"]
