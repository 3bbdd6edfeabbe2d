"""The one hunt loop. It hands a plan's tasks to workers, and yields each failure that stands on a legal file."""

import time
from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass, field, replace
from math import inf

from ..failure.isolation import isolate
from ..judging.judges import Judge
from ..judging.sanitizing import Sanitizers
from ..judging.trial import Sighting
from ..judging.verdict import Verdict
from ..programs.run.workers import Workers
from .coverage import Tally
from .options import Budget, silent
from .plan import LEAST_TASK_WORK, Plan, Source, Task
from .screening import Job, Outcome, run_job

SANITIZED_SHARE, SANITIZED_SHARE_AT_FIRST = 0.25, 0.6
# Sanitizers slow a program about fivefold, so their blocks stay small.
SANITIZED_WORK = 0.004
SANITIZED_ROUNDS_AT_LEAST, SANITIZED_OVERTIME = 2, 2.0
# So many runs of the sanitizer build may die or hang before it has finished one.
SANITIZED_FALSE_STARTS = 2
POLL_SECONDS = 0.05
THROTTLE = 8
MOST_KEPT_TIME_OUTS = 12


@dataclass
class _Lane:
    """One build's pass through the plan. Results are taken in order, so the jobs do not affect them."""

    tasks: Iterator[Task]
    sanitized: bool = False
    running: deque[tuple[Job, Future[Outcome]]] = field(default_factory=deque)
    planned: int = 0
    work: float = 0.0
    seconds: float = 0.0
    round: int = 0
    legal_files_only: bool = False
    over: bool = False


