"""From an outline, and the habits that are to be kept, to a Format."""

from collections.abc import Iterator, Mapping, Sequence
from math import prod
from typing import Any

from ...core.alphabet import Symbol
from ...core.expressions import MAX_CELLS, Scope
from ...core.slots import At
from ...model.format import Format
from ...parts.cells.grids import Grid, Layers
from ...parts.cells.rows import Row
from ...parts.line import Blank, Line, Unstated
from ...parts.lists import Lines
from ...parts.part import Part
from .cell_habits import symbols_of
from .habits import Habit, HabitKind
from .outline import Column, Entry, Listing, Outline, SeenTable, Spot
from .skeleton import Spacing


def assembled(outline: Outline, habits: Sequence[Habit], keywords: Mapping[str, Any]) -> Format:
    """Every number needs a LOW and a HIGH among the habits. Raises FormatError."""
    assembler = _Assembler(outline, habits)
    terms = [*assembler.values(HabitKind.WHERE, ""), *assembler.ceilings(), *assembler.cell_limits()]
    where = " and ".join(dict.fromkeys(terms))
    return Format(parts=list(map(assembler.part, outline.entries)), where=where, **outline.framing, **keywords)


def cells_of(table: SeenTable) -> str:
    """As an expression."""
    return "*".join(str(size) if str(size).isalnum() else f"({size})" for size in table.sizes)


class _Assembler:
    def __init__(self, outline: Outline, habits: Sequence[Habit]) -> None:
        self.outline, self.habits = outline, habits

    def values(self, kind: HabitKind, subject: str) -> list[Any]:
        return [habit.value for habit in self.habits if (habit.kind, habit.subject) == (kind, subject)]

    def part(self, entry: Entry) -> Part:
        if entry is None:
            return Blank()
        return self._cells(entry) if isinstance(entry, SeenTable) else self._fields(entry)

    def ceilings(self) -> Iterator[str]:
        """Those of a single line's fields, which may name a later field, and so cannot be bounds."""
        for name in (name for listing in self.outline.listings if not listing.count for name in listing.fields):
            yield from (f"{name} <= {each}" for each in self.values(HabitKind.HIGH, name) if isinstance(each, str))

    def cell_limits(self) -> Iterator[str]:
        scope = Scope({name: self._range(name) for name in self.outline.sizes})
        for table in self.outline.tables:
            capped = any(each.startswith(f"{cells_of(table)} <= ") for each in self.values(HabitKind.WHERE, ""))
            if not capped and prod(scope.size(size, "a size").bounds[1] for size in table.sizes) > MAX_CELLS:
                yield f"{cells_of(table)} <= {MAX_CELLS}"

    def _range(self, name: str) -> tuple[int, int]:
        return max(self.values(HabitKind.LOW, name)), min(
            v for v in self.values(HabitKind.HIGH, name) if isinstance(v, int)
        )

    def _bounds(self, name: str) -> tuple[int, int | str]:
        (low, high), ceilings = self._range(name), [v for v in self.values(HabitKind.HIGH, name) if isinstance(v, str)]
        return low, f"min({high}, {', '.join(ceilings)})" if ceilings else high

    def _fields(self, listing: Listing) -> Part:
        fields = {name: self._field(name, each, bool(listing.count)) for name, each in listing.fields.items()}
        if not listing.count:
            return (Unstated if listing.unstated else Line)(**fields)
        where = " and ".join(self.values(HabitKind.WHERE, listing.name))
        return Lines(listing.name, listing.count, where=where, **self._rules(listing.name), **fields)

    def _field(self, name: str, field: Column | Spot, listed: bool) -> Any:
        if isinstance(field, Spot):
            on = next((_joined(each) for each in self.values(HabitKind.ON, name)), None)
            rows, cols = self.outline.frame or (None, None)
            return At(rows, cols, on=on, base=field.base, col_first=field.col_first)
        if not field.numeric:
            return _joined(sorted(set(field.seen.tolist())))
        return self._bounds(name) if listed else self._range(name)

    def _rules(self, name: str) -> dict[str, Any]:
        rules: dict[str, Any] = {}
        for keyword, value in (pair for rule in self.values(HabitKind.RULE, name) for pair in rule.items()):
            if keyword == "fixed":
                rules[keyword] = rules.get(keyword, {}) | {place: _joined(each) for place, each in value.items()}
            else:
                rules[keyword] = _joined(value) if isinstance(value, list) else value
        return rules

    def _cells(self, table: SeenTable) -> Part:
        rules, symbols = self._rules(table.name), symbols_of(table)
        symbols += [symbol for more in self.values(HabitKind.SYMBOLS, table.name) for symbol in more]
        cells: Any = _joined(symbols)
        if self.values(HabitKind.LOW, table.name):
            low, high = self._bounds(table.name)
            numbers = range(low, high + 1) if isinstance(high, int) else (low, high)
            cells = [*symbols, numbers] if symbols else numbers
        if table.spacing is Spacing.SPACED and isinstance(cells, str):
            rules["spaced"] = True
        if counts := self._counts(table.name):
            rules = {"counts": counts, **rules}
        if len(table.sizes) == 1:
            return Row(table.name, table.sizes[0], cells, **rules)
        if len(table.sizes) == 2:
            return Grid(table.sizes[0], table.sizes[1], cells, name=table.name, **rules)
        return Layers(table.sizes[0], table.sizes[1], table.sizes[2], cells, name=table.name, gap=table.gap, **rules)

    def _counts(self, name: str) -> dict[Symbol, Any]:
        fewest, most = (dict(self.values(kind, name)) for kind in (HabitKind.FEWEST, HabitKind.MOST))
        spans = {symbol: (fewest.get(symbol, 0), most.get(symbol)) for symbol in fewest | most}
        return {symbol: low if low == high else (low, high) for symbol, (low, high) in spans.items()}


def _joined(symbols: Sequence[Symbol]) -> str | list[Symbol]:
    """A string, if each is a character."""
    characters = [each for each in symbols if isinstance(each, str) and len(each) == 1]
    return "".join(characters) if symbols and len(characters) == len(symbols) else list(symbols)
