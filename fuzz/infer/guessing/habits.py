"""What holds in every sample, and how far that is believed."""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from enum import Enum, IntEnum, auto
from itertools import combinations, pairwise
from typing import Any, cast

import numpy as np

from ...core.alphabet import MAX_NUMBER, Alphabet
from ...core.arrays import Array
from ...core.slots import COORDINATES
from .outline import Column, Listing, Outline, SeenSeries, Spot

# A few small numbers that repeat stand for things, such as directions. No other may be made up.
MOST_CODES, HIGHEST_CODE, LOWEST_CODE, FEWEST_OF_CODES = 5, 9, -2, 4
# So many cases, or lines, make an accident unlikely.
CONVINCING, CONVINCING_PARITY = 3, 5
# So many cases show any habit to be no accident.
MANY_CASES = 8
# The most that a size is taken to be. The product of three such still fits in 64 bits.
LONGEST_SIDE = 2**21 - 1


class Belief(IntEnum):
    # Probably an accident. A report only says so if its input breaks one.
    LOOSE = auto()
    # An input that breaks one accuses nobody.
    LIKELY = auto()
    # No input breaks one.
    FIRM = auto()


class HabitKind(Enum):
    """What a habit's subject and value are."""

    # A number's name, or a table's for its cells; and a bound, which for HIGH may be an expression.
    LOW = auto()
    HIGH = auto()
    # A list's name, or none for the case; and a condition.
    WHERE = auto()
    # A table's name; and a symbol with its count.
    FEWEST = auto()
    MOST = auto()
    # A table's or a list's name; and keywords for its part.
    RULE = auto()
    # A point's name; and the symbols that it stands on.
    ON = auto()
    # A table's name; and symbols that it may hold, though no sample shows them.
    SYMBOLS = auto()
    # The name of a row, a list or a field; and some rules, such as that it is a tree. See assembling.py.
    STRUCTURE = auto()


@dataclass(frozen=True, eq=False)
class Habit:
    belief: Belief
    kind: HabitKind
    subject: str
    value: Any
    # Completes "no sample has ...".
    breach: str = ""


def is_bound(habit: Habit) -> bool:
    return habit.kind in (HabitKind.LOW, HabitKind.HIGH) and isinstance(habit.value, int)


def are_codes(distinct: Collection[int], count: int) -> bool:
    small = LOWEST_CODE <= min(distinct) <= max(distinct) <= HIGHEST_CODE and len(distinct) <= MOST_CODES
    return small and count >= max(FEWEST_OF_CODES, 1.5 * len(distinct))


def bounds(name: str, low: int, high: int, codes: bool = False) -> Iterator[Habit]:
    """Of numbers that were seen from `low` to `high`. Positive ones stay so."""
    floor, twice = low if codes else min(low, 1), min(max(2 * high, high), MAX_NUMBER)
    what = name if name.isupper() or "(" in name else f"a number in the {name}"
    yield Habit(Belief.FIRM, HabitKind.LOW, name, floor, f"{what} below {floor}")
    yield Habit(Belief.FIRM if codes else Belief.LOOSE, HabitKind.HIGH, name, high, f"{what} above {high}")
    if not codes:
        yield Habit(Belief.LIKELY, HabitKind.HIGH, name, twice, f"{what} above {high}")
    if low > floor:
        yield Habit(Belief.LOOSE, HabitKind.LOW, name, low, f"{what} below {low}")


def real_bounds(name: str, low: int, high: int, decimals: int) -> Iterator[Habit]:
    """Numbers that never pass 1 are mostly probabilities."""
    one = 10**decimals
    for habit in bounds(name, low, high):
        value = min(habit.value, one) if 0 < high <= one else habit.value
        said = re.sub(r"-?\d+$", lambda found: Alphabet(decimals=decimals).written(int(found[0])), habit.breach)
        yield replace(habit, value=value, breach=said)


