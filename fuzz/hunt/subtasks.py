"""Which subtasks a solution would lose. It may treat one apart, so each gets a short hunt of its own."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from ..core.errors import GridfuzzError
from ..judging.setup import ProblemSetup
from ..judging.verdict import Verdict
from ..model.batch import Batch
from ..model.subtask import Subtask
from ..programs.build.solution import Solution
from .check import check
from .options import Options
from .report import Report

# Of the budget, for each subtask.
SHARE = 0.3


def check_subtasks(
    setup: ProblemSetup,
    solution: Solution,
    options: Options,
    suspects: Sequence[Batch] = (),
    lost: Collection[str] = (),
) -> Report:
    """A check, with every subtask judged unless the problem has been narrowed. A fault in one is the whole's."""
    report, problem = check(setup, solution, options, suspects=suspects), setup.problem
    report.subtasks = [replace(each, lost=True) if each.name in lost else each for each in report.subtasks]
    for place, subtask in enumerate(() if problem.wider or problem.subtask else problem.subtasks):
        if report.interrupted or not (report.passed or report.verdict.is_fault):
            break
        if report.subtasks[place].lost is not None:
            continue
        try:
            inside = _check_inside(setup, subtask, solution, options, explain=not report.verdict.loses_points)
        except GridfuzzError as error:
            report.note(f"the subtask {subtask.name!r} was not judged: {error}")
            continue
        pairs = zip(report.subtasks, inside.subtasks, strict=True)
        standings = [new if new.lost or old.lost is None else old for old, new in pairs]
        if inside.verdict is Verdict.DISAGREEMENT or (inside.findings and not report.verdict.loses_points):
            report = report.then(inside)
        report.subtasks, report.interrupted = standings, inside.interrupted
    return report


def _check_inside(setup: ProblemSetup, subtask: Subtask, solution: Solution, options: Options, explain: bool) -> Report:
    short = replace(
        options,
        seconds=None if options.cases and not options.seconds else SHARE * options.budget.seconds,
        cases=options.cases and max(int(SHARE * options.cases), 1),
        sanitize=False,
        explain=explain,
        preview=options.preview if explain else None,
        progress=lambda text: options.progress(f"{subtask.name}: {text}"),
    )
    return check(setup.within(subtask), solution, short)
