"""What a list of edges must be: how that is checked, mended with few changes, and told."""

import ast
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from ...core.arrays import Array, is_among, seen_before
from ...core.chances import below
from ...core.expressions import Expression
from .topology import DisjointUnion, rank_in_case, spanning


class EdgeRules(NamedTuple):
    connected: bool = False
    directed: bool = False
    # No cycle along the edges' directions; and none at all.
    acyclic: bool = False
    forest: bool = False
    loops: bool = False
    repeats: bool = False
    # The first vertex of an edge is never the larger.
    earlier: bool = False
    # No two edges lead to the same vertex. In a tree, each then leads away from the root.
    rooted: bool = False

    @property
    def is_tree(self) -> bool:
        return self.forest and self.connected

    @property
    def both_ways(self) -> bool:
        """Whether an edge and its reverse may both be there."""
        return self.directed and not (self.acyclic or self.earlier)

    def most_edges(self, vertices: Expression) -> Expression | None:
        n = f"({vertices})" if vertices.operands else vertices
        fewer = vertices.then(ast.Sub, 1, f"{n}-1")
        if self.repeats and not self.forest:
            return None
        if self.forest:
            return fewer
        other = vertices.then(ast.Add, self.loops + (self.loops and not self.both_ways) - 1)
        text = f"{n}*{n}" if self.loops and self.both_ways else f"{n}*({n}{'+' if self.loops else '-'}1)"
        product = vertices.then(ast.Mult, other, text)
        return product if self.both_ways else product.then(ast.FloorDiv, 2, f"{text}//2")

    def broken(self, edges: DisjointUnion) -> Iterator[tuple[Array, str]]:
        """For each rule, a mask of the edges that break it, and what it says."""
        u, v = edges.u, edges.v
        if not self.loops:
            yield u == v, "this edge joins a vertex to itself"
        if self.earlier:
            yield u > v, "the first vertex of an edge must not be the larger"
        joins = spanning(u, v, edges.size)[0] if self.forest or self.connected else u < u
        if not (self.repeats or (self.forest and joins.all())):
            yield edges.repeated(self.directed), "an earlier line has the same edge"
        if self.forest:
            yield ~joins, f"this edge closes a cycle, so the edges make no {'tree' if self.connected else 'forest'}"
        elif self.connected:
            apart = np.bincount(edges.case[joins], minlength=len(edges.counts)) < edges.counts - 1
            last = np.append(edges.case[1:] != edges.case[:-1], True)[: len(u)]
            yield apart[edges.case] & last, "with this last edge, the graph is still not connected"
        if self.acyclic and not self.earlier:
            yield edges.backward(), "this edge closes a directed cycle"
        if self.rooted:
            root = "to the root, or " * (edges.roots is not None)
            yield edges.second_parents, f"this edge leads {root}to a vertex that has a parent already"

    def needless(self, edges: DisjointUnion) -> Array:
        """A mask of the edges that are loops or repeats where there may be none, or close a cycle in a forest."""
        if self.forest:
            return ~spanning(edges.u, edges.v, edges.size)[0]
        found = (edges.u == edges.v) & (not self.loops)
        if self.rooted:
            return np.asarray(found | edges.second_parents)
        return np.asarray(found if self.repeats else found | edges.repeated(self.both_ways))

    def mend(self, edges: DisjointUnion, rng: Generator) -> None:
        """In place. An edge that keeps the rules stays on its line."""
        if self.rooted and not self.forest:
            self._adopt_orphans(edges, rng)
            return
        bad = self.needless(edges)
        if self.connected or self.forest:
            self._link(edges, bad, rng)
        for sweeping in (False, True):
            if bad.any():
                self._replace_edges(edges, bad, rng, sweeping)
        self.orient(edges, rng)

    def orient(self, edges: DisjointUnion, rng: Generator) -> None:
        u, v = edges.u, edges.v
        if self.rooted and edges.second_parents.any():
            orphans = np.setdiff1d(np.arange(edges.size), v)
            if (roots := edges.roots) is None:
                roots = orphans[np.unique(spanning(u, v, edges.size)[1][orphans], return_index=True)[1]]
            depth = edges.search(roots.tolist())[1]
            edges.turn(depth[u] > depth[v])
        if self.rooted and self.earlier:
            first, late = edges.firsts[edges.case], u > v
            u[late] = (first + below(rng, v - first))[late]
        elif self.earlier or self.acyclic:
            edges.turn(u > v if self.earlier else edges.backward())

    def _adopt_orphans(self, edges: DisjointUnion, rng: Generator) -> None:
        """A second edge to a vertex goes to one that has none. In a connected graph, one cycle is left."""
        u, v, case = edges.u, edges.v, edges.case
        lines, orphans = np.flatnonzero(edges.second_parents), np.setdiff1d(np.arange(edges.size), v)
        lines, orphans = _matched(lines, case[lines], orphans, edges.case_of_vertex[orphans], len(edges.counts))
        v[lines] = orphans
        first, count = edges.firsts[case], edges.counts[case]
        if not self.loops:
            u[:] = np.where(u == v, first + (v - first + 1 + below(rng, np.maximum(count - 1, 1))) % count, u)
        if self.connected:
            joins, component = spanning(u, v, edges.size)
            orphans = np.setdiff1d(np.arange(edges.size), v)
            # The component that stays is the one with no cycle, if there is one.
            anchors = edges.firsts.copy()
            anchors[edges.case_of_vertex[orphans]] = orphans
            u[:] = np.where(~joins & (component[v] != component[anchors[case]]), anchors[case], u)

    def _link(self, edges: DisjointUnion, bad: Array, rng: Generator) -> None:
        """Joins components, on the lines that are bad, and then on the last that are no bridges."""
        joins, component = spanning(edges.u, edges.v, edges.size)
        leaders = np.full(edges.size, edges.size)
        np.minimum.at(leaders, component, np.arange(edges.size))
        leaders = np.setdiff1d(leaders[leaders < edges.size], edges.firsts)
        spare = np.flatnonzero(~joins)[::-1]
        spare = spare[np.argsort(2 * edges.case[spare] + ~bad[spare], kind="stable")]
        lines, leaders = _matched(spare, edges.case[spare], leaders, edges.case_of_vertex[leaders], len(edges.counts))
        first = edges.firsts[edges.case[lines]]
        edges.u[lines], edges.v[lines], bad[lines] = first + below(rng, leaders - first), leaders, False

    def _replace_edges(self, edges: DisjointUnion, bad: Array, rng: Generator, sweeping: bool) -> None:
        """By random ones. In a dense graph those are taken, but so many in a row as it has edges hold enough."""
        lines, counts = np.flatnonzero(bad), edges.counts
        lacking = np.bincount(edges.case[lines], minlength=len(counts))
        case = np.arange(len(counts)).repeat(edges.present.sum(axis=1) * (lacking > 0) if sweeping else 2 * lacking)
        pairs = np.maximum(counts * (counts - 1) // (2 - self.both_ways) + counts * self.loops, 1)
        number = (below(rng, pairs)[case] + rank_in_case(case)) % pairs[case] if sweeping else below(rng, pairs[case])
        # Pairs are numbered by how far apart their vertices are, around a circle.
        apart, u = np.divmod(number, counts[case])
        u, v = u + edges.firsts[case], (u + apart + (not self.loops)) % counts[case] + edges.firsts[case]
        keys, taken = edges.keys(u, v, self.both_ways), np.sort(edges.keys(edges.u, edges.v, self.both_ways)[~bad])
        free = np.flatnonzero(self.repeats | ~(is_among(keys, taken) | seen_before(keys)))
        lines, chosen = _matched(lines, edges.case[lines], free, case[free], len(counts))
        edges.u[lines], edges.v[lines], bad[lines] = u[chosen], v[chosen], False

    def in_words(self) -> str:
        kinds = ["connected"] * self.connected + ["directed"] * self.directed
        banned = ["self-loop"] * (not self.loops) + ["repeated edge"] * (not self.repeats)
        banned = ["cycle"] if self.forest else banned + ["directed cycle"] * self.acyclic
        banned += ["vertex that has two parents"] * self.rooted
        return " ".join(["a", *kinds, "graph"]) + (f" with no {' and no '.join(banned)}" if banned else "")

    def cpp(self, table: str, base: int, vertices: str, root: object) -> Iterator[str]:
        last = f"{vertices} + {base}"
        if not self.loops:
            yield f'for (const Row &row : {table}) require(row[0] != row[1], "an edge joins a vertex to itself");'
        if self.earlier:
            yield f'for (const Row &row : {table}) require(row[0] <= row[1], "an edge begins with its larger vertex");'
        if self.forest:
            yield f'require(joining({table}, {last}) == {table}.size(), "the edges make a cycle");'
        elif not self.repeats:
            yield f"no_repeated_edge({table}, {int(self.directed)});"
        if self.connected:
            yield f'require((long long)joining({table}, {last}) == {vertices} - 1, "the graph is not connected");'
        if self.acyclic:
            yield f"no_directed_cycle({table}, {last});"
        if self.rooted:
            yield f"one_parent_each({table}, {root});"


def _matched(one: Array, cases: Array, other: Array, other_cases: Array, count: int) -> tuple[Array, Array]:
    """Of two lists that go case by case: as many of the first in each case as both have."""
    both = np.minimum(np.bincount(cases, minlength=count), np.bincount(other_cases, minlength=count))
    return one[rank_in_case(cases) < both[cases]], other[rank_in_case(other_cases) < both[other_cases]]
