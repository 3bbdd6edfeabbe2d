"""The stages by which one solution is examined. Each hands what reproduces to the session."""

import time
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace

import numpy as np

from ..failure.slowness import second_look
from ..judging.entrant import Entrant
from ..judging.judges import Judge
from ..judging.sanitizing import Sanitizers
from ..judging.time_limit import OracleTime
from ..judging.timing_file import timing_file
from ..judging.trial import Sighting, Trial
from ..judging.verdict import Verdict
from ..model.answers import Kind
from ..model.batch import Batch
from ..model.errors import InputError, ProblemError
from ..model.files import legal_files
from ..programs.build.serving import is_unforkable
from .coverage import Tally
from .exploring import explorer_for
from .options import Options
from .plan import Plan, Source, barren
from .report import Report
from .schedule import Hunt, reproduced
from .session import Session

TIMING_FILE, KNOWN_INPUTS = "timing_file", "known_inputs"
# Time-outs after the first are looked into only for this long, since a right program has them too.
SECOND_LOOKS_SECONDS = 1.5


@dataclass
class Examination:
    judge: Judge
    session: Session
    report: Report
    options: Options
    # None where the problem's own solver is examined.
    entrant: Entrant | None = None
    sanitizers: Sanitizers = field(default_factory=Sanitizers)
    tally: Tally = field(default_factory=Tally)
    time_outs: list[Sighting] = field(default_factory=list)
    started: float = field(default_factory=time.monotonic)

    def try_sample(self) -> None:
        """An oracle that fails on the problem's own sample is a mistake in the problem file."""
        budget, kit = self.options.budget, self.judge.kit
        samples, left = list[Batch](), self.options.cases or len(kit.problem.sample_cases)
        for file in kit.problem.sample_files:
            samples += file[:left].chunks(self.judge.cases_per_file)
            left = max(left - len(file), 0)
        with kit.oracle.limited(OracleTime.before_hunting(budget.seconds)):
            self.try_files(samples, Source.SAMPLE.label(kit))
        if self.tally.silences[Kind.FAILED] and not self.session.kept and self.options.known_inputs:
            raise ProblemError(str(self.tally.first_silence))

    def try_known_inputs(self) -> None:
        """The files that the problem was found in, as far as its Format has them. Each is fair to time as a whole."""
        problem, oracle = self.judge.problem, self.judge.kit.oracle
        for data in problem.inferred.inputs() if problem.inferred else ():
            # A slow program is not waited for on every file.
            if self.session.hunt_is_over or not self.session.wants(Verdict.TIME_LIMIT):
                return
            with suppress(InputError), oracle.limited(OracleTime.within(self.options.budget.seconds)):
                cases = problem.wanted(problem.reader(data, KNOWN_INPUTS).whole())
                for file in (cases[chosen] for chosen in legal_files(cases, self.judge.cases_per_file)):
                    if not self.try_files([file], KNOWN_INPUTS) and self.time_outs and not self.session.hunt_is_over:
                        self.time_outs.pop()
                        if (again := self.judge.trial(file)).timed_out:
                            self.session.keep(Sighting(again, KNOWN_INPUTS))

    def try_something(self) -> None:
        """If the program or the oracle is too slow for any block of the hunt, a pass rests on one case at least."""
        if not self.tally.cases and not self.session.kept and not self.tally.first_silence:
            kit = self.judge.kit
            self.try_files([kit.families.lightest[0]], kit.families.fertile[0])
            self.look_into_time_outs()

    def try_files(self, files: Sequence[Batch], origin: str) -> list[Batch]:
        """Returns those that were within the time limit."""
        in_time = []
        for cases in files:
            if not self.session.hunt_is_over:
                answers = self.judge.ask(cases)
                self.tally.skipped(cases, answers)
                trial = self.judge.trial(cases[answers.known], answers=answers[answers.known])
                self.tally.ran(self.judge, trial, [origin], np.zeros(len(trial.cases), int))
                self.follow_up(trial, origin)
                in_time += [] if trial.timed_out else [cases]
        return in_time

    def try_sanitized(self, cases: Batch, origin: str) -> None:
        if self.session.hunt_is_over or not self.session.wants(Verdict.UNDEFINED_BEHAVIOUR):
            return
        if judge := self.sanitizers.judge():
            trial = judge.trial(cases, judge.time.ample)
            self.tally.ran(judge, trial, [origin], np.zeros(len(cases), int))
            self.follow_up(trial, origin, judge)

    def follow_up(self, trial: Trial, origin: str, judge: Judge | None = None) -> None:
        if trial.timed_out:
            self.time_outs.append(Sighting(trial, origin))
        elif trial.failed and self.session.wants(trial.verdict):
            failure = reproduced(judge or self.judge, Sighting(trial, origin), self.report.note)
            if failure:
                self.session.keep(failure)

    def hunt(self, plan: Plan) -> None:
        """If a fork server proves wrong, what it has passed is forgotten, and the hunt starts again without it."""
        if self.session.hunt_is_over:
            return
        known, before = self._unforkable(), self.tally.copy()
        self._hunt(plan, void=lambda: self._unforkable() != known)
        if self._unforkable() != known and not self.session.hunt_is_over:
            self.tally = before
            self.hunt(plan)
        for name in self._unforkable():
            self.report.note(f"{name} behaves otherwise when it is forked, so its runs start afresh, which is slower")

    def _unforkable(self) -> list[str]:
        builds = {"the solution": self.entrant and self.entrant.built, "the oracle": self.judge.kit.oracle.built}
        return [name for name, built in builds.items() if built and is_unforkable(built.runnable)]

    def _hunt(self, plan: Plan, void: Callable[[], bool]) -> None:
        options, session = self.options, self.session
        explorer = explorer_for(self.entrant, plan, options.budget)
        plan = plan.beside_explorer() if explorer else plan
        hunt = Hunt(
            plan,
            self.judge,
            options.budget,
            options.jobs,
            self.tally,
            self.sanitizers,
            self.time_outs,
            session.wants,
            self.report.note,
            options.progress,
            self.started,
            explorer,
            void,
        )
        try:
            with closing(hunt.failures()) as failures:
                for failure in failures:
                    session.keep(failure)
                    if session.hunt_is_over:
                        return
        finally:
            self.report.seconds = round((hunt.ended or time.monotonic()) - self.started, 3)
        if void():
            return
        families, drawn = (*plan.kit.families.ordinary, *plan.hard_families), self.tally.drawn
        unseen = [name for name in families if name not in self.tally.compared]
        for name in (name for name in unseen if drawn.get(name) == 0):
            self.report.note(barren(name))
        if (unseen := [name for name in unseen if drawn.get(name) != 0]) and not options.cases:
            self.report.note(f"there was no time for any case of these families: {', '.join(unseen)}")

    def look_into_time_outs(self) -> None:
        """Until one stands. A run that was only screened may also turn out to be right, or wrong."""
        deadline = time.monotonic() + SECOND_LOOKS_SECONDS
        # On small boards a time-out is likelier a hang, which says more than plain slowness does.
        self.time_outs.sort(key=lambda each: each.trial.cases.sizes.max())
        while self.time_outs and self.session.wants(Verdict.TIME_LIMIT):
            sighting = self.time_outs.pop(0)
            judged = sighting.trial.allowed >= self.judge.time.limit
            if time.monotonic() > deadline and not judged:
                continue
            self.options.progress("looking for a case that is too slow")
            self.judge.kit.oracle.remember(sighting.trial.cases, sighting.trial.answers)
            with self.judge.kit.oracle.limited(OracleTime.within(self.options.shrink_seconds)):
                trial = second_look(self.judge, sighting.trial)
            if trial and trial.timed_out:
                self.session.keep(replace(sighting, trial=trial))
            elif trial and not len(trial.cases):
                self.report.note("it was slow on a large case, which accuses nobody, as the oracle cannot answer that")
            elif trial and trial.failed:
                self.follow_up(trial, sighting.origin)
            elif judged and len(sighting.trial.cases) > 1 and self.judge.is_legal_file(sighting.trial.cases):
                count = len(sighting.trial.cases)
                self.report.note(f"a file of {count} cases was over the time limit, though no case of it is alone")
            if trial and len(trial.cases) == 1:
                self.tally.timed(trial)

    def try_timing_file(self) -> None:
        cases = timing_file(self.judge.problem, self.judge.cases_per_file)
        if cases is None or not self.session.wants(Verdict.TIME_LIMIT):
            return
        self.options.progress("timing file")
        trial = self.judge.trial(cases)
        if trial.timed_out or not self.session.hunt_is_over:
            self.follow_up(trial, TIMING_FILE)
        self.look_into_time_outs()
