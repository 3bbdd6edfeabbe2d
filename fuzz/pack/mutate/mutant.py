"""A source with one change."""

import ast
from dataclasses import dataclass
from enum import Enum, auto


class Flaw(Enum):
    LOGIC = auto()
    # It only lacks room, which no small case shows.
    CAPACITY = auto()
    # A search that forgets all of its state but the cell.
    FIRST_VISIT = auto()


@dataclass(frozen=True)
class Mutant:
    # Its line and column, both from 1.
    place: tuple[int, int]
    change: str
    source: str | ast.Module
    flaw: Flaw = Flaw.LOGIC
    # The traced value that it has no room for, if that is known.
    slot: int | None = None
