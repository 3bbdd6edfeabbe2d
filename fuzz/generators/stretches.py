"""The cases that share their sizes and their numbers of markers, counted like the digits of a number."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np

from ..model.alphabet import Alphabet
from ..model.arrays import Array
from ..model.batch import Batch
from ..model.expressions import Values
from ..model.format import Format
from ..model.layout import Layout
from ..model.parts.columns import Slot
from ..model.parts.grids import Cells
from ..model.parts.lists import Lines

# Of more values than the first number, only so many of the simplest are taken: for a field, and for a cell.
MOST_FIELD_VALUES, FEW_FIELD_VALUES = 64, 12
MOST_CELL_VALUES, FEW_CELL_VALUES = 12, 4


class Choices:
    """The values that are tried for a field or a cell. It notes whether any was left out."""

    def __init__(self, layout: Layout) -> None:
        self.layout, self.narrowed = layout, False
        named = {name for each in (*layout.conditions, *layout.needs) for name in each.names}
        named |= {name for slot in layout.slots for name in slot.alphabet.names}
        for table in layout.tables:
            alphabets = [slot.alphabet for slot in table.columns.slots] if isinstance(table, Lines) else []
            named |= {
                name for each in ([table.alphabet] if isinstance(table, Cells) else alphabets) for name in each.names
            }
        # The fields that something else depends on.
        self.skeleton = [name for name in layout.scope.numbers if name in named or name in layout.axes]

    def of_field(self, slot: Slot, values: Values | None, few: int | None = None) -> Array:
        low, high = self.layout.headers.reach[slot.name] if values is None else slot.alphabet.limits(values)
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


@dataclass(frozen=True)
class _Template:
    """What the cases of one header have in common. Places are those of the first array, row by row."""

    blank: Batch
    # The fields, and then the cells (array, place), that each take their values on their own.
    fields: Sequence[tuple[int, Array]]
    cells: Sequence[tuple[int, int, Array]]
    # The cells of the first array that may hold any marker or terrain, that terrain, and the cells that may be doors.
    free: Sequence[int]
    terrain: Array
    doorways: Sequence[int]


@dataclass(frozen=True)
class Stretch:
    template: _Template
    # How many of each code lie on the free cells, and how many in the doorways.
    markers: dict[int, int]
    doors: dict[int, int]

    @cached_property
    def cells(self) -> int:
        return int(self.template.blank.sizes[0])

    @cached_property
    def shape(self) -> tuple[int, int]:
        return int(self.template.blank.rows[0]), int(self.template.blank.cols[0])

    @cached_property
    def layout_count(self) -> int:
        return _ways(len(self.template.free), self.markers) * _ways(len(self.template.doorways), self.doors)

    @cached_property
    def size(self) -> int:
        template = self.template
        fills: int = len(template.terrain) ** (len(template.free) - sum(self.markers.values()))
        others = [len(values) for _, values in template.fields] + [len(values) for _, _, values in template.cells]
        return self.layout_count * fills * math.prod(others)

    @cached_property
    def _orders(self) -> tuple[Array, Array]:
        """For each layout, each free cell's place in a list of the markers and then the rest; and the doors' cells."""
        count, doorways = len(self.template.free), self.template.doorways
        whole = [
            (*taken, *(n for n in range(count) if n not in taken)) for taken in _layouts(range(count), self.markers)
        ]
        doors = _layouts(doorways, self.doors)
        return np.argsort(np.array(whole, np.int64), axis=1).astype(np.uint8), np.array(doors, np.int64)

    def cases(self, start: int, stop: int) -> Batch:
        template, (orders, doors), number = self.template, self._orders, np.arange(start, stop)
        header = template.blank.header.repeat(len(number), axis=0)
        for column, values in template.fields:
            number, digit = np.divmod(number, len(values))
            header[:, column] = values[digit]
        # Cases that differ only in the header are made once.
        rest = np.arange(number[0], number[-1] + 1)
        arrays = [array.reshape(1, -1).repeat(len(rest), axis=0) for array in template.blank.arrays]
        rest, layout = np.divmod(rest, len(orders))
        rest, doorway = np.divmod(rest, len(doors))
        listed, placed = np.empty((len(rest), len(template.free)), arrays[0].dtype), sum(self.markers.values())
        listed[:, :placed] = np.repeat(list(self.markers), list(self.markers.values())) if placed else 0
        for column in range(placed, len(template.free)):
            rest, digit = np.divmod(rest, len(template.terrain))
            listed[:, column] = template.terrain[digit]
        arrays[0][:, template.free] = np.take_along_axis(listed, orders[layout], axis=1)
        for index, place, values in template.cells:
            rest, digit = np.divmod(rest, len(values))
            arrays[index][:, place] = values[digit]
        if doors.size:
            np.put_along_axis(arrays[0], doors[doorway], np.repeat(list(self.doors), list(self.doors.values())), axis=1)
        pairs = zip(arrays, template.blank.arrays, strict=True)
        return Batch.holding(
            template.blank.format, header, *(new[number - number[0]].reshape(-1, *old.shape[1:]) for new, old in pairs)
        )


def stretches_of(fmt: Format, header: Array, choices: Choices) -> Iterator[Stretch]:
    template, first = _template(Batch.blank(fmt, header[None]), choices), fmt.layout.tables[0]
    ranges: dict[bool, dict[int, range]] = {False: {}, True: {}}
    for marker in first.rules.markers if isinstance(first, Cells) else ():
        if isinstance(first, Cells) and marker.code in first.rules.counted:
            # A cell of the border, or a fixed one, may hold it too.
            elsewhere = sum(index == 0 and marker.code in values for index, _, values in template.cells)
            low, high = (int(np.max(bound(template.blank.values))) for bound in (marker.fewest, marker.most))
            ranges[marker.code in first.rules.doors][marker.code] = range(max(low - elsewhere, 0), high + 1)
    for markers in _counts(ranges[False], len(template.free)):
        yield from (Stretch(template, markers, doors) for doors in _counts(ranges[True], len(template.doorways)))


def _template(blank: Batch, choices: Choices) -> _Template:
    layout, values = blank.layout, blank.fields_of_first()
    fields = [
        (layout.columns[slot.name], choices.of_field(slot, values))
        for slot in layout.slots
        if slot.name not in choices.skeleton
    ]
    cells, free, doorways, terrain = list[tuple[int, int, Array]](), list[int](), list[int](), np.zeros(1, np.int64)
    for index, table in enumerate(layout.tables):
        places = range(int(table.cells(values)))
        if isinstance(table, Lines):
            columns = [choices.of_cell(slot.alphabet, values) for slot in table.columns.slots]
            cells += [(index, place, columns[place % len(columns)]) for place in places]
        elif isinstance(table, Cells):
            rules, zoned = table.rules, dict[int, list[int]]()
            for zone in rules.zones(table, blank):
                for place in np.flatnonzero(zone.mask & blank.inside(index)).tolist():
                    zoned[place] = [code for code in zoned.get(place, zone.codes) if code in zone.codes]
            if index:
                anything = choices.of_cell(table.alphabet, values)
                cells += [(index, place, np.array(zoned.get(place, anything))) for place in places]
                continue
            cells += [
                (0, place, np.setdiff1d(codes, rules.doors) if set(codes) - set(rules.doors) else np.array(codes[:1]))
                for place, codes in zoned.items()
            ]
            doorways = [place for place, codes in zoned.items() if set(codes) & set(rules.doors)]
            free, terrain = (
                [place for place in places if place not in zoned],
                choices.of_cell(table.alphabet, values, rules.counted),
            )
    return _Template(blank, fields, cells, free, terrain, doorways)


def _counts(ranges: dict[int, range], room: int) -> Iterator[dict[int, int]]:
    if not ranges:
        yield {}
        return
    (code, numbers), *others = ranges.items()
    spare = room - sum(each.start for _, each in others)
    for number in range(numbers.start, min(numbers.stop, spare + 1)):
        yield from ({code: number, **rest} for rest in _counts(dict(others), room - number))


def _ways(cells: int, counts: dict[int, int]) -> int:
    return math.perm(cells, sum(counts.values())) // math.prod(map(math.factorial, counts.values()))


def _layouts(cells: Sequence[int], counts: dict[int, int]) -> list[tuple[int, ...]]:
    """Every way to choose cells for so many of each code."""
    orders: list[tuple[int, ...]] = [()]
    for number in counts.values():
        orders = [
            (*taken, *more) for taken in orders for more in combinations([n for n in cells if n not in taken], number)
        ]
    return orders
