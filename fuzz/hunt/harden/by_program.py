"""`harden PROBLEM SOLUTION`: a hunt that a Climber guides, and then the timing of its hardest case."""

from contextlib import closing
from dataclasses import replace
from itertools import takewhile
from math import inf

import numpy as np

from ...generators.families import keyed_rng
from ...judging.setup import ProblemSetup
from ...model.batch import Batch
from ...model.files import most_copies
from ...programs.build.solution import Solution
from ...search.annealing import score
from ...search.archive import Archive
from ...search.climbing import measure_all
from ...store.draft import Draft
from ..check import examine
from ..examination import Examination
from ..options import Options, silent
from ..plan import make_plan
from .climber import HARDEN, Climber
from .result import HARDEN_SECONDS, Hardest

# Of the budget, for the hard cases that the sanitizers have not seen by the end; and the least seconds for that.
LAST_SANITIZING, LEAST_SANITIZING = 1 / 12, 2.0


def harden_program(
    setup: ProblemSetup, solution: Solution, options: Options, keep: int, stored: list[Batch]
) -> Hardest:
    problem, options = setup.problem, replace(options, seconds=options.seconds or HARDEN_SECONDS)
    command = f"gridfuzz harden {problem.name} SOLUTION --seed {options.seed}"
    result = Hardest(problem.name, "cpu-microseconds", options.seed, Draft(options.corpus, problem), command)
    plan = make_plan(setup, replace(options, hard_boards=False), silent)
    for goal in problem.goals:
        score(goal, setup.families.sample(keyed_rng(0, "warm"), 2))

    def stages(exam: Examination) -> None:
        climber = Climber(exam, result, keep, stored)
        exam.try_sample()
        # Building the tracer is no part of the search.
        climber.budget = exam.budget = options.budget
        exam.hunt(replace(plan, hard=()), climber, until_any_finding=True)
        exam.look_into_time_outs()
        if not (climber.best or exam.session.kept):
            # A program that is slow to start can use up a short budget before any search has ended.
            with closing(climber.observer) as observer:
                found = measure_all(Archive().records, [setup.families.lightest[-1]], inf, observer, exam.judge)
            climber.take(found.archive.each())
        budget = exam.budget.stage(max(LAST_SANITIZING * exam.budget.seconds, LEAST_SANITIZING))
        for case in takewhile(lambda _: not (budget.over or exam.session.kept), climber.unsanitized()):
            exam.try_sanitized(case, HARDEN)
        if climber.best and not exam.session.kept:
            _time_the_hardest(exam, climber.best.cases[0], result)

    report = result.report = examine(setup, solution, options, stages)
    result.interrupted = report.interrupted
    if report.input:
        result.draft.discard()
    else:
        result.settle(setup, options)
    return result


def _time_the_hardest(exam: Examination, case: Batch, result: Hardest) -> None:
    judge = exam.judge
    exam.options.progress("timing the worst case")
    result.time_limit, result.file_cases = judge.time.limit, (full := most_copies(case, judge.cases_per_file))
    result.case_seconds = round((alone := judge.trial(case)).run.seconds, 4)
    exam.follow_up(alone, HARDEN)
    exam.look_into_time_outs()
    if exam.session.kept:
        return
    # A file that would take very long is timed on as many copies as fit, and scaled up.
    copies = int(np.clip(3 * judge.time.limit / max(result.case_seconds - judge.time.startup, 1e-6), 1, full))
    trial = judge.trial(case.repeated(copies), judge.time.ample)
    result.file_seconds = round(judge.time.startup + (trial.run.seconds - judge.time.startup) * full / copies, 3)
    if trial.failed:
        exam.follow_up(trial, HARDEN)
