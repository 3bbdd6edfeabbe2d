"""`harden PROBLEM SOLUTION`: searches for the inputs that work one program hardest."""

import time
from collections.abc import Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait

import numpy as np

from ..generators.designs.sketch import Sketch
from ..generators.families import keyed_rng
from ..generators.symmetry import SYMMETRIES, turned
from ..hunt.check import examine
from ..hunt.examination import Examination
from ..hunt.options import Options
from ..judging.kit import ProblemKit
from ..judging.time_limit import SANITIZER_SLOWDOWN, OracleTime
from ..judging.trial import Trial
from ..learning.champions import Champions, covering
from ..learning.lab import Lab
from ..learning.notebook import Harvest, Lesson, Notebook, rungs
from ..learning.traits import WORK
from ..model.batch import Batch
from ..model.files import most_copies
from ..programs.build.solution import Solution
from ..programs.build.tracing import can_trace, traced_server
from ..programs.run.workers import Workers
from ..store.draft import Draft
from .annealing import Scored, anneal, score, starting_points
from .edges import Climbed, Meter, climb, measure_all, targets
from .result import HARDEN_SECONDS, Hardest

ORIGIN = "harden"
# The problem's own goals are far cheaper to climb than a program, and their champions are good guesses.
GOAL_SHARE = 0.35
SANITIZER_SHARE = 0.15
TIMED_CHAMPIONS = 3
# For a problem that brings no hard boards: the study's share, its generations, and its designs at each size.
STUDY_SHARE, GENERATIONS, DESIGNS = 0.15, 4, 12


def harden_program(kit: ProblemKit, solution: Solution, options: Options, keep: int, stored: list[Batch]) -> Hardest:
    problem = kit.problem
    command = f"gridfuzz harden {problem.name} SOLUTION --seed {options.seed}"
    result = Hardest(problem.name, "cpu-microseconds", options.seed, Draft(options.corpus, problem), command)
    seconds = options.seconds or HARDEN_SECONDS
    kit.oracle.warm_up(kit.families.lightest, seconds)
    for goal in problem.goals:
        score(goal, kit.families.sample(keyed_rng(0, "warm"), 2))
    report = result.report = examine(kit, solution, options, lambda exam: _Search(exam, result, keep).run(stored))
    result.interrupted = report.interrupted
    if report.input:
        result.draft.discard()
    else:
        result.settle(kit, options)
    return result


