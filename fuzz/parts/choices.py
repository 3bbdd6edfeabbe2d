"""Which values the enumeration of small cases tries for a field or a cell."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ..core.alphabet import Alphabet
from ..core.arrays import Array
from ..core.expressions import Values
from ..core.schema import Schema
from ..core.slots import Slot

# Of more values than the first number, only so many of the simplest are taken: for a field, and for a cell.
MOST_FIELD_VALUES, FEW_FIELD_VALUES = 64, 12
MOST_CELL_VALUES, FEW_CELL_VALUES = 12, 4


class Choices:
    """The values that are tried for a field or a cell. It notes whether any was left out."""

    def __init__(self, schema: Schema, slots_of_tables: Sequence[Slot]) -> None:
        self.schema, self.narrowed = schema, False
        named = {name for each in (*schema.conditions, *schema.needs) for name in each.names}
        named |= {name for slot in (*schema.slots, *slots_of_tables) for name in slot.alphabet.names}
        # The fields that something else depends on.
        self.skeleton = [name for name in schema.scope.numbers if name in named or name in schema.axes]

    def of_field(self, slot: Slot, values: Values | None, few: int | None = None) -> Array:
        low, high = self.schema.headers.reach[slot.name] if values is None else slot.alphabet.limits(values)
        return self._simplest(slot.alphabet, low, high, few or MOST_FIELD_VALUES, few or FEW_FIELD_VALUES)

    def of_cell(self, alphabet: Alphabet, values: Values, without: Sequence[int] = ()) -> Array:
        numbers = alphabet.number_codes if alphabet.numbers else alphabet.codes
        low, high = alphabet.limits(values) if set(alphabet.names) <= set(values) else (numbers[0], numbers[-1])
        codes = self._simplest(alphabet, low, high, MOST_CELL_VALUES + len(without), FEW_CELL_VALUES + len(without))
        return np.asarray(codes[~np.isin(codes, without)])

    def _simplest(self, alphabet: Alphabet, low: int, high: int, most: int, few: int) -> Array:
        if high - low >= most:
            self.narrowed, low = True, min(max(low, -(few // 3)), high - few + 1)
            high = low + few - 1
        return np.array([*(alphabet.word_codes if alphabet.numbers else ()), *range(low, high + 1)], np.int64)


class CellChoices(NamedTuple):
    """For one table of one case. Places are those of its array, row by row."""

    # The cells that each take their values on their own; or lists of cells that take a row of values together.
    cells: Sequence[tuple[int | list[int], Array]]
    # Only in the first table: the cells that may hold any marker or terrain, and that terrain; the cells that may be
    # doors; and how many there may be of each marker and of each door.
    free: Sequence[int] = ()
    terrain: Array = np.zeros(1, np.int64)
    doorways: Sequence[int] = ()
    markers: Mapping[int, range] = {}
    doors: Mapping[int, range] = {}
