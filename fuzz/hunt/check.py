"""A check from top to bottom: build, hunt, conclude."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from math import ceil

from ..failure.slowness import probe_seconds
from ..generators.families import Mix, keyed_rng
from ..judging.judges import Judge, Limits
from ..model.batch import Batch
from ..model.errors import BuildError
from ..model.writing import render
from ..programs.build import sanitizers
from ..programs.build.native import NativeBuild
from ..programs.build.solution import Built, Solution, build, name_of
from ..programs.languages import JAVA
from ..programs.run.program import Program
from ..programs.run.workers import Workers
from .options import Options
from .plan import Plan
from .report import Report, Verdict
from .schedule import Hunt
from .session import Findings

# Stored files heavier than this, in nominal seconds, are run one by one with the hard boards.
LIGHT_FILE_SECONDS = 0.003
NOT_FOUND = (126, 127)


def check(mix: Mix, solution: Solution, options: Options, plan: Plan | None = None) -> Report:
    report = Report(mix.problem.name, name_of(solution), options.seed)
    plan = plan or make_plan(mix, options, report.note)
    with examining(mix, solution, options, report) as findings:
        if findings:
            started = time.monotonic()
            run_sample(findings)
            findings.try_timing_file()
            hunt = Hunt(plan, findings, options)
            hunt.run(started)
            if not findings.found and options.explain:
                _note_slowest(findings, hunt.slowest)
                _note_fragile_reading(findings)
    return report


def replay(mix: Mix, solution: Solution, options: Options, files: Sequence[Batch], origin: str) -> Report:
    """Runs only the given files, and treats a failure as `check` does."""
    report = Report(mix.problem.name, name_of(solution), options.seed)
    with examining(mix, solution, options, report) as findings:
        if findings:
            started = time.monotonic()
            for file in files:
                if not findings.decisive:
                    try_and_count(findings, file, origin)
            for file in files:
                findings.try_sanitized(file, origin)
            report.seconds = round(time.monotonic() - started, 3)
    return report


def make_plan(mix: Mix, options: Options, complain: Callable[[str], None]) -> Plan:
    """Reads the corpus, and compiles or loads every kernel, so that neither counts against the budget."""
    problem, most = mix.problem, mix.problem.format.file_cases(options.max_cases)
    for name in mix.names():
        mix.mean_work(name)
    problem.answers(_smallest_case(mix))
    own: list[Batch] = []
    shipped: list[Batch] = []
    hard = options.corpus.hard_cases(problem, complain)
    for entry, cases in options.corpus.load(problem, complain):
        if entry.outdated(problem) and entry.record.get("oracle") is not None:
            entry.rewrite(problem, problem.truth(cases).output(problem.format))
        if entry.hard:
            continue
        if mix.search_seconds(cases).sum() <= LIGHT_FILE_SECONDS and len(cases) < 50:
            (shipped if entry.shipped else own).append(cases)
        elif len(cases) == 1:
            hard.insert(0, cases)
        elif entry.record.get("verdict") != Verdict.TIME_LIMIT:
            own.append(cases)
    if not options.hard_boards:
        return Plan(mix, options.seed, most, own + shipped, len(own), generator=options.generator)
    return Plan(mix, options.seed, most, own + shipped, len(own), hard, mix.names(hard=True), options.generator)


def make_judge(mix: Mix, solution: Solution, options: Options) -> tuple[Judge, Built]:
    """Raises BuildError."""
    problem = mix.problem
    options.progress(f"building {name_of(solution)}")
    built = build(solution, options.build, Limits.of(problem, JAVA, options).heap_mb)
    limits = Limits.of(problem, built.runnable.language, options)
    judge = Judge(problem, built.runnable, limits, problem.format.file_cases(options.max_cases))
    run = judge.trial(_smallest_case(mix), min(limits.seconds, 1.0)).run
    if not built.text and run.status in NOT_FOUND and not run.output:
        raise BuildError(f"cannot run {name_of(solution)}: {run.errors.strip()[-300:]}")
    return replace(judge, startup=0.0 if run.stopped else run.seconds), built


@contextmanager
def examining(mix: Mix, solution: Solution, options: Options, report: Report) -> Iterator[Findings | None]:
    """Builds the solution and starts its sanitizer build; afterwards concludes, even if interrupted."""
    findings = None
    with ExitStack() as stack:
        try:
            judge, built = make_judge(mix, solution, options)
        except BuildError as error:
            report.verdict, report.hint = Verdict.BUILD_ERROR, str(error)
        else:
            building = None
            if built.native and options.sanitize:
                builder = stack.enter_context(Workers(1, (judge, built.native)))
                building = builder.submit(_build_sanitized, _smallest_case(mix))
            findings = Findings(judge, mix, built, report, options, building)
        try:
            yield findings
        except KeyboardInterrupt:
            report.interrupted = True
        if findings:
            findings.conclude()


def run_sample(findings: Findings) -> None:
    problem = findings.judge.problem
    if problem.sample:
        sample = problem.reader(problem.sample.encode(), "the sample").whole()[: findings.options.cases]
        for file in sample.chunks(findings.judge.most):
            try_and_count(findings, file, "sample")


def try_and_count(findings: Findings, file: Batch, origin: str) -> None:
    trial, report = findings.try_file(file, origin), findings.report
    if trial.verdict is Verdict.TIME_LIMIT:
        if not findings.found:
            report.note(f"a file of {len(file)} cases is over the time limit, though no case of it is alone")
        return
    compared = trial.suspect + 1 if trial.broke else len(file)
    report.cases += compared
    report.coverage.families[origin] = report.coverage.families.get(origin, 0) + compared
    for answer, count in findings.judge.problem.answers(file[:compared]).tally().items():
        report.coverage.answers[answer] = report.coverage.answers.get(answer, 0) + count


def _smallest_case(mix: Mix) -> Batch:
    cases = mix.draw(mix.names()[0], keyed_rng(0, "smallest"), min(30, mix.most_cases))
    return cases[int((mix.reading_seconds(cases) + mix.search_seconds(cases)).argmin())]


def _build_sanitized(context: tuple[Judge, NativeBuild], case: Batch) -> Program:
    judge, native = context
    program = sanitizers.build_sanitized(native)
    sanitizers.require_working(replace(judge, runnable=program, sanitized=True).screen(case).run)
    return program


def _note_slowest(findings: Findings, slowest: tuple[float, Batch] | None) -> None:
    if slowest is None:
        return
    judge, coverage = findings.judge, findings.report.coverage
    seconds, case = slowest
    coverage.slowest_seconds, coverage.slowest_input = round(seconds, 4), render(case).decode()
    # Below this the difference from starting up is noise.
    if (net := seconds - judge.startup) > max(0.002, judge.startup / 2):
        copies = coverage.slowest_to_break_limit = ceil((judge.limits.seconds - judge.startup) / net)
        if copies <= judge.most:
            findings.report.note(
                f"a legal file with {copies} like the slowest case would break the limit of {judge.limits.seconds:g} s"
            )


def _note_fragile_reading(findings: Findings) -> None:
    judge = findings.judge
    cases = findings.mix.light_sample(keyed_rng(0, "whitespace"), 30, judge.slowdown**2)[: judge.most]
    if not len(cases):
        return
    clean, expected = render(cases), judge.problem.answers(cases).output(cases.format)
    seconds = 2 * probe_seconds(judge)
    if judge.trial_on(cases, clean, expected, seconds).failed:
        return
    for name, ending in (("trailing spaces", b" \n"), ("CRLF line endings", b"\r\n")):
        if judge.trial_on(cases, clean.replace(b"\n", ending), expected, seconds).failed:
            findings.report.note(f"it would break on {name}, which some judges' data has: its reading is fragile")
