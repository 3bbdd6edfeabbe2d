"""Holds a problem's fast solver to its oracle, on the usual plan and on cases that Hypothesis draws."""

import time
from contextlib import suppress

from ..generators.families import Mix, keyed_rng
from ..judging.judges import Limits, SolverJudge
from ..model.batch import Batch
from ..model.case import Case
from ..model.problem import Batched
from ..programs.build.solution import Built
from ..programs.languages import NATIVE, PYTHON
from ..programs.run.program import Function
from .check import make_plan, run_sample, try_and_count
from .options import Options
from .report import Report
from .schedule import Hunt
from .session import Findings

HYPOTHESIS_CASES = 100
HYPOTHESIS_SIDE = 12


def selfcheck(mix: Mix, options: Options) -> Report:
    problem = mix.problem
    report = Report(problem.name, None, options.seed)
    if problem.solver is None:
        report.note("this problem has no fast solver, so its oracle was only run, and compared with nothing")
    plan = make_plan(mix, options, report.note)
    problem.truth(mix.draw(mix.names()[0], keyed_rng(0, "warm"), 1))
    # The oracle is the slow side here, and its language sizes the work.
    language = NATIVE if isinstance(problem.oracle, Batched) or not problem.solver else PYTHON
    oracle = Function(str, language)
    judge = SolverJudge(problem, oracle, Limits.of(problem, language, options), plan.most)
    findings = Findings(judge, mix, Built(oracle), report, options)
    try:
        started = time.monotonic()
        run_sample(findings)
        _ask_hypothesis(findings, min(HYPOTHESIS_CASES, options.cases // 10) if options.cases else HYPOTHESIS_CASES)
        Hunt(plan, findings, options).run(started)
    except KeyboardInterrupt:
        report.interrupted = True
    findings.conclude()
    return report


def _ask_hypothesis(findings: Findings, examples: int) -> None:
    from hypothesis import HealthCheck, Phase, given, seed, settings
    from hypothesis.errors import Unsatisfiable

    from ..generators import strategies

    problem, report = findings.judge.problem, findings.report
    if findings.found or not examples:
        return
    drawn: list[Case] = []

    # Hypothesis only draws. Our own shrinker knows the moves that keep a board failing.
    @seed(report.seed)
    @settings(
        max_examples=examples,
        database=None,
        deadline=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    @given(strategies.cases(problem, HYPOTHESIS_SIDE))
    def draw(case: Case) -> None:
        drawn.append(case)

    with suppress(Unsatisfiable):
        draw()
    if drawn:
        try_and_count(findings, Batch.of(problem.format, drawn[:examples]), "hypothesis")
