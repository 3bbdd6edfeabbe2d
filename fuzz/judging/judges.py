"""The three judges: of a program, of its sanitizer build, and of the problem's own solver."""

import re
import time
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from math import inf

import numpy as np

from ..model.answers import Answer, Answers, Kind
from ..model.arrays import Array
from ..model.batch import Batch
from ..model.comparer import Mismatch
from ..model.files import is_legal_file
from ..model.problem import Problem
from ..model.writing import render, render_each
from ..programs.build import sanitizers
from ..programs.build.serving import server_of
from ..programs.run.program import Program, Runnable
from ..programs.run.runner import MB, Caps, Run
from .kit import ProblemKit
from .time_limit import SANITIZER_SLOWDOWN, TimePolicy
from .timing_file import fair_to_time
from .trial import Trial
from .verdict import Verdict

CHECKED_OUTPUT = 64 * MB
# Of the limit, since a fork is not charged for all that it shares with its server.
FORKED_MEMORY = 0.8
# In one file. What is left after so many is settled when the failure is confirmed.
MOST_APPEALS = 8
_OUT_OF_MEMORY = re.compile(r"bad_alloc|MemoryError")


@dataclass(frozen=True)
class Judge(ABC):
    """All that the hunt, isolation and shrinking know of what is being judged."""

    kit: ProblemKit
    time: TimePolicy
    cases_per_file: int

    @property
    def problem(self) -> Problem:
        return self.kit.problem

    @property
    def batching(self) -> bool:
        """Whether one run can take several cases."""
        return self.problem.format.cases != "one"

    def is_legal_file(self, cases: Batch) -> bool:
        return is_legal_file(cases, self.cases_per_file)

    def fair_to_time(self, cases: Batch) -> bool:
        return fair_to_time(self.problem, self.time, cases, self.cases_per_file)

    def ask(self, cases: Batch) -> Answers:
        """The answers that this judge goes by."""
        return self.kit.oracle.ask(cases)

    def can_judge(self, answers: Answers) -> Array:
        return answers.known

    def trial(self, cases: Batch, seconds: float | None = None, answers: Answers | None = None) -> Trial:
        """Under the real time limit, unless `seconds` replaces it. Cases that have no answer are left out."""
        seconds = seconds or self.time.limit
        if answers is None:
            answers = self.ask(cases)
            if not (usable := self.can_judge(answers)).all():
                cases, answers = cases[usable], answers[usable]
        if not len(cases):
            return Trial(cases, answers, Run(b""), Verdict.PASS, seconds)
        return self._trial(cases, answers, seconds)

    def screen(self, cases: Batch, answers: Answers | None = None) -> Trial:
        return self.trial(cases, self.time.screening, answers)

    def run_blind(self, cases: Batch) -> Trial:
        return self.trial(cases, answers=Answers.unasked(cases.format, len(cases)))

    def forked_runs(self, cases: Batch) -> Iterator[Run]:
        """Of the first cases, each in a file of its own, for as long as a fork server's runs end well. Perhaps none."""
        return iter(())

    def sift(self, cases: Batch, answers: Answers, deadline: float = inf) -> Trial:
        """A pass, for the first cases that a fork server shows to be right. They may be none."""
        count, seconds = 0, 0.0
        for run, expected in zip(self.forked_runs(cases), answers.outputs_alone(), strict=False):
            if self._may_be_wrong(run, expected) and self.kit.comparer.mismatch(
                cases[count], answers[count : count + 1], run.output
            ):
                break
            count, seconds = count + 1, seconds + run.seconds
            if time.monotonic() > deadline:
                break
        passed = answers[:count]
        return Trial(cases[:count], passed, Run(passed.output, seconds=seconds), Verdict.PASS, self.time.probe)

    def on_its_file(self, failure: Trial) -> Trial | None:
        """The failure, if it stands against what the oracle prints for that very file, and not just case by case."""
        return failure

    def _may_be_wrong(self, run: Run, expected: bytes) -> bool:
        return run.output != expected

    @abstractmethod
    def _trial(self, cases: Batch, answers: Answers, seconds: float) -> Trial: ...


