"""Runs the oracle's mutants on a pack's cases, and finds the few more cases that kill the rest and cover its edges.

A mutant is stopped by counted steps, so the choice does not depend on the machine.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import islice
from typing import NamedTuple

import numpy as np

from ...judging.kit import ProblemKit
from ...learning import traits
from ...learning.lab import Lab, steps_for
from ...learning.tracers import Tracer, oracle_tracer
from ...learning.traits import Traits
from ...model.answers import Answer, Answers
from ...model.arrays import Array
from ...model.batch import Batch
from ...programs.run.counters import EDGES
from ...programs.run.workers import Workers
from ..mutate.mutant import Flaw, Mutant
from ..mutate.sampling import oracle_mutants, source_name
from .learned import Exhibit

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
    def of(lab: Lab, cases: Batch, budget: int) -> "Observed":
        """The first of them, for as long as the budget lasts."""
        exhibits: list[tuple[Batch, Answer, Traits]] = []
        for chunk in cases.chunks(CHUNK):
            for index, (answer, counts) in enumerate(lab.ask(chunk, steps_for(chunk)) if budget > 0 else ()):
                budget -= counts.steps // _pace(lab) + STEPS_A_RUN
                exhibits += [(chunk[index].cropped(), answer, counts)] * answer.known
        return Observed.listed(lab, exhibits)

    @staticmethod
    def listed(lab: Lab, exhibits: Sequence[tuple[Batch, Answer, Traits]]) -> "Observed":
        cases, answers, counts = zip(*exhibits, strict=True) if exhibits else ((), (), ())
        return Observed(cases, answers, counts, np.array([each.steps // _pace(lab) for each in counts], np.int64))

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
            + " (a case kills it, but there was no room)" * fate.can_be_killed
            for number, fate in self.fates.items()
            if not fate.killed_by
        ]


class _Context(NamedTuple):
    kit: ProblemKit
    mutants: Sequence[Mutant]
    light: Observed
    pool: Observed
    large: Observed


def kill_mutants(
    lab: Lab,
    seed: int,
    jobs: int,
    light: Batch,
    large: Sequence[Exhibit],
    pool: Batch,
    room: int,
    progress: Callable[[str], None],
) -> Killing | None:
    """The pack holds `light` and `large`, and has `room` for so many cases of the pool. None if there is no source."""
    if lab.tracers[1] is None:
        return None
    kit = lab.kit
    (held, heavy), offered = _observed(lab, light, large), Observed.of(lab, pool, POOL_STEPS)
    everything = Traits.join([*held.counts, *offered.counts, *heavy.counts])
    seen = dict(sorted(zip(everything.keys.tolist(), everything.values.tolist(), strict=True)))
    mutants, fates = oracle_mutants(kit, seed, seen), dict[int, Fate]()
    with Workers(jobs, _Context(kit, mutants, held, offered, heavy)) as workers:
        for number, fate in enumerate(workers.map(_fate, range(len(mutants)))):
            progress(f"trying the oracle's mutants: {number} of {len(mutants)}")
            fates |= {number: fate} if fate else {}

    # What each case of the pool would add: edges, and mutants by negative numbers.
    covered = set().union(*held.edges(), *heavy.edges())
    adds = [edges - covered for edges in offered.edges()]
    for number, fate in fates.items():
        for place in fate.killers:
            adds[place].add(~number)
    chosen = list(_covering(adds, offered.steps, room))
    for place in chosen:
        fates |= {~item: Fate(offered.cases[place].keys()[0]) for item in adds[place] if item < 0}
    return Killing(source_name(kit), mutants, fates, [offered.cases[place] for place in chosen])


def recount(lab: Lab, jobs: int, killing: Killing, light: Batch, large: Sequence[Exhibit]) -> Killing:
    """For a pack that now holds these cases. Only the mutants whose killer has gone are run again."""
    kept = {None, *light.keys(), *(each.case.keys()[0] for each in large)}
    if not (spared := [number for number, fate in killing.fates.items() if fate.killed_by not in kept]):
        return killing
    held, heavy = _observed(lab, light, large)
    with Workers(jobs, _Context(lab.kit, killing.mutants, held, Observed.listed(lab, []), heavy)) as workers:
        fates = [Fate(fate.killed_by if fate else None) for fate in workers.map(_fate, spared)]
    return replace(killing, fates={**killing.fates, **dict(zip(spared, fates, strict=True))})


def _observed(lab: Lab, light: Batch, large: Sequence[Exhibit]) -> tuple[Observed, Observed]:
    return (
        Observed.of(lab, light[np.argsort(light.bulks, kind="stable")], LIGHT_STEPS),
        Observed.listed(lab, [(each.case, each.answer, _oracles_counts(each.champion.traits)) for each in large]),
    )


def _pace(lab: Lab) -> int:
    return lab.tracers[1].pace if lab.tracers[1] else 1


def _oracles_counts(all_traits: Traits) -> Traits:
    return all_traits.only(all_traits.keys >= traits.ORACLE).moved_to(-traits.ORACLE)


def _covering(adds: Sequence[set[int]], steps: Array, room: int) -> Iterator[int]:
    """Real mistakes only resemble the mutants, so spare room goes to killing each again. Busier cases win ties."""
    times: dict[int, int] = {}
    left = {place for place, items in enumerate(adds) if items}
    for _ in range(min(room, len(left))):
        best = max(
            sorted(left),
            key=lambda place: (sum(0.01 ** times.get(item, 0) for item in sorted(adds[place])), steps[place]),
        )
        left.remove(best)
        times |= {item: times.get(item, 0) + 1 for item in adds[best]}
        yield best


def _fate(context: _Context, number: int) -> Fate | None:
    """None if it does not build."""
    kit, mutants, light, pool, large = context
    mutant = mutants[number]
    if (tracer := oracle_tracer(kit, peaks=False, mutant=mutant.source)) is None:
        return None
    with closing(tracer):
        for place in _killers(kit, tracer, light, np.arange(len(light.cases)), CHUNK):
            return Fate(light.cases[place].keys()[0])
        killers = list(islice(_killers(kit, tracer, pool, np.arange(len(pool.cases)), CHUNK), ENOUGH_KILLERS))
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
        for place in _killers(kit, tracer, large, tried, 1):
            return Fate(large.cases[place].keys()[0])
        return Fate(None, killers, bool(killers))


def _killers(kit: ProblemKit, tracer: Tracer, observed: Observed, places: Array, at_once: int) -> Iterator[int]:
    fmt, start, size = kit.problem.format, 0, 1
    while len(some := places[start : start + size].tolist()):
        cases = Batch.join([observed.cases[place] for place in some])
        said = [each.answer for each in tracer.answers(cases, HANGING * observed.steps[some] + FEW_STEPS)]
        got = kit.oracle.worded(Answers.listed(fmt, said))
        right = Answers.listed(fmt, (observed.answers[place] for place in some))
        wrong = ~got.known | kit.comparer.rejects(cases, right, np.where(got.known, got.array(), right.array()))
        yield from (place for place, kills in zip(some, wrong.tolist(), strict=True) if kills)
        start, size = start + size, min(3 * size, at_once)
