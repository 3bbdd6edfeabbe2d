"""Tells where samples hold a tree or a graph, a permutation, parents, a sorted row or a row with a sum.

An edge list is taken for all that it could be. A row is taken for something only where chance is an unlikely cause.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import product
from math import exp, lgamma, log
from typing import Any

import numpy as np

from ...core.arrays import Array
from ...parts.graphs.rules import EdgeRules
from ...parts.graphs.topology import DisjointUnion
from .habits import Belief, Habit, HabitKind, are_codes
from .outline import Column, EdgeList, Listing, Names, Outline, SeenTable

# Fewer edges or values than this show nothing. The edges of a graph touch at least this share of its vertices.
LEAST_ITEMS, LEAST_TOUCHED, MANY_EDGES = 3, 0.6, 100
# The odds below which a row is no accident. People who make up a sample often sort it.
UNLIKELY, UNLIKELY_ORDER = 0.1, 0.01
# What an edge list adds to the cost of a guess. One with loops and no repeats is likelier a list of points.
TREE, SIMPLE_GRAPH, MULTIGRAPH, GRAPH_WITH_LOOPS = -2.5, 0.5, 1.2, 2.5
_ANYTHING = EdgeRules(directed=True, loops=True, repeats=True)
_TREE = EdgeRules(connected=True, forest=True)
# Each with what breaks it. One that implies another comes first.
_OF_GRAPHS = {
    "earlier": (_ANYTHING._replace(earlier=True), "an edge that begins with its larger vertex"),
    "forest": (_ANYTHING._replace(forest=True), "a cycle"),
    "acyclic": (_ANYTHING._replace(acyclic=True), "a directed cycle"),
    "connected": (_ANYTHING._replace(connected=True), "a graph that is not connected"),
    "one way": (EdgeRules(loops=True), "two edges between the same vertices"),
    "no repeats": (_ANYTHING._replace(repeats=False), "a repeated edge"),
    "no loops": (_ANYTHING._replace(loops=False), "a self-loop"),
}


def with_graphs(outline: Outline) -> Iterator[tuple[float, Outline]]:
    """The outline with its edge lists, if it has any, and their cost. Where a board is drawn, pairs are its cells."""
    costs = []
    for place in range(len(outline.entries) * (not outline.board)):
        listing = outline.entries[place]
        if isinstance(listing, Listing) and listing.count and listing.kind is None:
            known = {each.edges.vertices for each in outline.listings if each.edges}
            # After one graph, pairs of its vertices are mostly questions about it.
            ways = [way for way in _edge_lists(listing, outline) if way[0] == TREE or not known]
            if ways:
                cost, edges = min(ways, key=partial(_oddness, listing))
                # Vertices are mostly counted before edges.
                header = list(outline.numbers_before(listing))
                costs.append(cost + 0.3 * (listing.count in header[: header.index(edges.vertices)]))
                outline = _with_edges(outline, place, listing, edges, named=not known)
    if costs:
        yield sum(costs), outline


def _edge_lists(listing: Listing, outline: Outline) -> Iterator[tuple[float, EdgeList]]:
    names, earlier = list(listing.fields), outline.numbers_before(listing)
    for ends, vertices in product(dict.fromkeys([tuple(names[:2]), tuple(names[-2:])]), earlier):
        columns = [each for name in ends if isinstance(each := listing.fields[name], Column) and each.whole]
        if len(columns) < 2 or not len(columns[0].seen) or (counts := earlier[vertices]).min() < 1:
            continue
        base = int(all(each.seen.min() > 0 for each in columns))
        if (
            not all(_are_vertices(each, counts, base) for each in columns)
            or counts.sum() > 10 * len(columns[0].seen) + 10**6
        ):
            continue
        edges, union = EdgeList(vertices, base, ends), _union(columns, counts, base)
        touched = np.bincount(union.case_of_vertex, union.degrees > 0) >= LEAST_TOUCHED * counts
        if listing.count == f"{vertices}-1" and _keeps(union, _TREE):
            yield TREE, edges
        elif touched.any() and union.present.shape[1] >= LEAST_ITEMS:
            simple, repeats = _keeps(union, EdgeRules(directed=True)), union.repeated(directed=True).any()
            # So many pairs in no order are neither ranges nor points that happen to fit.
            simple |= len(union.u) >= MANY_EDGES and bool((union.u > union.v).any()) and vertices in outline.sizes
            if simple or vertices not in outline.sizes:
                yield SIMPLE_GRAPH if simple else MULTIGRAPH if repeats else GRAPH_WITH_LOOPS, edges


def _oddness(listing: Listing, way: tuple[float, EdgeList]) -> tuple[object, ...]:
    cost, edges = way
    return cost != TREE, edges.vertices == listing.count, next(iter(listing.fields)) not in edges.ends, cost


def _are_vertices(column: Column, counts: Array, base: int) -> bool:
    return bool(((column.seen >= base) & (column.seen < counts[column.case] + base)).all())


def _union(ends: Sequence[Column], counts: Array, base: int) -> DisjointUnion:
    case, lengths = ends[0].case, np.bincount(ends[0].case, minlength=len(counts))
    u, v = (each.seen - base + (np.cumsum(counts) - counts)[case] for each in ends)
    return DisjointUnion(u, v, np.arange(lengths.max()) < lengths[:, None], counts)


def _keeps(union: DisjointUnion, rules: EdgeRules) -> bool:
    enough = not rules.connected or (union.present.sum(axis=1) >= union.counts - 1).all()
    return bool(enough) and not any(broken.any() for broken, _ in rules.broken(union))


def _with_edges(outline: Outline, place: int, listing: Listing, edges: EdgeList, named: bool) -> Outline:
    """The first graph's sizes are `named` as statements name them."""
    entries, sizes = (
        list(outline.entries),
        {**outline.sizes, edges.vertices: outline.numbers_before(listing)[edges.vertices]},
    )
    name = Names({each.name for each in outline.listings}).new("edges")
    entries[place] = replace(listing, name=name, edges=edges)
    wished = ({listing.count: "M"} if listing.count in sizes else {}) | {edges.vertices: "N"} if named else {}
    others = Names({*sizes, *wished.values()})
    wished |= {name: others.new(*"QKP") for name in sizes if name in wished.values() and name not in wished}
    # With vertices that size nothing else, an edge would have been one point.
    aliases = {"X": "u", "Y": "v", "Z": "W"} if edges.vertices in outline.sizes else {"X": "W"}
    return replace(outline, entries=entries, sizes=sizes, aliases=aliases).renamed(wished)


