"""Population annealing toward a goal, climbing the goal's cheap sketches before the goal itself."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.random import Generator

from ..generators.mutation import mutate
from ..generators.symmetry import turned_at_random
from ..judging.kit import ProblemKit
from ..model.arrays import Array
from ..model.batch import Batch
from ..model.problem import Goal
from ..model.rules import apply
from ..programs.run.workers import Workers

SLICE_SECONDS = 0.4
SKETCH_SHARE = 0.7
# Temperatures apply to the logarithm of the score, so 0.01 accepts a loss of about one per cent.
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
class Scored:
    """Distinct cases, the best first."""

    cases: Batch
    scores: Array

    @staticmethod
    def best_of(parts: Sequence["Scored"], keep: int) -> "Scored":
        cases, scores = Batch.join([part.cases for part in parts]), np.concatenate([part.scores for part in parts])
        order = np.argsort(-scores, kind="stable")
        first: dict[bytes, int] = {}
        for index, key in zip(order.tolist(), cases[order].keys(), strict=True):
            first.setdefault(key, index)
        chosen = list(first.values())[:keep]
        return Scored(cases[chosen], scores[chosen])


@dataclass(frozen=True)
class Slice:
    """One worker's stretch of annealing at one temperature."""

    goal: int
    level: int
    chains: Batch
    temperature: float
    seconds: float
    keep: int
    rng: Generator


_recalled: dict[tuple[Goal, bytes], Any] = {}


def score(goal: Goal, cases: Batch, level: int = -1) -> Array:
    """By one of the goal's sketches or, at the last level, by the goal."""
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


def starting_points(kit: ProblemKit, goal: Goal, rng: Generator, seconds: float, only_hard: bool = False) -> Batch:
    """The best of the families' boards, by the goal's cheapest sketch."""
    deadline, count, parts = time.monotonic() + seconds, 2, list[Scored]()
    hard = kit.families.hard
    while not parts or time.monotonic() < deadline:
        for name in hard if only_hard and hard else [*hard, *kit.families.ordinary]:
            cases = kit.families.draw(name, rng, min(count, 4 if name in hard else 200, kit.families.cases_per_batch))
            parts.append(Scored.best_of([Scored(cases, score(goal, cases, 0))], CHAINS))
        count *= 3
    return Scored.best_of(parts, 2 * CHAINS).cases


def anneal(
    kit: ProblemKit,
    jobs: int,
    goal: int,
    chains: Batch,
    seconds: float,
    keep: int,
    rng: Generator,
    found: Callable[[Scored], None],
) -> None:
    """Calls `found` with the best cases of each slice, scored by the goal itself."""
    started, levels = time.monotonic(), len(kit.problem.goals[goal].sketches)
    ends = [SKETCH_SHARE * (level + 1) / levels for level in range(levels)] + [1.0]
    length = min(SLICE_SECONDS, seconds / 25)
    peak, stale = -np.inf, 0
    with Workers(jobs, kit) as workers:
        while (elapsed := (time.monotonic() - started) / seconds) < 1:
            level = int(np.searchsorted(ends, elapsed, side="right"))
            begin, hot = ends[level - 1] if level else 0.0, HOT * COOLING_PER_LEVEL**level
            temperature = hot * (COLD / hot) ** ((elapsed - begin) / (ends[level] - begin))
            if stale >= PATIENCE and not levels:
                fresh = [workers.submit(_restart, goal, child, 2 * length) for child in rng.spawn(jobs)]
                chains, peak = Batch.join([future.result() for future in fresh]), -np.inf
            shares = np.array_split(np.resize(rng.permutation(len(chains)), CHAINS * jobs), jobs)
            slices = [Slice(goal, level, chains[share], temperature, length, keep, rng.spawn(1)[0]) for share in shares]
            results = [future.result() for future in [workers.submit(_run_slice, each) for each in slices]]
            best = Scored.best_of([best for _, best in results], keep)
            found(best)
            peak, stale = (best.scores[0], 0) if best.scores[0] > peak else (peak, stale + 1)
            ended = Scored.best_of([last for last, _ in results], CHAINS * jobs)
            # The weaker half gives way to copies of the stronger.
            chains = ended.cases[: max(len(ended.cases) // 2, 1)]


def _restart(kit: ProblemKit, goal: int, rng: Generator, seconds: float) -> Batch:
    return starting_points(kit, kit.problem.goals[goal], rng, seconds, only_hard=rng.random() < 0.75)[: CHAINS // 2]


def _run_slice(kit: ProblemKit, work: Slice) -> tuple[Scored, Scored]:
    """The chains at the end, by this level's scores; and the best cases met, by the goal's."""
    problem, rng = kit.problem, work.rng
    goal = problem.goals[work.goal]
    exact = work.level == len(goal.sketches)
    started = time.monotonic()
    chains, scores = work.chains, score(goal, work.chains, work.level)
    tries = int(np.clip(STEP_SECONDS / (time.monotonic() - started + 1e-9), 1, 16)) if goal.sketches else 1
    best, everyone = Scored(chains, scores), np.arange(len(chains))
    deadline = time.monotonic() + work.seconds
    while time.monotonic() < deadline:
        candidates = mutate(problem, chains.repeated(tries), rng, 1 + (rng.random() < 0.2))
        if turning := problem.symmetric and not goal.sketches and rng.random() < 0.1:
            candidates = turned_at_random(candidates, rng)
        legal = problem.legal_mask(candidates) if problem.legal or turning else np.ones(len(candidates), bool)
        new = np.zeros(len(candidates), scores.dtype)
        new[legal] = score(goal, candidates[legal], work.level)
        if exact and (better := legal & (new > best.scores.min())).any():
            best = Scored.best_of([best, Scored(candidates[better], new[better])], work.keep)
        # Each chain takes its best candidate after noise, which for a single one is the Metropolis rule.
        gain = np.where(legal, _log(new), -np.inf).reshape(tries, -1) - _log(scores)
        gain += work.temperature * rng.exponential(size=gain.shape)
        pick = gain.argmax(axis=0) * len(chains) + everyone
        chosen = np.where(gain.max(axis=0) >= 0, pick + len(chains), everyone)
        chains, scores = Batch.join([chains, candidates])[chosen], np.concatenate([scores, new])[chosen]
    last = Scored(chains, scores)
    if not exact:
        leaders = Scored.best_of([last], 2).cases
        best = Scored(leaders, score(goal, leaders))
    return last, best


def _log(scores: Array) -> Array:
    return np.asarray(np.sign(scores) * np.log1p(np.abs(scores)))
