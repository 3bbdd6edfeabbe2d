"""A graph, as a list of edges."""

import ast
from functools import cache
from itertools import combinations, combinations_with_replacement, islice, product
from typing import Any, Literal

import numpy as np

from ...core.arrays import Array
from ...core.errors import FormatError
from ...core.expressions import MAX_CELLS, Values
from ...core.field_kinds import Size
from ...core.schema import Schema
from ..designs.design import Design
from .edges import Edges
from .rules import EdgeRules
from .shapes import EDGES_PER_VERTEX, GRAPHS

# Labelled graphs of up to so many vertices are enumerated, and so many of each size.
MOST_VERTICES, MOST_ENUMERATED = 6, 1000


class Graph(Edges):
    """So many edges, each with these fields. It is undirected and simple, unless an option says otherwise."""

    shapes = GRAPHS

    def __init__(
        self,
        name: str,
        vertices: Size,
        edges: Size,
        /,
        *,
        base: int = 1,
        connected: bool = False,
        directed: bool | Literal["up"] = False,
        one_parent: bool = False,
        acyclic: bool = False,
        loops: bool = False,
        repeats: bool = False,
        earlier: bool = False,
        vertices_last: bool = False,
        **edge_fields: Any,
    ) -> None:
        # With one parent each, any cycle is a directed one.
        forest = bool(acyclic and not directed) or bool(one_parent and (acyclic or earlier))
        flags = (connected, directed, acyclic and not forest, forest, loops, repeats, earlier, one_parent)
        super().__init__(name, vertices, edges, base, EdgeRules(*map(bool, flags)), edge_fields)
        self.vertices_last, self.upward = vertices_last, directed == "up"

    def join(self, schema: Schema) -> None:
        rules = self.rules
        if (rules.acyclic and rules.loops) or (rules.forest and (rules.loops or rules.repeats)):
            raise FormatError("a graph with no cycle has no loops, and no repeats unless it is directed")
        if (rules.rooted and (rules.repeats or not rules.directed)) or (self.upward and not rules.rooted):
            raise FormatError('one_parent goes with directed and without repeats; and directed="up" with one_parent')
        super().join(schema)
        if rules.rooted:
            schema.narrow(self.height, ast.LtE, self.vertices, "with one parent each")
        fewer = self.vertices.then(ast.Sub, 1, f"{self.vertices}-1")
        if rules.connected:
            schema.narrow(self.height, ast.GtE, fewer, "for a connected graph")
        if most := rules.most_edges(self.vertices):
            schema.narrow(self.height, ast.LtE, most, f"for {rules._replace(connected=False).in_words()}")
        elif not rules.loops:
            schema.narrow(self.height, ast.LtE, fewer.then(ast.Mult, MAX_CELLS, "0 on one vertex"), "with no self-loop")

    def proportion(self, values: Values, design: Design) -> None:
        shape, edges = design.shape(self.name, list(self.shapes)), int(np.max(self.height(values)))
        if not self.vertices.name or design.happens(f"{self.name} has any proportions", 0.2, classic=False):
            return
        if shape == "complete_graphs":
            values[self.vertices.name][:] = int((2 * edges) ** 0.5 + 1.5)
        elif density := EDGES_PER_VERTEX.get(shape):
            vertices = values[self.vertices.name][:] = min(int(edges / density) + 1, self.vertices.bounds[1])
            if self.height.name and self.height != self.vertices:
                values[self.height.name][:] = min(edges, int((vertices - 1) * density))

    def _smallest(self, vertices: int, count: int) -> Array:
        return _small_graphs(vertices, count, self.rules)

    def description(self) -> str:
        return self._description(self.rules.in_words())


@cache
def _small_graphs(vertices: int, count: int, rules: EdgeRules) -> Array:
    """Those that break other rules are among them."""
    both_ways, numbers = rules.directed and not rules.earlier, range(vertices * (vertices <= MOST_VERTICES))
    pairs = [(u, v) for u, v in product(numbers, repeat=2) if u < v or (rules.loops if u == v else both_ways)]
    choose = combinations_with_replacement if rules.repeats else combinations
    graphs = list(islice(choose(pairs, count), MOST_ENUMERATED))
    return np.array(graphs, np.int64).reshape(len(graphs), 2 * count)