def structure_habits(outline: Outline) -> Iterator[Habit]:
    graph: EdgeList | None = next((each.edges for each in outline.listings if each.edges), None)
    for entry in filter(None, outline.entries):
        numbers = outline.numbers_before(entry)
        if isinstance(entry, SeenTable):
            rows = entry.numbers
            yield from _of_row(entry, rows, numbers, outline) if rows else ()
            own, length = {entry.name: rows} if rows and not entry.decimals else {}, str(entry.sizes[0])
        elif entry.edges:
            yield from _of_edges(entry, entry.edges, outline)
            continue
        else:
            own = {name: each for name, each in entry.fields.items() if isinstance(each, Column) and each.whole}
            length = entry.count
            first = next(iter(own.items()), None) if list(own)[:1] == list(entry.fields)[:1] else None
            yield from _of_parents(entry.name, first[1], length, numbers) if first and entry.kind is None else ()
        # What is listed for each vertex is a value, even where it is small.
        if graph and length != graph.vertices and not (isinstance(entry, Listing) and entry.unstated):
            yield from _of_vertices(entry, own, graph, outline)


def _habit(belief: Belief, subject: str, breach: str, **rules: Any) -> Habit:
    return Habit(belief, HabitKind.STRUCTURE, subject, rules, breach)


def _of_edges(listing: Listing, edges: EdgeList, outline: Outline) -> Iterator[Habit]:
    columns, counts = [outline.columns[name] for name in edges.ends], outline.sizes[edges.vertices]
    union, rules = _union(columns, counts, edges.base), _OF_GRAPHS
    if tree := listing.count == f"{edges.vertices}-1" and _keeps(union, _TREE):
        rules = {"earlier": _OF_GRAPHS["earlier"]}
        if counts.min() > 1:
            yield Habit(Belief.LIKELY, HabitKind.LOW, edges.vertices, 2, "a tree of one vertex")
    if tree or listing.count == edges.vertices or _keeps(union, _OF_GRAPHS["forest"][0]):
        yield from (ways := list(_of_directions(listing, edges, columns, outline, tree)))
        # With the child first, `earlier` is said of the parent.
        rules = {rule: it for rule, it in rules.items() if rule != "earlier" or not ways or _is_downward(ways[0])}
    for rule, (kept, breach) in rules.items():
        if _keeps(union, kept) and (rule != "earlier" or _keeps(union, _OF_GRAPHS["no loops"][0])):
            yield _habit(Belief.LIKELY, listing.name, breach, **{rule: True})
    if tree:
        yield _habit(Belief.FIRM, listing.name, "edges that make no tree", tree=True)


def _is_downward(habit: Habit) -> bool:
    return habit.value["directed"] is True


def _of_directions(
    listing: Listing, edges: EdgeList, columns: Sequence[Column], outline: Outline, tree: bool
) -> Iterator[Habit]:
    """Of a tree, a forest or a functional graph whose edges all name the parent first, or the child."""
    ways = [(True, columns, "child"), ("up", columns[::-1], "parent")]
    # A function mostly lists each vertex with its image.
    for directed, ends, first in ways[:: -1 if listing.count == edges.vertices else 1]:
        union = _union(ends, outline.sizes[edges.vertices], edges.base)
        if not union.second_parents.any():
            root = _root(union, listing, edges, outline) if tree else None
            rules = {"directed": directed} | ({"tree": True, "root": root} if tree else {})
            if directed == "up" and not root and (union.u < union.v).all():
                yield _habit(Belief.LIKELY, listing.name, "a parent that comes after its child", **rules, earlier=True)
            breach = f"an edge that names the {first} first" if tree else "a vertex with two parents"
            yield _habit(Belief.LIKELY, listing.name, breach, **rules)
            return


