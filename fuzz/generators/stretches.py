"""The cases that share their sizes and their numbers of markers, counted like the digits of a number."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np

from ..core.arrays import Array
from ..model.batch import Batch
from ..model.format import Format
from ..parts.choices import CellChoices, Choices


@dataclass(frozen=True)
class _Template:
    """What the cases of one header have in common. Places are those of the first array, row by row."""

    blank: Batch
    # The fields, and then the cells (array, place), that each take their values on their own.
    fields: Sequence[tuple[int, Array]]
    cells: Sequence[tuple[int, int | list[int], Array]]
    # What the first table has besides.
    first: CellChoices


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
        return _ways(len(self.template.first.free), self.markers) * _ways(len(self.template.first.doorways), self.doors)

    @cached_property
    def size(self) -> int:
        template = self.template
        fills: int = len(template.first.terrain) ** (len(template.first.free) - sum(self.markers.values()))
        others = [len(values) for _, values in template.fields] + [len(values) for _, _, values in template.cells]
        return self.layout_count * fills * math.prod(others)

    @cached_property
    def _orders(self) -> tuple[Array, Array]:
        """For each layout, each free cell's place in a list of the markers and then the rest; and the doors' cells."""
        count, doorways = len(self.template.first.free), self.template.first.doorways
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
        listed, placed = np.empty((len(rest), len(template.first.free)), arrays[0].dtype), sum(self.markers.values())
        listed[:, :placed] = np.repeat(list(self.markers), list(self.markers.values())) if placed else 0
        for column in range(placed, len(template.first.free)):
            rest, digit = np.divmod(rest, len(template.first.terrain))
            listed[:, column] = template.first.terrain[digit]
        arrays[0][:, template.first.free] = np.take_along_axis(listed, orders[layout], axis=1)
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
    blank, layout = Batch.blank(fmt, header[None]), fmt.layout
    fields = [
        (layout.columns[slot.name], choices.of_field(slot, blank.fields_of_first()))
        for slot in layout.slots
        if slot.name not in choices.skeleton
    ]
    tables = [table.choices(blank, choices) for table in layout.tables]
    cells = [(index, place, values) for index, each in enumerate(tables) for place, values in each.cells]
    template = _Template(blank, fields, cells, first := tables[0])
    for markers in _counts(first.markers, len(first.free)):
        yield from (Stretch(template, markers, doors) for doors in _counts(first.doors, len(first.doorways)))


def _counts(ranges: Mapping[int, range], room: int) -> Iterator[dict[int, int]]:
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
