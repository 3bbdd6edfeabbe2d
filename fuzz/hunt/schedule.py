"""The one hunt loop. It hands a plan's tasks to workers, and yields each failure that stands on a legal file."""

from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass, field, replace
from math import inf
from typing import NamedTuple

from ..failure.isolation import isolate
from ..judging.budget import Budget
from ..judging.judges import Judge
from ..judging.sanitizing import Sanitizers
from ..judging.trial import Suspicion
from ..judging.verdict import Verdict
from ..programs.run.workers import Workers
from .coverage import Tally
from .guiding import Guide
from .options import silent
from .plan import LEAST_TASK_WORK, Origin, Plan, Task
from .report import FEW_CASES
from .screening import Job, Outcome, run_job

SANITIZED_SHARE, SANITIZED_SHARE_AT_FIRST, SANITIZED_SHARE_BESIDE_GUIDE = 0.25, 0.6, 0.12
# Sanitizers slow a program about fivefold, so their blocks stay small.
SANITIZED_WORK = 0.004
SANITIZED_ROUNDS_AT_LEAST, SANITIZED_OVERTIME = 2, 2.0
# So many runs of the sanitizer build may die or hang before it has finished one.
SANITIZED_FALSE_STARTS = 2
# On a generator's files their build starts after so many seconds.
SANITIZED_FROM = 1.0
POLL_SECONDS = 0.05
THROTTLE = 8
# Most faults show in the first rounds, so a guide waits for those, or for this share of the time.
GUIDED_FROM_ROUND, GUIDED_AT_LATEST = 2, 0.12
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
    # Nominal seconds that were handed out, and real ones that were used.
    given: float = 0.0
    seconds: float = 0.0
    round: int = 0
    legal_files_only: bool = False
    over: bool = False
    waiting: bool = False
    # The next task, if it has had to wait.
    held: Task | None = None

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
    time_outs: list[Suspicion] = field(default_factory=list)
    # Failures of other kinds are not even reproduced.
    wanted: Callable[[Verdict], bool] = lambda _: True
    note: Callable[[str], None] = silent
    progress: Callable[[str], None] = silent
    guide: Guide | None = None
    # Ends the hunt at once.
    void: Callable[[], bool] = lambda: False

    def __post_init__(self) -> None:
        # How far into the budget the plain build's pass ended.
        self.ended: float | None = None
        self._timed = not self.budget.counted
        self._main = _Lane(self.plan.tasks(self.judge.time.start_work), planned=self.tally.cases)
        # Without a clock the two lanes share one queue, so that their results have one order.
        guided = self.guide.tasks() if self.guide else iter(())
        self._guided = _Lane(guided, running=deque() if self._timed else self._main.running)
        self._extra = _Lane(self._sanitized_tasks(), True)
        # However short the budget, a pass should have seen every family once.
        self._with_overtime = self.budget.seconds + self.judge.time.overtime()
        self._shares: dict[str, float] = {}
        self._fingerprints: set[int] = set()
        self._rounds_given = 0

    def failures(self) -> Generator[Suspicion, None, None]:
        """Close it to end the hunt early."""
        main, lanes = self._main, (self._main, self._guided, self._extra)
        with Workers(self.jobs, (self.plan, self.judge, self.guide and self.guide.observer)) as workers:
            while not self._counted_out(main) and not self._out_of_time():
                # One job more than there are workers, so that none waits for this loop.
                while len(self._unfinished()) <= self.jobs and (lane := self._lane_due()):
                    if not self._submit(workers, lane):
                        break
                wait(self._unfinished(), POLL_SECONDS, FIRST_COMPLETED)
                for lane in lanes:
                    yield from self._collect(workers, lane)
                self.progress((self.guide and self.guide.status) or f"{self.tally.cases:,} cases")
                if self.void():
                    return
            for lane in lanes[:2]:
                yield from self._stragglers(workers, lane)
            self.ended = self.budget.elapsed
            yield from self._finish_sanitizers(workers)

    def _sanitized_tasks(self) -> Iterator[Task]:
        # Hard boards are what fills arrays, so the sanitizers meet them early.
        for task in replace(self.plan, most_work=SANITIZED_WORK, hard_in_first_rounds=3).tasks():
            yield task
            if self.guide and task.round >= SANITIZED_ROUNDS_AT_LEAST - 1:
                yield from (replace(each, round=task.round) for each in self.guide.for_sanitizers())

    def _stragglers(self, workers: Workers, lane: _Lane) -> Iterator[Suspicion]:
        """A run that is under way at the deadline may be the one that hangs, so it is waited for."""
        time_policy = self.judge.time
        waiting = self.budget.stage(time_policy.asleep(max(time_policy.limit, time_policy.screening)))
        while lane.running and not self._counted_out(lane):
            _, job, future = lane.running[0]
            # A study may still be waiting for its build.
            if not wait([future], 0 if job.task.search else max(waiting.left, 0)).done:
                lane.running.popleft()
                if not job.task.search:
                    self.note(f"a block of {job.task.blocks[0].name} did not finish in time, and was abandoned")
            yield from self._collect(workers, lane)

    def _finish_sanitizers(self, workers: Workers) -> Iterator[Suspicion]:
        """However short the budget, the sanitizers see the first rounds. A count gives them a share of it."""
        extra, timed = self._extra, self._timed
        if extra.over or not self.sanitizers.program(wait=True):
            return
        wanted = 0 if timed else SANITIZED_SHARE * self._main.planned
        overtime = self.budget.stage(SANITIZED_OVERTIME if timed else inf)

        def needs_more() -> bool:
            """Even if all that is under way turns out as large as it can be, so that no task is run in vain."""
            tasks = [each.job.task for each in extra.running]
            last_round = tasks[-1].round if tasks else extra.round
            return last_round < SANITIZED_ROUNDS_AT_LEAST or extra.planned + sum(t.most_cases for t in tasks) < wanted

        while not extra.over and (extra.round < SANITIZED_ROUNDS_AT_LEAST or extra.planned < wanted):
            if overtime.late and self.tally.sanitized:
                break
            while len(extra.running) < self.jobs and needs_more():
                self._submit(workers, extra)
            wait([extra.running[0].future], POLL_SECONDS)
            yield from self._collect(workers, extra)

    def _out_of_time(self) -> bool:
        return self.budget.elapsed >= self._seconds_for(self._main.round)

    def _seconds_for(self, round_number: int) -> float:
        seconds = self.budget.seconds if round_number else self._with_overtime
        return max(seconds, self.budget.longest) if self.budget.longest and self._has_too_few_cases() else seconds

    def _has_too_few_cases(self) -> bool:
        """A generator should also have printed what it would for a shell loop. Its repeats show that it has no more."""
        tally, pace = self.tally, self.plan.problem.inferred.pace
        if any(each.trial.allowed >= self.judge.time.limit for each in self.time_outs):
            return False
        if pace:
            return tally.generated_files < pace.loop_files or max(tally.cases, tally.generated_files) < FEW_CASES
        return tally.cases < FEW_CASES and not tally.has_exhausted(self.judge)

    def _counted_out(self, lane: _Lane) -> bool:
        """Whether its further results are to be ignored. A guide's cases count with those of the main lane."""
        if lane.sanitized:
            return lane.over
        return self._main.planned >= self.budget.cases or self.budget.spent > self.budget.work

    def _unfinished(self) -> list[Future[Outcome]]:
        lanes = self._main, self._guided, self._extra
        return [each.future for lane in lanes for each in lane.own if not each.future.done()]

    def _lane_due(self) -> _Lane | None:
        """The lane whose task is next, or None if results must come in first."""
        main, guided = self._main, self._guided
        if self._sanitizers_due():
            return self._extra
        late = self.budget.elapsed > GUIDED_AT_LATEST * self.budget.seconds
        if self.guide and self.guide.share and (late or self._rounds_given >= GUIDED_FROM_ROUND):
            spent = [self._spent(lane) for lane in (guided, main)]
            if spent[0] <= self.guide.share * sum(spent):
                if not (guided.waiting and guided.own):
                    return guided if len(guided.running) < MOST_RUNNING * self.jobs else None
                if not self._timed or self.guide.share == 1:
                    return None
        return main if len(main.running) < MOST_RUNNING * self.jobs else None

    def _spent(self, lane: _Lane) -> float:
        return lane.seconds + sum(each.job.task.work for each in lane.own) / 2 if self._timed else lane.given

    def _sanitizers_due(self) -> bool:
        extra, seconds = self._extra, self._main.seconds + self._guided.seconds + self._extra.seconds
        if not self._timed or extra.over or extra.running:
            return False
        if self.plan.problem.policy.generated and self.budget.elapsed < SANITIZED_FROM:
            return False
        # The rounds that they must see belong inside the budget, and not after it.
        share = SANITIZED_SHARE_BESIDE_GUIDE if self.guide else SANITIZED_SHARE
        share = share if extra.round >= SANITIZED_ROUNDS_AT_LEAST else SANITIZED_SHARE_AT_FIRST
        return extra.seconds <= share * seconds and bool(self.sanitizers.program())

    def _submit(self, workers: Workers, lane: _Lane) -> bool:
        """False if the task may pass the count of cases, and has to wait until it is known how many are left."""
        task, limit = lane.held or next(lane.tasks), self.judge.time.limit
        lane.waiting = task is None
        if task is None:
            return True
        under_way = [each.job.task.most_cases for each in (*self._main.own, *self._guided.own)]
        room = inf if lane.sanitized else self.budget.cases - self._main.planned - sum(under_way)
        lane.held = task if task.most_cases > room and under_way else None
        if lane.held:
            return False
        lane.given += max(task.work, LEAST_TASK_WORK)
        if lane is self._main:
            self._rounds_given = task.round
        job = Job(
            task,
            self.budget.cut_off_after(inf if lane.sanitized else self._seconds_for(task.round)),
            sanitized=self.sanitizers.program() if lane.sanitized else None,
            legal_files_only=lane.legal_files_only,
            share=min(self._shares.get(block.name, 1.0) for block in task.blocks),
            cut_after=int(room) if task.most_cases > room else None,
            wary=bool(self.time_outs),
            wary_alone=any(len(each.trial.cases) == 1 and each.trial.allowed >= limit for each in self.time_outs),
        )
        lane.running.append(_Running(lane, job, workers.submit(run_job, job)))
        return True

    def _collect(self, workers: Workers, queue: _Lane) -> Iterator[Suspicion]:
        while queue.running and queue.running[0].future.done() and not self._counted_out(queue):
            lane, job, future = queue.running.popleft()
            outcome, again, failure = future.result(), None, None
            if outcome.failure and self.wanted(outcome.failure.trial.verdict):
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

    def _reproduced(self, lane: _Lane, suspicion: Suspicion) -> Suspicion | None:
        judge = (lane.sanitized and self.sanitizers.judge()) or self.judge
        return reproduced(judge, suspicion, self.note)

    def _count(self, lane: _Lane, job: Job, outcome: Outcome) -> None:
        task, tally = job.task, self.tally
        lane.seconds, lane.round = lane.seconds + outcome.seconds, task.round
        if lane.sanitized:
            lane.planned += outcome.planned
            tally.add(Tally(sanitized=outcome.tally.sanitized, unfinished=outcome.tally.unfinished))
            lane.over |= not tally.sanitized and tally.unfinished.total() >= SANITIZED_FALSE_STARTS
            return
        self.budget.spend(max(task.work, LEAST_TASK_WORK) * self.judge.time.slowdown**0.75)
        if self.guide and lane is self._guided:
            self.guide.learn(outcome)
        if outcome.timed_out:
            self._slow_down(job, outcome.timed_out)
        repeats = outcome.tally.drop_repeats(task.blocks[0].name, self._fingerprints)
        # A generator that has few files must not keep a hunt by count going for ever.
        alone = self.plan.problem.policy.generated
        self._main.planned += outcome.planned + (outcome.tally.failed_files if alone else -repeats)
        tally.add(outcome.tally)
        block = task.blocks[0]
        whole = not job.cut_after and not outcome.failure and outcome.tally.drawn == outcome.tally.compared
        if block.origin is Origin.EXHAUSTIVE and outcome.tally.drawn and whole and block.index == tally.known_right:
            tally.known_right += block.count

    def _slow_down(self, job: Job, timed_out: Suspicion) -> None:
        """Gives these families fewer cases from now on. Time-outs on small boards are kept, as likelier hangs."""
        # A stored file fails as a whole, so it is never cut.
        for block in job.task.blocks if job.task.origin is not Origin.CORPUS else ():
            self._shares[block.name] = job.share / THROTTLE
        self.budget.spend(self.budget.work / 4 if self.budget.work < inf else 0)
        self.time_outs.append(timed_out)
        self.time_outs.sort(key=lambda each: (each.trial.allowed < self.judge.time.limit, each.trial.cases.sizes.max()))
        del self.time_outs[MOST_KEPT_TIME_OUTS:]


def reproduced(judge: Judge, suspicion: Suspicion, note: Callable[[str], None]) -> Suspicion | None:
    """The failure on a legal file of its own; or None, and a note."""
    failure = suspicion.trial
    if legal := isolate(judge, failure):
        if standing := judge.on_its_file(legal):
            return replace(suspicion, trial=standing)
        note("a file failed case by case, but not against what the oracle prints for all of it, which alone counts")
    elif judge.is_legal_file(failure.cases):
        note(f"one run ended in {failure.verdict}, but no rerun of the same file did")
    else:
        note(
            f"it broke on a file of {len(failure.cases):,} cases, but not on a legal part of it "
            f"(at most {judge.cases_per_file} cases), so only legal files were used from then on"
        )
    return None
