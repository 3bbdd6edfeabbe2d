"""Orders of cases that expose state left over from the case before."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from ..core.arrays import Array
from ..model.answers import Ask
from ..model.batch import Batch
from ..model.problem import Problem
from .mutation import mutate

Ordering = Callable[[Problem, Ask, Batch, Generator], Batch]


def large_then_small(problem: Problem, ask: Ask, batch: Batch, rng: Generator) -> Batch:
    """a large board before each small one"""
    return batch[_alternating(np.argsort(-batch.sizes, kind="stable"), rng)]


def answers_alternate(problem: Problem, ask: Ask, batch: Batch, rng: Generator) -> Batch:
    """each answer followed by a different one, such as YES then NO"""
    return batch[_alternating(np.argsort(-ask(batch).codes, kind="stable"), rng)]


def near_twins(problem: Problem, ask: Ask, batch: Batch, rng: Generator) -> Batch:
    """each board followed by a copy with one change"""
    half = batch[: (len(batch) + 1) // 2]
    return Batch.join([half, mutate(problem, half, rng)])[np.arange(2 * len(half)).reshape(2, -1).T.ravel()]


ORDERINGS: tuple[Ordering, ...] = (large_then_small, answers_alternate, near_twins)


def _alternating(ranked: Array, rng: Generator) -> Array:
    """One from the upper half, then one from the lower, and so on."""
    half = (len(ranked) + 1) // 2
    order = np.empty_like(ranked)
    order[::2], order[1::2] = rng.permutation(ranked[:half]), rng.permutation(ranked[half:])
    return order
