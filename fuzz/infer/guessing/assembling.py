"""From an outline, and the habits that are to be kept, to a Format."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import chain
from math import prod
from typing import Any, cast

from ...core.alphabet import Alphabet, Symbol
from ...core.expressions import MAX_CELLS, Scope
from ...core.field_kinds import Counted, Real, Vertex, Word
from ...core.slots import At
from ...model.format import Format
from ...parts.cells.grids import Grid, Layers
from ...parts.cells.rows import Row
from ...parts.graphs.graph import Graph
from ...parts.graphs.tree import Tree
from ...parts.line import Blank, Line, Unstated
from ...parts.lists import Lines
from ...parts.part import Part
from ...parts.queries import Queries
from .cell_habits import symbols_of
from .habits import Habit, HabitKind
from .outline import Column, EdgeList, Listing, Outline, SeenSeries, SeenTable, Spot
from .skeleton import Spacing


def assembled(outline: Outline, habits: Sequence[Habit], keywords: Mapping[str, Any]) -> Format:
    """Every number needs a LOW and a HIGH among the habits. Raises FormatError."""
    assembler = _Assembler(outline, habits)
    terms = [*assembler.values(HabitKind.WHERE, ""), *assembler.ceilings(), *assembler.cell_limits()]
    where = " and ".join(dict.fromkeys(terms))
    return Format(parts=list(assembler.parts()), where=where, **outline.framing, **keywords)


def overridden(outline: Outline, habits: Iterable[Habit]) -> set[str]:
    """The numbers whose bounds a structure has taken the place of."""
    firsts = {each.name: next(iter(each.fields)) for each in outline.listings if each.count and each.fields}
    rules = (each for each in habits if each.kind is HabitKind.STRUCTURE)
    return {firsts.get(it.subject, it.subject) for it in rules if {"vertex", "permutation", "parents"} & set(it.value)}


def cells_of(table: SeenTable) -> str:
    """As an expression."""
    return "*".join(str(size) if str(size).isalnum() else f"({size})" for size in table.sizes)


class _Assembler:
    def __init__(self, outline: Outline, habits: Sequence[Habit]) -> None:
        self.outline, self.habits = outline, habits

    def values(self, kind: HabitKind, subject: str) -> list[Any]:
        return [habit.value for habit in self.habits if (habit.kind, habit.subject) == (kind, subject)]

    @cached_property
    def _letters(self) -> set[str]:
        """Of all the words, which mostly share an alphabet."""
        fields = (each for listing in self.outline.listings for each in listing.fields.values())
        return set().union(
            *("".join(it.values.seen.tolist()) for it in fields if isinstance(it, SeenSeries) and it.is_word)
        )

    def structure(self, subject: str) -> dict[str, Any]:
        return {rule: value for rules in self.values(HabitKind.STRUCTURE, subject) for rule, value in rules.items()}

    def parts(self) -> Iterator[Part]:
        for entry in self.outline.entries:
            if entry is None:
                yield Blank()
            elif isinstance(entry, SeenTable):
                yield self._cells(entry)
            elif entry.kind is None:
                yield self._lines(entry)
            elif entry is (kinds := [each for each in self.outline.listings if each.list_name == entry.list_name])[0]:
                given = {cast(Symbol, each.kind): self._fields(each) | self._where(each) for each in kinds}
                yield Queries(entry.list_name, entry.count, given)

    def ceilings(self) -> Iterator[str]:
        """Those of a single line's fields, which may name a later field, and so cannot be bounds."""
        lines = [listing for listing in self.outline.listings if not listing.count]
        for name in (
            name for line in lines for name in line.fields if name in self.outline.columns and not self.structure(name)
        ):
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

    def _lines(self, listing: Listing) -> Part:
        fields, structure = self._fields(listing), self.structure(listing.name)
        if not listing.count:
            return (Unstated if listing.unstated else Line)(**fields)
        if listing.edges:
            return _graph(listing, listing.edges, structure, fields)
        if "parents" in structure:
            return self._parents(listing.name, "lines", structure, dict(list(fields.items())[1:]))
        return Lines(
            listing.name, listing.count, **self._where(listing), **self._rules(listing.name), **structure, **fields
        )

    def _parents(self, name: str, layout: Any, structure: Mapping[str, Any], fields: Mapping[str, Any]) -> Tree:
        vertices, base = structure["parents"]
        return Tree(name, vertices, parents=layout, **_options(base, earlier=structure.get("earlier")), **fields)

    def _where(self, listing: Listing) -> dict[str, Any]:
        terms = self.values(HabitKind.WHERE, listing.name)
        return {"where": " and ".join(terms)} if terms else {}

    def _fields(self, listing: Listing) -> dict[str, Any]:
        own = {
            name: each for name, each in listing.fields.items() if not (listing.edges and name in listing.edges.ends)
        }
        return {name: self._field(name, each, bool(listing.count)) for name, each in own.items()}

    def _field(self, name: str, field: Column | Spot | SeenSeries, listed: bool) -> Any:
        if isinstance(field, Spot):
            on = next((_joined(each) for each in self.values(HabitKind.ON, name)), None)
            rows, cols = self.outline.frame or (None, None)
            return At(rows, cols, on=on, base=field.base, col_first=field.col_first)
        if isinstance(field, SeenSeries):
            length, total = (
                self._range(f"len({name})"),
                min(self.values(HabitKind.HIGH, f"sum(len({name}))"), default=None),
            )
            if not field.is_word:
                return Counted(self._field(name, field.values, listed=True), length, total=total)
            letters = chain(self._letters, *self.values(HabitKind.SYMBOLS, name))
            return Word("".join(sorted(set(letters))), length, total=total)
        if not field.numeric:
            return _joined(sorted(set(field.seen.tolist())))
        return self._special(name) or (self._bounds(name) if listed else self._range(name))

    def _special(self, name: str) -> Real | Vertex | None:
        if decimals := self.outline.decimals.get(name):
            low, high = (Alphabet(decimals=decimals).written(end).rstrip("0").rstrip(".") for end in self._range(name))
            return Real(low, high, decimals)
        roots = (it.edges for it in self.outline.listings if it.edges and self.structure(it.name).get("root") == name)
        vertex = self.structure(name).get("vertex") or next(roots, None)
        return vertex and Vertex(vertex[0], base=vertex[1])

    def _rules(self, name: str) -> dict[str, Any]:
        rules: dict[str, Any] = {}
        for keyword, value in (pair for rule in self.values(HabitKind.RULE, name) for pair in rule.items()):
            if keyword == "fixed":
                rules[keyword] = rules.get(keyword, {}) | {place: _joined(each) for place, each in value.items()}
            else:
                rules[keyword] = _joined(value) if isinstance(value, list) else value
        return rules

    def _cells(self, table: SeenTable) -> Part:
        rules, symbols, structure = self._rules(table.name), symbols_of(table), self.structure(table.name)
        if "parents" in structure:
            return self._parents(table.name, "row", structure, {})
        rules |= {rule: structure[rule] for rule in ("sorted", "sum") if rule in structure}
        if (base := structure.get("permutation")) is not None:
            last = table.sizes[0] if base else f"{table.sizes[0]}-1"
            return Row(table.name, table.sizes[0], (base, last), distinct=True, sorted="sorted" in structure)
        symbols += [symbol for more in self.values(HabitKind.SYMBOLS, table.name) for symbol in more]
        cells: Any = _joined(symbols)
        if self.values(HabitKind.LOW, table.name):
            low, high = self._bounds(table.name)
            numbers = range(low, high + 1) if isinstance(high, int) else (low, high)
            cells = [*symbols, numbers] if symbols else self._special(table.name) or numbers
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


