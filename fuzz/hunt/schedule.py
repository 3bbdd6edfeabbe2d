"""The one hunt loop. It hands a plan's tasks to workers, and yields each failure that stands on a legal file."""

import time
from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass, field, replace
from math import inf
from typing import NamedTuple

from ..failure.isolation import isolate
from ..judging.judges import Judge
from ..judging.sanitizing import Sanitizers
from ..judging.trial import Sighting
from ..judging.verdict import Verdict
from ..programs.run.workers import Workers
from .coverage import Tally
from .exploring import Explorer
from .options import Budget, silent
from .plan import LEAST_TASK_WORK, Plan, Source, Task
from .screening import Job, Outcome, run_job

SANITIZED_SHARE, SANITIZED_SHARE_AT_FIRST, SANITIZED_SHARE_BESIDE_EXPLORER = 0.25, 0.6, 0.12
# Sanitizers slow a program about fivefold, so their blocks stay small.
SANITIZED_WORK = 0.004
SANITIZED_ROUNDS_AT_LEAST, SANITIZED_OVERTIME = 2, 2.0
# So many runs of the sanitizer build may die or hang before it has finished one.
SANITIZED_FALSE_STARTS = 2
POLL_SECONDS = 0.05
THROTTLE = 8
# Most faults show in the first rounds, so exploring waits for those, or for this share of the time.
EXPLORING_FROM_ROUND, EXPLORING_AT_LATEST = 2, 0.12
# For each worker: results that wait for an earlier one.
MOST_RUNNING = 16
MOST_KEPT_TIME_OUTS = 12


class _Running(NamedTuple):
    lane: "_Lane"
    job: Job
    future: Future[Outcome]


