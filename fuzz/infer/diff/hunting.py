"""The hunts of a `diff`: within what the samples vouch for, and then past it, where a failure is only a note."""

import hashlib
import shlex
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from functools import cached_property

from ...hunt.check import check
from ...hunt.many import check_many
from ...hunt.options import Options, silent
from ...hunt.plan import make_plan
from ...hunt.report import DiffReport, Finding, Report
from ...judging.kit import ProblemKit
from ...judging.time_limit import OracleTime
from ...judging.verdict import Verdict
from ...model.answers import Kind as AnswerKind
from ...model.errors import GridfuzzError
from ...model.inferred import Inferred
from ...model.problem import Problem
from ...model.reading import Reader
from ...programs.build.solution import Solution, name_of
from ...store.corpus import Corpus
from ...view.words import case_in_words, framing_in_words
from ..guessing.guess import Guess, allows
from ..guessing.habits import Belief, Habit, Kind
from ..guessing.samples import Sample
from ..probing import Settled
from . import leanings
from .brute_force import BruteForce
from .reach import farther
from .request import Request

NEAR_SHARE = 0.7
# For a second look at a failure, without what it leans on.
SECOND_LOOK_SECONDS, SECOND_LOOK_CASES = 1.0, 1000
# A program that keeps refusing inputs is then given only what the samples show.
MOST_NARROWINGS = 3
FAR_SHRINK_SECONDS, VETTING_SECONDS = 3.0, 5.0
SHOWN_LINES, SHOWN_COLUMNS, HEARD_SAMPLES = 12, 100, 20


