"""`check PACKAGE`: holds every submission to the folder that it is filed in."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from ...hunt.many import check_many
from ...hunt.options import Options
from ...hunt.report import Report, exit_status
from ...judging.kit import ProblemKit
from ...judging.verdict import Verdict
from .folder import Folder

_VERDICTS = {
    "wrong_answer": (Verdict.WRONG_ANSWER,),
    "time_limit_exceeded": (Verdict.TIME_LIMIT,),
    "run_time_error": (Verdict.RUNTIME_ERROR, Verdict.MEMORY_LIMIT),
    "brute_force": (Verdict.TIME_LIMIT, Verdict.RUNTIME_ERROR, Verdict.MEMORY_LIMIT),
}


@dataclass
class FiledReport(Report):
    # Its folder, and whether it does what that says. None where it cannot be told.
    filed: str = ""
    as_filed: bool | None = None


def audit(kit: ProblemKit, options: Options, complain: Callable[[str], None]) -> Iterator[FiledReport]:
    assert kit.problem.inferred and kit.problem.inferred.package
    derived = not (
        options.terms.time_limit or kit.problem.file or Folder(kit.problem.inferred.package).stated_time_limit
    )
    by_source = {str(each.source): each for each in kit.problem.inferred.submissions}
    for found in check_many(kit, [each.source for each in by_source.values()], options, complain):
        submission = by_source[str(found.solution)]
        report = replace(FiledReport(**vars(found)), solution=str(submission.path), filed=submission.filed)
        # No judge sees what only a sanitizer does.
        seen = [each.verdict for each in report.findings if each.verdict is not Verdict.UNDEFINED_BEHAVIOUR]
        if (report.passed or report.findings) and not report.interrupted and submission.should_pass is not None:
            report.as_filed = report.passed if submission.should_pass else bool(seen)
        if seen and not set(seen) & set(_VERDICTS.get(submission.filed, seen)):
            report.note(f"it is filed under {submission.filed}, but the fault that was found is {seen[0]}")
        if report.verdict is Verdict.TIME_LIMIT and submission.should_pass and derived:
            report.note("the package states no time limit: with this input in its data, the derived one would rise")
        yield report


def audit_status(reports: list[FiledReport]) -> int:
    """A wrong submission that fails is as it should be."""
    status = exit_status(report for report in reports if not report.findings or report.interrupted)
    return 1 if status in (0, 2) and any(report.as_filed is False for report in reports) else status
