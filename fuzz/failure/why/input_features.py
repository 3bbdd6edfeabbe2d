"""The features of an input: those of its fields, of its markers and points, and those that its tables bring."""

import operator
from collections.abc import Callable, Iterator
from functools import partial
from itertools import combinations
from typing import Any

import numpy as np

from ...core.arrays import Array, spread
from ...core.slots import Point
from ...model.batch import Batch
from ...model.layout import Layout
from ...parts.cells.explaining import symbols_of
from ...parts.features import (
    COUNTED_SYMBOLS,
    EDGES,
    PLACED_SYMBOLS,
    RELATIONS,
    Feature,
    Measure,
    field_of,
    measure_of,
    ordered,
    quantity,
)
from .facts import Facts

# From a batch to the coordinates `[case, line]` of a marker, a point, or a point on each line of a list.
Place = Callable[[Batch], list[Array]]


def input_features(layout: Layout) -> Iterator[Feature]:
    yield from _of_fields(layout) if layout.can_change else ()
    for table in layout.tables:
        yield from table.features(layout) if table.name else ()
    yield from _of_places(layout)


def sizes_of(layout: Layout) -> dict[str, Measure]:
    """The numbers of the header, and the board's sum and product of sides."""
    sizes: dict[str, Measure] = {name: partial(field_of, name) for name in layout.scope.numbers if layout.can_change}
    if len(sides := _sides(layout)) > 1:
        sizes |= {
            "+".join(sides): partial(_combined, np.sum, sides),
            "×".join(sides): partial(_combined, np.prod, sides),
        }
    return sizes


def distances(layout: Layout) -> dict[str, Measure]:
    pairs = combinations(_lone_places(layout).items(), 2)
    return {f"the distance from {a} to {b}": measure_of(_distance, one, other) for (a, one), (b, other) in pairs}


def amounts(layout: Layout) -> dict[str, Measure]:
    """What an answer may be bounded by, besides sizes and distances."""
    return {name: measure for table in layout.tables for name, measure in table.amounts().items()}


def _of_fields(layout: Layout) -> Iterator[Feature]:
    numbers, sizes, sides = list(layout.scope.numbers), sizes_of(layout), _sides(layout)
    for name in (name for name in numbers if not layout.slots[layout.columns[name]].alphabet.vertices):
        yield quantity(name, sizes[name], 1.02, *layout.headers.reach[name])
        yield Feature(partial(_is_odd, sizes[name]), f"when {name} is odd", f"when {name} is even")
    for slot in layout.slots:
        for word, code in list(slot.alphabet.known.items())[:COUNTED_SYMBOLS]:
            yield Feature(
                partial(_is, slot.name, code), f"when {slot.name} is {word}", f"when {slot.name} is not {word}"
            )
    for one, other in combinations(sizes, 2):
        if other in numbers or (one in numbers and one not in sides):
            yield from ordered(one, sizes[one], other, sizes[other], 1.0 if other in numbers else 0.95)
    cells = "cells" if layout.board and len(layout.tables) == 1 else "cells and numbers"
    yield Feature(_cells, f"with at least {{}} {cells}", weight=0.9, failures_for_rough_bound=1)
    for which, pick in (("shorter", np.min), ("longer", np.max)) if len(sides) > 1 else ():
        lowest, highest = (pick([layout.headers.reach[name][end] for name in sides]) for end in (0, 1))
        yield quantity(f"the {which} side", partial(_combined, pick, sides), 0.97, lowest, highest)


def _sides(layout: Layout) -> tuple[str, ...]:
    return tuple(name for name in layout.columns if any(axis.name == name for axis in layout.frame))


def _is(name: str, code: int, facts: Facts) -> Array:
    return np.asarray(facts.cases.field(name) == code)


def _is_odd(measure: Measure, facts: Facts) -> Array:
    return facts[measure] % 2


def _cells(facts: Facts) -> Array:
    return facts.cases.sizes


def _combined(combine: Callable[..., Array], names: tuple[str, ...], facts: Facts) -> Array:
    return combine([facts.cases.field(name) for name in names], axis=0)