def _graph(listing: Listing, edges: EdgeList, rules: Mapping[str, Any], fields: Mapping[str, Any]) -> Part:
    """With no rule, any edges are allowed."""
    last, earlier = next(iter(listing.fields)) not in edges.ends, rules.get("earlier")
    if "tree" in rules:
        options = _options(
            edges.base,
            directed=rules.get("directed"),
            root=rules.get("root"),
            earlier=earlier and not rules.get("root"),
            vertices_last=last,
        )
        return Tree(listing.name, edges.vertices, **options, **fields)
    forest, repeats = "forest" in rules, not {"forest", "one way", "no repeats", "directed"} & set(rules)
    acyclic = "acyclic" in rules and not (forest or earlier)
    options = _options(
        edges.base,
        connected=rules.get("connected"),
        directed=rules.get("directed") or acyclic or not (forest or earlier or repeats or "one way" in rules),
        one_parent="directed" in rules,
        acyclic=acyclic or forest,
        loops=not {"forest", "acyclic", "no loops"} & set(rules) and not (earlier and "directed" in rules),
        repeats=repeats,
        earlier=earlier,
        vertices_last=last,
    )
    return Graph(listing.name, edges.vertices, listing.count, **options, **fields)


def _options(base: int, **options: Any) -> dict[str, Any]:
    """Those that are not the defaults."""
    return ({} if base else {"base": 0}) | {name: value for name, value in options.items() if value}


def _joined(symbols: Sequence[Symbol]) -> str | list[Symbol]:
    """A string, if each is a character."""
    characters = [each for each in symbols if isinstance(each, str) and len(each) == 1]
    return "".join(characters) if symbols and len(characters) == len(symbols) else list(symbols)
