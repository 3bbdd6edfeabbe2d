"""Runs the oracle's mutants on a pack's cases, and finds the few more cases that kill the rest and cover its edges.

A mutant is stopped by counted steps, so the choice does not depend on the machine.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import islice
from typing import NamedTuple

import numpy as np

from ...core.arrays import Array
from ...core.covering import cover
from ...judging.setup import ProblemSetup
from ...model.answers import Answer, Answers
from ...model.batch import Batch
from ...programs.run.counters import EDGES
from ...programs.run.workers import Workers
from ...search import traits
from ...search.observer import Observer, steps_for
from ...search.tracers import Tracer, oracle_tracer
from ...search.traits import Traits
from ..mutate.mutant import Flaw, Mutant
from ..mutate.sampling import oracle_mutants, source_name
from .learned import ObservedCase

# In steps of Python, for one mutant: on the pack's light cases, on the pool, and on the large cases.
LIGHT_STEPS, POOL_STEPS, LARGE_STEPS = 600_000, 1_200_000, 1_500_000
# For all the mutants of capacity together, on the first large case that each meets.
CAPACITY_STEPS = 50_000_000
# What starting a run is worth.
STEPS_A_RUN = 300
# A mutant that takes so many times the oracle's steps, and a few more, has hung.
HANGING, FEW_STEPS = 8, 5000
CHUNK, ENOUGH_KILLERS = 25, 40


class Observed(NamedTuple):
    """Cases that the oracle answered. Its steps are in those of Python."""

    cases: Sequence[Batch]
    answers: Sequence[Answer]
    counts: Sequence[Traits]
    steps: Array

    @staticmethod
    def of(observer: Observer, cases: Batch, budget: int) -> "Observed":
        """The first of them, for as long as the budget lasts."""
        observed_cases: list[tuple[Batch, Answer, Traits]] = []
        for chunk in cases.chunks(CHUNK):
            for index, (answer, counts) in enumerate(observer.ask(chunk, steps_for(chunk)) if budget > 0 else ()):
                budget -= counts.steps // _pace(observer) + STEPS_A_RUN
                if answer.known:
                    observed_cases.append((chunk[index].cropped(), answer, counts))
        return Observed.listed(observer, observed_cases)

    @staticmethod
    def listed(observer: Observer, observed_cases: Sequence[tuple[Batch, Answer, Traits]]) -> "Observed":
        cases, answers, counts = zip(*observed_cases, strict=True) if observed_cases else ((), (), ())
        return Observed(cases, answers, counts, np.array([each.steps // _pace(observer) for each in counts], np.int64))

    def edges(self) -> list[set[int]]:
        return [set(each.keys[each.keys < EDGES].tolist()) for each in self.counts]


class Fate(NamedTuple):
    # The key of the first case of the pack that kills it.
    killed_by: bytes | None
    # Otherwise: the places of the pool's cases that kill it.
    killers: Sequence[int] = ()
    can_be_killed: bool = True


@dataclass(frozen=True)
class Killing:
    source: str
    mutants: Sequence[Mutant]
    # For each mutant that builds, by its number.
    fates: Mapping[int, Fate]
    # To add to the pack, the most useful first.
    cases: Sequence[Batch]

    @property
    def survivors(self) -> list[str]:
        return [
            "{}:{}:{}: {}".format(self.source, *self.mutants[number].place, self.mutants[number].change)
            + (" (a case kills it, but there was no room)" if fate.can_be_killed else "")
            for number, fate in self.fates.items()
            if not fate.killed_by
        ]


class _MutantCases(NamedTuple):
    setup: ProblemSetup
    mutants: Sequence[Mutant]
    light: Observed
    pool: Observed
    large: Observed


def kill_mutants(
    observer: Observer,
    seed: int,
    jobs: int,
    light: Batch,
    large: Sequence[ObservedCase],
    pool: Batch,
    room: int,
    progress: Callable[[str], None],
) -> Killing | None:
    """The pack holds `light` and `large`, and has `room` for so many cases of the pool. None if there is no source."""
    if observer.tracers[1] is None:
        return None
    setup = observer.setup
    (held, heavy), offered = _observed(observer, light, large), Observed.of(observer, pool, POOL_STEPS)
    everything = Traits.join([*held.counts, *offered.counts, *heavy.counts])
    seen = dict(sorted(zip(everything.keys.tolist(), everything.values.tolist(), strict=True)))
    mutants, fates = oracle_mutants(setup, seed, seen), dict[int, Fate]()
    with Workers(jobs, _MutantCases(setup, mutants, held, offered, heavy)) as workers:
        for number, fate in enumerate(workers.map(_fate, range(len(mutants)))):
            progress(f"trying the oracle's mutants: {number} of {len(mutants)}")
            fates |= {number: fate} if fate else {}

    # What each case of the pool would add: edges, and mutants by negative numbers.
    covered = set().union(*held.edges(), *heavy.edges())
    adds = [edges - covered for edges in offered.edges()]
    for number, fate in fates.items():
        for place in fate.killers:
            adds[place].add(~number)
    chosen = _covering(adds, offered.steps, room)
    for place in chosen:
        fates |= {~item: Fate(offered.cases[place].keys()[0]) for item in adds[place] if item < 0}
    return Killing(source_name(setup), mutants, fates, [offered.cases[place] for place in chosen])


def recount(observer: Observer, jobs: int, killing: Killing, light: Batch, large: Sequence[ObservedCase]) -> Killing:
    """Brings the fates up to date for a pack that now holds these cases.

    Only the mutants whose killer has gone are run again.
    """
    kept = {None, *light.keys(), *(each.case.keys()[0] for each in large)}
    if not (spared := [number for number, fate in killing.fates.items() if fate.killed_by not in kept]):
        return killing
    held, heavy = _observed(observer, light, large)
    with Workers(
        jobs, _MutantCases(observer.setup, killing.mutants, held, Observed.listed(observer, []), heavy)
    ) as workers:
        fates = [Fate(fate.killed_by if fate else None) for fate in workers.map(_fate, spared)]
    return replace(killing, fates={**killing.fates, **dict(zip(spared, fates, strict=True))})


def _observed(observer: Observer, light: Batch, large: Sequence[ObservedCase]) -> tuple[Observed, Observed]:
    return (
        Observed.of(observer, light[np.argsort(light.bulks, kind="stable")], LIGHT_STEPS),
        Observed.listed(observer, [(each.case, each.answer, _oracles_counts(each.candidate.traits)) for each in large]),
    )


def _pace(observer: Observer) -> int:
    return observer.tracers[1].pace if observer.tracers[1] else 1


def _oracles_counts(all_traits: Traits) -> Traits:
    return all_traits.only(all_traits.keys >= traits.ORACLE).moved_to(-traits.ORACLE)


def _covering(adds: Sequence[set[int]], steps: Array, room: int) -> list[int]:
    """Real mistakes only resemble the mutants, so spare room goes to killing each again. Busier cases win ties."""
    needs, left = sorted(set().union(*adds)), [place for place, items in enumerate(adds) if items]
    chosen: list[int] = []
    while left and len(chosen) < room:
        merit = np.array([[need in adds[place] for need in needs] for place in left], float)
        chosen += [left[row] for row in islice(cover(merit, preference=steps[left] / (2 * steps.max() + 1)), room)]
        left = [place for place in left if place not in chosen]
    return chosen[:room]


def _fate(context: _MutantCases, number: int) -> Fate | None:
    """What the cases do to one mutant. None if it does not build."""
    setup, mutants, light, pool, large = context
    mutant = mutants[number]
    if (tracer := oracle_tracer(setup, peaks=False, mutant=mutant.source)) is None:
        return None
    with closing(tracer):
        for place in _killers(setup, tracer, light, np.arange(len(light.cases)), CHUNK):
            return Fate(light.cases[place].keys()[0])
        killers = list(islice(_killers(setup, tracer, pool, np.arange(len(pool.cases)), CHUNK), ENOUGH_KILLERS))
        order = np.argsort(
            large.steps if mutant.slot is None else [-each.value(mutant.slot) for each in large.counts], kind="stable"
        )
        budget = LARGE_STEPS
        if mutant.flaw is Flaw.CAPACITY:
            budget = max(budget, CAPACITY_STEPS // sum(each.flaw is Flaw.CAPACITY for each in mutants))
        # The case with the most of what it lacks is worth any cost.
        tried = order[
            (np.cumsum(large.steps[order]) <= budget) | ((np.arange(len(order)) == 0) & (mutant.slot is not None))
        ]
        for place in _killers(setup, tracer, large, tried, 1):
            return Fate(large.cases[place].keys()[0])
        return Fate(None, killers, bool(killers))


def _killers(setup: ProblemSetup, tracer: Tracer, observed: Observed, places: Array, at_once: int) -> Iterator[int]:
    fmt, start, size = setup.problem.format, 0, 1
    while len(some := places[start : start + size].tolist()):
        cases = Batch.join([observed.cases[place] for place in some])
        said = [each.answer for each in tracer.answers(cases, HANGING * observed.steps[some] + FEW_STEPS)]
        got = setup.oracle.worded(Answers.listed(fmt, said))
        right = Answers.listed(fmt, (observed.answers[place] for place in some))
        wrong = ~got.known | setup.comparer.rejects(cases, right, np.where(got.known, got.array(), right.array()))
        yield from (place for place, kills in zip(some, wrong.tolist(), strict=True) if kills)
        start, size = start + size, min(3 * size, at_once)
