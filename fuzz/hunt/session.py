"""Turns failing runs into one confirmed, minimal, explained and saved failure."""

from concurrent.futures import Future
from dataclasses import replace
from functools import partial
from math import ceil

from ..failure import slowness
from ..failure.explaining import explain
from ..failure.isolation import failure_rate, isolate
from ..failure.shrinking import Shrinker
from ..generators.families import Mix
from ..judging.judges import Judge, Trial
from ..model.batch import Batch
from ..model.errors import BuildError, GridfuzzError, ProblemError
from ..model.writing import render
from ..programs.build.solution import Built
from ..programs.run.program import Program
from .confirming import oracle_output
from .options import Options
from .report import Report, Verdict

SHOWN_OUTPUT = 4000
HANG_SHRINK_SECONDS = 4.0
TIMING_FILE = "timing_file"


class Findings:
    """Keeps the worst failure that has reproduced on a legal file."""

    def __init__(
        self,
        judge: Judge,
        mix: Mix,
        built: Built,
        report: Report,
        options: Options,
        sanitizer_build: Future[Program] | None = None,
    ) -> None:
        self.judge, self.mix, self.built, self.report, self.options = judge, mix, built, report, options
        self.found: Trial | None = None
        self.origin = ""
        # So many boards of the enumeration have passed.
        self.known_right = 0
        self._sanitizer_build = sanitizer_build

    @property
    def verdict(self) -> Verdict:
        return self.found.verdict if self.found else Verdict.PASS

    @property
    def decisive(self) -> bool:
        """A program that is only slow, large or unsafe is still hunted for a wrong answer."""
        return self.verdict.severity >= Verdict.RUNTIME_ERROR.severity

    def sanitized(self, wait: bool = False) -> Program | None:
        """The sanitizer build, once it is ready."""
        building = self._sanitizer_build
        if building is None or not (wait or building.done()):
            return None
        try:
            return building.result()
        except BuildError as error:
            self._sanitizer_build = None
            self.report.note(f"sanitizers did not run: this compiler cannot use them here ({str(error)[-200:]})")
            return None

    def judge_sanitized(self) -> Judge | None:
        program = self.sanitized(wait=True)
        return replace(self.judge, runnable=program, sanitized=True) if program else None

    def examine(self, failure: Trial, origin: str) -> bool:
        """Whether the failure stands on a legal file."""
        if failure.verdict.severity <= self.verdict.severity and len(failure.cases) <= self.judge.most:
            return True
        legal = isolate(self._judge_for(failure), failure)
        if legal:
            self._keep(legal, origin)
        elif len(failure.cases) > self.judge.most:
            self.report.note(
                f"it broke on a file of {len(failure.cases):,} cases, but not on a legal part of it "
                f"(at most {self.judge.most} cases), so only legal files were used from then on"
            )
        else:
            self.report.note(f"one run ended in {failure.verdict}, but no rerun of the same file did")
        return legal is not None

    def examine_slowness(self, timed_out: Trial, origin: str) -> None:
        self.options.progress("looking for a case that is too slow")
        first = slowness.slow_case(self.judge, self.mix, timed_out)
        if first is None:
            return
        if first.broke:
            self.examine(first, origin)
            return
        if not self._keep_smaller_hang(first, origin) and (again := self._too_slow(first.cases, 1)):
            self._keep(again, origin)

    def try_timing_file(self) -> None:
        file = slowness.timing_file(self.judge.problem, self.judge.most)
        if file is not None and not self.found:
            self.options.progress("timing file")
            self.try_file(file, TIMING_FILE)

    def try_file(self, cases: Batch, origin: str) -> Trial:
        """Judges one given file by the real limits."""
        trial = self.judge.trial(cases)
        if trial.broke:
            self.examine(trial, origin)
        elif trial.failed and not self.found:
            timing = slowness.timing_file(self.judge.problem, self.judge.most)
            if timing is None or render(timing) != render(cases):
                self.examine_slowness(trial, origin)
            elif not self._hangs_on_timing_file() and (again := self._too_slow(cases, 1)):
                self._keep(again, TIMING_FILE)
        return trial

    def try_sanitized(self, cases: Batch, origin: str) -> None:
        if not self.found and (judge := self.judge_sanitized()):
            self.report.coverage.sanitizers = True
            if (trial := judge.trial(cases, 10 * self.judge.limits.seconds)).broke:
                self.examine(trial, origin)

    def conclude(self) -> None:
        """Shrinks, confirms with the oracle, saves and explains. An interrupt still saves what there is."""
        if self.found is None:
            return
        try:
            if self.found.broke and self.options.explain and not self.report.interrupted:
                self._shrink(self.found)
        except KeyboardInterrupt:
            self.report.interrupted = True
        self._record(self.found)
        try:
            if self.report.verdict.is_fault and not self.report.interrupted and self.options.explain:
                self.options.progress("looking for the cause")
                name, sanitized = str(self.report.solution), partial(self.sanitized, wait=True)
                if self.origin == TIMING_FILE and self.found.verdict is Verdict.TIME_LIMIT:
                    self.report.hint = slowness.lacking(self.judge)
                else:
                    self.report.hint = explain(self.judge, self.mix, self.built, self.found, name, sanitized)
        except KeyboardInterrupt:
            self.report.interrupted = True

    def _keep(self, trial: Trial, origin: str) -> None:
        if trial.verdict.severity > self.verdict.severity:
            self.found, self.origin = trial, origin

    def _keep_smaller_hang(self, slow: Trial, origin: str) -> bool:
        smallest = Shrinker(self.judge, self.mix, slow, HANG_SHRINK_SECONDS).shrink()
        if smallest is slow or smallest.broke:
            return smallest.broke and self.examine(smallest, origin)
        # The short probes of shrinking prove nothing, so the smaller case needs two full runs of its own.
        if confirmed := self._too_slow(smallest.cases, 2):
            self._keep(confirmed, origin)
        return bool(confirmed)

    def _hangs_on_timing_file(self) -> bool:
        """An endless loop is slow on that file too, but is not to be blamed on a missing pruning."""
        parts = slowness.timing_parts(self.judge.problem, self.judge.most).values()
        slow = next((trial for part in parts if (trial := self._too_slow(part[0], 1))), None)
        return slow is not None and self._keep_smaller_hang(slow, "timing_case")

    def _too_slow(self, cases: Batch, times: int) -> Trial | None:
        for _ in range(times):
            trial = self.judge.trial(cases)
            if trial.verdict is not Verdict.TIME_LIMIT:
                return None
        return trial

    def _judge_for(self, trial: Trial) -> Judge:
        return (trial.verdict is Verdict.UNDEFINED_BEHAVIOUR and self.judge_sanitized()) or self.judge

    def _shrink(self, found: Trial) -> None:
        self.options.progress("shrinking")
        judge = self._judge_for(found)
        cheap = found.run.seconds < 0.02
        _, failures, runs = failure_rate(judge, found.cases, trusted_after=6 if cheap else 1)
        attempts = 1 if failures == runs else min(ceil(3 * runs / max(failures, 1)), 20)
        shrinker = Shrinker(judge, self.mix, found, self.options.shrink_seconds, attempts)
        try:
            shrinker.shrink(0 if judge.sanitized else self.known_right)
        finally:
            self.found = shrinker.best
        if shrinker.ran_out:
            self.report.note("shrinking ran out of time; `gridfuzz shrink` on the saved file takes it further")
        if self.found is not found:
            again, *rate = failure_rate(judge, self.found.cases, trusted_after=6 if cheap else 1)
            self.found = self.found if again else found
            failures, runs = rate if again else (failures, runs)
        if failures < runs:
            self.report.note(f"the failure is not steady: this file failed in {failures} of {runs} reruns")
        if judge.sanitized:
            plain = self.judge.screen(self.found.cases)
            self.found = plain if plain.broke else replace(self.found, run=plain.run)

    def _record(self, found: Trial) -> None:
        problem, report = self.judge.problem, self.report
        if not problem.legal_mask(found.cases).all():
            raise ProblemError(f"the family {self.origin} made an illegal case:\n{render(found.cases).decode()}")
        self.options.progress("asking the oracle")
        truth = oracle_output(problem, found.cases)
        report.verdict, got = found.verdict, found.run.output
        if truth != found.expected:
            report.verdict, got = Verdict.DISAGREEMENT, found.expected
        if report.verdict is Verdict.DISAGREEMENT:
            report.hint = "the problem's fast solver (got) and its oracle (expected) disagree; no solution is accused"
        report.input, report.expected = render(found.cases).decode(), truth.decode()
        report.got = got[: len(truth) + SHOWN_OUTPUT].decode(errors="replace")
        record = {"verdict": report.verdict, "origin": self.origin, "seed": report.seed}
        try:
            saved = self.options.corpus.save(problem, found.cases, truth, record)
            report.saved = str(saved) if saved else None
        except GridfuzzError as error:
            report.note(f"the failure was not saved: {error}")