class _Search:
    def __init__(self, exam: Examination, result: Hardest, keep: int) -> None:
        assert exam.entrant
        self.exam, self.result, self.keep = exam, result, keep
        self.entrant, self.judge = exam.entrant, exam.entrant.judge
        self.options, self.kit = exam.options, exam.judge.kit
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
        return bool(self.exam.session.kept) or self.elapsed >= self.seconds

    def run(self, stored: list[Batch]) -> None:
        meter = self._meter()
        self.exam.try_sample()
        self.exam.look_into_time_outs()
        self.started = time.monotonic()
        # Workers inherit the limit, so that a case on which the oracle hangs is only passed over.
        with self.kit.oracle.limited(OracleTime.within(2 * self.seconds)), Workers(self.options.jobs, meter) as workers:
            families = self.kit.families
            if not self.kit.problem.textbook:
                self._learn(workers)
            hard = [families.draw(name, self.rng, 4) for name in families.hard]
            count = min(600, families.cases_per_batch_of(families.middling))
            sample = families.sample(self.rng, count, evenness=1, cells=families.middling)
            self._measure(workers, _singly(*stored, *hard, sample), self.seconds / 15)
            self._borrow_from_goals(workers)
            self._climb(workers)
        self._sanitize(allowed=self._sanitizer_seconds + max(2, self.seconds / 12))
        self.exam.report.seconds = round(self.elapsed, 3)
        if not self.exam.session.kept:
            self._time_the_worst()

    def _meter(self) -> Meter:
        """Most of a Python program's time may be inside built-in functions, so its edges guide only the study."""
        built = self.entrant.built
        if server := built.native and traced_server(built, peaks=False):
            server.close()
            self.result.goal = "edges"
        elif built.native:
            self.exam.report.note("this compiler cannot count edges, so CPU time guides the search")
        return Meter(
            self.judge, Lab(self.kit, built if can_trace(built) else None, not server, peaks=False), bool(server)
        )

    def _learn(self, workers: Workers) -> None:
        notebook, deadline = Notebook(self.kit, self.options.seed), self.started + STUDY_SHARE * self.seconds
        self.options.progress("studying the problem")
        for lessons in notebook.generations(GENERATIONS):
            for future in [workers.submit(_study, lesson, deadline) for lesson in lessons]:
                notebook.take(harvest := future.result())
                self._take(Climbed(Champions(), [(case, None) for case in harvest.suspects[:1]], len(harvest.agreed)))
        designs = [each.design for each in covering(notebook.designs.each(), DESIGNS, {WORK: 5}) if each.design]
        for cells in rungs(self.kit.problem.format.layout):
            self._measure(workers, [Sketch(design, cells) for design in designs], self.seconds / 10)

    def _borrow_from_goals(self, workers: Workers) -> None:
        problem = self.kit.problem
        for index, goal in enumerate(problem.goals):
            if self.over:
                return
            found: list[Scored] = []
            share = GOAL_SHARE * self.seconds / len(problem.goals)
            self.options.progress(f"trying boards with many {goal.name}")
            starts = starting_points(self.kit, goal, self.rng, share / 20)
            anneal(self.kit, self.options.jobs, index, starts, share, 2, self.rng, found.append)
            best = Scored.best_of(found, 1).cases
            turns = Batch.join([turned(best, turn) for turn in range(SYMMETRIES)])
            self._measure(workers, _singly(turns[problem.legal_mask(turns)]), share / 4)

    def _measure(self, workers: Workers, starts: Sequence[Batch | Sketch], seconds: float) -> None:
        jobs, records = self.options.jobs * (not self.over or not self.best), self.champions.records
        for future in [workers.submit(measure_all, records, starts[first::jobs], seconds) for first in range(jobs)]:
            if not self.exam.session.kept:
                self._take(future.result())

    def _climb(self, workers: Workers) -> None:
        running: set[Future[Climbed]] = set()
        while not self.over and self.champions.holders:
            while len(running) < self.options.jobs:
                chosen = targets(self.champions, self.rng, 2)
                running.add(workers.submit(climb, self.champions.records, chosen, self.rng.spawn(1)[0]))
            done, running = wait(running, max(self.seconds - self.elapsed, 0), FIRST_COMPLETED)
            for future in done:
                self._take(future.result())
            if self.exam.sanitizers.program():
                self._sanitize(allowed=SANITIZER_SHARE * self.elapsed)

    def _take(self, climbed: Climbed) -> None:
        result = self.result
        self.exam.tally.compared[ORIGIN] += climbed.cases
        for champion in climbed.champions.each():
            assert champion.case
            self.champions.offer(champion)
            scored = Scored(champion.case, np.array([int(champion.traits.value(WORK))]))
            self.best = Scored.best_of([scored, self.best or scored], max(self.keep, TIMED_CHAMPIONS))
        if self.best:
            result.advance(self.best.cases[: self.keep], self.best.scores[0].item(), self.elapsed)
        for case, answers in climbed.suspects:
            if self.exam.session.kept:
                break
            if answers:
                self.kit.oracle.remember(case, answers)
            # One that was suspect only for its time would take the sanitizers many times the limit.
            if self._judge_alone(case).run.seconds * SANITIZER_SLOWDOWN <= self.judge.time.limit:
                self.exam.try_sanitized(case, ORIGIN)
        self.options.progress(f"{result.goal}: best {result.score:,} after {self.elapsed:.0f} of {self.seconds:g} s")

    def _sanitize(self, allowed: float) -> None:
        """An overrun need not change an answer. Champions of edges that grew most go first."""
        champions = self.champions
        promise = np.log1p(champions.records) * (0.1 + np.minimum(champions.growth, 1))
        for edge in sorted(champions.holders, key=lambda edge: -promise[edge]):
            case = champions.holders[edge].case
            if self._sanitizer_seconds > allowed or self.exam.session.kept:
                return
            if case and (key := case.keys()[0]) not in self._sanitized:
                self._sanitized.add(key)
                before = time.monotonic()
                self.exam.try_sanitized(case, ORIGIN)
                self._sanitizer_seconds += time.monotonic() - before

    def _time_the_worst(self) -> None:
        judge, result = self.judge, self.result
        if self.best is None:
            return
        self.options.progress("timing the worst case")
        result.time_limit = judge.time.limit
        result.file_cases = full = most_copies(self.best.cases[0], judge.cases_per_file)
        result.case_seconds = round(self._judge_alone(self.best.cases[0]).run.seconds, 4)
        if self.exam.session.kept:
            return
        # A file that would take very long is timed on as many copies as fit, and scaled up.
        each = max(result.case_seconds - judge.time.startup, 1e-6)
        copies = int(np.clip(3 * judge.time.limit / each, 1, full))
        trial = judge.trial(self.best.cases[0].repeated(copies), judge.time.ample)
        result.file_seconds = round(judge.time.startup + (trial.run.seconds - judge.time.startup) * full / copies, 3)
        if trial.failed:
            self.exam.follow_up(trial, ORIGIN)

    def _judge_alone(self, case: Batch) -> Trial:
        trial = self.judge.trial(case)
        self.exam.follow_up(trial, ORIGIN)
        self.exam.look_into_time_outs()
        return trial


def _study(meter: Meter, lesson: Lesson, deadline: float) -> Harvest:
    return lesson(meter.lab, deadline)


def _singly(*batches: Batch) -> list[Batch]:
    return [case.cropped() for cases in batches for case in cases.chunks(1)]
