"""Observes cases: the oracle's answer and counts, the solution's counts, and whether the two agree."""

import os
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ..judging.kit import ProblemKit
from ..model.answers import UNASKED, Answer, Answers
from ..model.arrays import Array
from ..model.batch import Batch
from ..model.writing import render_each
from ..programs.build.built import Built
from ..programs.run.runner import Run
from . import traits
from .tracers import ProgramTracer, Traced, Tracer, oracle_tracer
from .traits import NONE, Traits

# In steps of Python. What takes more has shown that it is costly, and is stopped.
LEAST_STEPS, STEPS_PER_CELL, MOST_SOLUTION_STEPS = 60_000, 200, 5_000_000


class Observation(NamedTuple):
    traits: Traits
    answer: Answer
    # None if they were not compared; False also if the solution broke off. The real judge has to look at that.
    agreed: bool | None
    seconds: float = 0.0


def steps_for(cases: Batch) -> Array:
    return np.asarray(LEAST_STEPS + STEPS_PER_CELL * cases.bulks)


@dataclass
class Lab:
    """Each process makes its own tracers, when it first needs them."""

    kit: ProblemKit
    # A solution that can be traced.
    solution: Built | None = None
    traces_oracle: bool = True
    # Whether the largest values are noted, besides the edges. That about halves the speed.
    peaks: bool = True
    _tracers: dict[int, tuple[ProgramTracer | None, Tracer | None]] = field(default_factory=dict)

    @property
    def tracers(self) -> tuple[ProgramTracer | None, Tracer | None]:
        if os.getpid() not in self._tracers:
            solution = ProgramTracer.of(self.solution, self.peaks) if self.solution else None
            self._tracers[os.getpid()] = solution, self._oracle_tracer() if self.traces_oracle else None
        return self._tracers[os.getpid()]

    def close(self) -> None:
        for tracer in filter(None, self._tracers.pop(os.getpid(), ())):
            tracer.close()

    def observe(self, cases: Batch, steps: Array | None = None, asking: bool = True) -> list[Observation]:
        """The oracle may take so many `steps`. Unless `asking`, only the solution runs."""
        if not len(cases):
            return []
        steps = steps_for(cases) if steps is None else steps
        said = self.ask(cases, steps) if asking else [Traced(UNASKED, NONE)] * len(cases)
        tracer, allowed = self.tracers[0], np.minimum(steps_for(cases), MOST_SOLUTION_STEPS).tolist()
        runs = map(tracer.run, render_each(cases), allowed) if tracer else [(None, NONE)] * len(cases)
        return [
            self._observation(cases, index, *oracle, *solution)
            for index, (oracle, solution) in enumerate(zip(said, runs, strict=True))
        ]

    def ask(self, cases: Batch, allowed: Array) -> list[Traced]:
        oracle, tracer = self.kit.oracle, self.tracers[1]
        if tracer is None:
            return [Traced(answer, NONE) for answer in oracle.ask(cases).each()]
        said = tracer.answers(cases, allowed)
        answers = oracle.worded(Answers.listed(cases.format, (each.answer for each in said)))
        return [Traced(answer, each.counts) for answer, each in zip(answers.each(), said, strict=True)]

    def _observation(
        self, cases: Batch, index: int, answer: Answer, oracle: Traits, run: Run | None, solution: Traits
    ) -> Observation:
        values: dict[int, float] = {traits.WORK: solution.steps, traits.ORACLE_WORK: oracle.steps}
        if answer.known:
            values |= traits.of_answer(answer, oracle.steps or solution.steps or int(cases.bulks[index]))
        agreed = None
        if run and run.status and not run.stopped:
            agreed, values[traits.BROKE] = False, 1
        elif run and answer.known and run.stopped != "time":
            right = Answers(cases.format, [answer], np.zeros(1, np.int64))
            agreed = not run.stopped and not self.kit.comparer.mismatch(cases[index], right, run.output)
        parts = [Traits.of(values), solution.moved_to(traits.SOLUTION), oracle.moved_to(traits.ORACLE)]
        return Observation(Traits.join(parts), answer, agreed, run.seconds if run else 0.0)

    def _oracle_tracer(self) -> Tracer | None:
        """One that cannot be traced, such as a numba function, fails or counts nothing."""
        tracer, cases = oracle_tracer(self.kit, self.peaks), self.kit.families.lightest[:3]
        if tracer and not any(
            each.answer.known and each.counts.steps for each in tracer.answers(cases, steps_for(cases))
        ):
            tracer.close()
            return None
        return tracer
