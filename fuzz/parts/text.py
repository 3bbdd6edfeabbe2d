"""The part for an input that no Format fits."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from ..core.alphabet import Alphabet
from ..core.arrays import Array
from ..core.case_arrays import Arrays
from ..core.expressions import Expression
from ..core.schema import Schema
from ..core.slots import Slot
from ..core.source import Parsed, Source
from .part import Breach, Variables
from .table import Table


class Text(Table):
    """All the bytes of a file. Which others would be legal is not known, so only a user's generator makes any."""

    can_change, packed, dtype = False, True, np.uint8

    def __init__(self, name: str, length: str) -> None:
        super().__init__()
        self.name, self.length = name, length

    def join(self, schema: Schema) -> None:
        self.measure(schema, {"length": self.length}, least=1)
        self.height, self.width = Expression.number(1), self.axes[0]
        self.slots = [Slot(self.name, Alphabet.of(range(256), schema.scope, self.name))]

    def read(self, source: Source, parsed: Parsed, schema: Schema) -> None:
        parsed.rows[self.index] = [data := source.take_all()]
        schema.enter(self.length, len(data), source, parsed)

    def text(self, batch: Arrays) -> Array:
        return np.asarray((batch.arrays[self.index] * batch.inside(self.index))[:, 0])

    def breaches(self, batch: Arrays) -> Iterator[Breach]:
        return iter(())

    def plainest(self, batch: Arrays) -> Any:
        return 0

    def entries(self, batch: Arrays) -> Mapping[str, Iterable[Any]]:
        return {self.name: (batch.board(case, self.index).tobytes() for case in range(len(batch)))}

    def encoded(self, entry: Any) -> tuple[Sequence[int], list[list[int | None]]]:
        return [len(entry)], [list(entry)]

    def description(self) -> str:
        return "Any text."

    def cpp(self, variables: Variables) -> Iterable[str]:
        return ["at = text.size();"]
