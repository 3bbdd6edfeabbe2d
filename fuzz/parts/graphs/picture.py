"""How the tree or the graph of one case is shown."""

from collections.abc import Callable, Iterator

import numpy as np

from ...core.arrays import Array
from ..table import Diagram
from .rules import EdgeRules
from .topology import DisjointUnion

MOST_OUTLINED, MOST_DRAWN_VERTICES, MOST_DRAWN_EDGES = 24, 60, 150
# What is written on the edge of a line.
Label = Callable[[int], str]


def outline(edges: DisjointUnion, rules: EdgeRules, base: int, label: Label, changed: Array | None) -> list[str]:
    """Of a small tree, from its root, or else from its first vertex."""
    if not rules.is_tree or edges.size > MOST_OUTLINED:
        return []
    children = _children(edges, root := _root(edges, rules))

    def below(vertex: int, indent: str) -> Iterator[str]:
        for child, line in children[vertex]:
            last = child == children[vertex][-1][0]
            text = f"{child + base}" + (f" ({label(line)})" if label(line) else "")
            yield f"{indent}{'└─' if last else '├─'} " + (
                f"[{text}]" if changed is not None and changed[line] else text
            )
            yield from below(child, indent + ("   " if last else "│  "))

    return [str(base + root), *below(root, "")]


def diagram(edges: DisjointUnion, rules: EdgeRules, base: int, label: Label) -> Diagram | None:
    if edges.size > MOST_DRAWN_VERTICES or len(edges.u) > MOST_DRAWN_EDGES:
        return None
    places = _in_levels(edges, _root(edges, rules)) if rules.is_tree else _on_a_circle(edges)
    dots = [(x, y, str(vertex + base), -1) for vertex, (x, y) in enumerate(places.tolist())]
    ends = enumerate(zip(edges.u.tolist(), edges.v.tolist(), strict=True))
    return Diagram(dots, [(u, v, label(line), line) for line, (u, v) in ends], rules.directed)


def _root(edges: DisjointUnion, rules: EdgeRules) -> int:
    return int(np.setdiff1d(np.arange(edges.size), edges.v)[0]) if rules.rooted else 0


def _children(edges: DisjointUnion, root: int) -> list[list[tuple[int, int]]]:
    """Of each vertex, in order, with the lines of their edges."""
    depth, children = edges.search([root])[1], [list[tuple[int, int]]() for _ in range(edges.size)]
    for line, ends in enumerate(zip(edges.u.tolist(), edges.v.tolist(), strict=True)):
        parent, child = sorted(ends, key=depth.__getitem__)
        children[parent].append((child, line))
    return list(map(sorted, children))


def _in_levels(edges: DisjointUnion, root: int) -> Array:
    """The leaves lie side by side, and a parent above the middle of its children."""
    children, places, leaves = _children(edges, root), np.zeros((edges.size, 2)), iter(range(edges.size))

    def place(vertex: int, depth: int) -> float:
        across = [place(child, depth + 1) for child, _ in children[vertex]] or [next(leaves)]
        places[vertex] = (across[0] + across[-1]) / 2, depth
        return float(places[vertex, 0])

    place(root, 0)
    return places


def _on_a_circle(edges: DisjointUnion) -> Array:
    """No edge then passes through a vertex, and a case and its neighbour are laid out alike."""
    angle = 2 * np.pi * np.arange(edges.size) / edges.size
    return np.column_stack([1 + np.sin(angle), 1 - np.cos(angle)]).dot(
        max(edges.size / 5, min(len(edges.u) ** 0.5, 5), 1)
    )
