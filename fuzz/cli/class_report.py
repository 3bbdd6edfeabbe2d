"""Many solutions' reports in the terminal: a line for each as it comes, and then a table by fault."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from rich.padding import Padding
from rich.text import Text

from ..failure.hint import in_words
from ..hunt.report import DiffReport, Finding, Report
from ..judging.verdict import Verdict
from ..model.problem import Problem
from ..view.terminal import plain, table
from .findings import fact, write_page
from .output import emit_json, note, say_error, show
from .reports import styled

R = TypeVar("R", bound=Report)


def present_many(
    problem: Problem | None, coming: Iterator[Report], count: int, as_json: bool, html: Path | None
) -> list[Report]:
    reports = collected(problem.inferred.notes if problem else (), coming, count, as_json)
    if not as_json:
        _show_table(sorted(reports, key=lambda report: str(report.solution)))
    if html:
        write_page(problem, reports, html)
    return reports


def collected(shared: Sequence[str], coming: Iterator[R], count: int, as_json: bool) -> list[R]:
    """Shows each as it comes. The `shared` notes are about no solution in particular."""
    reports: list[R] = []
    try:
        for report in coming:
            reports.append(report)
            _show_at_once(report, f"[{len(reports)}/{count}]", as_json, shared)
    except KeyboardInterrupt:
        if not reports:
            raise
        note(f"interrupted, with {count - len(reports)} of {count} solutions not checked")
        reports[-1].interrupted = True
    return reports


def _show_at_once(report: Report, place: str, as_json: bool, shared_notes: Sequence[str]) -> None:
    for text in report.notes:
        note(text if text in shared_notes else f"{report.solution}: {text}")
    if as_json:
        emit_json(report.as_dict())
        if report.verdict is Verdict.BUILD_ERROR:
            say_error(str(report.hint))
    elif not report.passed:
        show(Text.assemble(plain(place, "dim"), " ", styled(report.verdict), "  ", plain(report.solution)))


def _show_table(reports: Sequence[Report]) -> None:
    """A program with several kinds of fault is listed under each."""
    groups: dict[tuple[Verdict, str], list[tuple[Report, str]]] = defaultdict(list)
    for report in reports:
        for finding in report.findings:
            groups[finding.verdict, _fault(finding)].append((report, finding.saved or ""))
        if report.verdict is Verdict.BUILD_ERROR:
            groups[report.verdict, ""].append((report, _first_error(str(report.hint))))
        elif not report.findings:
            groups[report.verdict, report.hint or ""].append((report, report.saved or "; ".join(report.doubts)))
    show()
    for (verdict, fault), members in sorted(groups.items(), key=lambda group: (-group[0][0].severity, -len(group[1]))):
        show(Text.assemble(styled(verdict), plain(f" ({len(members)})  {fault}".rstrip())))
        rows = table("", "", "")
        rows.show_header = False
        for report, detail in members:
            rows.add_row(plain(report.solution), plain(f"{report.cases:,} cases", "dim"), plain(detail, "dim"))
        show(Padding(rows, (0, 0, 1, 2), expand=False))
    for words in dict.fromkeys(report.format for report in reports if isinstance(report, DiffReport) and report.format):
        fact("guessed", words)
    passed = sum(report.passed for report in reports)
    drawing = "" if isinstance(reports[0], DiffReport) else " `gridfuzz shrink` draws a saved failure."
    show(plain(f"{passed} of {len(reports)} passed, seed {reports[0].seed}.{drawing}"))


def _fault(finding: Finding) -> str:
    """In the same words for every program that has it: its name if it has one, or else what its failures need."""
    need = finding.why and not any(hint.names_the_fault for hint in finding.hints) and finding.why.need
    return need or in_words(replace(hint, file=None, evidence="") for hint in finding.hints) or ""


def _first_error(message: str) -> str:
    lines = message.splitlines()
    return lines[min(1, len(lines) - 1)][:160]
