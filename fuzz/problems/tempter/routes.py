"""Tempter boards on which the dog escapes only just."""

import numpy as np
from numpy.random import Generator

from ...core.arrays import Array
from ...generators.symmetry import SYMMETRIES, turned
from ...model.batch import Batch
from ...model.problem import Routes
from .families import SIDE, planted
from .searches import count, solve

SHORTEST, TRIES = 24, 6


def narrow(rng: Generator, wanted: int) -> Batch:
    """Of each length, the planted paths with the fewest other routes beside them."""
    pool = _long_paths(rng, TRIES * wanted, SHORTEST)
    wins, seconds = count("wins", pool), pool.field("T")
    lengths = np.unique(seconds)
    by_length = (np.flatnonzero(seconds == length) for length in lengths)
    chosen = [each[np.argsort(wins[each], kind="stable")[: wanted // len(lengths) + 1]] for each in by_length]
    return pool[rng.permutation(np.concatenate(chosen))]


def effort(boards: Batch) -> Array:
    """The median over the orders of the directions."""
    nodes = np.zeros(len(boards), np.int64)
    if (solvable := solve(boards) > 0).any():
        nodes[solvable] = np.median(
            [count("nodes", turned(boards[solvable], turn)) for turn in range(SYMMETRIES)], axis=0
        )
    return nodes


def costly(rng: Generator, _: Batch) -> Batch:
    return _long_paths(rng, 600, SIDE**2 - 4)


def _long_paths(rng: Generator, number: int, shortest: int) -> Batch:
    sides, lengths = np.full(number, SIDE), rng.integers(shortest, SIDE**2, number)
    paths = planted(rng, (sides, sides), lengths, 1.0)
    return paths[paths.field("T") >= shortest].distinct()


ROUTES = Routes(narrow, effort, costly)
