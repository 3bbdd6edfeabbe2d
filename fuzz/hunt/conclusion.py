"""From what a session has kept to the findings of a report: shrink, confirm with the oracle, save, explain."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from ..failure.explaining import explain
from ..failure.hint import Hint, HintKind, in_words
from ..failure.minimizing import Minimal, minimize
from ..failure.spelling import misspelling
from ..failure.symptoms import gives_up
from ..judging.oracle import Ruling, first_silence
from ..judging.time_limit import OracleTime
from ..judging.trial import Sighting, Trial
from ..judging.verdict import Verdict
from ..model.errors import GridfuzzError, ProblemError
from ..model.writing import render
from .examination import Examination
from .report import Finding
from .session import Kept

SHOWN_OUTPUT = 4000
# Of the oracle: to name a misreading, and where there is none, to find what the failures share.
EXPLAINING_SECONDS, PATTERN_SECONDS = 4.0, 1.5


def conclude(exam: Examination) -> None:
    """An interrupt skips the shrinking and explaining that are left, and a second one the oracle."""
    findings: dict[Verdict, Finding] = {}
    minimals: dict[Verdict, Minimal] = {}
    kept = exam.session.kept
    # Shrinking one failure can turn up another.
    while waiting := [verdict for verdict in kept if verdict not in minimals]:
        minimals[waiting[0]] = _minimal(exam, kept[waiting[0]])
    try:
        for verdict in sorted(kept, key=lambda verdict: -kept[verdict].best.verdict.severity):
            failure = kept[verdict]
            if failure.best.verdict in findings:
                failure.draft.discard()
            else:
                finding = _finding(exam, failure, minimals[verdict])
                findings[finding.verdict] = finding
    except KeyboardInterrupt:
        exam.report.interrupted = True
        where = f"; it is in {failure.draft.path}" if failure.draft.path else ""
        exam.report.note(f"a failure ({failure.best.verdict}) was seen, but the oracle had not confirmed it yet{where}")
    exam.report.state(findings.values())


def _minimal(exam: Examination, failure: Kept) -> Minimal:
    unsafe = failure.first.verdict is Verdict.UNDEFINED_BEHAVIOUR
    minimal, seconds = None, exam.options.shrink_seconds
    if exam.options.explain and not exam.report.interrupted:
        exam.options.progress("shrinking")
        with _optional(exam, "shrinking", seconds + 2 * exam.judge.time.ample):
            judge = (unsafe and exam.sanitizers.judge()) or exam.judge
            known_right = 0 if unsafe else exam.tally.known_right
            minimal = minimize(judge, failure.first, seconds, known_right, failure.improve, failure.sketch)
    minimal = minimal or Minimal(failure.best)
    failure.best = minimal.trial
    failure.save()
    for text in minimal.notes:
        exam.report.note(text)
    if minimal.worse and not exam.session.hunt_is_over:
        exam.session.keep(Sighting(minimal.worse, failure.origin))
    if unsafe:
        # The report shows what the ordinary build does, which may be worse than being right by luck.
        with _optional(exam, "running the ordinary build", seconds):
            plain = exam.judge.trial(failure.best.cases)
            if len(plain.cases) == len(failure.best.cases):
                failure.best = plain if plain.failed else replace(plain, verdict=Verdict.UNDEFINED_BEHAVIOUR)
    return minimal


def _finding(exam: Examination, failure: Kept, minimal: Minimal) -> Finding:
    exam.options.progress("asking the oracle")
    ruling = _ruling(exam, failure)
    trial = failure.best
    doubt = _doubt(exam, trial, ruling)
    verdict = Verdict.DISAGREEMENT if doubt else trial.verdict
    confirmed = bool(ruling.answers.known.all()) and not (doubt and not exam.judge.problem.solver)
    answers = ruling.answers if ruling.answers.known.all() else trial.answers
    saved = failure.settle(verdict, answers, confirmed)
    if failure.draft.error:
        exam.report.note(f"the failure was not saved: {failure.draft.error}")

    hints = [doubt, Hint(HintKind.PROBLEM_FILE, "no solution is accused")] if doubt else []
    if exam.entrant and exam.options.explain and not (doubt or exam.report.interrupted):
        exam.options.progress("looking for the cause")
        seconds = EXPLAINING_SECONDS if exam.judge.problem.misreadings else PATTERN_SECONDS
        with _optional(exam, "looking for the cause", seconds):
            right = exam.tally.cases > 0 and not exam.session.hunt_is_over
            hints = explain(exam.entrant, exam.sanitizers, replace(minimal, trial=trial), right)
    contradicted = ruling.contradiction and not exam.judge.kit.oracle.tie(trial.cases)
    got = trial.answers.output if contradicted and exam.entrant else trial.run.output
    shown = got[: len(answers.output) + SHOWN_OUTPUT].decode(errors="replace")
    route = trial.mismatch.route if trial.mismatch and trial.suspect == len(trial.cases) - 1 else ()
    text = render(trial.cases).decode()
    return Finding(verdict, text, answers.output.decode(), shown, in_words(hints), saved, hints, route, gives_up(trial))


def _ruling(exam: Examination, failure: Kept) -> Ruling:
    """Where the smallest failure cannot accuse and the first one can, goes back to the first."""
    oracle, problem = exam.judge.kit.oracle, exam.judge.problem

    def misspelled(trial: Trial) -> bool:
        return trial.verdict is Verdict.WRONG_ANSWER and bool(misspelling(problem, trial))

    if not failure.best.answers.known.all():
        # Only the sanitizers can accuse on a case that has no answer, and they need none.
        return Ruling(failure.best.answers)
    if misspelled(failure.best) and not misspelled(failure.first):
        failure.best = failure.first
    for trial in (failure.best, failure.first):
        ruling = oracle.confirm_each(trial.cases, trial.answers)
        if ruling.answers.known.all() or trial.verdict is not Verdict.WRONG_ANSWER:
            failure.best = trial
            return ruling
        if failure.best is failure.first:
            break
    where = f", which is kept in {failure.draft.path}" if failure.draft.path else ""
    raise ProblemError(f"the oracle cannot confirm a wrong answer{where}: {first_silence(trial.cases, ruling.answers)}")


def _doubt(exam: Examination, trial: Trial, ruling: Ruling) -> Hint | None:
    """Why nobody may be accused."""
    problem = exam.judge.problem
    if trial.verdict is Verdict.DISAGREEMENT and trial.mismatch and trial.mismatch.blames_problem:
        return Hint(HintKind.PROBLEM_FILE, trial.mismatch.why)
    if ruling.contradiction or trial.verdict is Verdict.DISAGREEMENT:
        said = ruling.contradiction or exam.judge.kit.oracle.who_disagrees
        return Hint(HintKind.PROBLEM_FILE, said, evidence="got is the solver's answer" if problem.solver else "")
    return misspelling(problem, trial) if trial.verdict is Verdict.WRONG_ANSWER else None


@contextmanager
def _optional(exam: Examination, doing: str, oracle_seconds: float) -> Iterator[None]:
    """A stage that only improves a finding must not cost it."""
    try:
        with exam.judge.kit.oracle.limited(OracleTime.within(oracle_seconds)):
            yield
    except KeyboardInterrupt:
        exam.report.interrupted = True
    except GridfuzzError as error:
        exam.report.note(f"{doing} was cut short: {error}")
