"""A pack's boards with a route that is hard to find, and those whose one route leaves no rule unneeded."""

from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from ...core.arrays import Array
from ...generators.families import keyed_rng
from ...generators.mutation import mutate
from ...generators.symmetry import MIRROR, ROTATIONS, turned
from ...judging.budget import Budget
from ...judging.setup import ProblemSetup
from ...model.batch import Batch
from ...model.problem import Routes
from ...search.chains import Chains
from ...search.loop import search

CHAINS, STEPS, TRIES = 3, 12, 6


def costly_boards(setup: ProblemSetup, routes: Routes, seed: int, hard: Batch, seconds: float) -> list[Batch]:
    """A board in each rotation, so that one route starts the way that a search tries last.

    Its mirror image joins it if both are within these nominal seconds.
    """
    rng = keyed_rng(seed, "pack costly")

    def measure(boards: Batch, least: Array | int, most: int) -> tuple[Array, Array]:
        """Costing a board takes eight searches, so only the `most` best that beat `least` are costed."""
        usable, effort = setup.problem.legal_mask(boards), np.zeros(len(boards), np.int64)
        effort[usable] = routes.effort(boards[usable])
        order = np.argsort(-effort, kind="stable")
        ranked = order[(effort > least)[order]].tolist()
        cheap = (at for at in ranked if setup.costs.worst_seconds(boards[at])[0] <= seconds)
        return np.isin(np.arange(len(boards)), list(islice(cheap, most))), effort

    usable, effort = measure(starts := routes.costly(rng, hard).under(setup.problem.format), 0, CHAINS)
    if not usable.any():
        return []
    chains = Chains(starts[usable], effort[usable], rng)
    proposals = (mutate(setup.problem, chains.cases.repeated(TRIES), rng) for _ in range(STEPS))
    search(chains, proposals, lambda boards: measure(boards, np.tile(chains.scores, TRIES), 2 * CHAINS), Budget())
    board = chains.cases[int(chains.scores.argmax())]
    if 2 * setup.costs.worst_seconds(board).sum() <= seconds:
        board = Batch.join([board, turned(board, MIRROR)])
    return [turned(board, turn).cropped() for turn in ROTATIONS]


def narrow_boards(
    setup: ProblemSetup, routes: Routes, seed: int, counts: Sequence[int], seconds: float
) -> Iterator[Batch]:
    """For each count, up to so many boards with few routes, which take at most these nominal seconds together."""
    pool = setup.problem.wanted(routes.narrow(keyed_rng(seed, "pack narrow"), sum(counts)))
    costs = setup.costs.worst_seconds(pool)
    for places, count in zip(np.array_split(np.arange(len(pool)), len(counts)), counts, strict=True):
        cheapest = places[np.argsort(costs[places], kind="stable")]
        yield pool[np.sort(cheapest[np.cumsum(costs[cheapest]) <= seconds][:count])].cropped()
