"""Tells where samples look like a tree, a graph or a permutation, which no Format can say.

Each rule of such a structure that holds in every sample is a habit, so an input that breaks one accuses nobody.
"""

from collections.abc import Callable, Iterator, Sequence
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise, product
from typing import NamedTuple

import numpy as np

from ...core.arrays import Array
from ...model.batch import Batch
from .habits import Belief, Habit, HabitKind

# Fewer edges or values than this show nothing. The edges of a graph touch at least this share of its vertices.
LEAST_ITEMS, LEAST_TOUCHED = 3, 0.6

Edges = Sequence[tuple[int, int]]
# Of a case's vertices, numbered from 0, and its edges.
Rule = Callable[[int, Edges], bool]


class Graphs(NamedTuple):
    """One way to find a graph in each case: in two columns of a list, or in one sequence."""

    table: int
    # A sequence has an edge from each value to its place.
    columns: tuple[int, ...]
    # The field that counts the vertices; or with none, the sequence's length.
    size: str | None
    base: int

    def of(self, cases: Batch) -> Iterator[tuple[int, Edges]]:
        table = cases.layout.tables[self.table]
        bases = [table.slots[at].base for at in self.columns]
        for piece in cases.pieces:
            columns, present = zip(*(table.column(at, piece) for at in self.columns), strict=True)
            array, lengths = np.stack(columns, axis=-1), present[0].sum(axis=1).tolist()
            sizes = piece.field(self.size).tolist() if self.size else lengths
            for lines, length, size in zip(
                (array.astype(np.int64) + bases - self.base).tolist(), lengths, sizes, strict=True
            ):
                places = range(size - length, size)
                yield size, [(line[0], line[1] if line[1:] else at) for line, at in zip(lines, places, strict=False)]


class Keeping(NamedTuple):
    """A mask of the cases whose graph keeps a rule."""

    graphs: Graphs
    rule: Rule

    def __call__(self, cases: Batch) -> Array:
        return np.array([self.rule(*graph) for graph in self.graphs.of(cases)], bool)


def _in_range(size: int, edges: Edges) -> bool:
    return all(0 <= vertex < size for edge in edges for vertex in edge)


def _has_no_loop(_: int, edges: Edges) -> bool:
    return all(one != other for one, other in edges)


def _has_no_repeat(_: int, edges: Edges) -> bool:
    return len(set(edges)) == len(edges)


def _has_no_reverse(_: int, edges: Edges) -> bool:
    return {(other, one) for one, other in edges if one != other}.isdisjoint(edges)


def _joining(edges: Edges) -> int:
    """How many of the edges join what those before them had not."""
    leaders: dict[int, int] = {}

    def leader(vertex: int) -> int:
        while (above := leaders.get(vertex, vertex)) != vertex:
            leaders[vertex] = vertex = leaders.get(above, above)
        return vertex

    for one, other in edges:
        if (first := leader(one)) != (second := leader(other)):
            leaders[first] = second
    return len(leaders)


def _is_connected(size: int, edges: Edges) -> bool:
    return _joining(edges) >= size - 1


def _is_forest(_: int, edges: Edges) -> bool:
    return _joining(edges) == len(edges)


def _is_acyclic(_: int, edges: Edges) -> bool:
    sorter = TopologicalSorter[int]()
    for one, other in edges:
        sorter.add(other, one)
    try:
        sorter.prepare()
    except CycleError:
        return False
    return True


def _has_distinct_starts(_: int, edges: Edges) -> bool:
    return len({one for one, _ in edges}) == len(edges)


def _has_distinct_ends(_: int, edges: Edges) -> bool:
    return len({other for _, other in edges}) == len(edges)


def _goes_forward(_: int, edges: Edges) -> bool:
    return all(one < other for one, other in edges)


# With what breaks each.
_OF_EDGES: dict[Rule, str] = {
    _in_range: "a vertex out of range",
    _has_no_loop: "a self-loop",
    _has_no_repeat: "a repeated edge",
    _has_no_reverse: "an edge in both directions",
    _is_connected: "a graph that is not connected",
    _is_forest: "a cycle",
    _is_acyclic: "a directed cycle",
    _has_distinct_starts: "two edges from one vertex",
    _has_distinct_ends: "two edges to one vertex",
}
_OF_PERMUTATION: dict[Rule, str] = dict.fromkeys((_in_range, _has_distinct_starts), "numbers that are no permutation")
_OF_PARENTS: dict[Rule, str] = {
    _in_range: "a parent out of range",
    _is_forest: "parents that make no tree",
    _goes_forward: "a parent that comes after its child",
}


def structure_habits(samples: Batch) -> Iterator[Habit]:
    """Their subject says what the samples look like. Where a board is drawn, pairs of numbers are its cells."""
    layout = samples.layout
    for table in () if layout.board else layout.tables:
        numeric = [at for at, slot in enumerate(table.slots) if not slot.alphabet.words]
        places: list[tuple[int, ...]] = [*pairwise(numeric)] if table.slots[1:] else [(at,) for at in numeric]
        ways = (Graphs(table.index, *way) for way in product(places, [None, *layout.scope.numbers], (1, 0)))
        yield from next(filter(None, (_habits(graphs, samples) for graphs in ways)), ())


def _habits(graphs: Graphs, samples: Batch) -> list[Habit]:
    if len(graphs.columns) == 2 and not graphs.size:
        return []
    seen = list(graphs.of(samples))
    if max(len(edges) for _, edges in seen) < LEAST_ITEMS or not all(_in_range(*graph) for graph in seen):
        return []

    def holds(rule: Rule) -> bool:
        return all(rule(*graph) for graph in seen)

    if len(graphs.columns) == 2:
        touched = (len({vertex for edge in edges for vertex in edge}) >= LEAST_TOUCHED * size for size, edges in seen)
        simple = holds(_has_no_loop) and holds(_has_no_repeat) and any(touched)
        name, rules = "a tree" if holds(_is_forest) else "a graph", _OF_EDGES if simple else {}
    elif not graphs.size:
        name, rules = "a permutation", _OF_PERMUTATION if holds(_has_distinct_starts) else {}
    else:
        rooted = all(len(edges) == size - 1 for size, edges in seen) and holds(_is_forest)
        name, rules = "a tree's parents", _OF_PARENTS if rooted else {}
    return [
        Habit(Belief.LIKELY, HabitKind.STRUCTURE, name, Keeping(graphs, rule), breach)
        for rule, breach in rules.items()
        if holds(rule)
    ]
