"""Compares the programs on files as they are: the samples, and where no Format fits, a user's generator's."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count

from ...failure.spelling import ROUNDING, differ_by_rounding
from ...generators.families import keyed_rng
from ...hunt.given import GivenRun, unbuilt
from ...hunt.options import Budget, Options
from ...hunt.plan import Source, generator_output
from ...hunt.report import DiffReport, Finding
from ...judging.answerers import oracle_caps
from ...judging.file_judge import answer_of, content
from ...judging.oracle import prints_nothing
from ...judging.verdict import Verdict
from ...model.errors import BuildError, GridfuzzError, ProblemError
from ...model.inferred import FileDoubt, GivenData, GivenFile
from ...programs.build.sanitizers import build_sanitized, objection
from ...programs.build.solution import Solution
from ...store.atomic import write_atomically
from ...store.corpus import file_name
from .brute_force import BruteForce
from .request import Request
from .weighing import lacks_limit

ORACLE_SECONDS = 2.0
# After the first failure, a shorter one is looked for until this share of the budget has gone.
SHORTER_SHARE = 0.3


def generated_files(options: Options, budget: Budget) -> Iterator[tuple[str, bytes]]:
    """Each new one with its name. There is at least one."""
    deadline, rng, known = time.monotonic() + budget.seconds, keyed_rng(options.seed, "generator"), set[bytes]()
    for number in count():
        if number and (number >= budget.cases or time.monotonic() > deadline):
            return
        seed = int(rng.integers(1, 2**31))
        data = generator_output(str(options.generator), options.terms.build.sandbox, seed)
        if data not in known:
            known.add(data)
            yield f"the output of {options.generator} {seed}", data


def compare_on_files(
    request: Request, solution: Solution, oracle: BruteForce, samples: Sequence[GivenFile], options: Options
) -> DiffReport:
    """On the samples, and on the files of `options.generator`."""
    comparer = request.comparer(options.terms.build.sandbox)

    def doubt(file: GivenFile) -> FileDoubt | None:
        """The oracle must give a generated file's answer again, and upset no sanitizer."""
        if file in samples:
            return None
        data, native = content(file.input), oracle.vetted and oracle.program.native
        upset = native and objection(build_sanitized(native).run(data, oracle_caps(ORACLE_SECONDS)))
        if upset or comparer.of_files(data, answer_of(file), oracle.run(data, 2 * ORACLE_SECONDS).output):
            return FileDoubt("files were skipped on which the oracle upsets a sanitizer, or gives two answers")
        return None

    data = GivenData(name=request.name, files=samples, comparer=comparer, objection=doubt, notes=oracle.notes)
    try:
        run = GivenRun(data, solution, options)
    except BuildError as error:
        return DiffReport(**vars(unbuilt(request.name, solution, options, error)))
    skipped, interrupted = 0, False
    try:
        for file in samples:
            run.run(file)
        skipped = _run_generated(run, oracle, options) if options.generator else 0
    except KeyboardInterrupt:
        interrupted = True
    report = DiffReport(**vars(run.report(Source.USER_GENERATOR if options.generator else Source.SAMPLE)))
    if report.dispute:
        raise ProblemError(str(report.dispute.hint))
    report.interrupted, report.coverage.unanswered = interrupted, skipped
    if skipped:
        report.note(f"files skipped for want of an answer: {skipped:,}")
    findings = [_saved(each, request.name, options, report) for each in report.findings]
    for finding in (each for each in findings if lacks_limit(each, options.terms)):
        report.note(f"a file ends in {finding.verdict}, which counts only with --{finding.verdict}: {finding.saved}")
    report.restate(_unless_rounded(each, request) for each in findings if not lacks_limit(each, options.terms))
    return report


def _run_generated(run: GivenRun, oracle: BruteForce, options: Options) -> int:
    """Returns how many files the oracle had no answer for."""
    started, skipped, answers = time.monotonic(), 0, [answer_of(file).strip() != b"" for file in run.data.files]
    for name, data in generated_files(options, options.budget):
        broken = [each for verdict, each in run.findings.items() if verdict.ends_hunt]
        if broken and time.monotonic() - started > SHORTER_SHARE * options.budget.seconds:
            break
        if any(len(each.input) <= len(data) for each in broken):
            continue
        if (right := oracle.run(data, ORACLE_SECONDS)).status or right.stopped:
            skipped += 1
        else:
            answers.append(right.output.strip() != b"")
            run.run(GivenFile(name, data, right.output, len(data)))
        options.progress(f"{run.passed:,} files")
    if not any(answers):
        failing = f"{oracle.source}: the oracle fails on every file of the generator"
        raise ProblemError(prints_nothing(oracle.source) if answers else failing)
    return skipped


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
