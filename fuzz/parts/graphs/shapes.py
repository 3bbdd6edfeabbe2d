"""The shapes of trees and graphs. Each gives the two vertices of every edge, and may give it a weight.

An edge's `place` is among `length` edges on `span` vertices. A tree's edge at place i leads to vertex i + 1. A graph's
edges need not keep its rules, since they are mended.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from ...core.arrays import Array
from ..designs.picks import Plot, Shape

Drawn = tuple[Any, ...]


def _tree(parent: Callable[[Plot], Any], about: str) -> Shape:
    def make(plot: Plot) -> Drawn:
        return np.clip(parent(plot), 0, plot.place), plot.place + 1

    return Shape(make, about)


def _handle(plot: Plot) -> Array:
    return np.asarray((plot.span * (0.2 + 0.6 * plot.share)).astype(np.int64))


def _chains(plot: Plot) -> Array:
    length = np.maximum((np.sqrt(plot.span) * 2 ** (2 * plot.share - 1)).astype(np.int64), 2)
    return np.where(plot.place % length, plot.place, 0)


TREES = {
    "paths": _tree(lambda plot: plot.place, "trees that are one path"),
    "stars": _tree(lambda plot: 0, "trees with one centre"),
    "brooms": _tree(_handle, "a path with a star at its end"),
    "caterpillars": _tree(lambda plot: plot.place - plot.place % (1 + plot.part_of(3)), "a path with leaves along it"),
    "binary_trees": _tree(lambda plot: plot.place // 2, "balanced binary trees"),
    "chains": _tree(_chains, "about √n paths from one centre"),
    "deep_trees": _tree(lambda plot: plot.place - plot.below(1 + plot.part_of(30)), "random trees of great depth"),
    "shallow_trees": _tree(lambda plot: plot.below(plot.place + 1), "random trees of little depth"),
    # Aldous's construction. Once relabelled it gives what a random Prüfer code does, without a loop over the vertices.
    "uniform_trees": _tree(lambda plot: plot.below(plot.span), "every labelled tree equally likely"),
}


def _sparse(plot: Plot) -> Drawn:
    return plot.below(plot.span), plot.below(plot.span)


def _near_tree(plot: Plot) -> Drawn:
    parent = np.where(plot.share < 0.5, plot.below(plot.place + 1), plot.place - plot.below(3)).clip(0)
    return tuple(
        np.where(plot.place < plot.span - 1, *pair)
        for pair in zip((parent, plot.place + 1), _sparse(plot), strict=True)
    )


def _complete(plot: Plot) -> Drawn:
    """With weights, each longer edge is a worse way than its steps, so a vertex improves once for each before it."""
    later = ((1 + np.sqrt(1 + 8.0 * plot.place)) / 2).astype(np.int64)
    earlier = plot.place - later * (later - 1) // 2
    return earlier, later, 2 * (later - earlier) - 1


def _cycle(plot: Plot) -> Drawn:
    return plot.place, plot.place + plot.place // plot.span + 1


def _bipartite(plot: Plot) -> Drawn:
    left = np.where(plot.share < 0.5, (plot.span + 1) // 2, plot.part_of(plot.span // 2))
    return plot.below(left), left + plot.below(plot.span - left)


def _layered(plot: Plot) -> Drawn:
    width = np.clip(np.maximum(-(-plot.length // plot.span), plot.part_of(8)), 1, np.maximum(plot.span // 2, 1))
    turn, vertex = np.divmod(plot.place, np.maximum(plot.span - width, 1))
    return vertex, (vertex // width + 1) * width + (vertex + turn) % width


def _lattice(plot: Plot) -> Drawn:
    """Cheap edges across a long strip, and dear ones along it, make a queue visit a vertex again and again."""
    width = np.where(plot.share < 0.7, 3 + (plot.share * 16).astype(np.int64), np.sqrt(plot.span).astype(np.int64))
    column, step = np.divmod(plot.place, 2 * width - 1)
    across = step < width - 1
    vertex = column * width + np.where(across, step, step - width + 1)
    return vertex, vertex + np.where(across, 1, width), np.where(across, 1, 1 + plot.below(plot.span))


def _components(plot: Plot) -> Drawn:
    size = np.maximum(1 + plot.part_of(plot.span // 2), 2 * plot.length // plot.span + 1)
    vertex = plot.below(plot.span)
    return vertex, np.minimum(vertex // size * size + plot.below(size), plot.span - 1)


def _hub(plot: Plot) -> Drawn:
    """A star, and then a rim around it."""
    spoke, rim = plot.place < plot.span - 1, plot.place % np.maximum(plot.span - 1, 1) + 1
    return np.where(spoke, 0, rim), np.where(spoke, rim, rim + plot.place // plot.span + 1)


def _fan(plot: Plot) -> Drawn:
    """A cheap path, from each vertex of which an ever cheaper edge leads to a hub; and the hub's leaves."""
    steps = np.maximum(np.minimum(plot.length // 3, plot.span // 2), 1)
    part, step = np.minimum(plot.place // steps, 2), plot.place % steps
    ends = np.choose(part, [step, step, steps + 1]), np.choose(part, [step + 1, steps + 1, plot.place - steps + 2])
    return *ends, np.where(part == 1, 2 * (steps - step) + 1, 1)


GRAPHS = {
    "sparse_graphs": Shape(_sparse, "random edges"),
    "near_trees": Shape(_near_tree, "a tree, and random edges"),
    "complete_graphs": Shape(_complete, "as large a clique as the edges make"),
    "cycles": Shape(_cycle, "a path or a cycle, with short chords"),
    "bipartite": Shape(_bipartite, "bipartite graphs"),
    "layered": Shape(_layered, "layers, each joined to the next"),
    "lattices": Shape(_lattice, "square grids and long strips"),
    "components": Shape(_components, "many small components"),
    "hubs": Shape(_hub, "one vertex that is joined to all"),
    "fans": Shape(_fan, "weights that make one vertex improve many times"),
}
# Of the shapes that cannot do with any number. A complete graph has as many as fit.
EDGES_PER_VERTEX = {"near_trees": 1.1, "cycles": 1.0, "layered": 2.0, "lattices": 1.8, "fans": 1.5}
