"""A pack's boards with a route that is hard to find, and those whose one route leaves no rule unneeded."""

from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from ...generators.families import keyed_rng
from ...generators.mutation import mutate
from ...generators.symmetry import MIRROR, ROTATIONS, turned
from ...judging.kit import ProblemKit
from ...model.batch import Batch
from ...model.problem import Routes

LINES, GENERATIONS, LITTER = 3, 12, 6


def costly_boards(kit: ProblemKit, routes: Routes, seed: int, hard: Batch, seconds: float) -> list[Batch]:
    """A board in each rotation, so that one route starts the way that a search tries last.

    Its mirror image joins it if both are within these nominal seconds.
    """
    rng = keyed_rng(seed, "pack costly")

    def best(boards: Batch, most: int) -> Batch:
        effort = routes.effort(boards := kit.problem.wanted(boards[kit.problem.whole.legal_mask(boards)]))
        ranked = (place for place in np.argsort(-effort, kind="stable").tolist() if effort[place])
        return boards[list(islice((at for at in ranked if kit.costs.worst_seconds(boards[at])[0] <= seconds), most))]

    lines = list(best(routes.costly(rng, hard), LINES).chunks(1))
    for _ in range(GENERATIONS):
        lines = [
            best(Batch.join([each, mutate(kit.problem, each.repeated(LITTER), rng)]).distinct(), 1) for each in lines
        ]
    board = best(Batch.join([hard[:0], *lines]), 1)
    if 2 * kit.costs.worst_seconds(board).sum() <= seconds:
        board = Batch.join([board, turned(board, MIRROR)])
    return [turned(board, turn).cropped() for turn in ROTATIONS if len(board)]


def narrow_boards(kit: ProblemKit, routes: Routes, seed: int, counts: Sequence[int], seconds: float) -> Iterator[Batch]:
    """For each count up to so many, which are within these nominal seconds together."""
    pool = kit.problem.wanted(routes.narrow(keyed_rng(seed, "pack narrow"), sum(counts)))
    costs = kit.costs.worst_seconds(pool)
    for places, count in zip(np.array_split(np.arange(len(pool)), len(counts)), counts, strict=True):
        cheapest = places[np.argsort(costs[places], kind="stable")]
        yield pool[np.sort(cheapest[np.cumsum(costs[cheapest]) <= seconds][:count])].cropped()