def _root(union: DisjointUnion, listing: Listing, edges: EdgeList, outline: Outline) -> str | None:
    """As `Tree` takes it."""
    roots = np.setdiff1d(np.arange(union.size), union.v) - union.firsts + edges.base
    numbers = outline.numbers_before(listing)
    later = list(numbers)[list(numbers).index(edges.vertices) :]
    stated = (name for name in later if name not in outline.sizes and (numbers[name] == roots).all())
    return next(stated, None if (roots == edges.base).all() else "any")


def _of_vertices(
    entry: Listing | SeenTable, own: Mapping[str, Column], graph: EdgeList, outline: Outline
) -> Iterator[Habit]:
    known, counts, before = set(outline.numbers_before(entry)), outline.sizes[graph.vertices], None
    for name, column in own.items():
        distinct = np.unique(column.seen).tolist()
        codes = not distinct or (are_codes(distinct, len(column.seen)) and counts.min() > 2 * distinct[-1])
        if (
            graph.vertices in known
            and name not in outline.sizes
            and not codes
            and _are_vertices(column, counts, graph.base)
        ):
            yield _habit(Belief.LIKELY, name, f"{name} outside the vertices", vertex=graph[:2])
            if before and (own[before].seen != column.seen).all():
                yield Habit(
                    Belief.LIKELY, HabitKind.WHERE, entry.name, f"{before} != {name}", f"{before} equal to {name}"
                )
            before = name
        known.add(name)


def _belief(log_odds: float, unlikely: float) -> Belief:
    return Belief.LIKELY if exp(log_odds) < unlikely else Belief.LOOSE


def _telling(column: Column) -> list[Array]:
    """Each case's values, but for those that go by even steps, as anyone's first example does."""
    rows = np.split(column.seen, np.flatnonzero(np.diff(column.case)) + 1)
    return [row for row in rows if len(row) >= LEAST_ITEMS and np.diff(row, 2).any()]


def _of_row(row: SeenTable, column: Column, numbers: Mapping[str, Array], outline: Outline) -> Iterator[Habit]:
    lengths, telling, same_case = row.lengths[:, 0], _telling(column), np.diff(column.case) == 0
    if lengths.max() < 2:
        return
    if not row.decimals:
        yield from _of_parents(row.name, column, str(row.sizes[0]), numbers)
        base = int(column.seen.min())
        if base in (0, 1) and _are_vertices(column, lengths, base) and list(map(len, row.tallies)) == lengths.tolist():
            odds = sum(lgamma(len(each) + 1) - len(each) * log(len(each)) for each in telling)
            yield _habit(_belief(odds, UNLIKELY), row.name, "numbers that are no permutation", permutation=base)
        sums = np.bincount(column.case, column.seen, len(lengths))
        for name in (name for name, each in numbers.items() if name not in outline.sizes and (each == sums).all()):
            belief = Belief.LIKELY if lengths.max() >= LEAST_ITEMS else Belief.LOOSE
            yield _habit(belief, row.name, f"a {row.name} that does not add up to {name}", sum=name)
    if (np.diff(column.seen)[same_case] >= 0).all():
        odds = -sum(lgamma(len(np.unique(each)) + 1) for each in telling)
        yield _habit(_belief(odds, UNLIKELY_ORDER), row.name, f"a {row.name} that is not sorted", sorted=True)


def _of_parents(name: str, column: Column, length: str, numbers: Mapping[str, Array]) -> Iterator[Habit]:
    vertices = length.removesuffix("-1")
    if vertices == length or vertices not in numbers or not len(column.seen):
        return
    counts, base = numbers[vertices], int(column.seen.min() > 0)
    children = Column(np.arange(len(column.case)) - column.case.searchsorted(column.case) + 1 + base, column.case)
    if _are_vertices(column, counts, base) and _keeps(union := _union([column, children], counts, base), _TREE):
        earlier, sizes = bool((union.u < union.v).all()), [len(each) + 1 for each in _telling(column)]
        belief = _belief(sum(lgamma(n) - (n - 1) * log(n) if earlier else -log(n) for n in sizes), UNLIKELY)
        if belief is Belief.LIKELY and counts.min() > 1:
            yield Habit(belief, HabitKind.LOW, vertices, 2, "a tree of one vertex")
        if earlier:
            yield _habit(belief, name, "a parent that comes after its child", parents=(vertices, base), earlier=True)
        yield _habit(belief, name, "parents that make no tree", parents=(vertices, base))
