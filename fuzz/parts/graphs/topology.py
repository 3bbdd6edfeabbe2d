"""The edges of a whole batch as one graph, and what is asked of it. All of it takes about linear time."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...core.arrays import Array, seen_before


@dataclass
class DisjointUnion:
    """The vertices of all the cases are numbered in turn, from 0, and so are their edges."""

    u: Array
    v: Array
    # A mask `[case, line]` of the edges, and each case's number of vertices.
    present: Array
    counts: Array
    # Of rooted trees: the vertices that must be roots, where any must.
    roots: Array | None = None

    @staticmethod
    def of(ends: Array, present: Array, counts: Array) -> "DisjointUnion":
        """`ends[case, line]` are two vertices, from 0 in each case."""
        first, last = (np.cumsum(counts) - counts)[:, None], counts[:, None] - 1
        u, v = ((np.clip(ends[:, :, end], 0, last) + first)[present] for end in (0, 1))
        return DisjointUnion(u, v, present, counts)

    @cached_property
    def firsts(self) -> Array:
        """Each case's first vertex."""
        return np.asarray(np.cumsum(self.counts) - self.counts)

    @cached_property
    def case(self) -> Array:
        """Of each edge."""
        return np.arange(len(self.counts)).repeat(self.present.sum(axis=1))

    @cached_property
    def case_of_vertex(self) -> Array:
        return np.arange(len(self.counts)).repeat(self.counts)

    @property
    def size(self) -> int:
        return len(self.case_of_vertex)

    def by_line(self, of_edges: Array) -> Array:
        """`[case, line]`."""
        lines = np.zeros(self.present.shape, of_edges.dtype)
        lines[self.present] = of_edges
        return lines

    def most_by_case(self, of_vertices: Array) -> Array:
        return np.asarray(np.maximum.reduceat(of_vertices, self.firsts))

    def turn(self, mask: Array) -> None:
        self.u[mask], self.v[mask] = self.v[mask], self.u[mask]

    def keys(self, u: Array, v: Array, directed: bool) -> Array:
        """Equal for the same edge."""
        return np.asarray(u * self.size + v if directed else np.minimum(u, v) * self.size + np.maximum(u, v))

    @property
    def second_parents(self) -> Array:
        """A mask of the edges that lead to a root, or to where an earlier one does."""
        roots = self.firsts[:0] if self.roots is None else self.roots
        return seen_before(np.append(roots, self.v))[len(roots) :]

    def repeated(self, directed: bool) -> Array:
        return seen_before(self.keys(self.u, self.v, directed))

    @property
    def degrees(self) -> Array:
        return np.bincount(np.append(self.u, self.v), minlength=self.size)

    def search(self, roots: Sequence[int]) -> tuple[Array, Array]:
        """Breadth first, along the edges both ways: the vertices in order, and each one's depth, or -1."""
        starts, heads = _adjacency(np.append(self.u, self.v), np.append(self.v, self.u), self.size)
        order, depth = list(roots), [-1] * self.size
        for root in roots:
            depth[root] = 0
        for vertex in order:
            for other in heads[starts[vertex] : starts[vertex + 1]]:
                if depth[other] < 0:
                    depth[other] = depth[vertex] + 1
                    order.append(other)
        return np.array(order), np.array(depth)

    def backward(self) -> Array:
        """A mask of edges that each close a directed cycle. With them turned there is none."""
        if (self.u < self.v).all():
            return np.zeros(len(self.u), bool)
        starts, heads = _adjacency(self.u, self.v, self.size)
        place, finished, seen, clock = starts[:-1], [0] * self.size, [False] * self.size, 0
        for root in range(self.size):
            stack, seen[root] = [] if seen[root] else [root], True
            while stack:
                if place[vertex := stack[-1]] == starts[vertex + 1]:
                    finished[stack.pop()] = clock = clock + 1
                    continue
                other, place[vertex] = heads[place[vertex]], place[vertex] + 1
                if not seen[other]:
                    seen[other] = True
                    stack.append(other)
        times = np.array(finished)
        return np.asarray(times[self.u] <= times[self.v])


def spanning(u: Array, v: Array, size: int) -> tuple[Array, Array]:
    """A mask of the edges that join what those before them had not, and each vertex's component. By Borůvka."""
    joins, component, edges = np.zeros(len(u), bool), np.arange(size), np.arange(len(u))
    while (live := u != v).any():
        u, v, edges, own = u[live], v[live], edges[live], np.arange(size)
        best, places = np.full(size, len(u)), np.arange(len(u))
        np.minimum.at(best, u, places)
        np.minimum.at(best, v, places)
        best = best[touched := np.flatnonzero(best < len(u))]
        joins[edges[best]], above = True, own.copy()
        above[touched] = u[best] + v[best] - touched
        # Of two that chose the same edge, the lower is the root.
        above = np.where((above[above] == own) & (own < above), own, above)
        while not np.array_equal(higher := above[above], above):
            above = higher
        numbers = np.cumsum(above == own) - 1
        above, size = numbers[above], int(numbers[-1]) + 1
        u, v, component = above[u], above[v], above[component]
    return joins, component


def rank_in_case(case: Array) -> Array:
    """For things that are listed case by case: each one's place among those of its case."""
    return np.asarray(np.arange(len(case)) - case.searchsorted(case))


def _adjacency(u: Array, v: Array, size: int) -> tuple[list[int], list[int]]:
    return [0, *np.bincount(u, minlength=size).cumsum().tolist()], v[np.argsort(u, kind="stable")].tolist()
