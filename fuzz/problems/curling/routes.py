"""Curling boards that are won only just."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from ...core.arrays import Array
from ...generators.boards import shapes
from ...model.batch import Batch
from ...model.problem import Routes
from .families import SIDE, carved, labelled, wide_search, with_goals
from .format import BLOCK, EMPTY, FORMAT, GOAL, MOST_THROWS
from .searches import count, solve

TRIES, LATE_THROWS, WIDEST_SEARCH, WIDE_BOARDS = 16, 3, 3_000_000, 160


def narrow(rng: Generator, wanted: int) -> Batch:
    """With one way to win, at the last throw. On small boards a route crosses itself, and on sparse ones it is long.

    Each event of a late throw gets its boards in turn, so that the rare ones are as well covered as the common.
    """
    from .planting import stops

    sides = [(4, 9), (6, SIDE), (SIDE, SIDE)]
    bare = Batch.join([carved(rng, shapes(FORMAT, rng, TRIES * wanted, *each), MOST_THROWS, 0.05) for each in sides])
    pool = with_goals(bare, rng.permutation(np.flatnonzero(labelled(bare, MOST_THROWS) == MOST_THROWS)))
    pool = pool[count("wins", pool) == 1]
    turn = np.full(len(pool), len(pool))
    for event in _events(stops(pool.grid, pool.rows, pool.cols, MOST_THROWS)):
        for value in np.unique(event):
            boards = np.flatnonzero(event == value)
            turn[boards] = np.minimum(turn[boards], np.arange(len(boards)))
    return pool[rng.permutation(np.argsort(turn, kind="stable")[:wanted])]


def _events(places: Array) -> Iterator[Array]:
    """Of each late throw: its slide, its end, its turn, and each earlier stop that it passes over."""
    rows, cols = np.divmod(places.T, 32)
    down, right = np.diff(rows, axis=0), np.diff(cols, axis=0)
    ways = 3 * np.sign(down) + np.sign(right)
    for now in range(MOST_THROWS - LATE_THROWS, MOST_THROWS):
        yield from (abs(down[now] + right[now]), rows[now + 1], cols[now + 1], 9 * ways[now - 1] + ways[now])
        between = [(each[:now] - each[now]) * (each[:now] - each[now + 1]) <= 0 for each in (rows, cols)]
        yield from between[0] & between[1] & (places.T[:now] != places.T[now])


def effort(boards: Batch) -> Array:
    """One of so many routes comes after this share of the search, on average."""
    nodes = np.zeros(len(boards), np.int64)
    if (late := solve(boards) == MOST_THROWS).any():
        nodes[late] = count("nodes", boards[late]) // (1 + count("wins", boards[late]))
    return nodes


def costly(rng: Generator, hard: Batch) -> Batch:
    """A wide search reaches every open cell early, so the goal is buried in a corner."""
    wide = Batch.join([hard[(hard.rows == SIDE) & (hard.cols == SIDE)], wide_search(rng, 20)])
    wide = wide[rng.integers(len(wide), size=WIDE_BOARDS)].copy()
    wide.grid[wide.grid == GOAL] = EMPTY
    row, col = np.ogrid[:SIDE, :SIDE]
    top, left = (SIDE - 1) * rng.integers(2, size=(2, len(wide), 1, 1))
    heap = abs(row - top) + abs(col - left) <= rng.integers(3, 8, (len(wide), 1, 1))
    wide.grid[heap & (wide.grid == EMPTY) & (rng.random(wide.grid.shape) < 0.7)] = BLOCK
    last = labelled(wide, MOST_THROWS, most_nodes=WIDEST_SEARCH) == MOST_THROWS
    cells = (last * rng.random(last.shape)).argmax(axis=1)
    return with_goals(wide, (np.arange(len(wide)) * last.shape[1] + cells)[last.any(axis=1)])


ROUTES = Routes(narrow, effort, costly)