@dataclass
class GuessedHunt:
    request: Request
    options: Options
    oracle: BruteForce
    samples: Sequence[Sample]
    settled: Settled
    # Whether the user has given every size an upper bound.
    bounded: bool

    def reports(self) -> Iterator[Report]:
        near, passed = self.settled.guess, dict[str, DiffReport]()
        by_name = {name_of(each): each for each in self.request.solutions}
        goes_farther = any(habit.belief is Belief.LIKELY for habit in near.habits)
        options = self._share(NEAR_SHARE if goes_farther else 1, self._most_cases)
        for found in self._checked(near, list(by_name.values()), options):
            report = self._followed_up(found, by_name[str(found.solution)], options)
            if found.passed and goes_farther and not report.interrupted:
                passed[str(report.solution)] = report
            else:
                yield report
        with suppress(KeyboardInterrupt):
            yield from self._farther(passed, by_name)
        yield from (replace(report, interrupted=True) for report in passed.values())

    def problem(self, guess: Guess) -> Problem:
        inputs = [sample.data for sample in self.samples]
        fitting = (data for data in inputs if allows(guess.format, data))
        notes = (*self.oracle.notes, *self.settled.notes)
        return Problem(
            name=self.request.name,
            format=guess.format,
            oracle=self.request.oracle,
            checker=self.request.checker,
            sample=next(fitting, b"").decode() if self.request.samples else "",
            version=hashlib.sha256(self.request.oracle.read_bytes()).hexdigest()[:16],
            inferred=Inferred(
                inputs=lambda: inputs[bool(self.request.samples) :], notes=notes, vetted=self.oracle.vetted
            ),
        )

    def _farther(self, passed: dict[str, DiffReport], by_name: dict[str, Solution]) -> Iterator[Report]:
        """Takes each report out of `passed` as it is finished."""
        if not passed:
            return
        self.options.progress("trying how far the oracle keeps up")
        far = farther(self.settled.guess, self.oracle.witness)
        options = replace(self._share(1 - NEAR_SHARE, self.options.terms.max_cases), shrink_seconds=FAR_SHRINK_SECONDS)
        try:
            for found in self._checked(far, [by_name[name] for name in passed], options):
                report = _added(passed.pop(str(found.solution)), found)
                self._judge(report, found, far, by_name[str(found.solution)])
                yield report
        except GridfuzzError as error:
            for name in list(passed):
                passed[name].note(f"inputs larger than the samples vouch for could not be tried: {error}")
                yield passed.pop(name)

    def _followed_up(self, found: Report, solution: Solution, options: Options) -> DiffReport:
        """A program that refuses what no sample shows may be checking a bound. It is hunted again without that."""
        guess, report = self.settled.guess, DiffReport(**vars(found))
        for narrowing in range(1, MOST_NARROWINGS + 2):
            refusal = next((each for each in found.findings if each.gave_up), None)
            if not refusal or found.interrupted or not (broken := self._leanings(guess, refusal)):
                break
            report.note(
                f"it stops itself ({refusal.hint}) on an input that has what no sample shows: "
                f"{leanings.in_words(broken)}. That is taken for a check of the input. "
                f"{self._remedy(refusal, [])}{_shown(refusal)}"
            )
            guess = guess.believing(broken if narrowing < MOST_NARROWINGS else guess.habits)
            found = next(self._checked(guess, [solution], options))
            report = _added(report, found)
        report.format = self._in_words(guess)
        self._judge(report, found, guess, solution)
        return report

    def _judge(self, report: DiffReport, found: Report, guess: Guess, solution: Solution) -> None:
        """Gives the report those findings that count, and a note for the worst of the others."""
        excuses = [(finding, self._excuse(finding, guess)) for finding in found.findings]
        counted = [finding for finding, excuse in excuses if not excuse]
        # With no problem file there is nothing to give `shrink`.
        report.notes = [text.partition("; `gridfuzz shrink`")[0] for text in report.notes]
        report.notes += [excuse + _shown(finding) for finding, excuse in excuses if excuse][:1]
        blank = Report(report.problem, report.solution, report.seed)
        for key in ("verdict", "input", "expected", "got", "hint", "saved", "findings"):
            setattr(report, key, getattr(blank if found.findings else found, key))
        report.state(counted)
        if counted and not report.interrupted:
            report.notes += self._caveats(report.findings[0], solution)

    def _excuse(self, finding: Finding, guess: Guess) -> str | None:
        near, data, terms = self.settled.guess, finding.input.encode(), self.options.terms
        what = f"it ends in {finding.verdict}" + f" ({finding.hint})" * bool(finding.hint)
        cases = Reader(guess.format, data, "a failure").whole()
        if not allows(near.format, data):
            broken = leanings.broken_habits(guess, near.believed(Belief.LIKELY), data)
            unshown = leanings.in_words(broken) or "more cells than the oracle answers quickly"
            return f"{what} on an input that the samples do not vouch for: {unshown}. {self._remedy(finding, broken)}"
        if len(cases) > self._most_cases:
            return (
                f"{what} on a file of {len(cases)} cases, more than twice any sample's. With --max-cases that counts."
            )
        limits = {Verdict.TIME_LIMIT: terms.time_limit, Verdict.MEMORY_LIMIT: terms.memory_limit}
        if not (limits.get(finding.verdict, True) or self.bounded):
            return f"{what}, but a sample gives no limits. With --{finding.verdict} that counts."
        if finding.verdict is Verdict.UNDEFINED_BEHAVIOUR:
            oracle = ProblemKit(self.problem(guess), terms.build.sandbox).oracle
            with closing(oracle), oracle.limited(OracleTime.for_one_case(VETTING_SECONDS)):
                if oracle.ask(cases, own=True).are(AnswerKind.FAILED).any():
                    return f"{what} on an input on which the oracle fails too, so that may be illegal."
        return None

    def _remedy(self, finding: Finding, broken: Sequence[Habit]) -> str:
        sample = f"add --sample {shlex.quote(finding.saved)}" if finding.saved else "give it as a sample"
        bounds = [each.subject for each in broken if each.kind is Kind.HIGH]
        where = " and ".join(f"{name} <= BOUND" for name in dict.fromkeys(bounds))
        stating = f', or state the bounds with --where "{where}"' if bounds and len(bounds) == len(broken) else ""
        return f"If the input is legal, {sample}{stating}, and it counts."

    def _leanings(self, guess: Guess, finding: Finding) -> list[Habit]:
        loose = [habit for habit in guess.habits if habit.belief is Belief.LOOSE]
        return leanings.broken_habits(guess, loose, finding.input.encode())

    def _caveats(self, finding: Finding, solution: Solution) -> Iterator[str]:
        near, terms = self.settled.guess, self.options.terms
        if broken := self._leanings(near, finding):
            where = leanings.where_keeping(broken)
            advice = f"if the statement rules it out, add {where}" if where else "check that the statement allows it"
            general = self._also_fails(near.believing(broken), solution, finding.verdict)
            ending = "It fails without that too" if general else f"No failure was seen without that: {advice}"
            yield f"this input has what no sample shows: {leanings.in_words(broken)}. {ending}"
        if word := leanings.strange_word(finding.expected, self._answers):
            yield f"no sample's answer is like {word[:30]!r}: check that the statement allows such a case"
        if finding.gave_up:
            yield "it stops itself: if that checks a guarantee, state it as `legal` in a file from `gridfuzz new`"
        if finding.verdict is Verdict.WRONG_ANSWER and not self.request.checker and leanings.may_be_another(finding):
            yield "the answers begin alike: if several are right, give --checker"
        for rival in (each for each in self.settled.rivals if not allows(each.format, finding.input.encode())):
            if (other := " ".join(case_in_words(rival.format))) != " ".join(case_in_words(near.format)):
                yield f"the samples fit another layout too. If that is the true one, add a sample of it. {other}"
                break
        if finding.verdict in (Verdict.TIME_LIMIT, Verdict.MEMORY_LIMIT):
            stated = terms.time_limit if finding.verdict is Verdict.TIME_LIMIT else terms.memory_limit
            yield from [f"the limit is an assumption: give the statement's with --{finding.verdict}"] * (not stated)

    def _also_fails(self, guess: Guess, solution: Solution, verdict: Verdict) -> bool:
        budget = (
            {"seconds": None, "cases": SECOND_LOOK_CASES} if self.options.cases else {"seconds": SECOND_LOOK_SECONDS}
        )
        options = replace(
            self._share(1, self._most_cases), corpus=Corpus(None, fresh=True), explain=False, hard_boards=False
        )
        options = replace(options, sanitize=verdict is Verdict.UNDEFINED_BEHAVIOUR, **budget)
        with suppress(GridfuzzError):
            return verdict in (each.verdict for each in next(self._checked(guess, [solution], options)).findings)
        return False

    def _checked(self, guess: Guess, solutions: Sequence[Solution], options: Options) -> Iterator[Report]:
        kit = ProblemKit(self.problem(guess), options.terms.build.sandbox)
        # The corpus holds the failures of wider guesses too, and those are passed over in silence.
        with closing(kit.oracle):
            if len(solutions) > 1:
                yield from check_many(kit, solutions, options, silent)
                return
            report = check(kit, solutions[0], options, make_plan(kit, options, silent))
        yield report

    def _share(self, share: float, max_cases: int | None) -> Options:
        options, budget = self.options, self.options.budget
        seconds = share * budget.seconds if options.seconds or not options.cases else None
        cases = options.cases and max(round(share * options.cases), 1)
        return replace(options, seconds=seconds, cases=cases, terms=replace(options.terms, max_cases=max_cases))

    @cached_property
    def _most_cases(self) -> int:
        return self.options.terms.max_cases or 2 * self.settled.guess.outline.most_cases

    @cached_property
    def _answers(self) -> list[bytes]:
        witness = self.oracle.witness
        return [each.answer or witness.output(each.data) or b"" for each in self.samples[:HEARD_SAMPLES]]

    def _in_words(self, guess: Guess) -> str:
        fmt = guess.format
        return "\n".join([framing_in_words(fmt, fmt.cases_per_file(self._most_cases)), *case_in_words(fmt)])


def _added(report: DiffReport, more: Report) -> DiffReport:
    """With the counts and the notes of a further hunt."""
    notes = list(dict.fromkeys([*report.notes, *more.notes]))
    seconds, coverage = round(report.seconds + more.seconds, 3), report.coverage.plus(more.coverage)
    return replace(
        report,
        cases=report.cases + more.cases,
        seconds=seconds,
        coverage=coverage,
        notes=notes,
        interrupted=more.interrupted,
    )


def _shown(finding: Finding) -> str:
    lines = finding.input.splitlines()
    shown = [line[:SHOWN_COLUMNS] + "..." * (len(line) > SHOWN_COLUMNS) for line in lines[:SHOWN_LINES]]
    shown += [f"... {len(lines) - SHOWN_LINES:,} more lines"] * (len(lines) > SHOWN_LINES)
    return "".join(f"\n    {line}" for line in shown)
