"""The parts that hold no array: a line of fields, sizes that are not stated, and a blank line."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from ..arrays import Array
from ..errors import FormatError
from ..source import Source
from .columns import Columns
from .part import NEWLINE, Breach, Parsed, Part, Variables, every_case, spread

if TYPE_CHECKING:
    from ..batch import Batch
    from ..layout import Layout


class Line(Part):
    """One line. Each field is `(low, high)`, a string or list of the symbols that it may be, or an `At`."""

    def __init__(self, /, **fields: Any) -> None:
        super().__init__()
        self.fields = fields

    @property
    def declared(self) -> Sequence[str]:
        return list(self.fields)

    def join(self, layout: "Layout") -> None:
        self.columns = Columns(self.fields, layout, layout.scope)
        layout.add_fields(self.columns)

    def read(self, source: Source, parsed: Parsed, layout: "Layout") -> None:
        if (line := source.take()) is None:
            raise source.error(f"the file ends before the line '{' '.join(self.fields)}' of case {source.case}")
        self.columns.parse(line, parsed.values, source, "the header" if self is layout.parts[0] else "the line")
        parsed.places |= dict.fromkeys(self.fields, source.line)
        layout.check_conditions(self.columns.slots, source, parsed)

    def text(self, batch: "Batch") -> Array:
        return self.columns.text([batch.values[slot.name] for slot in self.columns.slots])

    def breaches(self, batch: "Batch") -> Iterator[Breach]:
        def explain(rule: str, _: int, parsed: Parsed) -> tuple[int, str]:
            return parsed.places[self.declared[0]], rule

        if self.columns.points:
            for well, rule in self.columns.standing(spread(batch.values, 1), batch):
                yield Breach(~well[:, 0], partial(explain, rule))

    def entries(self, batch: "Batch") -> Mapping[str, Iterable[Any]]:
        return self.columns.decoded(batch.values)

    def description(self) -> str:
        return f"A line with {self.columns.description()}."

    def spec(self) -> dict[str, object]:
        return {"fields": self.columns.spec()}

    def cpp(self, variables: Variables) -> Iterable[str]:
        return self.columns.cpp(variables)

    def cpp_checks(self, variables: Variables) -> Iterable[str]:
        return self.columns.cpp_standing(variables)


class Unstated(Line):
    """Sizes that the input does not state. Each is counted in the first later part that has it for a size."""

    def join(self, layout: "Layout") -> None:
        self.columns = Columns(self.fields, layout, layout.scope.inner())
        if self.columns.points or any(slot.alphabet.words or slot.alphabet.codes[0] < 1 for slot in self.columns.slots):
            raise FormatError("an unstated size needs (low, high), and must be at least 1")
        if any(set(slot.alphabet.names) & set(self.fields) for slot in self.columns.slots):
            raise FormatError("the bounds of an unstated size cannot name another; say that with where=")
        layout.add_fields(self.columns, unstated=True)

    def read(self, source: Source, parsed: Parsed, layout: "Layout") -> None:
        pass

    def text(self, batch: "Batch") -> Array:
        return np.zeros((len(batch), 0), np.uint8)

    def description(self) -> str:
        return f"The input does not state {self.columns.description()}."

    def spec(self) -> dict[str, object]:
        return {}

    def cpp(self, variables: Variables) -> Iterable[str]:
        return ()

    def cpp_checks(self, variables: Variables) -> Iterable[str]:
        for slot in self.columns.slots:
            low, high = (bound.cpp(variables) for bound in slot.alphabet.numbers or ())
            yield f"within({variables[slot.name]}, {low}, {high});"


class Blank(Part):
    """An empty line. Like any other, it may be missing from a file that is not validated strictly."""

    def join(self, layout: "Layout") -> None:
        pass

    def read(self, source: Source, parsed: Parsed, layout: "Layout") -> None:
        pass

    def text(self, batch: "Batch") -> Array:
        return every_case(batch, NEWLINE)

    def description(self) -> str:
        return "An empty line."

    def cpp(self, variables: Variables) -> Iterable[str]:
        return ["end_of_line();"]
