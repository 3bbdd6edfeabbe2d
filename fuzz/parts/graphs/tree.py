"""A tree: as edges, or as each vertex's parent."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import product
from typing import Any, Literal

import numpy as np

from ...core.arrays import Array
from ...core.case_arrays import Arrays
from ...core.errors import FormatError
from ...core.field_kinds import Size
from ...core.schema import Schema
from ...core.source import Parsed, Source, quoted
from ..columns import codes_read
from ..part import NEWLINE, SPACE, Breach, Variables
from .edges import Edges
from .rules import EdgeRules
from .shapes import TREES
from .topology import DisjointUnion

ANY = "any"
# Up to so many vertices every labelled tree is enumerated; then every shape with every root; then none.
MOST_LABELLED, MOST_ENUMERATED = 5, 9


class Tree(Edges):
    """`vertices` - 1 edges, each with these fields. With `parents`, only the parent of each later vertex is written."""

    shapes = TREES

    def __init__(
        self,
        name: str,
        vertices: Size,
        /,
        *,
        base: int = 1,
        directed: bool | Literal["up"] = False,
        root: str | None = None,
        earlier: bool = False,
        parents: Literal["row", "lines"] | None = None,
        vertices_last: bool = False,
        **edge_fields: Any,
    ) -> None:
        rooted = bool(directed or parents)
        rules = EdgeRules(connected=True, directed=rooted, forest=True, earlier=bool(earlier), rooted=rooted)
        count = vertices - 1 if isinstance(vertices, int) else f"{vertices}-1"
        super().__init__(name, vertices, count, base, rules, edge_fields)
        self.parents, self.upward, self.vertices_last = parents, directed == "up", vertices_last
        # If not the first vertex: a field, or ANY.
        self.root = root

    def join(self, schema: Schema) -> None:
        if self.parents not in (None, "lines", "row") or (self.parents == "row" and self.fields):
            raise FormatError('parents is "lines", or "row" for edges with no fields')
        if self.root and (self.parents or self.rules.earlier or not self.rules.rooted):
            raise FormatError("root goes with directed edges, and with neither parents nor earlier")
        super().join(schema)
        if self.root and self.root != ANY:
            field = next((slot for slot in schema.slots if slot.name == self.root), None)
            if not field or field.alphabet.vertices != self.vertices:
                raise FormatError(
                    f'root is "{ANY}", or an earlier field that is a Vertex of the tree, not {self.root!r}'
                )

    @property
    def _keeps_first(self) -> bool:
        return self.rules.rooted and not self.root

    def union(self, batch: Arrays) -> DisjointUnion:
        edges = super().union(batch)
        if self.root != ANY:
            edges.roots = edges.firsts + (batch.values[self.root] - self.base if self.root else 0)
        return edges

    @property
    def _written_ends(self) -> Sequence[str]:
        return self.ends[:1] if self.parents else super()._written_ends

    def read(self, source: Source, parsed: Parsed, schema: Schema) -> None:
        if self.parents != "row":
            super().read(source, parsed, schema)
        elif count := self.height(parsed.values):
            if len(tokens := (line := source.take() or "").split()) != count:
                raise source.error(f"expected the {count} parents of case {source.case}, found {quoted(line)}")
            parsed.rows[self.index] = [
                [code, 0] for code in codes_read(self.slots[0].alphabet, tokens, parsed.values, source)
            ]
            parsed.lines[self.index] = [source.line] * count
        self._number_children(parsed.rows.get(self.index, []))

    def _number_children(self, rows: Sequence[list[Any]]) -> None:
        for child, row in enumerate(rows if self.parents else (), self.base + 1):
            row[1] = child

    def text(self, batch: Arrays) -> Array:
        text = super().text(batch)
        if self.parents != "row":
            return text
        return np.column_stack(
            [np.where(text == NEWLINE, SPACE, text) * _is_not_last(text), np.full(len(text), NEWLINE)]
        ).astype(np.uint8)

    def encoded(self, entry: Any) -> tuple[Sequence[int], list[list[int | None]]]:
        lengths, rows = super().encoded(entry)
        self._number_children(rows)
        return lengths, rows

    def encoded_fields(self, entries: Mapping[str, Any]) -> Mapping[str, int | None]:
        return {self.vertices.name: len(entries[self.name]) + 1} if self.vertices.name else {}

    def breaches(self, batch: Arrays) -> Iterator[Breach]:
        yield from super().breaches(batch)
        if self.parents:
            children = batch.arrays[self.index][:, :, 1] - self.base - 1
            yield self.breach(batch.present(self.index) & (children != np.arange(children.shape[1])), "out of order")

    def _settle(self, batch: Arrays) -> None:
        if self.parents:
            array = batch.arrays[self.index]
            order = np.argsort(np.where(batch.present(self.index), array[:, :, 1], np.iinfo(np.int64).max))
            array[:] = np.take_along_axis(array, order[:, :, None], axis=1)

    def _smallest(self, vertices: int, count: int) -> Array:
        return _small_trees(vertices, self.rules.rooted, self.rules.earlier)

    def description(self) -> str:
        if not self.parents:
            return self._description("a tree" + f", whose root is {self.root or self.base}" * self.rules.rooted)
        others = self.columns.only(list(self.fields)[2:]).description()
        where = f"a line of {self.height} numbers" if self.parents == "row" else f"{self.height} lines"
        what = f"the parent of each vertex from {self.base + 1} on" + (f", and {others}" if others else "")
        order = " A parent comes before its child." * self.rules.earlier
        return f"The {self.name}: {where}, with {what}. They make a tree whose root is {self.base}.{order}"

    def python(self) -> Iterable[str]:
        return (
            [f"values[{self.name!a}] = row_of_parents({self.spec()!a}, values)"]
            if self.parents == "row"
            else super().python()
        )

    def cpp(self, variables: Variables) -> Iterable[str]:
        yield from super().cpp(variables)
        yield from ["end_of_line();"] * (self.parents == "row")

    def _root(self, variables: Variables) -> object:
        return -1 if self.root == ANY else variables[self.root] if self.root else self.base

    def _cpp_line(self, variables: Variables) -> Iterable[str]:
        yield from [f"row[1] = line + {self.base + 1};"] * bool(self.parents)
        if self.parents == "row":
            yield from ("if (line) space();", f"row[0] = {self.slots[0].alphabet.cpp(variables)};")
        else:
            yield from super()._cpp_line(variables)


def _is_not_last(text: Array) -> Array:
    """A mask of the bytes before each case's last line break."""
    return np.asarray((text == NEWLINE)[:, ::-1].cumsum(axis=1)[:, ::-1] > (text == NEWLINE))


@cache
def _small_trees(vertices: int, rooted: bool, earlier: bool) -> Array:
    def reaches_root(parents: Sequence[int], vertex: int) -> bool:
        for _ in parents:
            vertex = vertex and parents[vertex - 1]
        return not vertex

    if vertices <= MOST_LABELLED:
        lists = product(*(range(child if earlier and rooted else vertices) for child in range(1, vertices)))
        found = [each for each in lists if all(reaches_root(each, vertex) for vertex in range(vertices))]
    else:
        # The parents of a tree that is numbered breadth first never fall.
        found = [(0,)] * (vertices <= MOST_ENUMERATED)
        for child in range(2, vertices):
            found = [(*each, parent) for each in found for parent in range(each[-1], child)]
    trees = np.array([list(zip(each, range(1, vertices), strict=True)) for each in found], np.int64)
    trees = trees.reshape(len(found), vertices - 1, 2)
    return (np.sort(trees) if earlier else trees).reshape(len(found), 2 * vertices - 2)
