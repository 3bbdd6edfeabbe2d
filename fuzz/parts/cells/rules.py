"""What the cells of a grid must hold: counted symbols, pairs, a border with doors, and fixed cells."""

import ast
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, NamedTuple, TypedDict

import numpy as np

from ...core.alphabet import SMALL_ALPHABET, Alphabet, Codes
from ...core.arrays import Array, among, for_each_case, per_case, repeats, spread
from ...core.case_arrays import Arrays
from ...core.errors import FormatError
from ...core.expressions import UNBOUNDED, Expression, Scope
from ...core.field_kinds import Size
from ...core.source import Parsed
from ..part import Breach, Variables
from ..table import Table

MOST_COUNTED_CODES = 256


class Rules(TypedDict, total=False):
    """See docs/problem-files.md."""

    counts: Mapping[Any, Size | tuple[Size, Size | None]]
    spaced: bool
    pairs: Iterable[Any]
    distinct: bool
    fixed: Mapping[Any, Any]
    border: Any
    doors: Any


class Marker(NamedTuple):
    """A symbol that must occur between `fewest` and `most` times."""

    code: int
    fewest: Expression
    most: Expression

    @property
    def low(self) -> int:
        return max(self.fewest.bounds[0], 0)

    @property
    def high(self) -> int:
        return self.most.bounds[1]


class Zone(NamedTuple):
    """Cells that may hold only some codes. The mask broadcasts to the array's shape."""

    mask: Array
    codes: Sequence[int]
    says: str
    holds_doors: bool = False


