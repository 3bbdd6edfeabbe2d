"""Observes cases: the oracle's answer and counts, the solution's counts, and whether the two agree."""

import os
from dataclasses import dataclass, field
from math import inf
from typing import NamedTuple

import numpy as np

from ..core.arrays import Array
from ..draws.generator import Generator
from ..judging.budget import Budget
from ..judging.setup import ProblemSetup
from ..judging.verdict import Verdict, verdict_of
from ..model.answers import UNASKED, Answer, Answers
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
    # Whether the solution's run came to its end.
    finished: bool = False


def steps_for(cases: Batch) -> Array:
    return np.asarray(LEAST_STEPS + STEPS_PER_CELL * cases.bulks)


@dataclass
class Observer:
    """Each process makes its own tracers, when it first needs them."""

    setup: ProblemSetup
    # A solution that can be traced.
    solution: Built | None = None
    traces_oracle: bool = True
    # Whether the largest values are noted, besides the edges. That about halves the speed.
    peaks: bool = True
    # For one question to an oracle that is not traced.
    oracle_seconds: float = inf
    # The user's, for a search of its draws.
    generator: Generator | None = None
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

    def observe(
        self, cases: Batch, budget: Budget, steps: Array | None = None, asking: bool = True
    ) -> list[Observation]:
        """The oracle may take so many `steps`. Unless `asking`, only the solution runs."""
        if not len(cases):
            return []
        steps = steps_for(cases) if steps is None else steps
        said = self.ask(cases, steps, budget) if asking else [Traced(UNASKED, NONE)] * len(cases)
        tracer, allowed = self.tracers[0], np.minimum(steps_for(cases), MOST_SOLUTION_STEPS).tolist()
        runs = map(tracer.run, render_each(cases), allowed) if tracer else [(None, NONE)] * len(cases)
        return [
            self._observation(cases, index, *oracle, *solution)
            for index, (oracle, solution) in enumerate(zip(said, runs, strict=True))
        ]

    def ask(self, cases: Batch, allowed: Array, budget: Budget | None = None) -> list[Traced]:
        oracle, tracer = self.setup.oracle, self.tracers[1]
        if tracer is None:
            return [
                Traced(answer, NONE)
                for answer in oracle.ask(cases, budget and budget.share(self.oracle_seconds)).each()
            ]
        said = tracer.answers(cases, allowed)
        answers = oracle.worded(Answers.listed(cases.format, (each.answer for each in said)))
        return [Traced(answer, each.counts) for answer, each in zip(answers.each(), said, strict=True)]

    def _observation(
        self, cases: Batch, index: int, answer: Answer, oracle: Traits, run: Run | None, solution: Traits
    ) -> Observation:
        values: dict[int, float] = {traits.WORK: solution.steps, traits.ORACLE_WORK: oracle.steps}
        if answer.known:
            values |= traits.of_answer(answer, oracle.steps or solution.steps or int(cases.bulks[index]))
        verdict = self.verdict(cases, index, answer, run) if run else None
        values[traits.BROKE] = verdict is Verdict.RUNTIME_ERROR
        # A run that was stopped for its steps has only shown that it is costly.
        compared = run and run.stopped != "time" and (answer.known or verdict is Verdict.RUNTIME_ERROR)
        agreed = verdict is Verdict.PASS if compared else None
        parts = [
            Traits.of({key: value for key, value in values.items() if value}),
            solution.moved_to(traits.SOLUTION),
            oracle.moved_to(traits.ORACLE),
        ]
        return Observation(
            Traits.join(parts), answer, agreed, run.seconds if run else 0.0, bool(run and not run.stopped)
        )

    def verdict(self, cases: Batch, index: int, answer: Answer, run: Run) -> Verdict:
        """With no answer a run can only break off, or pass."""
        if run.status or run.stopped or not answer.known:
            return verdict_of(run, None)
        right = Answers.listed(cases.format, [answer])
        return verdict_of(run, self.setup.comparer.mismatch(cases[index], right, run.output))

    def _oracle_tracer(self) -> Tracer | None:
        """None for an oracle that cannot be traced, such as a numba function, which fails or counts nothing."""
        tracer, cases = oracle_tracer(self.setup, self.peaks), self.setup.families.lightest[:3]
        if tracer and not any(
            each.answer.known and each.counts.steps for each in tracer.answers(cases, steps_for(cases))
        ):
            tracer.close()
            return None
        return tracer
