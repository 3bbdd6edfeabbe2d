"""The features of a graph."""

from collections.abc import Callable, Iterator

import numpy as np

from ...core.arrays import Array, for_each_case
from ...core.case_arrays import Arrays
from ...core.expressions import Expression
from ..features import Feature, flag, measure_of, quantity
from .rules import EdgeRules
from .topology import DisjointUnion, spanning


def union_of(index: int, vertices: Expression, base: int, cases: Arrays) -> DisjointUnion:
    counts = for_each_case(vertices(cases.values), len(cases))
    return DisjointUnion.of(cases.arrays[index][:, :, :2] - base, cases.present(index), counts)


def features(union: Callable[[Arrays], DisjointUnion], rules: EdgeRules, base: int) -> Iterator[Feature]:
    flags = {
        "a self-loop": (rules.loops, _loops),
        "a repeated edge": (rules.repeats, _repeats),
        "an edge in both directions": (rules.both_ways and not rules.rooted, _reverses),
        "a cycle": (not (rules.forest or rules.directed), _cycles),
        "a directed cycle": (rules.both_ways and not rules.rooted, DisjointUnion.backward),
        "an edge whose first vertex is the larger": (not rules.earlier, _falls),
    }
    for what, (possible, edges) in flags.items():
        yield from [flag(what, measure_of(_any_edge, union, edges), 1.01)] * possible
    if not rules.connected:
        yield Feature(
            measure_of(_of, union, _is_apart), "when the graph is not connected", "when the graph is connected", 1.01
        )
        yield flag("a vertex that has no edge", measure_of(_of, union, _has_isolated), 1.0)
    yield quantity("the largest degree", measure_of(_of, union, _largest_degree), 0.98)
    yield quantity(f"the degree of vertex {base}", measure_of(_of, union, _first_degree), 0.94)
    yield quantity(f"the most steps from vertex {base}", measure_of(_of, union, _depth), 0.97)


def _of(union: Callable[[Arrays], DisjointUnion], measure: Callable[[DisjointUnion], Array], cases: Arrays) -> Array:
    return measure(union(cases))


def _any_edge(union: Callable[[Arrays], DisjointUnion], mask: Callable[[DisjointUnion], Array], cases: Arrays) -> Array:
    edges = union(cases)
    return np.asarray(edges.by_line(mask(edges)).any(axis=1))


def _loops(edges: DisjointUnion) -> Array:
    return np.asarray(edges.u == edges.v)


def _repeats(edges: DisjointUnion) -> Array:
    return edges.repeated(directed=False)


def _reverses(edges: DisjointUnion) -> Array:
    return np.asarray(edges.repeated(directed=False) & ~edges.repeated(directed=True))


def _cycles(edges: DisjointUnion) -> Array:
    return ~spanning(edges.u, edges.v, edges.size)[0]


def _falls(edges: DisjointUnion) -> Array:
    return np.asarray(edges.u > edges.v)


def _is_apart(edges: DisjointUnion) -> Array:
    return np.asarray(edges.by_line(~_cycles(edges)).sum(axis=1) < edges.counts - 1)


def _has_isolated(edges: DisjointUnion) -> Array:
    return edges.most_by_case(edges.degrees == 0)


def _largest_degree(edges: DisjointUnion) -> Array:
    return edges.most_by_case(edges.degrees)


def _first_degree(edges: DisjointUnion) -> Array:
    return np.asarray(edges.degrees[edges.firsts])


def _depth(edges: DisjointUnion) -> Array:
    return edges.most_by_case(edges.search(edges.firsts.tolist())[1])