@dataclass(frozen=True)
class CellRules:
    # Those of its table.
    name: str
    index: int
    axes: Sequence[Expression]
    cells: Expression
    alphabet: Alphabet
    markers: Sequence[Marker] = ()
    pairs: Sequence[tuple[int, int]] = ()
    border: Sequence[int] = ()
    doors: Sequence[int] = ()
    # By position; a negative coordinate counts from the far end.
    fixed: Sequence[tuple[tuple[int, ...], Sequence[int]]] = ()
    distinct: bool = False

    @staticmethod
    def of(table: Table, given: Rules, scope: Scope) -> "CellRules":
        alphabet = table.slots[0].alphabet
        counts = given.get("counts", {})
        fixed = given.get("fixed", {})
        border = given.get("border")
        doors = given.get("doors")
        codes = partial(codes_in, alphabet)
        if not isinstance(counts, Mapping) or not isinstance(fixed, Mapping):
            raise FormatError("counts must be a dict from symbols to counts, and fixed one from cells to symbols")
        markers = [
            _marker(code, symbols, count, scope)
            for symbols, count in counts.items()
            for code in codes(symbols, "counts")
        ]
        pairs = [codes(pair, "pairs") for pair in given.get("pairs", ())]
        if not all(0 < len(pair) <= 2 for pair in pairs):
            raise FormatError("each of the pairs is one symbol that occurs twice, or two that occur together")
        for pair in map(dict.fromkeys, pairs):
            markers += [Marker(code, Expression.number(0), Expression.number(3 - len(pair))) for code in pair]
        places = [place if isinstance(place, tuple) else (place,) for place in fixed]
        if not all(len(place) == len(table.axes) and all(isinstance(n, int) for n in place) for place in places):
            raise FormatError(f"each key of fixed needs {len(table.axes)} coordinates, not {list(fixed)}")
        rules = CellRules(
            table.name,
            table.index,
            table.axes,
            table.cells,
            alphabet,
            markers,
            [(pair[0], pair[-1]) for pair in pairs],
            codes(border, "border") if border is not None else (),
            codes(doors, "doors") if doors is not None else (),
            [(place, codes(symbols, "fixed")) for place, symbols in zip(places, fixed.values(), strict=True)],
            bool(given.get("distinct")),
        )
        if mistake := rules._mistake():
            raise FormatError(mistake)
        return rules

    def _mistake(self) -> str | None:
        counted = [marker.code for marker in self.markers]
        if len(set(counted)) < len(counted):
            return "a symbol is counted twice, in counts or in pairs"
        if self.distinct and (counted or self.border or self.fixed or (self.alphabet.words and self.alphabet.numbers)):
            return "distinct cells are all numbers or all symbols, with no counts, pairs, border or fixed cells"
        if self.doors and not (self.border and set(self.doors) <= set(counted) - set(self.border)):
            return "doors need a border of other symbols, and counts"
        rim = {*self.border, *self.doors}
        if self.border and any(not rim & set(codes) and {0, -1} & set(place[-2:]) for place, codes in self.fixed):
            return "a fixed cell lies in the border, which may not hold its symbol"
        return None

    @cached_property
    def counted(self) -> list[int]:
        """The codes that are put on cells one by one. Where every symbol has a count, the commonest is not."""
        codes = [marker.code for marker in self.markers]
        if len(codes) == len(self.alphabet.codes):
            codes.remove(max(self.markers, key=lambda marker: marker.high).code)
        return codes

    @cached_property
    def lone(self) -> list[int]:
        """The codes that occur exactly once."""
        return [marker.code for marker in self.markers if marker.low == marker.high == 1]

    @property
    def is_board(self) -> bool:
        return self.index == 0 and len(self.axes) > 1

    def coordinates(self, batch: Arrays) -> list[Array]:
        """Each cell's place along each axis, in shapes that broadcast to the array's."""
        _, line, col = np.ogrid[tuple(map(slice, batch.arrays[self.index].shape))]
        layered = np.divmod(line, self.axes[1](spread(batch.values, 2))) if len(self.axes) > 2 else [line]
        return [*layered, col][-len(self.axes) :]

    @cached_property
    def terrain(self) -> Codes:
        """The other codes."""
        return Codes(self.alphabet.codes, sorted(self.counted))

    @cached_property
    def plain(self) -> int:
        """The simplest cell: the first symbol, or the number nearest 0."""
        if self.alphabet.words:
            return self.terrain[0]
        nearest = self.terrain.below(0)
        return min((self.terrain[place] for place in (nearest - 1, nearest) if 0 <= place < len(self.terrain)), key=abs)

    @property
    def are_only_counts(self) -> bool:
        return not (self.pairs or self.distinct or self.border or self.fixed or len(self.markers) > len(self.counted))

    @property
    def is_quantity(self) -> bool:
        return len(self.terrain) >= SMALL_ALPHABET

    def terrain_codes(self, indices: Array) -> Array:
        if self.markers and len(self.terrain) <= MOST_COUNTED_CODES:
            # A look-up is one pass, and `at` takes one for each hole.
            return np.array(list(self.terrain), self.alphabet.dtype)[indices]
        return np.asarray(self.terrain.at(indices), self.alphabet.dtype)

    def needs(self) -> Iterator[Expression]:
        """What the fields must meet for any grid to keep these rules. It may not be enough."""
        zero, inner = Expression.number(0), self.cells
        if self.border:
            *layers, rows, cols = self.axes
            inner = rows.then(ast.Sub, 2).then("max", 0).then(ast.Mult, cols.then(ast.Sub, 2).then("max", 0))
            inner = inner.then(ast.Mult, layers[0]) if layers else inner
        pinned = [codes[0] for _, codes in self.fixed if len(codes) == 1]
        fewest = fewest_inside = most = zero
        for marker in self.markers:
            yield marker.fewest.then(ast.LtE, marker.most)
            yield marker.most.then(ast.GtE, int(marker.code in pinned))
            fewest = fewest.then(ast.Add, marker.fewest.then("max", 0))
            most = most.then(ast.Add, marker.most.then("min", UNBOUNDED))
            if marker.code not in (*self.border, *self.doors):
                fewest_inside = fewest_inside.then(ast.Add, marker.fewest.then("max", 0))
        yield self.cells.then(ast.GtE, fewest)
        yield inner.then(ast.GtE, fewest_inside)
        if len(self.markers) == len(self.alphabet.codes):
            yield self.cells.then(ast.LtE, most)
        yield self.alphabet.size.then(ast.GtE, self.cells if self.distinct else 1)

    def zones(self, batch: Arrays) -> Iterator[Zone]:
        if not (self.border or self.fixed):
            return
        sizes = [axis(spread(batch.values, 2)) for axis in self.axes]
        places = self.coordinates(batch)
        if self.border:
            across, down = ((places[axis] == 0) | (places[axis] == sizes[axis] - 1) for axis in (-2, -1))
            yield Zone(across & down, self.border, "a corner")
            yield Zone(across ^ down, [*self.border, *self.doors], "the border", holds_doors=True)
        for place, codes in self.fixed:
            mask = np.ones((1, 1, 1), bool)
            for wanted, coordinate, size in zip(place, places, sizes, strict=True):
                mask = mask & (coordinate == wanted + (wanted < 0) * size)
            yield Zone(mask, codes, "this fixed cell")

    def permitted(self, batch: Arrays, code: int) -> Array:
        """A mask of the cells that may hold the code."""
        mask = batch.inside(self.index).copy()
        for zone in self.zones(batch):
            if code not in zone.codes:
                mask &= ~zone.mask
            elif code in self.doors and zone.holds_doors:
                mask &= zone.mask
        return mask

    def breaches(self, batch: Arrays) -> Iterator[Breach]:
        grid, inside, symbol = batch.arrays[self.index], batch.inside(self.index), self.alphabet.symbol

        def at_cells(broken: Array, cause: str) -> Breach:
            def explain(case: int, parsed: Parsed) -> tuple[int, str]:
                row, col = np.argwhere(broken[case])[0].tolist()
                return parsed.lines[self.index][row], f"{symbol(grid[case, row, col])!r} in column {col + 1} {cause}"

            return Breach(per_case(broken) > 0, explain)

        def miscounted(code: int, fewest: Any, most: Any, case: int, parsed: Parsed) -> tuple[int, str]:
            running = np.cumsum(((grid[case] == code) & inside[case]).sum(axis=1))
            low, high = (for_each_case(bound, len(batch))[case] for bound in (fewest, most))
            if running[-1] < low:
                return parsed.line, f"case {parsed.number} has {running[-1]} {symbol(code)!r} but needs {low}"
            line = parsed.lines[self.index][int((running > high).argmax())]
            return line, f"too many {symbol(code)!r} in case {parsed.number}: at most {high}"

        values = spread(batch.values, 2) if self.alphabet.names else {}
        yield at_cells(inside & ~self.alphabet.holds(grid, values), "is out of range")
        found = {}
        for code, fewest, most in self.markers:
            found[code], low, high = per_case((grid == code) & inside), fewest(batch.values), most(batch.values)
            yield Breach((found[code] < low) | (found[code] > high), partial(miscounted, code, low, high))
        for one, other in self.pairs:
            if (alone := found[one] == 1 if one == other else found[one] != found[other]).any():
                yield at_cells(alone[:, None, None] & inside & among(grid, (one, other)), "has no partner")
        for zone in self.zones(batch):
            allowed = " or ".join(repr(symbol(code)) for code in zone.codes)
            yield at_cells(zone.mask & inside & ~among(grid, zone.codes), f"is in {zone.says}, which holds {allowed}")
        for code in self.doors:
            yield at_cells((grid == code) & inside & ~self.permitted(batch, code), "belongs in the border")
        if self.distinct:
            later = repeats(grid.reshape(len(grid), -1, 1), inside.reshape(len(grid), -1))
            yield at_cells(later.reshape(grid.shape), "occurs twice")

    def description(self) -> Iterator[str]:
        def either(codes: Iterable[int]) -> str:
            return " or ".join(
                "a space" if (each := self.alphabet.symbol(code)) == " " else str(each) for code in codes
            )

        paired = {code for pair in self.pairs for code in pair}
        for code, fewest, most in (marker for marker in self.markers if marker.code not in paired):
            times = f"at least {fewest}" if most.bounds[0] == UNBOUNDED else f"from {fewest} to {most}"
            times = f"exactly {fewest}" if fewest == most else times
            yield f"The symbol {either([code])} occurs on {times} of the cells."
        for one, other in self.pairs:
            both = f"{either([one])} and {either([other])} occur once each"
            yield f"The symbol {either([one])} occurs twice or never." if one == other else f"{both}, or never."
        if self.border:
            yield f"Every cell of the border is {either([*self.border, *self.doors])}."
        if self.doors:
            yield f"A cell with {either(self.doors)} always lies in the border, and never in a corner."
        for place, codes in self.fixed:
            counted = ", ".join(str(n + 1) if n >= 0 else "last" if n == -1 else f"last but {-n - 1}" for n in place)
            yield f"The cell at ({counted}), counted from 1, is {either(codes)}."
        if self.distinct:
            yield "No two cells are the same."

    def cpp(self, variables: Variables) -> Iterator[str]:
        def braced(codes: Iterable[int]) -> str:
            return "{" + ", ".join(f"{code}LL" for code in codes) + "}"

        name, rows = f"table{self.index}", self.axes[-2].cpp(variables) if len(self.axes) > 1 else "1"
        for code, fewest, most in self.markers:
            yield f"counted({name}, {code}LL, {fewest.cpp(variables)}, {most.cpp(variables)});"
        for one, other in self.pairs:
            yield f"paired({name}, {one}LL, {other}LL);"
        if self.border:
            yield f"bordered({name}, {rows}, {braced(self.border)}, {braced(self.doors)});"
        for place, codes in self.fixed:
            layer, row, col = (0, 0, *place)[-3:]
            yield f"fixed({name}, {rows}, {layer}, {row}, {col}, {braced(codes)});"
        if self.distinct:
            yield f"distinct_cells({name});"


