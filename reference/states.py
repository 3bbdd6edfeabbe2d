"""Breadth-first search over a game's states, for the Curling oracles."""

from collections.abc import Callable, Hashable, Iterable
from typing import TypeVar

import networkx as nx

State = TypeVar("State", bound=Hashable)


def shortest_win(
    start: State, moves: Callable[[State], Iterable[State]], won: Callable[[State], bool], most_moves: int
) -> list[State] | None:
    """The states along a shortest win, the start included."""
    graph: nx.DiGraph[State] = nx.DiGraph()
    graph.add_node(start)
    layer = [start]
    for _ in range(most_moves):
        previous, layer = layer, []
        for state in previous:
            for after in moves(state):
                if after not in graph:
                    graph.add_edge(state, after)
                    layer.append(after)
                    if won(after):
                        return list(nx.shortest_path(graph, start, after))
    return None
