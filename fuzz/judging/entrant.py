"""A solution made ready for judging: built, given its limits, and timed on the smallest input."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from ..model.answers import Answers
from ..model.errors import BuildError
from ..model.problem import Problem
from ..model.writing import render
from ..programs.build.built import Built
from ..programs.build.solution import Solution, build, name_of
from ..programs.build.tools import BuildOptions
from ..programs.languages import JAVA, Language
from ..programs.run.runner import MB
from .judges import ProgramJudge
from .kit import ProblemKit
from .time_limit import TimePolicy
from .trial import Trial
from .verdict import Verdict

NOT_FOUND = (126, 127)


@dataclass(frozen=True)
class Terms:
    """What the user can choose about building and judging. A limit that is given gets no allowance."""

    time_limit: float | None = None
    memory_limit: int | None = None
    max_cases: int | None = None
    build: BuildOptions = field(default_factory=BuildOptions)


@dataclass(frozen=True)
class Entrant:
    name: str
    built: Built
    judge: ProgramJudge
    # Its run on the smallest input, if even that was over the time limit.
    stalled: Trial | None = None


def allowances(
    language: Language, terms: Terms, seconds: float = Problem.time_limit, megabytes: int = Problem.memory_limit
) -> tuple[float, int]:
    """The time and the memory that a program gets where the judge's limits are these."""
    return (
        terms.time_limit or seconds * language.time_factor + language.extra_seconds,
        terms.memory_limit or megabytes * language.memory_factor + language.extra_memory,
    )


def enter(kit: ProblemKit, solution: Solution, terms: Terms) -> Entrant:
    """Raises BuildError."""
    problem, name = kit.problem, name_of(solution)
    built = build(solution, terms.build, terms.memory_limit or problem.memory_limit * JAVA.memory_factor)
    if isinstance(solution, Path):
        kit.oracle.recuse(solution)
    language = built.runnable.language
    limit, memory = allowances(language, terms, problem.time_limit, problem.memory_limit)
    time = TimePolicy(limit, slowdown=language.slowdown, start_work=language.start_work)
    judge = ProgramJudge(kit, time, problem.format.cases_per_file(terms.max_cases), built.runnable, memory)

    case = kit.families.lightest[0]
    run = built.runnable.run(render(case), judge.caps(limit, MB, roomy=False))
    if not built.text and run.status in NOT_FOUND and not run.output:
        raise BuildError(f"cannot run {name}: {run.errors.strip()[-300:]}")
    if run.used_up(limit):
        return Entrant(name, built, judge, Trial(case, Answers.unasked(case.format, 1), run, Verdict.TIME_LIMIT, limit))
    return Entrant(name, built, replace(judge, time=replace(time, startup=0.0 if run.stopped else run.seconds)))