@dataclass(eq=False)
class _Lane:
    """One build's pass through some tasks. Results are taken in order, so the jobs do not affect them."""

    # After a None, the next task needs the results so far.
    tasks: Iterator[Task | None]
    sanitized: bool = False
    running: deque[_Running] = field(default_factory=deque)
    planned: int = 0
    work: float = 0.0
    # Nominal seconds that were handed out, and real ones that were used.
    given: float = 0.0
    seconds: float = 0.0
    round: int = 0
    legal_files_only: bool = False
    over: bool = False
    waiting: bool = False

    @property
    def own(self) -> list[_Running]:
        return [each for each in self.running if each.lane is self]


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
    explorer: Explorer | None = None
    # Ends the hunt at once.
    void: Callable[[], bool] = lambda: False

    def __post_init__(self) -> None:
        # When the plain build's pass ended, by `time.monotonic`.
        self.ended: float | None = None
        self._timed = self.budget.seconds < inf
        self._main = _Lane(self.plan.tasks(self.judge.time.start_work), planned=self.tally.cases)
        # Without a clock the two lanes share one queue, so that their results have one order.
        guided = self.explorer.tasks() if self.explorer else iter(())
        self._guided = _Lane(guided, running=deque() if self._timed else self._main.running)
        self._extra = _Lane(self._sanitized_tasks(), True)
        self._deadline = self.started + self.budget.seconds
        # However short the budget, a pass should have seen every family once.
        self._overtime_ends = self._deadline + self.judge.time.overtime()
        self._shares: dict[str, float] = {}
        self._fingerprints: set[int] = set()
        self._rounds_given = 0

    def failures(self) -> Generator[Sighting, None, None]:
        """Close it to end the hunt early."""
        main, lanes = self._main, (self._main, self._guided, self._extra)
        with Workers(self.jobs, (self.plan, self.judge, self.explorer and self.explorer.lab)) as workers:
            while not self._counted_out(main) and not self._out_of_time():
                # One job more than there are workers, so that none waits for this loop.
                while len(self._unfinished()) <= self.jobs and (lane := self._lane_due()):
                    self._submit(workers, lane)
                wait(self._unfinished(), POLL_SECONDS, FIRST_COMPLETED)
                for lane in lanes:
                    yield from self._collect(workers, lane)
                self.progress(f"{self.tally.cases:,} cases")
                if self.void():
                    return
            for lane in lanes[:2]:
                yield from self._stragglers(workers, lane)
            self.ended = time.monotonic()
            yield from self._finish_sanitizers(workers)

    def _sanitized_tasks(self) -> Iterator[Task]:
        # Hard boards are what fills arrays, so the sanitizers meet them early.
        for task in replace(self.plan, most_work=SANITIZED_WORK, hard_in_first_rounds=3).tasks():
            yield task
            if self.explorer and task.round >= SANITIZED_ROUNDS_AT_LEAST - 1:
                yield from (replace(each, round=task.round) for each in self.explorer.for_sanitizers())

    def _stragglers(self, workers: Workers, lane: _Lane) -> Iterator[Sighting]:
        """A run that is under way at the deadline may be the one that hangs, so it is heard out."""
        time_policy = self.judge.time
        abandon_at = time.monotonic() + time_policy.asleep(max(time_policy.limit, time_policy.screening))
        while lane.running and not self._counted_out(lane):
            _, job, future = lane.running[0]
            # A study may still be waiting for its build.
            if not wait([future], 0 if job.task.study else max(abandon_at - time.monotonic(), 0)).done:
                lane.running.popleft()
                if not job.task.study:
                    self.note(f"a block of {job.task.blocks[0].name} did not finish in time, and was abandoned")
            yield from self._collect(workers, lane)

    def _finish_sanitizers(self, workers: Workers) -> Iterator[Sighting]:
        """However short the budget, the sanitizers see the first rounds. A count gives them a share of it."""
        extra, timed = self._extra, self._timed
        if extra.over or not self.sanitizers.program(wait=True):
            return
        wanted = 0 if timed else SANITIZED_SHARE * self._main.planned
        ends = time.monotonic() + SANITIZED_OVERTIME if timed else inf
        while not extra.over and (extra.round < SANITIZED_ROUNDS_AT_LEAST or extra.planned < wanted):
            if time.monotonic() > ends and self.tally.sanitized:
                break
            while len(extra.running) < self.jobs:
                self._submit(workers, extra)
            wait([extra.running[0].future], POLL_SECONDS)
            yield from self._collect(workers, extra)

    def _out_of_time(self) -> bool:
        return time.monotonic() >= (self._deadline if self._main.round else self._overtime_ends)

    def _counted_out(self, lane: _Lane) -> bool:
        """The explorer's cases count with those of the main lane."""
        return not lane.sanitized and (self._main.planned >= self.budget.cases or self._main.work > self.budget.work)

    def _unfinished(self) -> list[Future[Outcome]]:
        lanes = self._main, self._guided, self._extra
        return [each.future for lane in lanes for each in lane.own if not each.future.done()]

    def _lane_due(self) -> _Lane | None:
        """None if results must come in first."""
        main, guided = self._main, self._guided
        if self._sanitizers_due():
            return self._extra
        late = time.monotonic() - self.started > EXPLORING_AT_LATEST * self.budget.seconds
        if self.explorer and (late or self._rounds_given >= EXPLORING_FROM_ROUND):
            spent = [self._spent(lane) for lane in (guided, main)]
            if spent[0] <= self.explorer.share * sum(spent):
                if not (guided.waiting and guided.own):
                    return guided if len(guided.running) < MOST_RUNNING * self.jobs else None
                if not self._timed:
                    return None
        return main if len(main.running) < MOST_RUNNING * self.jobs else None

    def _spent(self, lane: _Lane) -> float:
        return lane.seconds + sum(each.job.task.work for each in lane.own) / 2 if self._timed else lane.given

    def _sanitizers_due(self) -> bool:
        extra, seconds = self._extra, self._main.seconds + self._guided.seconds + self._extra.seconds
        if not self._timed or extra.over or extra.running:
            return False
        # The rounds that they must see belong inside the budget, and not after it.
        share = SANITIZED_SHARE_BESIDE_EXPLORER if self.explorer else SANITIZED_SHARE
        share = share if extra.round >= SANITIZED_ROUNDS_AT_LEAST else SANITIZED_SHARE_AT_FIRST
        return extra.seconds <= share * seconds and bool(self.sanitizers.program())

    def _submit(self, workers: Workers, lane: _Lane) -> None:
        task, limit = next(lane.tasks), self.judge.time.limit
        lane.waiting = task is None
        if task is None:
            return
        lane.given += max(task.work, LEAST_TASK_WORK)
        if lane is self._main:
            self._rounds_given = task.round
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
        lane.running.append(_Running(lane, job, workers.submit(run_job, job)))

    def _collect(self, workers: Workers, queue: _Lane) -> Iterator[Sighting]:
        while queue.running and queue.running[0].future.done() and not self._counted_out(queue):
            lane, job, future = queue.running.popleft()
            outcome, again, failure = future.result(), None, None
            if not lane.sanitized and outcome.planned > (room := self.budget.cases - self._main.planned):
                again = replace(job, cut_after=int(room))
            elif outcome.failure and not lane.over and self.wanted(outcome.failure.trial.verdict):
                oversized = not self.judge.is_legal_file(outcome.failure.trial.cases)
                failure = None if oversized and lane.legal_files_only else self._reproduced(lane, outcome.failure)
                if oversized and not failure:
                    lane.legal_files_only, again = True, replace(job, legal_files_only=True)
            if again:
                lane.running.appendleft(_Running(lane, again, workers.submit(run_job, again)))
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
        if lane.sanitized:
            lane.planned += outcome.planned
            tally.add(Tally(sanitized=outcome.tally.sanitized, unfinished=outcome.tally.unfinished))
            lane.over |= not tally.sanitized and tally.unfinished.total() >= SANITIZED_FALSE_STARTS
            return
        self._main.work += max(task.work, LEAST_TASK_WORK) * self.judge.time.slowdown**0.75
        if self.explorer and lane is self._guided:
            self.explorer.learn(outcome)
        if outcome.timed_out:
            self._slow_down(job, outcome.timed_out)
        if outcome.fingerprint is not None and self._is_repeat(outcome.fingerprint):
            return
        self._main.planned += outcome.planned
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
        if standing := judge.on_its_file(legal):
            return replace(sighting, trial=standing)
        note("a file failed case by case, but not against what the oracle prints for all of it, which alone counts")
    elif judge.is_legal_file(failure.cases):
        note(f"one run ended in {failure.verdict}, but no rerun of the same file did")
    else:
        note(
            f"it broke on a file of {len(failure.cases):,} cases, but not on a legal part of it "
            f"(at most {judge.cases_per_file} cases), so only legal files were used from then on"
        )
    return None
