"""A check's report in the terminal."""

import re
import shlex
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from rich.padding import Padding
from rich.text import Text

from ..hunt.report import Report, Verdict
from ..model.batch import Batch
from ..model.problem import Problem
from ..view.pages import route_page
from ..view.terminal import draw_case, plain, table
from .output import console, emit, emit_json, note, say_error, show

MOST_DRAWN_CASES, MOST_SHOWN_LINES = 3, 45
REPLAYED_FLAGS = ("cflags", "time_limit", "memory_limit", "max_cases", "sandbox")


def present(
    problem: Problem, reports: Sequence[Report], as_json: bool, html: Path | None = None, replay: Sequence[str] = ()
) -> None:
    """`replay` is the command that repeats a failure, without its file."""
    for report in reports:
        for text in report.notes:
            note(text if len(reports) == 1 else f"{report.solution}: {text}")
        if as_json:
            emit_json(report.as_dict())
        if report.verdict is Verdict.BUILD_ERROR and (as_json or len(reports) == 1):
            say_error(str(report.hint))
    if not as_json and len(reports) == 1:
        _show_one(problem, reports[0], replay)
    elif not as_json:
        _show_table(reports)
    if html:
        _write_page(problem, reports, html)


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


def _verdict(verdict: Verdict) -> Text:
    return Text(verdict, "bold green" if verdict is Verdict.PASS else "bold red" if verdict.is_fault else "bold yellow")


def fact(name: str, text: str, style: str = "") -> None:
    lines = text.rstrip().splitlines() or ["(nothing)"]
    if len(lines) > MOST_SHOWN_LINES:
        lines[8:] = [f"... {len(lines) - 8:,} more lines"]
    for number, line in enumerate(lines):
        show(Text.assemble((f"{name if not number else '':<10}", "dim"), plain(line, style)))


def _cases_of(problem: Problem, report: Report) -> Batch:
    return problem.reader(str(report.input).encode(), "the failure").whole()


def _show_one(problem: Problem, report: Report, replay: Sequence[str]) -> None:
    who = report.solution or "the solver against the oracle"
    ran = f"{report.cases:,} cases in {report.seconds:.1f} s, seed {report.seed}"
    verdict = Text("interrupted", "bold yellow") if report.interrupted and report.passed else _verdict(report.verdict)
    show(
        Text.assemble(
            verdict, "  ", plain(who), plain("" if report.verdict is Verdict.BUILD_ERROR else f"  ({ran})", "dim")
        )
    )
    if report.passed:
        _show_coverage(report)
    if report.input is None:
        return
    cases = _cases_of(problem, report)
    for number, case in enumerate(cases.chunks(1) if len(cases) <= MOST_DRAWN_CASES else (), 1):
        caption = f"case {number}" if len(cases) > 1 else ""
        show(Padding(draw_case(problem, case, caption, console().width - 2), (1, 0, 0, 2), expand=False))
    show()
    fact("input", report.input)
    fact("expected", str(report.expected), "green")
    fact("got", str(report.got)[:2000], "red")
    for name, text in (("hint", report.hint), ("saved", report.saved)):
        if text:
            fact(name, text)
    if replay and report.saved and report.verdict.is_fault:
        fact("replay", shlex.join([*replay, _as_argument(report.saved)]))


def _show_coverage(report: Report) -> None:
    coverage = report.coverage
    fact("families", ", ".join(f"{name} {count:,}" for name, count in coverage.families.items()))
    answers = list(coverage.answers.items())
    fact(
        "answers", ", ".join(f"{text[:30]}: {count:,}" for text, count in answers[:12]) + ", ..." * (len(answers) > 12)
    )
    if coverage.exhausted:
        fact("exhausted", f"every board of {', '.join(coverage.exhausted)} (rows x columns)")
    if report.solution:
        fact("sanitizer", "ran, and had no objection" if coverage.sanitizers else "did not run")
    if coverage.slowest_seconds is not None:
        copies = coverage.slowest_to_break_limit
        breaks = f"; {copies:,} like it in one file would break the time limit" if copies else ""
        fact("slowest", f"{coverage.slowest_seconds * 1000:.0f} ms for one case{breaks}")
    show(plain("No fault was found. That is evidence, not proof.", "dim"))


def _show_table(reports: Sequence[Report]) -> None:
    groups: dict[tuple[Verdict, str], list[Report]] = defaultdict(list)
    for report in reports:
        groups[report.verdict, _fault(report)].append(report)
    for (verdict, fault), members in sorted(groups.items(), key=lambda group: (-group[0][0].severity, -len(group[1]))):
        show(Text.assemble(_verdict(verdict), plain(f" ({len(members)})  {fault}".rstrip())))
        rows = table("", "", "")
        rows.show_header = False
        for report in members:
            detail = report.saved or "" if verdict is not Verdict.BUILD_ERROR else _first_error(str(report.hint))
            rows.add_row(plain(report.solution), plain(f"{report.cases:,} cases", "dim"), plain(detail, "dim"))
        show(Padding(rows, (0, 0, 1, 2), expand=False))
    passed = sum(report.passed for report in reports)
    show(plain(f"{passed} of {len(reports)} passed, seed {reports[0].seed}. `gridfuzz shrink` draws a saved failure."))


def _fault(report: Report) -> str:
    """The hint without what differs between two programs with the same fault."""
    if report.verdict is Verdict.BUILD_ERROR or not report.hint:
        return ""
    hint = re.sub(rf"{re.escape(str(report.solution))}(:\d+)?: ", "", report.hint)
    return re.sub(r" \(all [^)]*\)", "", hint)


def _first_error(message: str) -> str:
    lines = message.splitlines()
    return lines[min(1, len(lines) - 1)][:160]


def _write_page(problem: Problem, reports: Sequence[Report], html: Path) -> None:
    sections = [
        (
            f"{report.verdict}: {report.solution or 'the solver'}",
            _cases_of(problem, report)[-MOST_DRAWN_CASES:],
            {"expected": report.expected, "got": report.got, "hint": report.hint, "input": report.input},
        )
        for report in reports
        if report.input
    ]
    if sections:
        emit(route_page(problem, sections), html)
    note(f"wrote {html}" if sections else f"there is no failure to draw, so {html} was not written")
