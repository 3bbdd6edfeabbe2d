"""What a tree and a graph share: a list whose first two columns are the vertices of an edge."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache, partial
from itertools import combinations
from typing import Any

import numpy as np
from numpy.random import Generator

from ...core.arrays import Array
from ...core.case_arrays import Arrays
from ...core.errors import FormatError
from ...core.expressions import Scope
from ...core.field_kinds import Size, Vertex
from ...core.schema import Schema
from ..choices import CellChoices, Choices
from ..designs.drawing import Drawing
from ..designs.picks import Picks, Shape, families_of
from ..features import Feature
from ..lists import Kind, Lines
from ..part import Breach, Variables
from ..table import Diagram, Edit, Table
from . import explaining, picture
from .rules import EdgeRules
from .topology import DisjointUnion, spanning

# In a graph of up to so many vertices, shrinking swaps every two; and moves single edges.
MOST_SWAPPED, MOST_REWIRED = 9, 16


class Edges(Lines):
    shapes: Mapping[str, Shape]
    # Whether an edge's fields are written before its vertices; and its child before its parent.
    vertices_last = upward = False

    def __init__(
        self, name: str, vertices: Size, count: Size, base: int, rules: EdgeRules, fields: Mapping[str, Any]
    ) -> None:
        super().__init__(name, count)
        self.fields, self._given_vertices, self.base, self.rules = fields, vertices, base, rules

    def join(self, schema: Schema) -> None:
        if set(self.fields) & {"where", "distinct"}:
            raise FormatError("edges take no where and no distinct; a field's bounds may name the fields before it")
        self.vertices = schema.scope.size(self._given_vertices, "vertices")
        taken = {*self.fields, *schema.scope.declared}
        self.ends = ("from", "to") if taken & {"u", "v"} else ("u", "v")
        self.fields = {**dict.fromkeys(self.ends, Vertex(self._given_vertices, base=self.base)), **self.fields}
        super().join(schema)
        self._pairs, self.follows = [], [self.vertices.name] if self.vertices.name else []

    def _kinds(self, schema: Schema, scope: Scope) -> Iterator[Kind]:
        ends, others = self._written_ends, list(self.fields)[2:]
        names = [*others, *ends] if self.vertices_last else [*ends, *others]
        yield Kind(self.columns if names == list(self.fields) else self.columns.only(names), [])

    @property
    def _written_ends(self) -> Sequence[str]:
        return self.ends[::-1] if self.upward else self.ends

    def union(self, batch: Arrays) -> DisjointUnion:
        return explaining.union_of(self.index, self.vertices, self.base, batch)

    def _store(self, batch: Arrays, edges: DisjointUnion) -> None:
        for end, vertices in enumerate((edges.u, edges.v)):
            batch.arrays[self.index][:, :, end] = edges.by_line(vertices - edges.firsts[edges.case]) + self.base

    def breaches(self, batch: Arrays) -> Iterator[Breach]:
        yield from super().breaches(batch)
        for broken, rule in self.rules.broken(edges := self.union(batch)):
            yield self.breach(edges.by_line(broken), rule)

    def repair(self, batch: Arrays, rng: Generator) -> None:
        super().repair(batch, rng)
        self.rules.mend(edges := self.union(batch), rng)
        self._store(batch, edges)
        self._settle(batch)
        # A field's bounds may name the vertices.
        Table.repair(self, batch, rng)

    def _settle(self, batch: Arrays) -> None:
        """Puts the lines in the order that they must have, if any."""

    # Drawing.

    @property
    def families(self) -> Mapping[str, str]:
        return families_of(self.shapes)

    def draw(self, batch: Arrays, rng: Generator, shape: str, spread: float | None) -> None:
        super().draw(batch, rng, shape, spread)
        family = list(self.shapes)[-1 if self.rules.is_tree else 0] if shape == "uniform" else shape
        self._shaped(batch, Picks(len(batch), rng, family=family), uniform=shape == "uniform")

    def sketch(self, batch: Arrays, drawing: Drawing) -> None:
        super().sketch(batch, drawing)
        self._shaped(batch, Picks(1, drawing.rng, drawing.design))
        drawing.landmarks[self.vertices] = cache(lambda: _landmarks(self.union(batch)))
        for name in batch.layout.vertices[self.vertices].fields:
            drawing.place_vertices(name, self.slots[0].alphabet, batch.values[name])

    def _shaped(self, batch: Arrays, picks: Picks, uniform: bool = False) -> None:
        """Draws a shape; and then turns its edges, relabels its vertices and shuffles its lines, or not."""

        def disorder(what: str, ways: int) -> Array:
            return picks.quirk(f"{self.name} {what}", ways) if not uniform else np.full((len(batch), 1), ways - 1)

        array, present, rules, rng = batch.arrays[self.index], batch.present(self.index), self.rules, picks.rng
        counts, line = batch.layout.vertices[self.vertices].counts(batch)[:, None], np.arange(array.shape[1])
        made = picks.drawn(self.name, self.shapes, line, batch.shapes[self.index][0][:, None], counts, arrays=3)
        edges = DisjointUnion.of((made[:2] % counts).transpose(1, 2, 0), present, counts[:, 0])
        if not rules.is_tree:
            rules._replace(acyclic=False, earlier=rules.earlier or rules.acyclic).mend(edges, rng)
        self._weigh(batch, picks, made[2])
        if not (rules.rooted or rules.earlier):
            # None, all, or any of them; but the last could close a cycle, or repeat an edge's reverse.
            some = 0 if rules.acyclic or (rules.both_ways and not rules.repeats) else 0.5
            edges.turn(rng.random(len(edges.u)) < np.choose(disorder("turned", 4), [0, 1, some, some])[edges.case, 0])
        if not (rules.earlier and rules.directed):
            names = _relabelling(edges, disorder("labels", 5)[:, 0], self._keeps_first, rng)
            edges.u, edges.v = names[edges.u], names[edges.v]
            edges.turn((edges.u > edges.v) & rules.earlier)
        self._store(batch, edges)
        if (order := disorder("order", 4)).any():
            keys = np.where(order > 1, rng.random(present.shape), line * (1 - 2 * order))
            array[:] = np.take_along_axis(array, np.argsort(np.where(present, keys, np.inf))[:, :, None], axis=1)
        self._settle(batch)

    @property
    def _keeps_first(self) -> bool:
        """Whether the first vertex is special, and so keeps its number."""
        return False

    def _weigh(self, batch: Arrays, picks: Picks, weights: Array) -> None:
        """The first number of an edge mostly takes the shape's weights; or if it has none, often its highest value."""
        values = self.values(batch, batch.arrays[self.index])
        if slot := next((slot for slot in self.slots[2:] if not slot.alphabet.words), None):
            low, high = slot.alphabet.limits(values)
            most = np.maximum((weights * batch.present(self.index)).max(axis=1, keepdims=True), 1)
            fitted = np.where(most > high, (weights / most * high).astype(np.int64), weights)
            way = picks.quirk(f"{self.name} weights", 8)
            taken = np.where(weights > 0, way < 5, way < 2 * bool(picks.design))
            np.copyto(
                values[slot.name], np.where(weights > 0, np.minimum(np.maximum(fitted, low), high), high), where=taken
            )

    def choices(self, blank: Arrays, choices: Choices) -> CellChoices:
        """The edges come in one order, so not every file is among these."""
        values, width = blank.fields_of_first(), len(self.slots)
        count, choices.narrowed = int(self.height(values)), True
        ends = [line * width + end for line in range(count) for end in (0, 1)]
        others = [pair for pair in super().choices(blank, choices).cells if pair[0] not in ends]
        return CellChoices([(ends, self._smallest(int(self.vertices(values)), count) + self.base), *others])

    @abstractmethod
    def _smallest(self, vertices: int, count: int) -> Array:
        """The graphs of this size that are enumerated, each as a row of its edges' vertices, from 0."""

    # Changing and shrinking.

    def relabel(self, batch: Arrays, rng: Generator) -> None:
        edges = self.union(batch)
        names = _relabelling(edges, np.full(len(batch), 4), self._keeps_first, rng)
        batch.layout.vertices[self.vertices].renumber(batch, names - edges.firsts[edges.case_of_vertex])

    def before_cut(self, batch: Arrays, name: str, start: Array, change: Array) -> Mapping[str, Array]:
        """A vertex that goes is contracted into a neighbour, which for a leaf is to drop it."""
        edges = self.union(batch)
        case, own = edges.case_of_vertex, np.arange(edges.size)
        place = own - edges.firsts[case] - start[case]
        going = (place >= 0) & (place < -change[case])
        # With all that stay taken for one vertex, a spanning tree ties each that goes to exactly one of them.
        merged = np.where(going, own, edges.size)
        contracted = spanning(merged[edges.u], merged[edges.v], edges.size + 1)[0]
        component, target = spanning(edges.u[contracted], edges.v[contracted], edges.size)[1], np.full(edges.size, -1)
        target[component[~going]] = own[~going]
        names = np.where(target[component] < 0, own, target[component])
        batch.layout.vertices[self.vertices].rename(batch, names - edges.firsts[case])
        edges = self.union(batch)
        gone = edges.by_line(self.rules.needless(edges) | contracted | going[edges.u] | going[edges.v])
        self.move_last(batch, gone)
        # A new vertex of a connected graph needs an edge.
        return {self.height.name: change.clip(0) * self.rules.connected - gone.sum(axis=1)} if self.height.name else {}

    def clearable(self, case: Arrays) -> Array:
        return np.asarray(super().clearable(case) & (np.arange(len(self.slots)) > 1))

    def simpler_patterns(self, case: Arrays) -> Iterator[Edit]:
        """The edges stay, and all get the fields of the first."""
        places = np.flatnonzero(self.clearable(case))
        if len(places):
            yield places, case.arrays[self.index].flat[places % len(self.slots)]

    def lowerings(self, case: Arrays, spots: int) -> Iterator[Edit]:
        """A lower vertex moves an edge, and all the ways to do that are too many in a larger graph."""
        small = self.vertices(case.fields_of_first()) <= MOST_REWIRED
        return (edit for edit in super().lowerings(case, spots) if small or np.all(edit[0] % len(self.slots) > 1))

    def rearrangements(self, case: Arrays) -> Iterator[Callable[[Arrays], None]]:
        """Numbered breadth first, or with two vertices swapped; with the lines in order, and turned to rise."""
        edges = self.union(case)
        reached = edges.search([0])[0]
        orders = [np.arange(edges.size), np.append(reached, np.setdiff1d(np.arange(edges.size), reached))]
        for pair in combinations(range(edges.size), 2) if edges.size <= MOST_SWAPPED else ():
            orders.append(order := np.arange(edges.size))
            order[list(pair)] = pair[::-1]
        for order in orders:
            yield from (partial(self._tidy, order.argsort(), steps) for steps in (2, 1, 0))

    def _tidy(self, names: Array, steps: int, case: Arrays) -> None:
        case.layout.vertices[self.vertices].renumber(case, names)
        lines = case.board(0, self.index)
        if steps > 1 and not self.rules.directed:
            lines[:, :2].sort(axis=1)
        if steps:
            lines[:] = lines[np.lexsort((lines[:, 1], lines[:, 0]))]

    # Explaining and showing.

    def features(self, schema: Schema) -> Iterator[Feature]:
        yield from Table.features(self, schema)
        yield from explaining.features(
            partial(explaining.union_of, self.index, self.vertices, self.base), self.rules, self.base
        )

    def diagram(self, case: Arrays) -> Diagram | None:
        return picture.diagram(self.union(case), self.rules, self.base, partial(self._label, case))

    def outline(self, case: Arrays, changed: Array | None) -> list[str]:
        return picture.outline(self.union(case), self.rules, self.base, partial(self._label, case), changed)

    def _label(self, case: Arrays, line: int) -> str:
        codes = case.arrays[self.index][0, line].tolist()
        return " ".join(self.value_in_words(codes[column], column) for column in range(2, len(codes)))

    def _description(self, what: str) -> str:
        last = self.slots[0].alphabet.in_words().removeprefix("a number ")
        others = self.columns.only(list(self.fields)[2:]).description()
        order = (
            f" Each has {self.ends[0]} {'<=' if self.rules.loops else '<'} {self.ends[1]}."
            if self.rules.earlier
            else ""
        )
        joint = ", and before them " if self.vertices_last else ", and "
        lines = f"{self.height} lines, each with two vertices {' and '.join(self._written_ends)} ({last})"
        what += f", and {self.ends[0]} is the parent of {self.ends[1]}" * self.rules.rooted
        return f"The {self.name}: {lines}{joint + others if others else ''}. They make {what}.{order}"

    def cpp_checks(self, variables: Variables) -> Iterable[str]:
        yield from super().cpp_checks(variables)
        yield from self.rules.cpp(f"table{self.index}", self.base, self.vertices.cpp(variables), self._root(variables))

    def _root(self, variables: Variables) -> object:
        """In C++: the vertex that has no parent, or -1 if any may have one."""
        return -1


def _relabelling(edges: DisjointUnion, ways: Array, keeping_first: bool, rng: Generator) -> Array:
    """New numbers. By its way, a case's stay (0), are reversed (1), shuffled but for both ends (2), or all shuffled."""
    case, own = edges.case_of_vertex, np.arange(edges.size)
    place, way = (own - edges.firsts[case]) / edges.counts[case], ways[case]
    keys = np.where(way > 1, rng.uniform(0.1, 0.9, edges.size), 0.1 + 0.8 * np.where(way, 1 - place, place))
    keys[(edges.firsts + edges.counts - 1)[ways == 2]] = 0.95
    keys[edges.firsts[(ways == 2) | keeping_first]] = 0
    names = np.empty_like(own)
    names[np.argsort(case + keys)] = own
    return names


def _landmarks(edges: DisjointUnion) -> Sequence[int]:
    """Exact for a tree. In another graph the two ends are far apart."""
    one = int(edges.search([0])[0][-1])
    return one, int(edges.search([one])[0][-1]), int(edges.degrees.argmax())
