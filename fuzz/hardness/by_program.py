"""`harden PROBLEM SOLUTION`: searches for the inputs that work one program hardest."""

import time
from concurrent.futures import FIRST_COMPLETED, Future, wait

import numpy as np

from ..generators.families import Mix, keyed_rng
from ..generators.symmetry import SYMMETRIES, turned
from ..hunt.check import examining, run_sample
from ..hunt.options import Options
from ..hunt.report import Report, Verdict
from ..hunt.session import Findings
from ..model.batch import Batch
from ..model.errors import BuildError
from ..programs.build.solution import Solution, name_of
from ..programs.run.tracing import build_traced
from ..programs.run.workers import Workers
from .annealing import Scored, anneal, score, starting_points
from .edges import Champions, Harvest, Meter, climb, measure_all
from .result import HARDEN_SECONDS, Hardest

ORIGIN = "harden"
# The problem's own goals are far cheaper to climb than a program, and their champions are good guesses.
GOAL_SHARE = 0.35
SANITIZER_SHARE = 0.15
TIMED_CHAMPIONS = 3


def harden_program(mix: Mix, solution: Solution, options: Options, keep: int, stored: list[Batch]) -> Hardest:
    problem = mix.problem
    report = Report(problem.name, name_of(solution), options.seed)
    result = Hardest(problem.name, "cpu-microseconds", options.seed, report=report)
    for goal in problem.goals:
        score(goal, mix.sample(keyed_rng(0, "warm"), 2))
    search = None
    with examining(mix, solution, options, report) as findings:
        if findings:
            search = _Search(findings, result, keep)
            search.run(stored)
    result.interrupted = report.interrupted
    if search and not report.input:
        command = f"gridfuzz harden {problem.name} SOLUTION --seed {options.seed}"
        result.save(problem, options, command)
    return result


class _Search:
    def __init__(self, findings: Findings, result: Hardest, keep: int) -> None:
        self.findings, self.result, self.keep = findings, result, keep
        self.mix, self.options, self.judge = findings.mix, findings.options, findings.judge
        self.rng = keyed_rng(self.options.seed, ORIGIN)
        self.seconds = self.options.seconds or HARDEN_SECONDS
        self.champions = Champions()
        self.best: Scored | None = None
        self.started = time.monotonic()
        self._sanitized: set[bytes] = set()
        self._sanitizer_seconds = 0.0

    @property
    def elapsed(self) -> float:
        return time.monotonic() - self.started

    @property
    def over(self) -> bool:
        return bool(self.findings.found) or self.elapsed >= self.seconds

    def run(self, stored: list[Batch]) -> None:
        meter = self._meter()
        run_sample(self.findings)
        self.started = time.monotonic()
        with Workers(self.options.jobs, meter) as workers:
            hard = [self.mix.draw(name, self.rng, 4) for name in self.mix.names(hard=True)]
            sample = self.mix.sample(self.rng, min(600, self.mix.most_cases), evenness=1)
            self._measure(workers, Batch.join([*stored, *hard, sample]), self.seconds / 15)
            self._borrow_from_goals(workers)
            self._climb(workers)
        self._sanitize(allowed=self._sanitizer_seconds + max(2, self.seconds / 12))
        self.findings.report.seconds = round(self.elapsed, 3)
        if not self.findings.found:
            self._time_the_worst()

    def _meter(self) -> Meter:
        traced = None
        if native := self.findings.built.native:
            try:
                traced, self.result.goal = build_traced(native), "edges"
            except BuildError:
                self.findings.report.note("this compiler cannot count edges, so CPU time guides the search")
        return Meter(self.judge, traced)

    def _borrow_from_goals(self, workers: Workers) -> None:
        problem = self.mix.problem
        for index, goal in enumerate(problem.goals):
            if self.over:
                return
            found: list[Scored] = []
            share = GOAL_SHARE * self.seconds / len(problem.goals)
            self.options.progress(f"trying boards with many {goal.name}")
            starts = starting_points(self.mix, goal, self.rng, share / 20)
            anneal(self.mix, self.options.jobs, index, starts, share, 2, self.rng, found.append)
            best = Scored.best_of(found, 1).cases
            turns = Batch.join([turned(best, turn) for turn in range(SYMMETRIES)])
            self._measure(workers, turns[problem.legal_mask(turns)], share / 4)

    def _measure(self, workers: Workers, cases: Batch, seconds: float) -> None:
        jobs, records = self.options.jobs, self.champions.records
        for future in [workers.submit(measure_all, records, cases[first::jobs], seconds) for first in range(jobs)]:
            self._take(future.result())

    def _climb(self, workers: Workers) -> None:
        running: set[Future[Harvest]] = set()
        while not self.over:
            while len(running) < self.options.jobs:
                targets = self.champions.targets(self.rng, 2)
                running.add(workers.submit(climb, self.champions.records, targets, self.rng.spawn(1)[0]))
            done, running = wait(running, max(self.seconds - self.elapsed, 0), FIRST_COMPLETED)
            for future in done:
                self._take(future.result())

    def _take(self, harvest: Harvest) -> None:
        findings, result = self.findings, self.result
        findings.report.cases += harvest.cases
        for champion in harvest.champions.ranked():
            self.champions.offer(champion)
            scored = Scored(champion.case, champion.counts[:1])
            self.best = Scored.best_of([scored, self.best or scored], max(self.keep, TIMED_CHAMPIONS))
        if self.best:
            result.cases, result.score = self.best.cases[: self.keep], self.best.scores[0].item()
            result.history.append((self.elapsed, result.score))
        for case in harvest.suspects:
            if not findings.found:
                findings.try_file(case, ORIGIN)
                findings.try_sanitized(case, ORIGIN)
        if findings.sanitized():
            self._sanitize(allowed=SANITIZER_SHARE * self.elapsed)
        self.options.progress(f"{result.goal}: best {result.score:,} after {self.elapsed:.0f} of {self.seconds:g} s")

    def _sanitize(self, allowed: float) -> None:
        """An overrun need not change an answer. Champions of edges that grew most go first."""
        champions = self.champions
        promise = np.log1p(champions.records) * (0.1 + np.minimum(champions.growth, 1))
        for edge in sorted(champions.holders, key=lambda edge: -promise[edge]):
            case = champions.holders[edge].case
            if self._sanitizer_seconds > allowed or self.findings.found:
                return
            if (key := case.keys()[0]) not in self._sanitized:
                self._sanitized.add(key)
                before = time.monotonic()
                self.findings.try_sanitized(case, ORIGIN)
                self._sanitizer_seconds += time.monotonic() - before

    def _time_the_worst(self) -> None:
        judge, result = self.judge, self.result
        if self.best is None:
            return
        self.options.progress("timing the worst case")
        result.time_limit, result.file_cases = judge.limits.seconds, judge.most
        result.case_seconds = round(self.findings.try_file(self.best.cases[0], ORIGIN).run.seconds, 4)
        if self.findings.found:
            return
        # A file that would take very long is timed on as many copies as fit, and scaled up.
        each = max(result.case_seconds - judge.startup, 1e-6)
        copies = int(np.clip(3 * judge.limits.seconds / each, 1, judge.most))
        trial = judge.trial(self.best.cases[0].repeated(copies), 10 * judge.limits.seconds)
        result.file_seconds = round(judge.startup + (trial.run.seconds - judge.startup) * judge.most / copies, 3)
        if trial.failed and trial.verdict is not Verdict.TIME_LIMIT:
            self.findings.examine(trial, ORIGIN)