def ceilings(column: Column, sizes: Mapping[str, Array]) -> list[str]:
    """The sizes that it never passes. One that is 0 somewhere may be an index, and then stays below them."""
    room = {name: int((size[column.case] - column.seen).min()) for name, size in sizes.items()}
    return [f"{name}-1" if gap and not column.seen.min() else name for name, gap in room.items() if gap >= 0]


def field_habits(outline: Outline) -> Iterator[Habit]:
    earlier: dict[str, Array] = {}
    points: dict[str, Spot] = {}
    rows = [str(table.sizes[0]) for table in outline.tables if len(table.sizes) == 1 and not outline.board]
    for listing in outline.listings:
        fields = {
            name: each for name, each in listing.fields.items() if not (listing.edges and name in listing.edges.ends)
        }
        numbers = {name: each for name, each in fields.items() if isinstance(each, Column) and each.whole}
        for name, each in fields.items():
            sizes = {} if listing.edges else earlier if listing.count else outline.sizes
            # Commands often speak of things that nothing lists.
            sizes = sizes if listing.kind is None else outline.numbers_before(listing)
            if isinstance(each, SeenSeries):
                yield from _of_series(name, each, listing, outline, earlier)
            elif isinstance(each, Column) and each.numeric:
                yield from _of_number(name, each, listing, outline, sizes)
        earlier |= {name: outline.sizes[name] for name in numbers if name in outline.sizes}
        free = [(name, each) for name, each in numbers.items() if name not in outline.sizes]
        for (one, first), (other, second) in pairwise(free):
            # Two places in a row are mostly the ends of a range.
            ends = (
                listing.count
                and not listing.edges
                and any(ceilings(second, {name: earlier[name]}) for name in rows if name in earlier)
            )
            if (ends or len(first.seen) > CONVINCING) and (first.seen <= second.seen).all():
                yield Habit(Belief.LIKELY, HabitKind.WHERE, listing.name, f"{one} <= {other}", f"{one} above {other}")
        own = {name: each for name, each in listing.fields.items() if isinstance(each, Spot)}
        yield from _of_points(own, points, listing, outline)
        points |= {} if listing.count else own
        series = any(isinstance(each, SeenSeries) for each in fields.values())
        if listing.count and listing.kind is None and not (listing.edges or series):
            yield from _of_distinct_lines(listing, own)
    yield from _of_sides(outline)


def _of_number(
    name: str, column: Column, listing: Listing, outline: Outline, sizes: Mapping[str, Array]
) -> Iterator[Habit]:
    distinct, is_size = np.unique(column.seen).tolist() or [1], name in outline.sizes
    if column.decimals:
        yield from real_bounds(name, distinct[0], distinct[-1], column.decimals)
        return
    # Weights, and the numbers of one kind of query, are few and small in any sample.
    codes = not (is_size or listing.edges or listing.kind is not None) and are_codes(distinct, len(column.seen))
    yield from bounds(name, distinct[0], distinct[-1], codes)
    if is_size and len(distinct) >= CONVINCING_PARITY and len(parity := {each % 2 for each in distinct}) == 1:
        odd = parity.pop()
        yield Habit(Belief.LIKELY, HabitKind.WHERE, "", f"{name} % 2 == {odd}", f"an {'even' if odd else 'odd'} {name}")
    if is_size or codes or column.seen.max(initial=0) <= 0 or distinct[0] < LOWEST_CODE:
        return
    found, board = ceilings(column, sizes), outline.board
    if listing.kind is not None:
        found = [each for each in found if each.removesuffix("-1") != listing.count] or found
    if not found and board and set(board.sizes) <= set(sizes):
        found = ceilings(column, {"*".join(map(str, board.sizes)): board.lengths.prod(axis=1)})
    for ceiling in found:
        yield Habit(Belief.LIKELY, HabitKind.HIGH, name, ceiling, f"{name} above {ceiling}")


