"""Population annealing toward a goal, climbing the goal's cheap sketches before the goal itself."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from math import inf
from typing import Any

import numpy as np
from numpy.random import Generator

from ..core.arrays import Array
from ..generators.mutation import mutate
from ..generators.symmetry import turned_at_random
from ..judging.budget import Budget
from ..judging.setup import ProblemSetup
from ..model.batch import Batch
from ..model.problem import Goal
from ..model.rules import apply
from ..programs.run.workers import Workers
from .chains import Chains, Scored
from .loop import search

SLICE_SECONDS = 0.4
SKETCH_SHARE = 0.7
HOT, COLD = 0.03, 0.002
# Each finer level starts cooler, so that it keeps what the level before it built.
COOLING_PER_LEVEL = 0.55
CHAINS = 16
# With no sketch to smooth it a goal may be rugged, so the search starts afresh after so many idle slices.
PATIENCE = 3
# A step evaluates about this many seconds of candidates, which makes the cost of mutating negligible.
STEP_SECONDS = 0.008
RECALLED_CELLS, MOST_RECALLED = 64, 200_000


@dataclass(frozen=True)
class Slice:
    """One worker's stretch of annealing at one temperature."""

    goal: int
    level: int
    chains: Batch
    temperature: float
    budget: Budget
    keep: int
    rng: Generator


_recalled: dict[tuple[Goal, bytes], Any] = {}


def score(goal: Goal, cases: Batch, level: int = -1) -> Array:
    """Scores the cases by one of the goal's sketches or, at the last level, by the goal."""
    who = f"the goal {goal.name}"
    if goal.sketches or cases.layout.most_cells > RECALLED_CELLS:
        return np.asarray(apply([*goal.sketches, goal.score][level], cases, who))
    # On small boards the same few, costly neighbours of a peak come up again and again.
    if len(_recalled) > MOST_RECALLED:
        _recalled.clear()
    keys = [(goal, key) for key in cases.keys()]
    new = [index for index, key in enumerate(keys) if key not in _recalled]
    for index, value in zip(new, np.asarray(apply(goal.score, cases[new], who)).tolist(), strict=True):
        _recalled[keys[index]] = value
    return np.array([_recalled[key] for key in keys] or np.zeros(0, np.int64))


def starting_points(setup: ProblemSetup, goal: Goal, rng: Generator, budget: Budget, only_hard: bool = False) -> Batch:
    """The best of the families' boards, by the goal's cheapest sketch."""
    count, parts = 2, list[Scored]()
    hard = setup.families.hard
    while not parts or not budget.over:
        for name in hard if only_hard and hard else [*hard, *setup.families.ordinary]:
            cases = setup.families.draw(
                name, rng, min(count, 4 if name in hard else 200, setup.families.cases_per_batch)
            )
            parts.append(Scored.best_of([Scored(cases, score(goal, cases, 0))], CHAINS))
        count *= 3
    return Scored.best_of(parts, 2 * CHAINS).cases


def anneal(
    setup: ProblemSetup,
    jobs: int,
    goal: int,
    chains: Batch,
    budget: Budget,
    keep: int,
    rng: Generator,
    found: Callable[[Scored], None],
) -> None:
    """Calls `found` with the best cases of each slice, scored by the goal itself."""
    levels = len(setup.problem.goals[goal].sketches)
    ends = [SKETCH_SHARE * (level + 1) / levels for level in range(levels)] + [1.0]
    length = min(SLICE_SECONDS, budget.seconds / 25)
    peak, stale = -np.inf, 0
    with Workers(jobs, setup) as workers:
        while (elapsed := budget.elapsed / budget.seconds) < 1:
            level = int(np.searchsorted(ends, elapsed, side="right"))
            begin, hot = ends[level - 1] if level else 0.0, HOT * COOLING_PER_LEVEL**level
            temperature = hot * (COLD / hot) ** ((elapsed - begin) / (ends[level] - begin))
            if stale >= PATIENCE and not levels:
                fresh = [workers.submit(_restart, goal, child, budget.share(2 * length)) for child in rng.spawn(jobs)]
                chains, peak = Batch.join([future.result() for future in fresh]), -np.inf
            shares = np.array_split(np.resize(rng.permutation(len(chains)), CHAINS * jobs), jobs)
            slices = [
                Slice(goal, level, chains[share], temperature, budget.share(length), keep, rng.spawn(1)[0])
                for share in shares
            ]
            results = [future.result() for future in [workers.submit(_run_slice, each) for each in slices]]
            best = Scored.best_of([best for _, best in results], keep)
            found(best)
            peak, stale = (best.scores[0], 0) if best.scores[0] > peak else (peak, stale + 1)
            ended = Scored.best_of([last for last, _ in results], CHAINS * jobs)
            # The weaker half gives way to copies of the stronger.
            chains = ended.cases[: max(len(ended.cases) // 2, 1)]


def _restart(setup: ProblemSetup, goal: int, rng: Generator, budget: Budget) -> Batch:
    return starting_points(setup, setup.problem.goals[goal], rng, budget, only_hard=rng.random() < 0.75)[: CHAINS // 2]


def _run_slice(setup: ProblemSetup, work: Slice) -> tuple[Scored, Scored]:
    """The chains at the end, by this level's scores; and the best cases met, by the goal's."""
    problem, rng = setup.problem, work.rng
    goal = problem.goals[work.goal]
    exact = work.level == len(goal.sketches)
    scoring = work.budget.share(inf)
    scores = score(goal, work.chains, work.level)
    tries = int(np.clip(STEP_SECONDS / (scoring.elapsed + 1e-9), 1, 16)) if goal.sketches else 1
    chains = Chains(work.chains, scores, rng, work.temperature, work.keep if exact else 0)
    turns = problem.symmetric and not goal.sketches

    def proposals() -> Iterator[Batch]:
        while True:
            mutants = mutate(problem, chains.cases.repeated(tries), rng, 1 + (rng.random() < 0.2))
            yield turned_at_random(mutants, rng) if turns and rng.random() < 0.1 else mutants

    def measure(cases: Batch) -> tuple[Array, Array]:
        legal = problem.legal_mask(cases) if problem.legal or turns else np.ones(len(cases), bool)
        new = np.zeros(len(cases), scores.dtype)
        new[legal] = score(goal, cases[legal], work.level)
        return legal, new

    search(chains, proposals(), measure, work.budget.share(work.budget.seconds))
    last = Scored(chains.cases, chains.scores)
    if exact:
        return last, chains.best
    leaders = Scored.best_of([last], 2).cases
    return last, Scored(leaders, score(goal, leaders))