def _marker(code: int, symbols: object, count: object, scope: Scope) -> Marker:
    low, high = count if isinstance(count, tuple) and len(count) == 2 else (count, count)
    what = f"the count of {symbols!r}"
    if not isinstance(low, int | str) or not isinstance(high, int | str | None):
        raise FormatError(f"{what} needs a number or (low, high), not {count!r}")
    marker = Marker(code, scope.size(low, what), scope.size(UNBOUNDED if high is None else high, what))
    if marker.fewest.bounds[1] < 0 or marker.low > marker.high:
        raise FormatError(f"{what} needs a number or (low, high), not {count!r}")
    return marker


def codes_in(alphabet: Alphabet, symbols: Any, what: str) -> list[int]:
    """The codes of one symbol or of several: a string of characters, a list or a range."""
    several = isinstance(symbols, list | tuple | range | set | str) and symbols not in alphabet.words
    if several and not 0 < len(symbols) <= MOST_COUNTED_CODES:
        raise FormatError(f"{what} needs from 1 to {MOST_COUNTED_CODES} symbols")
    codes = [alphabet.code(symbol) for symbol in (symbols if several else [symbols])]
    if None in codes:
        raise FormatError(f"{what} names {symbols!r}, which is not in cells")
    return [code for code in codes if code is not None]