def _lone_places(layout: Layout) -> dict[str, Place]:
    """The markers that occur once, and the points of the header."""
    board = layout.board
    lone = board.rules.lone if board else []
    places: dict[str, Place] = {f"`{board.alphabet.symbol(code)}`": partial(_marker, code) for code in lone if board}
    return dict(list((places | _points(layout, None)).items())[:PLACED_SYMBOLS])


def _points(layout: Layout, table: int | None) -> dict[str, Place]:
    return {point.name: partial(_point, point) for point in layout.points_on_board if point.table == table}


def _marker(code: int, cases: Batch) -> list[Array]:
    line, col = (each[:, None] for each in cases.locate(code))
    frame = cases.layout.frame
    return [*np.divmod(line, frame[1](spread(cases.values, 1))), col] if frame[2:] else [line, col]


def _point(point: Point, cases: Batch) -> list[Array]:
    """NaN on the lines that a table does not have."""
    present = True if point.table is None else cases.present(point.table)
    return [np.where(present, each, np.nan) for each in cases.coordinates(point)]


def _of_places(layout: Layout) -> Iterator[Feature]:
    groups = {"": _lone_places(layout)}
    for table in layout.tables:
        groups[f", in one of the {table.name}"] = _points(layout, table.index)
    for where, places in groups.items():
        for (a, one), (b, other) in combinations(places.items(), 2):
            for axis, phrases in enumerate(RELATIONS[: len(layout.frame)]):
                for compare, phrase in zip((operator.lt, operator.gt, operator.eq), phrases, strict=True):
                    opposite = "" if where else f"when {b} is not {phrase} {a}"
                    lies = measure_of(_lies, compare, -1 - axis, other, one)
                    yield Feature(lies, f"when {b} is {phrase} {a}{where}", opposite, 0.99)
        for name, place in (each for each in places.items() if not each[0].startswith("`")):
            for phrase, edge in EDGES.items():
                for on, verb in ((True, "is"), (False, "is not")):
                    stands = measure_of(_stands_at_edge, place, edge, on)
                    yield Feature(stands, f"when {name} {verb} {phrase}{where}", "", 0.95)
            for symbol, code in list(symbols_of(layout.board.rules).items())[:PLACED_SYMBOLS] if layout.board else ():
                opposite = "" if where else f"when {name} is not on {symbol}"
                yield Feature(measure_of(_stands_on, place, code), f"when {name} is on {symbol}{where}", opposite)
    for name, measure in distances(layout).items():
        yield quantity(name, measure, 0.95, 1)
        yield Feature(partial(_is_odd, measure), f"when {name} is odd", f"when {name} is even", 0.96)


def _lies(compare: Callable[[Any, Any], Any], axis: int, one: Place, other: Place, cases: Batch) -> Array:
    return np.asarray(compare(one(cases)[axis], other(cases)[axis]).any(axis=1))


def _distance(one: Place, other: Place, cases: Batch) -> Array:
    return np.asarray(np.abs(np.subtract(one(cases), other(cases))).sum(axis=0)[:, 0])


def _stands_at_edge(place: Place, edge: tuple[int, int] | None, on: bool, cases: Batch) -> Array:
    at, sizes = place(cases), [axis(spread(cases.values, 1)) for axis in cases.layout.frame]
    edges = [edge] if edge else filter(None, EDGES.values())
    stands = np.any([at[axis] == end * (sizes[axis] - 1) for axis, end in edges], axis=0)
    return np.asarray(((stands == on) & ~np.isnan(at[0])).any(axis=1))


def _stands_on(place: Place, code: int, cases: Batch) -> Array:
    *layer, row, col = at = [np.nan_to_num(each).astype(np.int64) for each in place(cases)]
    line = layer[0] * cases.layout.frame[1](spread(cases.values, 1)) + row if len(at) > 2 else row
    under = cases.grid[np.arange(len(cases))[:, None], line, col]
    return np.asarray(((under == code) & ~np.isnan(place(cases)[0])).any(axis=1))
