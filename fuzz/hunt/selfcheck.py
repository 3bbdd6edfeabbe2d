"""Holds a problem's fast solver to its oracle, on the usual plan and on cases that Hypothesis draws."""

from contextlib import suppress

from ..judging.budget import Budget
from ..judging.judges import SolverJudge
from ..judging.setup import ProblemSetup
from ..judging.time_limit import TimePolicy
from ..model.batch import Batch
from ..model.case import Case
from ..model.problem import Problem
from ..model.rules import Batched
from ..programs.languages import NATIVE, PYTHON
from .check import carry_out
from .examination import Examination
from .options import Options
from .plan import make_plan
from .report import Report
from .session import Session

HYPOTHESIS_CASES = 100
HYPOTHESIS_SIDE = 12


def selfcheck(setup: ProblemSetup, options: Options) -> Report:
    problem = setup.problem
    report = Report(problem.name, None, options.seed)
    plan = make_plan(setup, options, report.note)
    if problem.solver:
        setup.oracle.warm_up(setup.families.lightest, Budget(), own=True)
    else:
        report.note("this problem has no fast solver, so its oracle was compared only with itself")
    # The oracle is the slow side here, and its language sizes the work.
    language = NATIVE if isinstance(problem.oracle, Batched) or not problem.solver else PYTHON
    time = TimePolicy(problem.time_limit * language.time_factor, slowdown=language.slowdown)

    def stages(exam: Examination) -> None:
        exam.try_sample()
        count = min(HYPOTHESIS_CASES, options.cases // 10) if options.cases else HYPOTHESIS_CASES
        drawn = _drawn_by_hypothesis(problem, count, options.seed)
        exam.try_files([drawn], "hypothesis", exam.before_hunting)
        exam.hunt(plan)
        exam.try_something()

    session = Session(problem, options.corpus, options.seed)
    carry_out(Examination(SolverJudge(setup, time, plan.cases_per_file), session, report, options), stages)
    return report


def _drawn_by_hypothesis(problem: Problem, count: int, chosen_seed: int) -> Batch:
    from hypothesis import HealthCheck, Phase, given, seed, settings
    from hypothesis.errors import Unsatisfiable

    from ..generators import strategies

    drawn: list[Case] = []

    # Hypothesis only draws. Our own shrinker knows the moves that keep a board failing.
    @seed(chosen_seed)
    @settings(
        max_examples=max(count, 1),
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
    return Batch.of(problem.format, drawn[:count])