@dataclass(frozen=True)
class ProgramJudge(Judge):
    runnable: Runnable
    memory_mb: int

    def under_sanitizers(self, program: Program) -> "SanitizerJudge":
        slower = replace(self.time, slowdown=SANITIZER_SLOWDOWN)
        return SanitizerJudge(self.kit, slower, self.cases_per_file, program, self.memory_mb)

    def trial_on_bytes(self, data: bytes, cases: Batch, answers: Answers, seconds: float) -> Trial:
        """`data` is the cases' file, written in some other way."""
        # Past a legal file the program may need more, and is only screened.
        legal = self.is_legal_file(cases)
        # With no answers a run can still crash or be slow.
        compared = bool(answers.known.all())
        # Where a checker decides, a right answer may be far longer than the oracle's.
        foreseen = compared and not self.problem.checker
        room = 4 * (len(answers.output) + len(data)) + (MB // 8 if foreseen else CHECKED_OUTPUT)
        caps = self.caps(seconds, (legal and self.problem.limits.output) or room, roomy=not legal)
        run = self.runnable.run(data, caps)
        if not compared and run.stopped == "output":
            run = replace(run, stopped="time")
        mismatch = self.kit.comparer.mismatch(cases, answers, run.output) if compared else None
        wrong = mismatch is not None and not (run.stopped and mismatch.only_short)
        verdict = verdict_of(run, wrong, seconds, self.memory_mb * MB if legal else caps.memory)
        if verdict is Verdict.WRONG_ANSWER and mismatch and mismatch.blames_problem and not run.stopped:
            verdict = Verdict.DISAGREEMENT
        return Trial(cases, answers, run, verdict, seconds, mismatch)

    def forked_runs(self, cases: Batch) -> Iterator[Run]:
        caps = self.caps(self.time.probe, 0, roomy=False)
        server = server_of(self.runnable, caps)
        runs = server.runs(render_each(cases), caps) if server else iter(())
        return takewhile(lambda run: not (run.status or run.stopped) and run.memory <= self._forked_memory, runs)

    @property
    def forks(self) -> bool:
        """Whether it has a fork server, which makes a run for each case cheap."""
        return server_of(self.runnable, self.caps(self.time.probe, 0, roomy=False)) is not None

    def quick_runs(self, inputs: Sequence[bytes], seconds: float) -> Iterator[Run]:
        """One for each input, however it ends. They only screen."""
        caps = self.caps(seconds, CHECKED_OUTPUT, roomy=False)
        server = server_of(self.runnable, caps)
        forked = server.runs(inputs, caps) if server else iter(())
        return (next(forked, None) or self.runnable.run(data, caps) for data in inputs)

    @property
    def _forked_memory(self) -> float:
        return FORKED_MEMORY * self.memory_mb * MB

    def caps(self, seconds: float, output: int, roomy: bool) -> Caps:
        return solution_caps(seconds, self.memory_mb, output, roomy)

    def _trial(self, cases: Batch, answers: Answers, seconds: float) -> Trial:
        oracle, trial = self.kit.oracle, self.trial_on_bytes(render(cases), cases, answers, seconds)
        in_package, dropped = bool(self.problem.inferred and self.problem.inferred.package), None
        for _ in range(MOST_APPEALS * ((oracle.has_court or in_package) and answers.known.all())):
            if not trial.failed:
                break
            # Only a wrong token says which case of a small file is the one.
            located = trial.verdict is Verdict.WRONG_ANSWER and self.kit.comparer.takes_any_file
            at = slice(trial.suspect, trial.suspect + 1) if located or not self.is_legal_file(cases) else slice(None)
            if (revised := oracle.appeal(cases, answers, at)) is None:
                if not (in_package and trial.mismatch and trial.mismatch.blames_problem):
                    break
                revised = Answers.listed(cases.format, [Answer(trial.mismatch.why, Kind.DISPUTED)] * len(cases))
            dropped = (cases[~revised.known], revised[~revised.known]) if not revised.known.all() else dropped
            cases, answers = cases[revised.known], revised[revised.known]
            if not len(cases):
                return Trial(cases, answers, Run(b""), Verdict.PASS, seconds, dropped=dropped)
            trial = self.trial_on_bytes(render(cases), cases, answers, seconds)
        return replace(trial, dropped=dropped) if dropped else trial

    def on_its_file(self, failure: Trial) -> Trial | None:
        exact = self.kit.oracle.of_file(failure.cases, failure.answers)
        if exact is failure.answers or not failure.failed:
            return failure
        if exact.printed is None:
            # A file that a brute force crashes on may be illegal.
            doubtful = self.problem.is_guessed and exact.are(Kind.FAILED).any()
            return None if doubtful or failure.verdict is Verdict.WRONG_ANSWER else failure
        if not self.problem.is_guessed and self.kit.comparer.mismatch(failure.cases, exact, failure.answers.output):
            # The oracle contradicts itself, which the ruling will say.
            return failure
        again = self.trial_on_bytes(render(failure.cases), failure.cases, exact, self.time.rerun(failure.allowed))
        still = again.failed or self.kit.comparer.mismatch(failure.cases, exact, failure.run.output)
        return again if again.failed else replace(failure, answers=exact) if still else None


@dataclass(frozen=True)
class SanitizerJudge(ProgramJudge):
    """Goes only by what the sanitizers say, so it needs no oracle. A pass counts only if the run ended well."""

    def ask(self, cases: Batch) -> Answers:
        return Answers.unasked(cases.format, len(cases))

    def can_judge(self, answers: Answers) -> Array:
        return np.ones(len(answers), bool)

    def caps(self, seconds: float, output: int, roomy: bool) -> Caps:
        caps = super().caps(seconds, output, roomy=True)
        return replace(caps, stack=4 * caps.stack)

    @property
    def _forked_memory(self) -> float:
        return inf

    def _may_be_wrong(self, run: Run, expected: bytes) -> bool:
        return False

    def _trial(self, cases: Batch, answers: Answers, seconds: float) -> Trial:
        data = render(cases)
        run = self.runnable.run(data, self.caps(seconds, 16 * MB + 4 * len(data), roomy=True))
        # The sanitizers' larger frames can overflow a stack that the real build does not.
        objects = (objection := sanitizers.objection(run)) and objection.cause != sanitizers.STACK_OVERFLOW
        if not objects:
            return Trial(cases, answers, run, Verdict.PASS, seconds)
        if self.is_legal_file(cases) and self.kit.oracle.disowns(cases):
            return Trial(cases, answers, Run(b""), Verdict.PASS, seconds)
        ends_at = Mismatch(min(run.output.count(b"\n"), len(cases) - 1), "a sanitizer stopped it", only_short=True)
        return Trial(cases, answers, run, Verdict.UNDEFINED_BEHAVIOUR, seconds, ends_at)


@dataclass(frozen=True)
class SolverJudge(Judge):
    """Holds the problem's solver to its oracle; with no solver, the oracle to itself."""

    @property
    def batching(self) -> bool:
        return True

    def ask(self, cases: Batch) -> Answers:
        return self.kit.oracle.ask(cases, own=True)

    def _trial(self, cases: Batch, answers: Answers, seconds: float) -> Trial:
        second = self.kit.oracle.second_opinion(cases, answers)
        comparer = self.kit.comparer
        mismatch = comparer.mismatch(cases, answers, second.output) or comparer.objection(cases, answers)
        verdict = Verdict.DISAGREEMENT if mismatch else Verdict.PASS
        return Trial(cases, answers, Run(second.output), verdict, seconds, mismatch)


def solution_caps(seconds: float, memory_mb: int, output: int, roomy: bool = False) -> Caps:
    memory = memory_mb * MB
    return Caps(
        seconds=seconds,
        idle_seconds=TimePolicy.asleep(seconds),
        # Past the limit, so that a runaway recursion is seen to crash rather than to grow.
        memory=2 * memory + (1024 if roomy else 64) * MB,
        output=output,
        stack=max(min(memory, 1024 * MB), 8 * MB),
    )


def verdict_of(run: Run, wrong: bool, seconds: float, memory: int) -> Verdict:
    if run.stopped == "output" or (run.stopped and wrong):
        return Verdict.WRONG_ANSWER
    if run.stopped:
        return Verdict.MEMORY_LIMIT if run.stopped == "memory" else Verdict.TIME_LIMIT
    if run.status:
        return Verdict.MEMORY_LIMIT if _OUT_OF_MEMORY.search(run.errors) else Verdict.RUNTIME_ERROR
    if wrong:
        return Verdict.WRONG_ANSWER
    if run.memory > memory:
        return Verdict.MEMORY_LIMIT
    return Verdict.TIME_LIMIT if run.seconds > seconds else Verdict.PASS
