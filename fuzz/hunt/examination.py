"""The stages by which one solution is examined. Each hands what reproduces to the session."""

from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from math import inf

import numpy as np

from ..core.errors import InputError, ProblemError
from ..failure.slowness import second_look
from ..judging.budget import Budget
from ..judging.judges import Judge
from ..judging.sanitizing import Sanitizers
from ..judging.solution import PreparedSolution
from ..judging.timing_file import timing_file
from ..judging.trial import Suspicion, Trial
from ..judging.verdict import Verdict
from ..model.answers import AnswerKind
from ..model.batch import Batch
from ..model.files import legal_files
from ..programs.build.serving import is_unforkable
from .coverage import Tally
from .exploring import explorer_for
from .full_size import full_size_trials
from .guiding import Guide
from .options import CHECK_SECONDS, Options
from .plan import Origin, Plan, unproductive
from .report import NEAR_FULL_SIZE, Report
from .schedule import Hunt, reproduced
from .session import Session
from .steering import Steering

TIMING_FILE, KNOWN_INPUTS, FULL_SIZE = "timing_file", "known_inputs", "full_size"
# Runs with no oracle get this share of the budget besides it, unless the largest case is so small.
FULL_SIZE_SHARE, LEAST_FULL_SIZE, SANITIZED_AT_FULL_SIZE = 0.25, 200, 2
HUNT_IF_TOO_SLOW = 0.4
# Time-outs after the first are looked into only for this long, since a right program has them too.
SECOND_LOOKS_SECONDS = 1.5


