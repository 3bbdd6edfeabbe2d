"""Runs a solution on one file and gives that run a verdict."""

import re
from dataclasses import dataclass

from ..hunt.options import Options
from ..hunt.report import Verdict
from ..model.answers import Answers
from ..model.batch import Batch
from ..model.problem import Problem
from ..model.writing import render
from ..programs.build import sanitizers
from ..programs.languages import Language
from ..programs.run.program import Runnable
from ..programs.run.runner import MB, Caps, Run

# A run that only screens cases is stopped after this much CPU time, whatever the judge's limit.
SCREENING_SECONDS = 1.5
_OUT_OF_MEMORY = re.compile(r"bad_alloc|MemoryError")


@dataclass(frozen=True)
class Limits:
    seconds: float
    memory_mb: int
    heap_mb: int

    @staticmethod
    def of(problem: Problem, language: Language, options: Options) -> "Limits":
        heap = options.memory_limit or problem.memory_limit * language.memory_factor
        return Limits(
            options.time_limit or problem.time_limit * language.time_factor + language.extra_seconds,
            options.memory_limit or heap + language.extra_memory,
            heap,
        )


@dataclass(frozen=True)
class Trial:
    cases: Batch
    expected: bytes
    run: Run
    verdict: Verdict

    @property
    def failed(self) -> bool:
        return self.verdict is not Verdict.PASS

    @property
    def broke(self) -> bool:
        """Failed in a way that does not depend on the clock."""
        return self.failed and self.verdict is not Verdict.TIME_LIMIT

    @property
    def suspect(self) -> int:
        """The case at which the output goes wrong. Only a hint: output is buffered, and may be shifted."""
        got, right = iter(self.run.output.split()), 0
        lines = self.expected.splitlines()
        while right < len(lines) and all(token == next(got, None) for token in lines[right].split()):
            right += 1
        return min(right * len(self.cases) // max(len(lines), 1), len(self.cases) - 1)


@dataclass(frozen=True)
class Judge:
    problem: Problem
    runnable: Runnable
    limits: Limits
    # The most cases in a legal file.
    most: int
    # A sanitizer build is judged only by what the sanitizers say.
    sanitized: bool = False
    # The CPU time of a run on the smallest input.
    startup: float = 0.0

    @property
    def batching(self) -> bool:
        return self.problem.format.cases != "one"

    @property
    def slowdown(self) -> float:
        return self.runnable.language.slowdown

    def screen(self, cases: Batch, answers: Answers | None = None) -> Trial:
        return self.trial(cases, SCREENING_SECONDS + 2 * self.startup, answers)

    def trial(self, cases: Batch, seconds: float | None = None, answers: Answers | None = None) -> Trial:
        """Judged by the real time limit, unless `seconds` replaces it."""
        answers = self.problem.answers(cases) if answers is None else answers
        return self.trial_on(cases, render(cases), answers.output(self.problem.format), seconds)

    def trial_on(self, cases: Batch, data: bytes, expected: bytes, seconds: float | None = None) -> Trial:
        seconds = seconds or self.limits.seconds
        memory = self.limits.memory_mb * MB
        generous = self.sanitized or len(cases) > self.most
        caps = Caps(
            seconds=seconds,
            idle_seconds=2 * seconds + 1,
            # Past the limit, so that a runaway recursion is seen to crash rather than to grow.
            memory=2 * memory + (1024 if generous else 64) * MB,
            output=4 * (len(expected) + len(data)) + MB // 8,
            stack=max(min(memory, 1024 * MB), 8 * MB) * (4 if self.sanitized else 1),
        )
        run = self.runnable.run(data, caps)
        if self.sanitized:
            # The sanitizers' larger frames can overflow a stack that the real build does not.
            objects = (complaint := sanitizers.objection(run)) and sanitizers.STACK_OVERFLOW not in complaint
            return Trial(cases, expected, run, Verdict.UNDEFINED_BEHAVIOUR if objects else Verdict.PASS)
        return Trial(cases, expected, run, _verdict(run, expected, seconds, caps.memory if generous else memory))


@dataclass(frozen=True)
class SolverJudge(Judge):
    """Holds the problem's own solver to its oracle. No text is needed, and no process."""

    def trial(self, cases: Batch, seconds: float | None = None, answers: Answers | None = None) -> Trial:
        fmt = self.problem.format
        got = (self.problem.answers(cases) if answers is None else answers).output(fmt)
        expected = self.problem.truth(cases).output(fmt) if self.problem.solver else got
        return Trial(cases, expected, Run(got), Verdict.PASS if got == expected else Verdict.DISAGREEMENT)

    @property
    def batching(self) -> bool:
        return True


def _verdict(run: Run, expected: bytes, seconds: float, memory: int) -> Verdict:
    if run.stopped == "output":
        return Verdict.WRONG_ANSWER
    if run.stopped:
        # The last token may be cut short.
        printed = run.output.split()[:-1]
        if printed != expected.split()[: len(printed)]:
            return Verdict.WRONG_ANSWER
        return Verdict.MEMORY_LIMIT if run.stopped == "memory" else Verdict.TIME_LIMIT
    if run.status:
        return Verdict.MEMORY_LIMIT if _OUT_OF_MEMORY.search(run.errors) else Verdict.RUNTIME_ERROR
    if run.output != expected and run.output.split() != expected.split():
        return Verdict.WRONG_ANSWER
    if run.memory > memory:
        return Verdict.MEMORY_LIMIT
    return Verdict.TIME_LIMIT if run.seconds > seconds else Verdict.PASS
