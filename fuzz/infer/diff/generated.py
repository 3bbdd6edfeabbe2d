"""The files of a user's generator; and, where no Format fits them, a comparison on those files alone."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count

from ...generators.families import keyed_rng
from ...hunt.options import Budget, Options
from ...hunt.plan import Source, generator_output
from ...hunt.report import Coverage, DiffReport, Finding
from ...judging.answerers import oracle_caps
from ...judging.entrant import allowances
from ...judging.judges import verdict_of
from ...judging.verdict import Verdict
from ...model.errors import BuildError, GridfuzzError, ProblemError
from ...programs.build.built import Built
from ...programs.build.sanitizers import build_sanitized, objection
from ...programs.build.solution import Solution, build, name_of
from ...programs.run.runner import MB, Run
from ...store.atomic import write_atomically
from ...store.corpus import file_name
from .brute_force import BruteForce, FileComparer
from .request import Request
from .weighing import lacks_limit

ORACLE_SECONDS, SHOWN_OUTPUT = 2.0, 4000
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
    request: Request, solution: Solution, oracle: BruteForce, samples: Sequence[bytes], options: Options
) -> DiffReport:
    report, started = (
        DiffReport(request.name, name_of(solution), options.seed, notes=list(oracle.notes)),
        time.monotonic(),
    )
    try:
        comparison = _Comparison(
            build(solution, options.terms.build), oracle, request.comparer(options.terms.build.sandbox), options
        )
    except BuildError as error:
        return replace(report, verdict=Verdict.BUILD_ERROR, hint=str(error))
    try:
        for data in samples:
            comparison.add(data)
        for _, data in generated_files(options, options.budget):
            comparison.add(data)
            options.progress(f"{comparison.compared:,} files")
            if comparison.is_broken and time.monotonic() - started > SHORTER_SHARE * options.budget.seconds:
                break
    except KeyboardInterrupt:
        report.interrupted = True
    if not comparison.compared and not comparison.failures and not report.interrupted:
        raise ProblemError(f"{oracle.source}: the oracle fails on every file of the generator")
    report.cases, report.seconds = comparison.compared, round(time.monotonic() - started, 3)
    report.coverage = Coverage({str(Source.USER_GENERATOR): comparison.compared}, unanswered=comparison.skipped)
    if comparison.skipped:
        report.note(f"files skipped for want of an answer: {comparison.skipped:,}")
    findings = [_saved(each, request.name, options, report) for each in comparison.failures.values()]
    for finding in (each for each in findings if lacks_limit(each, options.terms)):
        report.note(f"a file ends in {finding.verdict}, which counts only with --{finding.verdict}: {finding.saved}")
    report.state(each for each in findings if not lacks_limit(each, options.terms))
    return report


class _Comparison:
    def __init__(self, built: Built, oracle: BruteForce, comparer: FileComparer, options: Options) -> None:
        self._built, self._oracle, self._comparer = built, oracle, comparer
        self._seconds, self._memory = allowances(built.runnable.language, options.terms)
        self.compared = self.skipped = 0
        # The shortest of each kind.
        self.failures: dict[Verdict, Finding] = {}

    @property
    def is_broken(self) -> bool:
        return any(verdict.ends_hunt for verdict in self.failures)

    def add(self, data: bytes) -> None:
        if any(verdict.ends_hunt and len(each.input) <= len(data) for verdict, each in self.failures.items()):
            return
        right = self._oracle.run(data, ORACLE_SECONDS)
        if right.status or right.stopped:
            self.skipped += 1
            return
        self.compared += 1
        verdict, run = self._trial(data, right.output)
        known = self.failures.get(verdict)
        if verdict is Verdict.PASS or (known and len(known.input) <= len(data)):
            return
        if not self._stands(data, right.output):
            self.skipped += 1
        elif self._trial(data, right.output)[0] is verdict:
            texts = (text.decode(errors="replace") for text in (data, right.output, run.output[:SHOWN_OUTPUT]))
            hint = f"it {run.ending}\n{run.errors[-300:]}".strip() if run.status or run.stopped else None
            self.failures[verdict] = Finding(verdict, next(texts), next(texts), next(texts), hint)

    def _trial(self, data: bytes, answer: bytes) -> tuple[Verdict, Run]:
        run = self._built.runnable.run(data, replace(oracle_caps(self._seconds), idle_seconds=2 * self._seconds + 1))
        mismatch = None if run.stopped else self._comparer.of_files(data, answer, run.output)
        verdict = verdict_of(run, bool(mismatch), self._seconds, self._memory * MB)
        if verdict is Verdict.WRONG_ANSWER and mismatch and mismatch.blames_problem:
            raise ProblemError(mismatch.why)
        return verdict, run

    def _stands(self, data: bytes, answer: bytes) -> bool:
        """Whether the oracle gives that answer again, and upsets no sanitizer."""
        native = self._oracle.vetted and self._oracle.program.native
        upset = native and objection(build_sanitized(native).run(data, oracle_caps(ORACLE_SECONDS)))
        return not upset and not self._comparer.of_files(
            data, answer, self._oracle.run(data, 2 * ORACLE_SECONDS).output
        )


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