@dataclass
class Examination:
    judge: Judge
    session: Session
    report: Report
    options: Options
    # None where the problem's own solver is examined.
    solution: PreparedSolution | None = None
    sanitizers: Sanitizers = field(default_factory=Sanitizers)
    tally: Tally = field(default_factory=Tally)
    time_outs: list[Suspicion] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.budget = self.options.budget
        self.judge = self.judge.within(self.budget.stage(inf))

    @property
    def before_hunting(self) -> Budget:
        """The part of the budget for the cases that are tried ahead of the hunt."""
        return self.budget.stage(self.budget.seconds).share(self.budget.seconds / 4)

    def try_sample(self) -> None:
        """An oracle that fails on the problem's own sample is a mistake in the problem file."""
        setup = self.judge.setup
        samples, left = list[Batch](), self.options.cases or len(setup.problem.sample_cases)
        for file in setup.problem.sample_files:
            samples += file[:left].chunks(self.judge.cases_per_file)
            left = max(left - len(file), 0)
        self.try_files(samples, Origin.SAMPLE.label(setup), self.before_hunting)
        if self.tally.silences[AnswerKind.FAILED] and not self.session.kept and self.options.known_inputs:
            raise ProblemError(str(self.tally.first_silence))

    def try_known_inputs(self) -> None:
        """The files that the problem was found in, as far as its Format has them. Each is fair to time as a whole."""
        problem = self.judge.problem
        for data in problem.inferred.inputs():
            # A slow program is not waited for on every file.
            if self.session.hunt_is_over or not self.session.wants(Verdict.TIME_LIMIT):
                return
            with suppress(InputError):
                budget = self.budget.stage(self.budget.seconds)
                cases = problem.wanted(problem.reader(data, KNOWN_INPUTS).whole())
                for file in (cases[chosen] for chosen in legal_files(cases, self.judge.cases_per_file)):
                    in_time = self.try_files([file], KNOWN_INPUTS, budget)
                    if not in_time and self.time_outs and not self.session.hunt_is_over:
                        self.time_outs.pop()
                        if (again := self.judge.trial(file)).timed_out:
                            self.session.keep(Suspicion(again, KNOWN_INPUTS))

    def try_something(self) -> None:
        """If the program or the oracle is too slow for any block of the hunt, a pass rests on one case at least."""
        if not self.tally.cases and not self.session.kept and not self.tally.first_silence:
            setup = self.judge.setup
            self.try_files([setup.families.lightest[0]], setup.families.lightest_origin)
            self.look_into_time_outs()

    def try_files(self, files: Sequence[Batch], origin: str, budget: Budget | None = None) -> list[Batch]:
        """Returns those that were within the time limit."""
        in_time = []
        for cases in files:
            if not self.session.hunt_is_over:
                answers = self.judge.within(budget or self.judge.budget).ask(cases)
                self.tally.skipped(cases, answers)
                trial = self.judge.trial(cases[answers.known], answers=answers[answers.known])
                self.tally.ran(self.judge, trial, [origin], np.zeros(len(trial.cases), int))
                self.follow_up(trial, origin)
                in_time += [] if trial.timed_out else [cases]
        return in_time

    def run_at_full_size(self, plan: Plan) -> list[Trial]:
        """Unless the hunt has got there. A count of cases pays for it only where the oracle has proved slow."""
        problem, tally, budget = self.judge.problem, self.tally, self.budget
        wanted = plan.explores and problem.inferred.sizes_are_stated and not problem.policy.disputes_are_left_out
        slow = not budget.counted or tally.silences[AnswerKind.TIMED_OUT] or tally.silences[AnswerKind.UNASKED]
        short = max(tally.largest_compared.bulk, LEAST_FULL_SIZE) < NEAR_FULL_SIZE * problem.format.layout.most_bulk
        if not (wanted and slow and short) or self.session.kept:
            return []
        self.options.progress("running it at full size")
        seconds = FULL_SIZE_SHARE * min(budget.seconds, CHECK_SECONDS)
        trials = list(full_size_trials(self.judge, plan.seed, budget.stage(seconds)))
        self.time_outs += [Suspicion(trial, FULL_SIZE) for trial in trials if trial.timed_out]
        return trials

    def start_at_full_size(self, plan: Plan) -> list[Trial]:
        """The budget starts afterward. A program that is too slow anyway gets only a short hunt for wrong answers."""
        trials = self.run_at_full_size(plan)
        self.budget = self.options.budget
        if any(trial.timed_out for trial in trials):
            self.budget = replace(self.budget, seconds=HUNT_IF_TOO_SLOW * self.budget.seconds, longest=0)
        return trials

    def judge_full_size(self, trials: Sequence[Trial]) -> None:
        """After the hunt, which shows whether a drawn case can be trusted to be legal."""
        for trial in trials:
            self.tally.ran(self.judge, trial, [FULL_SIZE], np.zeros(1, int))
            if trial.failed and not self.session.hunt_is_over and self._may_accuse(trial):
                self.follow_up(trial, FULL_SIZE)
        if trials and trials[-1].passed and self._is_vouched_for:
            for trial in trials[:SANITIZED_AT_FULL_SIZE]:
                self.try_sanitized(trial.cases, FULL_SIZE)

    def try_sanitized(self, cases: Batch, origin: str) -> None:
        if self.session.hunt_is_over or not self.session.wants(Verdict.UNDEFINED_BEHAVIOUR):
            return
        if judge := self.sanitizers.judge():
            trial = judge.trial(cases, judge.time.ample)
            self.tally.ran(judge, trial, [origin], np.zeros(len(cases), int))
            self.follow_up(trial, origin, judge)

    def follow_up(self, trial: Trial, origin: str, judge: Judge | None = None) -> None:
        if trial.timed_out:
            self.time_outs.append(Suspicion(trial, origin))
        elif trial.failed and self.session.wants(trial.verdict):
            failure = reproduced(judge or self.judge, Suspicion(trial, origin), self.report.note)
            if failure:
                self.session.keep(failure)

    def hunt(self, plan: Plan, guide: Guide | None = None, until_any_finding: bool = False) -> None:
        """If a fork server proves wrong, what it has passed is forgotten, and the hunt starts again without it."""

        def is_void() -> bool:
            if until_any_finding:
                self.look_into_time_outs()
            return self._unforkable() != known or (until_any_finding and bool(self.session.kept))

        if self.session.hunt_is_over:
            return
        known, before = self._unforkable(), self.tally.copy()
        explorer = None if guide else self._own_guide(plan)
        self._hunt(plan.beside_explorer() if explorer else plan, guide or explorer, is_void)
        if self._unforkable() != known and not self.session.hunt_is_over:
            self.tally = before
            self.hunt(plan, guide, until_any_finding)
        for name in self._unforkable():
            self.report.note(f"{name} behaves otherwise when it is forked, so its runs start afresh, which is slower")

    def _own_guide(self, plan: Plan) -> Guide | None:
        if self.solution and plan.problem.policy.generated and plan.generator and plan.generator.can_steer:
            return Steering(self.solution, plan, self.budget, lambda: self.tally.generated_files)
        return explorer_for(self.solution, plan, self.budget)

    def _unforkable(self) -> list[str]:
        builds = {"the solution": self.solution and self.solution.built, "the oracle": self.judge.setup.oracle.built}
        return [name for name, built in builds.items() if built and is_unforkable(built.runnable)]

    def _hunt(self, plan: Plan, guide: Guide | None, void: Callable[[], bool]) -> None:
        options, session = self.options, self.session
        hunt = Hunt(
            plan,
            self.judge,
            self.budget,
            options.jobs,
            self.tally,
            self.sanitizers,
            self.time_outs,
            session.wants,
            self.report.note,
            options.progress,
            guide,
            void,
        )
        try:
            with closing(hunt.failures()) as failures:
                for failure in failures:
                    if failure.trial.verdict is Verdict.UNDEFINED_BEHAVIOUR or self._may_accuse(failure.trial):
                        session.keep(failure)
                    if session.hunt_is_over:
                        return
        finally:
            self.report.seconds = round(hunt.ended or self.budget.elapsed, 3)
        if void():
            return
        families, drawn = (*plan.setup.families.ordinary, *plan.hard_families), self.tally.drawn
        unseen = [name for name in families if name not in self.tally.compared]
        for name in (name for name in unseen if drawn.get(name) == 0):
            self.report.note(unproductive(name))
        if (unseen := [name for name in unseen if drawn.get(name) != 0]) and not options.cases:
            self.report.note(f"there was no time for any case of these families: {', '.join(unseen)}")

    def look_into_time_outs(self) -> None:
        """Runs the slow files again under the real limit, until one is too slow.

        A second run may also turn out to be right, or wrong.
        """
        budget = self.budget.stage(SECOND_LOOKS_SECONDS)
        # On small boards a time-out is likelier a hang, which says more than plain slowness does.
        self.time_outs.sort(key=lambda each: each.trial.cases.sizes.max())
        while self.time_outs and self.session.wants(Verdict.TIME_LIMIT):
            suspicion = self.time_outs.pop(0)
            judged = suspicion.trial.allowed >= self.judge.time.limit
            if budget.late and not judged:
                continue
            self.options.progress("looking for a case that is too slow")
            self.judge.setup.oracle.remember(suspicion.trial.cases, suspicion.trial.answers)
            judge = self.judge.within(self.budget.stage(self.options.shrink_seconds))
            trial = second_look(judge.blind() if self._is_legal_unanswered(suspicion.trial) else judge, suspicion.trial)
            if trial and trial.timed_out:
                self.session.keep(replace(suspicion, trial=trial))
            elif trial and not len(trial.cases):
                self.report.note("it was slow on a case that the oracle cannot answer, which accuses nobody")
                self.report.doubt("it is slow on a case that has no answer")
            elif trial and trial.failed:
                self.follow_up(trial, suspicion.origin)
            elif judged and len(suspicion.trial.cases) > 1 and self.judge.is_legal_file(suspicion.trial.cases):
                count = len(suspicion.trial.cases)
                self.report.note(f"a file of {count} cases was over the time limit, though no case of it is alone")
            if trial and len(trial.cases) == 1:
                self.tally.timed(trial)

    def _may_accuse(self, failure: Trial) -> bool:
        if not (sure := failure.answers.known.all() or self._is_legal_unanswered(failure)):
            self.report.doubt(f"it ends in {failure.verdict} on a case that has no answer, and may be illegal")
        return bool(sure)

    def _is_legal_unanswered(self, trial: Trial) -> bool:
        if trial.answers.known.all() or not self.judge.can_do_without_answer(trial.cases).all():
            return False
        return self._is_vouched_for and not self.judge.setup.oracle.refuses(trial.cases)

    @property
    def _is_vouched_for(self) -> bool:
        """An oracle that has refused a drawn case knows a guarantee that the Format does not."""
        return self.judge.problem.policy.generated or not self.tally.silences[AnswerKind.FAILED]

    def try_timing_file(self) -> None:
        cases = timing_file(self.judge.problem, self.judge.cases_per_file)
        if cases is None or not self.session.wants(Verdict.TIME_LIMIT):
            return
        self.options.progress("timing file")
        trial = self.judge.trial(cases)
        if trial.timed_out or not self.session.hunt_is_over:
            self.follow_up(trial, TIMING_FILE)
        self.look_into_time_outs()
