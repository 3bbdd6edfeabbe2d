"""Hands a plan's tasks to workers until something fails or the budget ends."""

import time
from collections import Counter, deque
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass, field, replace
from math import inf

from ..failure.slowness import probe_seconds
from ..judging.judges import Trial
from ..model.batch import Batch
from ..programs.run.workers import Workers
from .options import Options
from .plan import EXHAUSTIVE, Plan, Task
from .report import Verdict
from .screening import Job, Outcome, screen
from .session import Findings

SANITIZED_SHARE = 0.25
# Sanitizers slow a program about fivefold, so their blocks stay small.
SANITIZED_WORK = 0.004
SANITIZED_ROUNDS_AT_LEAST = 2
POLL_SECONDS = 0.05
THROTTLE = 8
MOST_SLOW_PROBES = 3
MOST_SHOWN_ANSWERS = 50


@dataclass
class _Lane:
    """One build's pass through the plan. Results are taken in order, so the jobs do not affect them."""

    tasks: Iterator[Task]
    sanitized: bool = False
    running: deque[tuple[Job, Future[Outcome]]] = field(default_factory=deque)
    planned: int = 0
    seconds: float = 0.0
    round: int = 0
    legal_files_only: bool = False
    over: bool = False


class Hunt:
    def __init__(self, plan: Plan, findings: Findings, options: Options) -> None:
        self.plan, self.findings, self.options = plan, findings, options
        self.judge, self.report = findings.judge, findings.report
        self.slowest: tuple[float, Batch] | None = None
        self._main = _Lane(plan.tasks(), planned=self.report.cases)
        # Hard boards are what fills arrays, so the sanitizers meet them early.
        self._extra = _Lane(replace(plan, most_work=SANITIZED_WORK, hard_in_first_rounds=3).tasks(), sanitized=True)
        self._answers = Counter(self.report.coverage.answers)
        self._families = Counter(self.report.coverage.families)
        self._shares: dict[str, float] = {}
        self._probes = self._skipped = 0
        self._deadline = inf

    def run(self, started: float) -> None:
        self._deadline = started + self.options.budget
        try:
            with Workers(self.options.jobs, (self.plan, self.judge)) as workers:
                self._run_until_over(workers)
                self.report.seconds = round(time.monotonic() - started, 3)
                self._finish_sanitizers(workers)
        finally:
            self.report.seconds = self.report.seconds or round(time.monotonic() - started, 3)
            self._summarize()

    def _run_until_over(self, workers: Workers) -> None:
        main, extra = self._main, self._extra
        while not self.findings.decisive and not self._enough(main) and not self._out_of_time():
            # One job more than there are workers, so that none waits for this loop.
            while len(self._unfinished()) <= self.options.jobs and len(main.running) < 16 * self.options.jobs:
                self._submit(workers, extra if self._sanitizers_due() else main)
            wait(self._unfinished(), POLL_SECONDS, FIRST_COMPLETED)
            self._collect(workers, main)
            self._collect(workers, extra)
            self.options.progress(f"{self.report.cases:,} cases")
        # At the deadline order no longer matters, and a failure behind a slow task must not be lost.
        if not self._enough(main):
            for job, future in main.running:
                if future.done() and not self.findings.decisive:
                    self._take(main, job, future.result())

    def _finish_sanitizers(self, workers: Workers) -> None:
        """However short the budget, the sanitizers see the first rounds. A count gives them a share of it."""
        extra, wanted = self._extra, SANITIZED_SHARE * self._main.planned if self.options.budget == inf else 0
        self._deadline = inf
        while not (self.findings.found or extra.over) and self.findings.sanitized(wait=True):
            if extra.round >= SANITIZED_ROUNDS_AT_LEAST and extra.planned >= wanted:
                break
            while len(extra.running) < self.options.jobs:
                self._submit(workers, extra)
            wait([extra.running[0][1]])
            self._collect(workers, extra)

    def _out_of_time(self) -> bool:
        """However short the budget, a pass has seen every family once."""
        return time.monotonic() >= self._deadline and (self._main.round > 0 or bool(self.findings.found))

    def _enough(self, lane: _Lane) -> bool:
        return not lane.sanitized and lane.planned >= (self.options.cases or inf)

    def _unfinished(self) -> list[Future[Outcome]]:
        return [future for lane in (self._main, self._extra) for _, future in lane.running if not future.done()]

    def _sanitizers_due(self) -> bool:
        main, extra = self._main, self._extra
        if self.options.budget == inf or extra.over or extra.running or self.findings.found:
            return False
        return extra.seconds <= SANITIZED_SHARE * (main.seconds + extra.seconds) and bool(self.findings.sanitized())

    def _submit(self, workers: Workers, lane: _Lane) -> None:
        task = next(lane.tasks)
        job = Job(
            task,
            sanitized=self.findings.sanitized() if lane.sanitized else None,
            legal_files_only=lane.legal_files_only,
            share=min(self._shares.get(block.source, 1.0) for block in task.blocks),
            # Once a program is known to hang, waiting for it teaches nothing.
            seconds=2 * probe_seconds(self.judge) if self.findings.verdict is Verdict.TIME_LIMIT else None,
            deadline=self._deadline - 0.2 * (self.judge.slowdown > 1) if task.round else inf,
        )
        lane.running.append((job, workers.submit(screen, job)))

    def _collect(self, workers: Workers, lane: _Lane) -> None:
        while lane.running and lane.running[0][1].done() and not (self.findings.decisive or self._enough(lane)):
            job, future = lane.running.popleft()
            outcome = future.result()
            room = inf if lane.sanitized else (self.options.cases or inf) - lane.planned
            if outcome.planned > room:
                again: Job | None = replace(job, most_cases=int(room))
            else:
                again = None if lane.over else self._take(lane, job, outcome)
            if again:
                lane.running.appendleft((again, workers.submit(screen, again)))

    def _take(self, lane: _Lane, job: Job, outcome: Outcome) -> Job | None:
        """Counts an outcome, or returns the job to run in its place."""
        failure = outcome.failure
        lane.seconds += outcome.seconds
        if failure and failure.broke:
            oversized = len(failure.cases) > self.judge.most
            origin = next((name for name, count in reversed(outcome.families.items()) if count), "")
            confirmed = not (oversized and lane.legal_files_only) and self.findings.examine(failure, origin)
            if oversized and not confirmed:
                lane.legal_files_only = True
                return replace(job, legal_files_only=True)
            lane.over = lane.sanitized and confirmed
        lane.planned, lane.round = lane.planned + outcome.planned, job.task.round
        if lane.sanitized:
            self.report.coverage.sanitizers = True
            return None
        self._count(job, outcome)
        if failure and not failure.broke:
            self._slow_down(job, failure)
        return None

    def _count(self, job: Job, outcome: Outcome) -> None:
        self.report.cases += outcome.compared
        self.report.coverage.solution_seconds += outcome.solution_seconds
        self._families += outcome.families
        self._answers += outcome.answers
        if len(self._answers) > 20 * MOST_SHOWN_ANSWERS:
            self._answers = Counter(dict(self._answers.most_common(MOST_SHOWN_ANSWERS)))
        if not (outcome.failure and outcome.failure.broke):
            self._skipped += outcome.planned - outcome.compared
        block = job.task.blocks[0]
        whole = not outcome.failure and job.share == 1 and not job.most_cases
        whole &= outcome.compared == block.count or (bool(self.plan.problem.legal) and job.deadline > time.monotonic())
        if block.source == EXHAUSTIVE and whole and block.index == self.findings.known_right:
            self.findings.known_right += block.count
        if outcome.slowest and (self.slowest is None or outcome.slowest[0] > self.slowest[0]):
            self.slowest = outcome.slowest
        if outcome.untidy:
            self.report.note("the output differs from the expected in whitespace, which some judges refuse")

    def _slow_down(self, job: Job, timed_out: Trial) -> None:
        """Looks for a single case that is too slow, and gives these families fewer cases from now on."""
        for block in job.task.blocks:
            self._shares[block.source] = job.share / THROTTLE
        alone = len(timed_out.cases) == 1
        if not self.findings.found and (alone or self._probes < MOST_SLOW_PROBES):
            self._probes += not alone
            self.findings.examine_slowness(timed_out, job.task.blocks[0].source)

    def _summarize(self) -> None:
        coverage = self.report.coverage
        coverage.families = dict(self._families)
        coverage.answers = dict(self._answers.most_common(MOST_SHOWN_ANSWERS))
        shapes = self.plan.mix.enumeration.shapes_within(self.findings.known_right)
        coverage.exhausted = [f"{rows}x{cols}" for rows, cols in shapes]
        coverage.solution_seconds = round(coverage.solution_seconds, 3)
        if self._skipped and not self.findings.found:
            self.report.note(f"{self._skipped:,} cases were left out, because the program is slow on their kind")
