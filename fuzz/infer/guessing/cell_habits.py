"""What holds for the cells of every sample: their alphabet, markers, border and corners."""

from collections.abc import Iterator, Mapping, Sequence
from math import exp, prod

import numpy as np

from ...core.alphabet import Symbol
from ...core.arrays import Array
from .habits import CONVINCING, MOST_CODES, Belief, Habit, HabitKind, are_codes, bounds, ceilings, real_bounds
from .outline import Column, Outline, SeenTable, Spot

_FLOORS, _TERRAIN = (".", " ", 0, "0"), {".", " ", "#", 0, 1, "0", "1"}
# Pictures take the first marker for the start.
_STARTS = "Ss@A"
UNLIKELY = 0.05


def symbols_of(table: SeenTable) -> list[Symbol]:
    """The plainest first. Numbers are left out if they make a range."""
    numbers = _numbers(table)
    ranged = numbers and (not _has_codes(table) or numbers[-1] - numbers[0] == len(numbers) - 1)
    symbols = [each for each, _ in table.tally.most_common() if not (ranged and isinstance(each, int))]
    graded = _graded(table)
    return sorted(symbols, key=lambda each: (each not in _FLOORS, each != "#", (each in graded and str(each)) or ""))


def cell_habits(outline: Outline) -> Iterator[Habit]:
    sizes: dict[str, Array] = {}
    for entry in outline.entries:
        if isinstance(entry, SeenTable):
            yield from _of_numbers(entry, sizes)
            yield from (distinct := list(_of_distinct_cells(entry)))
            if (
                len(entry.sizes) > 1
                and not distinct
                and (_has_codes(entry) or not _numbers(entry) or symbols_of(entry))
            ):
                yield from _of_board(entry, outline)
        elif entry:
            sizes |= {name: outline.sizes[name] for name in entry.fields if name in outline.sizes}


def _numbers(table: SeenTable) -> list[int]:
    return sorted(each for each in table.tally if isinstance(each, int))


def _has_codes(table: SeenTable) -> bool:
    numbers = _numbers(table)
    return (
        bool(numbers)
        and len(table.sizes) > 1
        and not table.decimals
        and are_codes(numbers, sum(map(table.tally.__getitem__, numbers)))
    )


def _graded(table: SeenTable) -> set[Symbol]:
    """Many digits, or many small letters, are heights or colours, and no markers."""
    kinds = ({each for each in table.tally if test(str(each))} for test in (str.isdigit, str.islower, str.isupper))
    few_of_each = not _has_codes(table) and table.tally.total() <= 2 * len(table.tally) * len(table.lines)
    graded = [kind for kind in kinds if len(kind) > MOST_CODES or (len(kind) == len(table.tally) and few_of_each)]
    return set().union(*graded, () if _has_codes(table) else _numbers(table))


def _of_numbers(table: SeenTable, sizes: Mapping[str, Array]) -> Iterator[Habit]:
    if not (numbers := _numbers(table)) or numbers[0] in symbols_of(table):
        return
    if table.decimals:
        yield from real_bounds(table.name, numbers[0], numbers[-1], table.decimals)
        return
    yield from bounds(table.name, numbers[0], numbers[-1], _has_codes(table) or set(numbers) == {0, 1})
    if len(table.sizes) == 1:
        seen = [(each, case) for case, tally in enumerate(table.tallies) for each in tally if isinstance(each, int)]
        # Its own length bounds it only where it holds places.
        found = ceilings(Column(*np.array(seen).T), sizes)
        for ceiling in [each for each in found if each.removesuffix("-1") != table.sizes[0]] or found:
            yield Habit(
                Belief.LIKELY, HabitKind.HIGH, table.name, ceiling, f"a number in the {table.name} above {ceiling}"
            )


def _of_distinct_cells(table: SeenTable) -> Iterator[Habit]:
    numbers = _numbers(table)
    kinds = numbers[-1] - numbers[0] + 1 if numbers else len(table.tally)
    if len(numbers) in (0, len(table.tally)) and all(max(each.values(), default=1) == 1 for each in table.tallies):
        # As with shared birthdays.
        accident = prod(exp(-len(each) * (len(each) - 1) / 2 / kinds) for each in table.tallies)
        if accident < UNLIKELY or (numbers and kinds > 1):
            belief = Belief.LIKELY if accident < UNLIKELY else Belief.LOOSE
            yield Habit(belief, HabitKind.RULE, table.name, {"distinct": True}, f"two equal cells in the {table.name}")


