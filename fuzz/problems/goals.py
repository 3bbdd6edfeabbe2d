"""The goals that every built-in search problem has."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from ..core.arrays import Array
from ..model.batch import Batch
from ..model.problem import Goal
from ..model.rules import Batched


def search_goals(
    count: Callable[..., Array],
    search: Callable[[Batch], tuple[Array, Array]],
    no_route: int,
    sketch_depths: Sequence[int] = (),
) -> tuple[Goal, ...]:
    """`count(what, batch)` counts in the textbook search, cut off early if it is given `depth=`."""

    def unsolvable(batch: Batch, **cut: int) -> Array:
        scores = np.zeros(len(batch), np.int64)
        hopeless = search(batch)[0] == no_route
        scores[hopeless] = count("nodes", batch[hopeless], **cut)
        return scores

    def goal(name: str, score: Callable[..., Array], about: str) -> Goal:
        return Goal(name, Batched(score), about, [Batched(partial(score, depth=depth)) for depth in sketch_depths])

    return (
        goal("nodes", partial(count, "nodes"), "calls of the textbook search"),
        goal("nodes-unsolvable", unsolvable, "calls of the textbook search, on boards with no solution"),
        goal("wins", partial(count, "wins"), "winning paths"),
        goal("states", partial(count, "states"), "distinct states of the textbook search"),
        Goal("solver-nodes", Batched(lambda batch: search(batch)[1]), "nodes of gridfuzz's own solver"),
    )
