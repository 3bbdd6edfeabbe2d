"""Keeps, for each edge of a program, the input that takes it most often (the idea of PerfFuzz)."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.random import Generator

from ..generators.mutation import mutate
from ..judging.judges import Judge
from ..model.arrays import Array
from ..model.batch import Batch
from ..model.writing import render
from ..programs.run.program import Program
from ..programs.run.tracing import EDGES, Tracer

CLIMB_SECONDS = 0.25


@dataclass(frozen=True)
class Champion:
    case: Batch
    # Index 0 is the sum of all edges or, without a trace, the CPU time in microseconds.
    counts: Array


@dataclass
class Champions:
    holders: dict[int, Champion] = field(default_factory=dict)
    records: Array = field(default_factory=lambda: np.zeros(EDGES + 1, np.int64))
    # How much each edge's record has grown of late, which says where effort pays.
    growth: Array = field(default_factory=lambda: np.zeros(EDGES + 1))

    def offer(self, champion: Champion) -> None:
        beaten = np.flatnonzero(champion.counts > self.records)
        self.growth[beaten] += np.log1p(champion.counts[beaten]) - np.log1p(self.records[beaten])
        self.records[beaten] = champion.counts[beaten]
        self.holders.update(dict.fromkeys(beaten.tolist(), champion))

    def ranked(self) -> list[Champion]:
        """Each champion once, those of the busiest edges first."""
        edges = sorted(self.holders, key=lambda edge: -self.records[edge])
        return list({id(self.holders[edge]): self.holders[edge] for edge in edges}.values())

    def targets(self, rng: Generator, count: int) -> list[tuple[int, Champion]]:
        """Edges to climb. One input often holds many edges, and gets only one share for all of them."""
        edges = np.array(list(self.holders))
        _, holder, held = np.unique(
            [id(each) for each in self.holders.values()], return_inverse=True, return_counts=True
        )
        odds = np.log1p(self.records[edges]) ** 3 * (0.05 + np.minimum(self.growth[edges], 1)) / held[holder]
        chosen = np.where(rng.random(count) < 0.2, 0, rng.choice(edges, count, p=odds / odds.sum()))
        self.growth[chosen] *= 0.5
        return [(edge, self.holders[edge]) for edge in chosen.tolist()]


@dataclass
class Harvest:
    """What one worker found, measured against the records that it was given."""

    champions: Champions
    # Cases on which the run went wrong in any way. The real judge has a second look.
    suspects: list[Batch] = field(default_factory=list)
    cases: int = 0


class Meter:
    """Measures a program on single cases, and checks each answer on the way."""

    def __init__(self, judge: Judge, traced: Program | None) -> None:
        self.judge, self.traced = judge, traced

    @cached_property
    def _tracer(self) -> Tracer:
        assert self.traced
        return Tracer(self.traced)

    def measure(self, case: Batch, harvest: Harvest) -> Array:
        judge, counts = self.judge, np.zeros(EDGES + 1, np.int64)
        if not (answers := judge.ask(case)).known.all():
            return counts
        if self.traced:
            run, counts[1:] = self._tracer.run(render(case), judge.time.traced)
            counts[0] = counts.sum()
            suspect = bool(run.status or judge.kit.comparer.mismatch(case, answers, run.output))
        else:
            trial = judge.trial(case, answers=answers)
            counts[0], suspect = 1 + int(1e6 * trial.run.seconds), not trial.passed
        harvest.cases += 1
        if suspect:
            harvest.suspects.append(case)
        harvest.champions.offer(Champion(case, counts))
        return counts


def measure_all(meter: Meter, records: Array, cases: Batch, seconds: float) -> Harvest:
    harvest, deadline = Harvest(Champions(records=records)), time.monotonic() + seconds
    for case in cases.chunks(1):
        meter.measure(case.cropped(), harvest)
        if harvest.suspects or time.monotonic() > deadline:
            break
    return harvest


def climb(meter: Meter, records: Array, targets: Sequence[tuple[int, Champion]], rng: Generator) -> Harvest:
    """Hill-climbs each edge in turn. Level steps are taken too, so that a plateau is crossed."""
    harvest = Harvest(Champions(records=records))
    for edge, start in targets:
        case, height, deadline = start.case, start.counts[edge], time.monotonic() + CLIMB_SECONDS
        while time.monotonic() < deadline and not harvest.suspects:
            mutants = mutate(meter.judge.problem, case.repeated(8), rng, int(rng.choice([1, 1, 2, 4])))
            for mutant in mutants[meter.judge.problem.legal_mask(mutants)].chunks(1):
                reached = meter.measure(mutant.cropped(), harvest)[edge]
                if reached >= height:
                    case, height = mutant.cropped(), reached
                if reached == height or time.monotonic() > deadline:
                    break
    return harvest