def _of_board(table: SeenTable, outline: Outline) -> Iterator[Habit]:
    common = [each for each, _ in table.tally.most_common()]
    floor = next((each for each in _FLOORS if each in table.tally), common[0])
    plentiful = (each for each in common if each != floor and any(tally[each] > 1 for tally in table.tallies))
    wall = "#" if "#" in table.tally else next(plentiful, floor)
    special = [each for each in common if each not in {floor, wall, *_TERRAIN, *_graded(table)}]
    counts = {each: [tally[each] for tally in table.tallies] for each in common[: 4 * MOST_CODES] + special}
    markers = sorted((each for each in special if set(counts[each]) == {1}), key=lambda each: str(each) not in _STARTS)

    twice = [each for each in special if set(counts[each]) <= {0, 2} and str(each).isalnum()]
    pairs = twice if sum(counts[each].count(2) for each in twice) > 1 else []
    if pairs:
        yield Habit(
            Belief.FIRM, HabitKind.RULE, table.name, {"pairs": pairs}, f"one of {_either(pairs)} without its twin"
        )
    stated = _stated_counts({each: counts[each] for each in counts if each not in (floor, *markers, *pairs)}, outline)
    for symbol, name in stated.items():
        yield Habit(Belief.LIKELY, HabitKind.FEWEST, table.name, (symbol, name), f"fewer {symbol!r} than {name}")
        yield Habit(Belief.LIKELY, HabitKind.MOST, table.name, (symbol, name), f"more {symbol!r} than {name}")
    for symbol in dict.fromkeys([*markers, *special]):
        yield from () if symbol in (*pairs, *stated) else _of_count(table.name, symbol, counts[symbol])
    if wall not in (floor, "#", *stated) and min(counts.get(wall, [0])):
        yield Habit(Belief.LOOSE, HabitKind.FEWEST, table.name, (wall, 1), f"a {table.name} with no {wall!r}")

    border = list(_of_border(table, markers, floor))
    yield from border
    pointed = any(isinstance(each, Spot) for listing in outline.listings for each in listing.fields.values())
    if not border and table is outline.board and len(table.sizes) == 2:
        yield from _of_corners(table, markers, ends_are_given=bool(markers or pointed))


def _stated_counts(counts: Mapping[Symbol, list[int]], outline: Outline) -> dict[Symbol, str]:
    """Symbols that occur as often as a field before the first table says."""
    first = next(place for place, entry in enumerate(outline.entries) if isinstance(entry, SeenTable))
    lines = [
        entry for entry in outline.entries[:first] if entry and not isinstance(entry, SeenTable) and not entry.count
    ]
    free = {name for line in lines for name in line.fields if name in outline.columns and name not in outline.sizes}
    return {
        symbol: name
        for name in sorted(free)
        for symbol, each in counts.items()
        if outline.columns[name].seen.tolist() == each and max(each) > 1
    }


def _of_count(table: str, symbol: Symbol, counts: Sequence[int]) -> Iterator[Habit]:
    low, high = min(counts), max(counts)
    exact = low == high and (low == 1 or len(counts) >= CONVINCING)
    if low:
        fewest = low if exact else 1
        breach = f"fewer than {low} {symbol!r}" if fewest > 1 else f"a {table} with no {symbol!r}"
        yield Habit(Belief.FIRM, HabitKind.FEWEST, table, (symbol, fewest), breach)
    if exact or high <= CONVINCING:
        belief = Belief.FIRM if exact else Belief.LIKELY if high == 1 and sum(counts) > 1 else Belief.LOOSE
        yield Habit(belief, HabitKind.MOST, table, (symbol, high), f"more than {high} {symbol!r}")


def _of_border(table: SeenTable, markers: Sequence[Symbol], floor: Symbol) -> Iterator[Habit]:
    if table.lengths[:, -2:].min() < 3 or len(table.tally) < 2:
        return
    sides, corners, inside = set[Symbol](), set[Symbol](), set[Symbol]()
    for lines, rows in zip(table.lines, table.lengths[:, -2].tolist(), strict=True):
        for number, line in enumerate(lines):
            outer = number % rows in (0, rows - 1)
            (corners if outer else sides).update((line[0], line[-1]))
            (sides if outer else inside).update(line[1:-1])
    doors = sorted(sides - corners, key=str)
    if len(corners) == 1 and set(doors) <= set(markers) - inside and not (doors and floor in corners):
        wall = corners.pop()
        rule = {"border": [wall]} | ({"doors": doors} if doors else {})
        belief = Belief.LIKELY if wall == floor else Belief.FIRM
        yield Habit(belief, HabitKind.RULE, table.name, rule, f"a border that is not all {wall!r}")
        for side in (side for side in table.sizes[-2:] if isinstance(side, str) and side.isalpha()):
            yield Habit(belief, HabitKind.LOW, side, 3, f"{side} below 3")


def _of_corners(table: SeenTable, markers: Sequence[Symbol], ends_are_given: bool) -> Iterator[Habit]:
    """Where nothing else marks the ends of a route, they are mostly two corners, which are then free."""
    corners = {place: {lines[place[0]][place[1]] for lines in table.lines} for place in ((0, 0), (-1, -1))}
    shared = set.intersection(*corners.values()) - {"#", *_graded(table)}
    free = not ends_are_given and bool(shared) and all(len(seen) < len(table.tally) for seen in corners.values())
    for (place, seen), name in zip(corners.items(), ("first", "last"), strict=True):
        marked = len(seen) == 1 and seen <= set(markers)
        if marked or free:
            belief = Belief.LOOSE if marked and len(table.lines) < CONVINCING else Belief.LIKELY
            symbols = sorted(seen, key=str)
            breach = f"a {name} cell other than {_either(symbols)}"
            yield Habit(belief, HabitKind.RULE, table.name, {"fixed": {place: symbols}}, breach)


def _either(symbols: Sequence[Symbol]) -> str:
    return " or ".join(map(repr, symbols))
