"""One solution's report in the terminal."""

import shlex
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from rich.console import RenderableType
from rich.padding import Padding
from rich.text import Text

from ..hunt.report import DiffReport, Finding, Report
from ..judging.verdict import Verdict
from ..model.batch import Batch
from ..model.case import Cell
from ..model.errors import ProblemError
from ..model.problem import Problem
from ..view.pages import Section, route_page
from ..view.terminal import draw_case, plain
from .output import console, emit, emit_json, note, say_error, show

MOST_DRAWN_CASES, MOST_SHOWN_LINES = 3, 45
REPLAYED_FLAGS = ("cflags", "time_limit", "memory_limit", "max_cases", "sandbox")


def present(
    problem: Problem | None, report: Report, as_json: bool, html: Path | None = None, replay: Sequence[str] = ()
) -> None:
    """`replay` is the command that repeats a failure, without its file. With no problem, nothing can be drawn."""
    for text in report.notes:
        note(text)
    if report.verdict is Verdict.BUILD_ERROR:
        say_error(str(report.hint))
    if as_json:
        emit_json(report.as_dict())
    else:
        show_report(problem, report, replay)
    if html:
        write_page(problem, [report], html)


def replay_command(name: str, solution: Path | None, run: str | None, flags: dict[str, Any]) -> list[str]:
    words = ["gridfuzz", "shrink", name, *(["--run", run] if run else [_as_argument(str(solution))])]
    for flag in REPLAYED_FLAGS:
        if value := flags.get(flag):
            words.append(f"--{flag.replace('_', '-')}" + ("" if value is True else f"={value}"))
    if flags.get("corpus") != Path("gridfuzz-corpus"):
        words.append(f"--corpus={flags.get('corpus')}")
    return words if solution or run else []


def _as_argument(path: str) -> str:
    return f"./{path}" if path.startswith("-") else path


def styled(verdict: Verdict) -> Text:
    return Text(verdict, "bold green" if verdict is Verdict.PASS else "bold red" if verdict.is_fault else "bold yellow")


def fact(name: str, text: str, style: str = "") -> None:
    lines = text.rstrip().splitlines() or ["(nothing)"]
    if len(lines) > MOST_SHOWN_LINES:
        lines[8:] = [f"... {len(lines) - 8:,} more lines"]
    for number, line in enumerate(lines):
        show(Text.assemble((f"{name if not number else '':<10}", "dim"), plain(line, style)))


def _cases_of(problem: Problem, finding: Finding) -> Batch:
    return problem.reader(finding.input.encode(), "the failure").whole()


def show_report(problem: Problem | None, report: Report, replay: Sequence[str] = ()) -> None:
    who = report.solution or "the solver against the oracle"
    ran = f"  ({report.cases:,} cases in {report.seconds:.1f} s, seed {report.seed})"
    verdict = Text("interrupted", "bold yellow") if report.interrupted and report.passed else styled(report.verdict)
    show(Text.assemble(verdict, "  ", plain(who), plain("" if report.verdict is Verdict.BUILD_ERROR else ran, "dim")))
    if isinstance(report, DiffReport) and report.format:
        fact("guessed", report.format)
    if report.passed:
        _show_coverage(report, one_case_a_file=not problem or problem.format.cases == "one")
    for number, finding in enumerate(report.shown):
        if number:
            show("", Text.assemble("and ", styled(finding.verdict)))
        _show_finding(problem, finding, replay)


def _show_finding(problem: Problem | None, finding: Finding, replay: Sequence[str]) -> None:
    # Where the answers are not at fault, the hint is the news.
    leads = finding.verdict in (Verdict.TIME_LIMIT, Verdict.DISAGREEMENT)
    if leads and finding.hint:
        show(plain(finding.hint))
    if problem:
        _draw_cases(problem, finding)
    show()
    fact("input", finding.input)
    if finding.verdict is not Verdict.TIME_LIMIT:
        fact("expected", finding.expected, "green")
        fact("got", finding.got[:2000], "red")
    for name, text in (("hint", None if leads else finding.hint), ("saved", finding.saved)):
        if text:
            fact(name, text)
    if replay and finding.saved and finding.verdict.is_fault:
        fact("replay", shlex.join([*replay, _as_argument(finding.saved)]))


def _draw_cases(problem: Problem, finding: Finding) -> None:
    cases, slow = _cases_of(problem, finding), finding.verdict is Verdict.TIME_LIMIT
    drawn = cases[: MOST_DRAWN_CASES if slow or len(cases) <= MOST_DRAWN_CASES else 0]
    for number, case in enumerate(drawn.chunks(1), 1):
        caption = f"case {number}" + f" of {len(cases)}" * (len(cases) > MOST_DRAWN_CASES) if len(cases) > 1 else ""
        picture = _drawn(problem, case, caption, finding.route if number == len(cases) else ())
        show(Padding(picture, (1, 0, 0, 2), expand=False))


def _drawn(problem: Problem, case: Batch, caption: str, wrong_route: Sequence[Cell]) -> RenderableType:
    """A mistake in the problem's `route` must not cost the report."""
    try:
        return draw_case(problem, case, caption, console().width - 2, wrong_route)
    except ProblemError as error:
        note(str(error))
        return draw_case(replace(problem, route=None), case, caption, console().width - 2, wrong_route)


def _show_coverage(report: Report, one_case_a_file: bool) -> None:
    coverage = report.coverage
    fact("families", ", ".join(f"{name} {count:,}" for name, count in coverage.families.items()))
    answers = list(coverage.answers.items())
    if answers:
        fact(
            "answers",
            ", ".join(f"{text[:30]}: {count:,}" for text, count in answers[:12]) + ", ..." * (len(answers) > 12),
        )
    if coverage.exhausted:
        fact("exhausted", f"every board of {', '.join(coverage.exhausted)} (rows x columns)")
    if coverage.refused:
        fact("refused", f"{coverage.refused:,} cases, as illegal")
    if report.solution:
        ran = f"ran on {coverage.sanitized_cases:,} cases, and had no objection"
        fact("sanitizer", ran if coverage.sanitizers else "did not run")
    if coverage.slowest_seconds is not None:
        copies = coverage.slowest_to_break_limit
        breaks = (
            f"; {copies:,} like it in one file would break the time limit" if copies and not one_case_a_file else ""
        )
        fact("slowest", f"{coverage.slowest_seconds * 1000:.0f} ms for one case{breaks}")
    show(plain("No fault was found. That is evidence, not proof.", "dim"))


def write_page(problem: Problem | None, reports: Sequence[Report], html: Path) -> None:
    if not problem:
        note(f"with no Format nothing can be drawn, so {html} was not written")
        return
    sections = [
        Section(
            f"{finding.verdict}: {report.solution or 'the solver'}",
            _cases_of(problem, finding)[-MOST_DRAWN_CASES:],
            {"expected": finding.expected, "got": finding.got, "hint": finding.hint, "input": finding.input},
            finding.route,
        )
        for report in reports
        for finding in report.shown
    ]
    if sections:
        emit(route_page(problem, sections), html)
    note(f"wrote {html}" if sections else f"there is no failure to draw, so {html} was not written")
