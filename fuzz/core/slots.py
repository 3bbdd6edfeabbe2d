"""The values on a line of input: numbers and words, and points, which take a slot for each coordinate."""

from collections.abc import Iterable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np

from .alphabet import Alphabet
from .arrays import Array, among
from .expressions import Expression, Values
from .source import Source

COORDINATES = ("layer", "row", "col")


@dataclass(frozen=True)
class At:
    """A cell's coordinates: on the first grid, or on a board of `rows` by `cols` that the input does not draw."""

    rows: int | str | None = None
    cols: int | str | None = None
    _: KW_ONLY
    on: Iterable[Any] | None = None
    base: int = 1
    col_first: bool = False


@dataclass(frozen=True)
class Slot:
    """One token of a line. A coordinate is kept from 0, and written from its `base`."""

    name: str
    alphabet: Alphabet
    base: int = 0


@dataclass(frozen=True)
class Point:
    name: str
    at: At
    # The slots of its layer if it has one, its row and its column; and the size along each.
    coordinates: Sequence[str]
    axes: Sequence[Expression]
    # The codes of the cells that it may stand on, if not all.
    on: Sequence[int] | None
    # If it is on each line of a table: that table's index, and the column of each coordinate.
    table: int | None = None
    columns: Sequence[int] = ()

    def line_and_col(self, values: Values) -> tuple[Any, Any]:
        """Its place in the board's array, where the layers lie one below the other."""
        *layer, row, col = (values[name] for name in self.coordinates)
        return (layer[0] * self.axes[1](values) + row if layer else row), col

    def stands_well(self, values: Values, board: Array) -> Array:
        """The values are arrays `[case, line]`."""
        line, col = self.line_and_col(values)
        _, height, width = board.shape
        under = board[np.arange(len(board))[:, None], np.clip(line, 0, height - 1), np.clip(col, 0, width - 1)]
        return among(under, self.on)


@dataclass(frozen=True)
class Series:
    """A field that holds any number of values: a word, or a count and its values.

    Its slot holds that number. The values of all its lines lie end to end, in a table of their own.
    """

    name: str
    length: Slot
    alphabet: Alphabet
    table: int
    is_word: bool


def require_in_range(slot: Slot, code: int, values: Values, source: Source) -> None:
    low, high = slot.alphabet.limits(values)
    if not low <= code <= high:
        found, first, last = (slot.alphabet.written(each + slot.base) for each in (code, low, high))
        raise source.error(f"{slot.name} is {found}, outside the range {first} to {last}")