def _of_series(
    name: str, series: SeenSeries, listing: Listing, outline: Outline, sizes: Mapping[str, Array]
) -> Iterator[Habit]:
    lengths, values = series.lengths, series.values
    yield from bounds(length := f"len({name})", int(lengths.seen.min()), int(lengths.seen.max()))
    for size, each in () if listing.count else outline.columns.items():
        if each.whole and np.array_equal(each.seen, lengths.seen) and np.array_equal(each.case, lengths.case):
            yield Habit(Belief.LIKELY, HabitKind.WHERE, "", f"{length} == {size}", f"a {length} other than {size}")
    if listing.count:
        total = int(np.bincount(lengths.case, lengths.seen).max())
        yield Habit(Belief.LOOSE, HabitKind.HIGH, f"sum({length})", max(total, 1), f"sum({length}) above {total}")
    if values.numeric:
        yield from _of_number(name, values, listing, outline, sizes)
    distinct = len(set(zip(values.case.tolist(), values.seen.tolist(), strict=True))) == len(values.seen)
    if series.is_word and listing.count and listing.kind is None and distinct:
        # Words with numbers beside them are mostly names.
        belief = Belief.LIKELY if len(listing.fields) > 1 else Belief.LOOSE
        yield Habit(belief, HabitKind.RULE, listing.name, {"distinct": name}, f"two lines with the same {name}")


def _of_points(
    own: Mapping[str, Spot], earlier: Mapping[str, Spot], listing: Listing, outline: Outline
) -> Iterator[Habit]:
    for name, spot in own.items():
        if (board := outline.board) and len(board.tally) <= 2 * MOST_CODES:
            numbers = [each for each in board.tally if isinstance(each, int)]
            under = sorted(board.under(spot), key=str)
            if len(under) < len(board.tally) and (not numbers or are_codes(numbers, board.tally.total())):
                yield Habit(Belief.FIRM, HabitKind.ON, name, under, f"the point {name} on any other cell")
    pairs = [*combinations(own, 2), *((one, other) for one in earlier for other in own)]
    for one, other in pairs:
        first, second = (np.array([each.seen for each in {**earlier, **own}[name].columns]) for name in (one, other))
        first = first if one in own else first[:, own[other].columns[0].case]
        if (first != second).any(axis=0).all():
            yield Habit(
                Belief.LIKELY, HabitKind.WHERE, listing.name, f"{one} != {other}", f"{one} and {other} in one cell"
            )
        if one in own and (first <= second).all():
            axes = COORDINATES[-len(first) :]
            corners = " and ".join(f"{one}.{axis} <= {other}.{axis}" for axis in axes)
            # A start often lies above and left of a goal by accident.
            belief = Belief.LIKELY if listing.count or first.shape[1] >= CONVINCING else Belief.LOOSE
            yield Habit(belief, HabitKind.WHERE, listing.name, corners, f"{one} below or right of {other}")


def _of_distinct_lines(listing: Listing, points: Mapping[str, Spot]) -> Iterator[Habit]:
    keys = points if len(points) == 1 else listing.fields
    columns = [
        it for each in keys.values() for it in (each.columns if isinstance(each, Spot) else [cast(Column, each)])
    ]
    lines = list(zip(columns[0].case.tolist(), *(each.seen.tolist() for each in columns), strict=True))
    if len(set(lines)) == len(lines):
        belief, names = Belief.LIKELY if len(points) == 1 else Belief.LOOSE, " ".join(keys)
        yield Habit(belief, HabitKind.RULE, listing.name, {"distinct": names}, f"two lines with the same {names}")


def _of_sides(outline: Outline) -> Iterator[Habit]:
    sides = list(dict.fromkeys(map(str, outline.board.sizes[-2:] if outline.board else outline.frame)))
    if (
        len(sides) == 2
        and set(sides) <= set(outline.sizes)
        and (outline.sizes[sides[0]] == outline.sizes[sides[1]]).all()
    ):
        belief = Belief.LIKELY if len(set(outline.sizes[sides[0]].tolist())) >= CONVINCING else Belief.LOOSE
        yield Habit(belief, HabitKind.WHERE, "", " == ".join(sides), "a board that is not square")
