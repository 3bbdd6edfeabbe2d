"""Checks many solutions, one to a core, and tries each counterexample on those that passed."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future, as_completed
from dataclasses import replace

from ..generators.families import Mix
from ..model.batch import Batch
from ..model.errors import BuildError
from ..programs.build.solution import Solution, name_of
from ..programs.run.workers import Workers
from .check import check, make_plan, replay
from .options import Options, silent
from .plan import Plan
from .report import Report, Verdict

_Context = tuple[Plan, Sequence[Solution], Options]


def check_many(
    mix: Mix, solutions: Sequence[Solution], options: Options, complain: Callable[[str], None]
) -> list[Report]:
    """Reports in the order given. After an interrupt, only those that were finished."""
    plan = make_plan(mix, options, complain)
    side_by_side = min(options.jobs, len(solutions))
    # One failure that is slow to shrink must not take many times the budget that the user chose for each.
    shrinking = min(options.shrink_seconds, max(2 * options.budget, 3))
    each = replace(options, jobs=options.jobs // side_by_side, progress=silent, shrink_seconds=shrinking)
    reports: dict[int, Report] = {}
    try:
        with Workers(side_by_side, (plan, solutions, each)) as workers:
            running = {workers.submit(_check, index): index for index in range(len(solutions))}
            for future in as_completed(running):
                reports[running[future]] = future.result()
                options.progress(f"{len(reports)} of {len(solutions)} solutions")
            options.progress("trying each counterexample on the rest")
            for index, again in _cross_examine(workers, mix, reports).items():
                first, second = reports[index], again.result()
                if second.verdict.severity > first.verdict.severity:
                    second.note("found with another solution's counterexample")
                    cases = first.cases + second.cases
                    reports[index] = replace(second, cases=cases, seconds=first.seconds, coverage=first.coverage)
    except KeyboardInterrupt:
        if not reports:
            raise
        for report in reports.values():
            report.interrupted = True
    return [reports[index] for index in sorted(reports)]


def _cross_examine(workers: Workers, mix: Mix, reports: dict[int, Report]) -> dict[int, Future[Report]]:
    faults = (report for report in reports.values() if report.verdict.is_fault)
    inputs = {report.input for report in faults if report.input and report.verdict is not Verdict.TIME_LIMIT}
    files = [mix.problem.reader(text.encode(), "a counterexample").whole() for text in sorted(inputs)]
    mild = [index for index, report in reports.items() if report.verdict.severity < Verdict.RUNTIME_ERROR.severity]
    return {index: workers.submit(_replay, index, files) for index in mild if files}


def _check(context: _Context, index: int) -> Report:
    plan, solutions, options = context
    try:
        return check(plan.mix, solutions[index], options, plan)
    except (BuildError, OSError) as error:
        name = name_of(solutions[index])
        return Report(plan.problem.name, name, options.seed, Verdict.BUILD_ERROR, hint=str(error))


def _replay(context: _Context, index: int, files: list[Batch]) -> Report:
    plan, solutions, options = context
    return replay(plan.mix, solutions[index], replace(options, sanitize=False), files, "counterexamples")
