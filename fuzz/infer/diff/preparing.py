"""From what `diff` is given to the problem that it checks."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from ...core.errors import BuildError, GridfuzzError, ProblemError
from ...hunt.options import Options
from ...hunt.report import Report
from ...model.inferred import GivenFile
from ...model.problem import Problem
from ...model.reading import Reader, read_bytes
from ...model.writing import render
from ...programs.build.sanitizers import build_sanitized
from ...programs.build.serving import close_servers
from ...programs.build.solution import Solution, build
from ...programs.build.tools import BuildOptions
from ...programs.build.tracing import can_trace
from ...programs.languages import CPP, C, language_of
from ...programs.run.workers import Workers
from ...search.tracers import ProgramTracer
from ..guessing.guess import Guess, allows, guesses
from ..guessing.samples import Sample, read_samples
from ..guessing.search import NoLayout
from ..guessing.skeleton import Spacing
from ..probing import ProbedProgram, settled
from .brute_force import SAMPLE_SECONDS, BruteForce, probed_program
from .hunting import GuessedHunt
from .reach import within_reach
from .request import Request
from .stated_bounds import with_where
from .whole_files import compare_on_files, generated_files, hunt_as_text

# Of the generator's files, so many are taken for samples, within this share of the budget.
GENERATED_SAMPLES, GENERATING_SHARE = 200, 0.2
MOST_PROBED = 3


class Diff(NamedTuple):
    # It reads every input that is reported. None if no Format fits.
    problem: Problem | None
    reports: Iterator[Report]


def diff(request: Request, options: Options) -> Diff:
    """Raises GridfuzzError for bad samples, or an oracle that fails one."""
    given = read_samples(request.samples)
    if request.checker:
        read_bytes(request.checker)
    options.progress("building")
    _build_side_by_side(request, options)
    oracle = _oracle(request, given, options)
    budget = options.budget
    budget = replace(budget, seconds=GENERATING_SHARE * budget.seconds, cases=min(GENERATED_SAMPLES, budget.cases))
    made = list(generated_files(options, budget)) if options.generator else []
    if budget.counted and can_trace(oracle.program):
        oracle = replace(oracle, tracer=ProgramTracer.of(oracle.program, peaks=True))
    options.progress("guessing the layout")
    try:
        samples = [*given, *(Sample.of(data, name) for name, data in made)]
        shortest = min(given or samples, key=lambda sample: len(sample.data))
        oracle = oracle.with_sanitizers(shortest) if options.sanitize else oracle
        chosen = settled(
            guesses(samples), shortest, oracle.probed, options.budget, _probed_solutions(request.solutions, options)
        )
    except NoLayout as error:
        oracle = replace(oracle, notes=(*oracle.notes, f"no Format fits, so only whole files were compared: {error}"))
        oracle = replace(oracle, notes=(*oracle.notes, *request.comparing))
        files = [GivenFile(each.name, each.data, answer, len(each.data)) for each, answer in oracle.answers.items()]
        if options.generator and not request.where:
            return Diff(None, hunt_as_text(request, oracle, files, [data for _, data in made], options))
        # Samples alone are too few for a pass.
        failures = [
            compare_on_files(request, it, oracle, files, options) for it in request.solutions if not request.where
        ]
        if failures and all(report.findings for report in failures):
            return Diff(None, iter(failures))
        raise NoLayout(
            f"no Format fits: {error}" + ("" if made else "\nWith --gen-run, diff can do without one.")
        ) from None
    files = [_as_given(sample, answer, chosen.guess, oracle) for sample, answer in oracle.answers.items()]
    comparing = {"tolerance": request.tolerance, "ignore_case": request.ignore_case}
    guess, bounded = with_where(chosen.guess.with_keywords(**comparing), request.where)
    guess = guess if bounded else within_reach(guess, oracle.probed)
    close_servers()
    hunt = GuessedHunt(
        request, replace(options, generator=None), oracle, samples, files, chosen._replace(guess=guess), bounded
    )
    return Diff(hunt.problem(guess), hunt.reports())


def _oracle(request: Request, samples: Sequence[Sample], options: Options) -> BruteForce:
    try:
        oracle = BruteForce.built(request.oracle, _oracle_options(request, options))
        return oracle.held_to(samples, request.comparer(options.terms.build.sandbox))
    except ProblemError as error:
        if options.terms.build.cflags and not request.oracle_cflags and language_of(request.oracle) in (C, CPP):
            raise ProblemError(f"{error}\n--cflags is for the solution; the oracle gets --oracle-cflags.") from None
        raise


def _oracle_options(request: Request, options: Options) -> BuildOptions:
    return BuildOptions(sandbox=options.terms.build.sandbox, cflags=tuple(request.oracle_cflags))


def _as_given(sample: Sample, answer: bytes, guess: Guess, oracle: BruteForce) -> GivenFile:
    """Where a space is a cell, the rows get back the spaces that end them."""
    data = sample.data
    if any(table.spacing is Spacing.HOLLOW for table in guess.outline.tables) and allows(guess.format, data):
        data = render(Reader(guess.format, data, sample.name).whole())
        run = oracle.run(data, SAMPLE_SECONDS)
        answer = answer if run.status or run.stopped else run.output
    return GivenFile(sample.name, data, answer, len(data))


def _build_side_by_side(request: Request, options: Options) -> None:
    """It only fills the cache. Whatever fails is reported when it is built again."""
    builds: list[tuple[Solution, BuildOptions]] = [(request.oracle, _oracle_options(request, options))]
    builds += [(solution, options.terms.build) for solution in request.solutions[:1]]
    with Workers(min(options.jobs, len(builds)), builds) as workers:
        # The solution's sanitizers can wait for the hunt, unless a core is idle while the oracle's are built.
        sanitized = [options.sanitize, options.sanitize and language_of(request.oracle) is CPP]
        for future in [workers.submit(_build, index, wanted) for index, wanted in enumerate(sanitized)]:
            future.result()


def _build(builds: Sequence[tuple[Solution, BuildOptions]], index: int, sanitize: bool) -> None:
    with suppress(GridfuzzError):
        if (native := build(*builds[index]).native) and sanitize:
            build_sanitized(native)


def _probed_solutions(solutions: Sequence[Solution], options: Options) -> list[ProbedProgram]:
    found = []
    for solution in solutions[:MOST_PROBED]:
        with suppress(BuildError):
            found.append(probed_program(build(solution, options.terms.build).runnable))
    return found
