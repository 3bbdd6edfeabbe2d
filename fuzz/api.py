"""The public functions. The commands are these, with printing."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, TypedDict, Unpack

from gridfuzz.generators.files import legal_file
from gridfuzz.generators.mix import Mix
from gridfuzz.hunt import check as hunt
from gridfuzz.hunt.options import Options, new_seed, silent
from gridfuzz.hunt.report import Report as Report
from gridfuzz.hunt.report import Verdict as Verdict
from gridfuzz.hunt.selfcheck import selfcheck
from gridfuzz.hunt.workers import all_cores
from gridfuzz.model.batch import Batch as Batch
from gridfuzz.model.case import Case as Case
from gridfuzz.model.case import Step as Step
from gridfuzz.model.errors import GridfuzzError as GridfuzzError
from gridfuzz.model.errors import InputError
from gridfuzz.model.format import Format as Format
from gridfuzz.model.problem import Batched as Batched
from gridfuzz.model.problem import Family as Family
from gridfuzz.model.problem import Goal as Goal
from gridfuzz.model.problem import Misreading as Misreading
from gridfuzz.model.problem import Problem as Problem
from gridfuzz.model.writing import render
from gridfuzz.problems import load
from gridfuzz.programs.build import Command as Command
from gridfuzz.programs.build import Solution
from gridfuzz.programs.workshop import BuildOptions
from gridfuzz.store.corpus import Corpus

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

ProblemLike = str | os.PathLike[str] | Problem
SolutionLike = str | os.PathLike[str] | Command | Callable[[str], object]


class Settings(TypedDict, total=False):
    """The keyword arguments of `check` and `shrink`. Each means what the flag of the same name does."""

    seconds: float | None
    cases: int | None
    seed: int | None
    jobs: int | None
    time_limit: float | None
    memory_limit: int | None
    max_cases: int | None
    cflags: Sequence[str]
    sanitize: bool
    sandbox: bool
    gen_run: str | None
    corpus: str | os.PathLike[str] | None
    fresh: bool
    progress: Callable[[str], None]


def check(problem: ProblemLike, solution: SolutionLike | None = None, **settings: Unpack[Settings]) -> Report:
    """Hunts for an input that fails the solution; with none, holds the problem's solver to its oracle."""
    mix, options = Mix(load(problem)), options_from(settings)
    return selfcheck(mix, options) if solution is None else hunt.check(mix, _solution(solution), options)


def shrink(
    problem: ProblemLike, solution: SolutionLike, text: str | bytes, name: str = "<input>", **settings: Unpack[Settings]
) -> Report:
    """Minimizes an input file, given as text, on which the solution fails. `name` is for error messages."""
    mix, options = Mix(load(problem)), options_from(settings)
    reader = mix.problem.reader(text.encode() if isinstance(text, str) else text, name)
    cases = reader.whole()
    if not len(cases):
        raise InputError(f"{name}: the file holds no case")
    report = hunt.replay(mix, _solution(solution), options, [cases], "given_file")
    report.notes[:0] = reader.notes
    return report


def generate(
    problem: ProblemLike,
    *,
    family: str | None = None,
    cases: int | None = None,
    seed: int | None = None,
    max_cases: int | None = None,
) -> str:
    """One legal input file."""
    pieces = legal_file(Mix(load(problem)), family, cases, new_seed() if seed is None else seed, max_cases)
    return b"".join(pieces).decode()


def solve(problem: ProblemLike, text: str, *, oracle: bool = False) -> str:
    """The right output for an input file."""
    loaded = load(problem)
    return loaded.output_for(loaded.reader(text.encode(), "<input>"), oracle).decode()


def case_strategy(problem: ProblemLike, *, max_side: int | None = None) -> "SearchStrategy[Case]":
    """A Hypothesis strategy for single legal cases."""
    from gridfuzz.generators import strategies

    return strategies.cases(load(problem), max_side)


def file_strategy(problem: ProblemLike, *, max_side: int | None = None, max_cases: int = 3) -> "SearchStrategy[str]":
    """A Hypothesis strategy for the text of legal input files."""
    from hypothesis.strategies import lists

    loaded = load(problem)
    cases = lists(case_strategy(loaded, max_side=max_side), min_size=1, max_size=loaded.format.file_cases(max_cases))
    return cases.map(lambda drawn: render(Batch.of(loaded.format, drawn)).decode())


def options_from(settings: Settings) -> Options:
    if unknown := set(settings) - set(Settings.__annotations__):
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    for name in ("seconds", "cases", "jobs", "time_limit", "memory_limit", "max_cases"):
        if isinstance(value := settings.get(name), int | float) and not 0 < value < float("inf"):
            raise GridfuzzError(f"{name} must be a positive number, not {value}")
    seed, corpus = settings.get("seed"), settings.get("corpus")
    return Options(
        seconds=settings.get("seconds"),
        cases=settings.get("cases"),
        seed=new_seed() if seed is None else seed,
        jobs=settings.get("jobs") or all_cores(),
        time_limit=settings.get("time_limit"),
        memory_limit=settings.get("memory_limit"),
        max_cases=settings.get("max_cases"),
        sanitize=settings.get("sanitize", True),
        generator=settings.get("gen_run"),
        build=BuildOptions(tuple(settings.get("cflags", ())), settings.get("sandbox", False)),
        corpus=Corpus(None if corpus is None else Path(corpus), settings.get("fresh", False)),
        progress=settings.get("progress", silent),
    )


def _solution(solution: SolutionLike) -> Solution:
    return Path(solution) if isinstance(solution, str | os.PathLike) else solution
