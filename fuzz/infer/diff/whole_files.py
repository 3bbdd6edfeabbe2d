"""Compares the programs on files as they are: the samples; and where no Format fits, a user's generator's."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from itertools import count, takewhile

from ...core.errors import BuildError, GridfuzzError, ProblemError
from ...failure.spelling import ROUNDING, differ_by_rounding
from ...generators.families import keyed_rng
from ...hunt.check import check
from ...hunt.given import GivenRun, unbuilt, with_findings
from ...hunt.options import Options
from ...hunt.plan import Origin, generator_output
from ...hunt.report import DiffReport, Finding
from ...judging.budget import Budget
from ...judging.file_judge import content
from ...judging.oracle import prints_nothing
from ...judging.setup import ProblemSetup
from ...judging.verdict import Verdict
from ...model.format import Format
from ...model.inferred import GivenData, GivenFile
from ...model.reading import MAX_INPUT_BYTES
from ...parts.line import Unstated
from ...parts.text import Text
from ...programs.build.solution import Solution
from ...store.atomic import write_atomically
from ...store.corpus import file_name
from .brute_force import BruteForce
from .request import Request
from .weighing import lacks_limit

ANY_TEXT = Format(parts=[Unstated(length=(1, MAX_INPUT_BYTES)), Text("text", "length")])
FIRST_FILE_SECONDS = 2.0


def generated_files(options: Options, budget: Budget) -> Iterator[tuple[str, bytes]]:
    """Each new one with its name. There is at least one."""
    rng, known = keyed_rng(options.seed, "generator"), set[bytes]()
    for _ in takewhile(lambda number: not number or (number < budget.cases and not budget.over), count()):
        seed = int(rng.integers(1, 2**31))
        data = generator_output(str(options.generator), options.terms.build.sandbox, seed)
        if data not in known:
            known.add(data)
            yield f"the output of {options.generator} {seed}", data


def compare_on_files(
    request: Request, solution: Solution, oracle: BruteForce, samples: Sequence[GivenFile], options: Options
) -> DiffReport:
    comparer = request.comparer(options.terms.build.sandbox)
    try:
        run = GivenRun(
            GivenData(name=request.name, files=samples, comparer=comparer, notes=oracle.notes), solution, options
        )
    except BuildError as error:
        return DiffReport(**vars(unbuilt(request.name, solution, options, error)))
    interrupted = False
    try:
        for file in samples:
            run.run(file)
    except KeyboardInterrupt:
        interrupted = True
    report = replace(DiffReport(**vars(run.report(Origin.SAMPLE))), interrupted=interrupted)
    if report.dispute:
        raise ProblemError(str(report.dispute.hint))
    report.findings = [_saved(each, request.name, options, report) for each in report.findings]
    report.excuse(partial(_unstated_limit, options))
    report.state([_unless_rounded(each, request) for each in report.findings])
    return report


def hunt_as_text(
    request: Request, oracle: BruteForce, samples: Sequence[GivenFile], made: Sequence[bytes], options: Options
) -> Iterator[DiffReport]:
    """The usual hunt, with the generator for its only family. It has `made` these files so far."""
    known = sorted([*(content(each.input) for each in samples), *made], key=len)
    runs = ((data, oracle.run(data, FIRST_FILE_SECONDS)) for data in known)
    answered = ((data, run.output) for data, run in runs if not (run.status or run.stopped))
    if (first := next(answered, None)) is None:
        raise ProblemError(f"{oracle.source}: the oracle fails on every file of the generator")
    if not first[1].strip() and not any(output.strip() for _, output in answered):
        raise ProblemError(prints_nothing(oracle.source))
    fmt = replace(ANY_TEXT, tolerance=request.tolerance, ignore_case=request.ignore_case)
    problem = oracle.problem(request, fmt, first[0].decode(errors="replace"))
    setup = ProblemSetup(problem, options.terms.build.sandbox)
    with closing(setup.oracle):
        for solution in request.solutions:
            report = DiffReport(**vars(check(setup, solution, replace(options, why=False, preview=None))))
            report.excuse(partial(_unstated_limit, options))
            if report.passed and not report.interrupted:
                report = with_findings(report, compare_on_files(request, solution, oracle, samples, options).shown)
            yield report


def _unstated_limit(options: Options, finding: Finding) -> str | None:
    text = f"a file ends in {finding.verdict}, which counts only with --{finding.verdict}: {finding.saved}"
    return text if lacks_limit(finding, options.terms) else None


def _unless_rounded(finding: Finding, request: Request) -> Finding:
    exact = finding.verdict is Verdict.WRONG_ANSWER and request.tolerance is None and not request.checker
    rounded = exact and differ_by_rounding(finding.expected, finding.got)
    return replace(finding, verdict=Verdict.DISAGREEMENT, hint=ROUNDING) if rounded else finding


def _saved(finding: Finding, name: str, options: Options, report: DiffReport) -> Finding:
    if not options.corpus.folder:
        return finding
    path = options.corpus.folder / name / file_name(finding.input.encode())
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path.with_suffix(".ans"), finding.expected.encode())
        write_atomically(path, finding.input.encode())
    except (OSError, GridfuzzError) as error:
        report.note(f"the failure was not saved: {error}")
        return finding
    return replace(finding, saved=str(path))