@dataclass
class Hunt:
    plan: Plan
    judge: Judge
    budget: Budget
    jobs: int = 1
    tally: Tally = field(default_factory=Tally)
    sanitizers: Sanitizers = field(default_factory=Sanitizers)
    # Runs that timed out. Looking into one takes seconds, so that waits until the answers have been looked at.
    time_outs: list[Sighting] = field(default_factory=list)
    # Failures of other kinds are not even reproduced.
    wanted: Callable[[Verdict], bool] = lambda _: True
    note: Callable[[str], None] = silent
    progress: Callable[[str], None] = silent
    started: float = field(default_factory=time.monotonic)

    def __post_init__(self) -> None:
        # When the plain build's pass ended, by `time.monotonic`.
        self.ended: float | None = None
        self._main = _Lane(self.plan.tasks(self.judge.time.start_work), planned=self.tally.cases)
        # Hard boards are what fills arrays, so the sanitizers meet them early.
        self._extra = _Lane(replace(self.plan, most_work=SANITIZED_WORK, hard_in_first_rounds=3).tasks(), True)
        self._deadline = self.started + self.budget.seconds
        # However short the budget, a pass should have seen every family once.
        self._overtime_ends = self._deadline + self.judge.time.overtime()
        self._shares: dict[str, float] = {}
        self._fingerprints: set[int] = set()

    def failures(self) -> Generator[Sighting, None, None]:
        """Close it to end the hunt early."""
        main, extra = self._main, self._extra
        with Workers(self.jobs, (self.plan, self.judge)) as workers:
            while not self._counted_out(main) and not self._out_of_time():
                # One job more than there are workers, so that none waits for this loop.
                while len(self._unfinished()) <= self.jobs and len(main.running) < 16 * self.jobs:
                    self._submit(workers, extra if self._sanitizers_due() else main)
                wait(self._unfinished(), POLL_SECONDS, FIRST_COMPLETED)
                yield from self._collect(workers, main)
                yield from self._collect(workers, extra)
                self.progress(f"{self.tally.cases:,} cases")
            yield from self._stragglers(workers)
            self.ended = time.monotonic()
            yield from self._finish_sanitizers(workers)

    def _stragglers(self, workers: Workers) -> Iterator[Sighting]:
        """A run that is under way at the deadline may be the one that hangs, so it is heard out."""
        main, time_policy = self._main, self.judge.time
        abandon_at = time.monotonic() + time_policy.asleep(max(time_policy.limit, time_policy.screening))
        while main.running and not self._counted_out(main):
            if not wait([main.running[0][1]], max(abandon_at - time.monotonic(), 0)).done:
                job, _ = main.running.popleft()
                self.note(f"a block of {job.task.blocks[0].name} did not finish in time, and was abandoned")
            yield from self._collect(workers, main)

    def _finish_sanitizers(self, workers: Workers) -> Iterator[Sighting]:
        """However short the budget, the sanitizers see the first rounds. A count gives them a share of it."""
        extra, timed = self._extra, self.budget.seconds < inf
        if extra.over or not self.sanitizers.program(wait=True):
            return
        wanted = 0 if timed else SANITIZED_SHARE * self._main.planned
        ends = time.monotonic() + SANITIZED_OVERTIME if timed else inf
        while not extra.over and (extra.round < SANITIZED_ROUNDS_AT_LEAST or extra.planned < wanted):
            if time.monotonic() > ends and self.tally.sanitized:
                break
            while len(extra.running) < self.jobs:
                self._submit(workers, extra)
            wait([extra.running[0][1]], POLL_SECONDS)
            yield from self._collect(workers, extra)

    def _out_of_time(self) -> bool:
        return time.monotonic() >= (self._deadline if self._main.round else self._overtime_ends)

    def _counted_out(self, lane: _Lane) -> bool:
        return not lane.sanitized and (lane.planned >= self.budget.cases or lane.work > self.budget.work)

    def _unfinished(self) -> list[Future[Outcome]]:
        return [future for lane in (self._main, self._extra) for _, future in lane.running if not future.done()]

    def _sanitizers_due(self) -> bool:
        main, extra = self._main, self._extra
        if self.budget.seconds == inf or extra.over or extra.running:
            return False
        # The rounds that they must see belong inside the budget, and not after it.
        share = SANITIZED_SHARE if extra.round >= SANITIZED_ROUNDS_AT_LEAST else SANITIZED_SHARE_AT_FIRST
        return extra.seconds <= share * (main.seconds + extra.seconds) and bool(self.sanitizers.program())

    def _submit(self, workers: Workers, lane: _Lane) -> None:
        task, limit = next(lane.tasks), self.judge.time.limit
        job = Job(
            task,
            sanitized=self.sanitizers.program() if lane.sanitized else None,
            legal_files_only=lane.legal_files_only,
            share=min(self._shares.get(block.name, 1.0) for block in task.blocks),
            wary=bool(self.time_outs),
            wary_alone=any(len(each.trial.cases) == 1 and each.trial.allowed >= limit for each in self.time_outs),
            budget_seconds=self.budget.seconds,
            deadline=inf if lane.sanitized else self._deadline if task.round else self._overtime_ends,
        )
        lane.running.append((job, workers.submit(run_job, job)))

    def _collect(self, workers: Workers, lane: _Lane) -> Iterator[Sighting]:
        while lane.running and lane.running[0][1].done() and not self._counted_out(lane):
            job, future = lane.running.popleft()
            outcome, again, failure = future.result(), None, None
            if not lane.sanitized and outcome.planned > (room := self.budget.cases - lane.planned):
                again = replace(job, cut_after=int(room))
            elif outcome.failure and not lane.over and self.wanted(outcome.failure.trial.verdict):
                oversized = not self.judge.is_legal_file(outcome.failure.trial.cases)
                failure = None if oversized and lane.legal_files_only else self._reproduced(lane, outcome.failure)
                if oversized and not failure:
                    lane.legal_files_only, again = True, replace(job, legal_files_only=True)
            if again:
                lane.running.appendleft((again, workers.submit(run_job, again)))
                continue
            self._count(lane, job, outcome)
            if failure:
                lane.over = lane.sanitized
                yield failure

    def _reproduced(self, lane: _Lane, sighting: Sighting) -> Sighting | None:
        judge = (lane.sanitized and self.sanitizers.judge()) or self.judge
        return reproduced(judge, sighting, self.note)

    def _count(self, lane: _Lane, job: Job, outcome: Outcome) -> None:
        task, tally = job.task, self.tally
        lane.seconds, lane.round = lane.seconds + outcome.seconds, task.round
        lane.work += max(task.work, LEAST_TASK_WORK) * self.judge.time.slowdown**0.75
        if lane.sanitized:
            lane.planned += outcome.planned
            tally.add(Tally(sanitized=outcome.tally.sanitized, unfinished=outcome.tally.unfinished))
            lane.over |= not tally.sanitized and tally.unfinished.total() >= SANITIZED_FALSE_STARTS
            return
        if outcome.timed_out:
            self._slow_down(job, outcome.timed_out)
        if outcome.fingerprint is not None and self._is_repeat(outcome.fingerprint):
            return
        lane.planned += outcome.planned
        tally.add(outcome.tally)
        block = task.blocks[0]
        whole = not job.cut_after and not outcome.failure and outcome.tally.drawn == outcome.tally.compared
        if block.source is Source.EXHAUSTIVE and outcome.tally.drawn and whole and block.index == tally.known_right:
            tally.known_right += block.count

    def _is_repeat(self, fingerprint: int) -> bool:
        repeat = fingerprint in self._fingerprints
        self._fingerprints.add(fingerprint)
        self.tally.generated_files += 1
        self.tally.repeated_files += repeat
        return repeat

    def _slow_down(self, job: Job, timed_out: Sighting) -> None:
        """Gives these families fewer cases from now on. Time-outs on small boards are kept, as likelier hangs."""
        # A stored file fails as a whole, so it is never cut.
        for block in job.task.blocks if job.task.source is not Source.CORPUS else ():
            self._shares[block.name] = job.share / THROTTLE
        self._main.work += self.budget.work / 4 if self.budget.work < inf else 0
        self.time_outs.append(timed_out)
        self.time_outs.sort(key=lambda each: (each.trial.allowed < self.judge.time.limit, each.trial.cases.sizes.max()))
        del self.time_outs[MOST_KEPT_TIME_OUTS:]


def reproduced(judge: Judge, sighting: Sighting, note: Callable[[str], None]) -> Sighting | None:
    """The failure on a legal file of its own; or None, and a note."""
    failure = sighting.trial
    if legal := isolate(judge, failure):
        return replace(sighting, trial=legal)
    if judge.is_legal_file(failure.cases):
        note(f"one run ended in {failure.verdict}, but no rerun of the same file did")
    else:
        note(
            f"it broke on a file of {len(failure.cases):,} cases, but not on a legal part of it "
            f"(at most {judge.cases_per_file} cases), so only legal files were used from then on"
        )
    return None
