"""The guide that makes a hunt a search for the inputs which work one program hardest."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice, takewhile

import numpy as np

from ...generators.families import keyed_rng
from ...generators.sketch import Sketch
from ...generators.symmetry import SYMMETRIES, turned
from ...model.batch import Batch
from ...programs.build.tracing import can_trace, traced_server
from ...search.annealing import anneal, starting_points
from ...search.archive import Archive, Candidate, covering
from ...search.chains import Scored
from ...search.climbing import climb, measure_all, targets
from ...search.observer import Observer
from ...search.traits import WORK
from ..examination import Examination
from ..guiding import Guide
from ..plan import Block, Origin, Task
from ..screening import Outcome
from .result import Hardest

HARDEN = "harden"
# The problem's own goals are far cheaper to climb than a program, and their best cases are good guesses.
GOAL_SHARE = 0.35
# For a problem that brings no hard boards: the study's share, its generations, and its designs at each size.
STUDY_SHARE, GENERATIONS, DESIGNS = 0.15, 4, 12


class Climber(Guide):
    def __init__(self, exam: Examination, result: Hardest, keep: int, stored: Sequence[Batch]) -> None:
        super().__init__(exam.judge, exam.options.seed, exam.budget, HARDEN)
        assert exam.solution
        self.result, self._keep, self._stored, self._jobs = result, keep, stored, exam.options.jobs
        built, self._rng = exam.solution.built, keyed_rng(exam.options.seed, HARDEN)
        if server := built.native and traced_server(built, peaks=False):
            server.close()
            result.goal = "edges"
        elif built.native:
            exam.report.note("this compiler cannot count edges, so CPU time guides the search")
        self.observer = Observer(self.setup, built if can_trace(built) else None, traces_oracle=not server, peaks=False)
        self.best: Scored | None = None
        self._archive, self._studying = Archive(), False
        self._sanitized: set[bytes] = set()

    @property
    def share(self) -> float:
        return 1

    def tasks(self) -> Iterator[Task | None]:
        families, seconds = self.setup.families, self.budget.seconds
        if not self.setup.problem.textbook:
            yield from self._learned_designs()
        ask = partial(self.setup.oracle.ask, budget=self.budget.stage(seconds).share(seconds / 15))
        hard = [families.draw(name, self._rng, 4, ask=ask) for name in families.hard]
        count = min(600, families.cases_per_batch_of(families.middling))
        sample = families.sample(self._rng, count, evenness=1, cells=families.middling, ask=ask)
        yield from self._measure(_singly(*self._stored, *hard, sample), seconds / 15)
        yield from self._best_of_goals()
        while True:
            if not self._archive.holders:
                yield from self._measure(_singly(families.sample(self._rng, count, ask=ask)), seconds / 15)
                continue
            chosen = targets(self._archive, self._rng, 2)
            yield self._searching(partial(climb, self._archive.records.copy(), chosen, self._rng.spawn(1)[0]))

    def learn(self, outcome: Outcome) -> None:
        if self._studying:
            super().learn(outcome)
        else:
            self.take(outcome.found)

    def take(self, found: Iterable[Candidate]) -> None:
        for each in found:
            assert each.case
            self._archive.offer(each := replace(each, case=(case := each.case.under(self.setup.problem.format))))
            scored = Scored(case, np.array([int(each.traits.value(WORK))]))
            self.best = Scored.best_of([scored, self.best or scored], self._keep)
        if self.best:
            self.result.advance(self.best.cases, self.best.scores[0].item(), self.budget.elapsed)
        spent = f"{self.budget.elapsed:.0f} of {self.budget.seconds:g} s"
        self.status = f"{self.result.goal}: best {self.result.score:,} after {spent}"

    def for_sanitizers(self) -> list[Task]:
        blocks = (Block(Origin.LEARNED_BOARDS, HARDEN, 0, case=case) for case in islice(self.unsanitized(), 1))
        return [Task((block,), 1, 1) for block in blocks]

    def unsanitized(self) -> Iterator[Batch]:
        """An overrun need not change an answer. The cases for the edges that grew most come first."""
        archive = self._archive
        promise = np.log1p(archive.records) * (0.1 + np.minimum(archive.growth, 1))
        for edge in sorted(archive.holders, key=lambda edge: -promise[edge]):
            if (case := archive.holders[edge].case) and (key := case.keys()[0]) not in self._sanitized:
                self._sanitized.add(key)
                yield case

    def _learned_designs(self) -> Iterator[Task | None]:
        self._studying, self.status = True, "studying the problem"
        budget = self.budget.share(STUDY_SHARE * self.budget.seconds)
        for study_rounds in takewhile(lambda _: not budget.over, self.study.generations(GENERATIONS)):
            yield from self._study(study_rounds, seconds=budget.left)
        self._studying = False
        designs = [each.design for each in covering(self.study.designs.each(), DESIGNS, {WORK: 5}) if each.design]
        for cells in self.rungs:
            yield from self._measure([Sketch(design, cells) for design in designs], self.budget.seconds / 10)

    def _best_of_goals(self) -> Iterator[Task | None]:
        """Annealing runs no program, so the hunt's own workers wait for it."""
        problem = self.setup.problem
        for index, goal in enumerate(problem.goals):
            found: list[Scored] = []
            seconds = GOAL_SHARE * self.budget.seconds / len(problem.goals)
            starts = starting_points(self.setup, goal, self._rng, self.budget.share(seconds / 20))
            anneal(self.setup, self._jobs, index, starts, self.budget.share(seconds), 2, self._rng, found.append)
            turns = Batch.join([turned(Scored.best_of(found, 1).cases, turn) for turn in range(SYMMETRIES)])
            yield from self._measure(_singly(turns[problem.legal_mask(turns)]), seconds / 4)

    def _measure(self, starts: Sequence[Batch | Sketch], seconds: float) -> Iterator[Task | None]:
        shares = (starts[first :: self._jobs] for first in range(self._jobs))
        records = self._archive.records.copy()
        return self._run([self._searching(partial(measure_all, records, share, seconds)) for share in shares])


def _singly(*batches: Batch) -> list[Batch]:
    return [case.cropped() for cases in batches for case in cases.chunks(1)]
