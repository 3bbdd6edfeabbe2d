"""What does the oracle say? "No answer" is one of the things that it can say."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path

import numpy as np

from ..generators.families import keyed_rng
from ..generators.fields import SMALL_CELLS
from ..generators.generic import small_boards
from ..generators.symmetry import SYMMETRIES, turned
from ..model.answers import Answer, Answers, Kind, split_output
from ..model.arrays import Array
from ..model.batch import BATCH_CELLS, Batch
from ..model.errors import DisagreementError, ProblemError
from ..model.files import is_legal_file
from ..model.inferred import Inferred
from ..model.problem import UNDECIDED, Misreading, Problem
from ..model.reading import Reader
from ..model.rules import Batched, Rule, apply, on_this_case
from ..programs.build.built import Built
from ..programs.build.serving import close_servers
from ..programs.build.tools import BuildOptions
from ..store.corpus import Corpus
from .answerers import ForkedAnswerer, FunctionAnswerer, ProgramAnswerer
from .checkers import comparer_for
from .courts import Court, Jury, Vetting
from .questioning import Questioner
from .time_limit import ORACLE_CASE_SECONDS, OracleTime

# The oracle answers smaller boards sooner than the shipped answers can be read.
QUICKLY_ANSWERED_CELLS = 25
MOST_REPEATS, REPEATING_SECONDS = 24, 1.0
HABIT_CASES, HABIT_SECONDS = 300, 1.0
FIRST_ANSWER_SECONDS, SLOW_LOADING_SECONDS = 2.0, 0.2
FIRST_CHECKED = 10
APPEAL_SECONDS, DISOWNING_SECONDS = 10.0, 0.1
_WHY_TWO = "it keeps state from one case to the next, or draws on chance"


@dataclass(frozen=True)
class Ruling:
    """The oracle's own answers, and how they contradict those that it was shown, if they do."""

    answers: Answers
    contradiction: str | None = None
    # The index of the first such case.
    case: int = 0


class Oracle:
    """A problem's fast solver, if it has one, stands in for its oracle until an answer has to be confirmed."""

    def __init__(self, problem: Problem, sandbox: bool, forked: bool = True) -> None:
        self.problem, self._forked = problem, forked
        self._limits = OracleTime()
        self.comparer = comparer_for(problem, sandbox)
        self._court = self._court_for(problem, sandbox)
        if self._court:
            self._own = Questioner(self._court)
        elif isinstance(problem.oracle, str | Path):
            self._own = Questioner(_answerer(problem, sandbox, Path(problem.oracle)))
        else:
            self._own = self._questioner(problem.oracle, "the oracle")
        # A Batched solver is on the hot path, and is called directly.
        self._quick: Questioner | Batched = (
            Questioner(self._court.stand_in(overruled=False)) if self._court else self._own
        )
        if problem.solver:
            solver = problem.solver
            self._quick = solver if isinstance(solver, Batched) else self._questioner(solver, "the solver")

    @property
    def who_disagrees(self) -> str:
        if self.problem.solver:
            return "the problem's fast solver and its oracle disagree"
        return f"the oracle gave two answers: {_WHY_TWO}"

    @property
    def built(self) -> Built | None:
        """If it is a program."""
        return self._program.built if self._program else None

    @property
    def _program(self) -> ProgramAnswerer | None:
        first = self._court.program if self._court else self._own.answerer
        return first if isinstance(first, ProgramAnswerer) else None

    @property
    def has_court(self) -> bool:
        """Whether its first answers can be overruled."""
        return self._court is not None

    def recuse(self, source: Path) -> None:
        """For a program that may be one of a jury."""
        if isinstance(self._court, Jury):
            self._court.recuse(source)
            self._quick = Questioner(self._court.stand_in(overruled=False))

    def appeal(self, cases: Batch, answers: Answers, doubted: slice) -> Answers | None:
        """New answers for all the cases, if the court overrules one of the doubted."""
        if not self._court:
            return None
        ruled = self._own.ask(cases[doubted], OracleTime.for_one_case(APPEAL_SECONDS))
        pairs = enumerate(zip(ruled.each(), answers[doubted].each(), strict=True))
        differs = (one.known and not self._same(cases[doubted][at], one, other) for at, (one, other) in pairs)
        if not (ruled.are(Kind.FAILED, Kind.DISPUTED).any() or any(differs)):
            return None
        self._quick = Questioner(self._court.stand_in(overruled=True)).defer_to(self._own)
        places = np.arange(len(cases))
        places[doubted] = len(cases) + np.arange(len(ruled))
        return Answers.join([self.ask(cases), ruled])[places]

    def disowns(self, cases: Batch) -> bool:
        """Where the Format is inferred, a case that it crashes on, or a small one that it hangs on, may be illegal."""
        if self.problem.inferred and self.problem.inferred.package:
            ruled = self._own.ask(cases, OracleTime.for_one_case(APPEAL_SECONDS))
            return bool(ruled.are(Kind.FAILED, Kind.DISPUTED).any())
        if not self.problem.is_guessed:
            return False
        with self.limited(OracleTime.for_one_case(DISOWNING_SECONDS)):
            answers = self.ask(cases, own=True)
        return bool((answers.are(Kind.FAILED) | (answers.are(Kind.TIMED_OUT) & (cases.bulks <= SMALL_CELLS))).any())

    def of_file(self, cases: Batch, answers: Answers) -> Answers:
        """With the bytes that an oracle program prints for this very file; or with no answers, if it fails on it."""
        whole = len(cases) > 1 and answers.known.all() and is_legal_file(cases, cases.format.cases_per_file())
        if not (self._program and whole and answers.printed is None):
            return answers
        printed = self._program.output_for(cases, ORACLE_CASE_SECONDS)
        if isinstance(printed, Answer):
            return Answers.listed(cases.format, [printed] * len(cases))
        return replace(answers, printed=printed)

    @contextmanager
    def limited(self, limits: OracleTime) -> Iterator[None]:
        """Holds for every question, also those that a family asks as it draws."""
        outer, self._limits = self._limits, limits
        try:
            yield
        finally:
            self._limits = outer

    @contextmanager
    def sliced(self, seconds: float) -> Iterator[None]:
        with self.limited(self._limits.sliced(seconds)):
            yield

    def close(self) -> None:
        """Ends its processes, which hold a copy of every pipe that was open when they began."""
        for source in (self._own, self._quick):
            if isinstance(source, Questioner):
                source.answerer.forget()
        close_servers()

    def ask(self, cases: Batch, own: bool = False, insisting: bool = False) -> Answers:
        """An answer for each case, or the reason why there is none. `own` leaves the solver out."""
        source = self._own if own else self._quick
        if isinstance(source, Batched):
            return self.worded(Answers.of(cases.format, apply(source, cases, "the solver")))
        limits = self._limits.wary_of_hangs() if self.problem.is_unvalidated else self._limits
        return self.worded(source.ask(cases, OracleTime() if insisting else limits, insisting))

    def ask_while_in_time(self, cases: Batch) -> Answers:
        """For a search of many questions. `ask` gives each at least one answer, however late it is."""
        late = time.monotonic() > self._limits.enough_at
        return Answers.unasked(cases.format, len(cases)) if late else self.ask(cases)

    def remember(self, cases: Batch, answers: Answers) -> None:
        """Takes over what it said in another process."""
        if isinstance(self._quick, Questioner):
            self._quick.remember(cases, answers)

    def answered(self, cases: Batch, own: bool = False) -> tuple[Batch, Answers]:
        """The cases that have an answer, and those answers."""
        answers = self.ask(cases, own)
        return (cases, answers) if (known := answers.known).all() else (cases[known], answers[known])

    def answers(self, cases: Batch, own: bool = False) -> Answers:
        """For those who cannot do without any. Raises ProblemError."""
        return required(cases, self.ask(cases, own, insisting=True))

    def answers_for_data(self, cases: Batch) -> Answers:
        """A package's submissions may all fail on a case that its validators let through, which is then not used."""
        return self.ask(cases) if self.problem.inferred and self.problem.inferred.package else self.answers(cases)

    def output_for(self, reader: Reader, own: bool = False) -> bytes:
        """The right output for a whole file, read piece by piece."""
        output, first_number = [], 1
        for cases in reader.batches():
            answers = self.answers(cases, own or self.has_court)
            output.append(answers.output_from(first_number))
            first_number += len(cases)
        if len(output) == 1 and (own or not self.problem.solver):
            return required(cases, self.of_file(cases, answers)).output
        return b"".join(output)

    def misread(self, misreading: Misreading, cases: Batch, answers: Array) -> Array:
        """A mask of the cases on which the misreading gives another answer than these texts."""
        values = apply(misreading.solver, cases, f"the misreading {misreading.name}")
        own = self.worded(Answers.of(cases.format, values)).array()
        given = Answers.listed(cases.format, map(Answer, answers.tolist()))
        return self.comparer.rejects(cases, given, np.where(own == str(UNDECIDED), answers, own))

    def second_opinion(self, cases: Batch, own: Answers) -> Answers:
        """The solver's answers; or, with no solver, the oracle's once more, in another order."""
        if self.problem.solver:
            return self.answers(cases)
        again = self.worded(self._own.ask_anew(cases[::-1], self._limits))[::-1]
        return Answers.join([own, again])[np.arange(len(own)) + len(own) * again.known]

    def confirm_each(self, cases: Batch, answers: Answers) -> Ruling:
        """Before anyone is accused: each case in a fresh process, and again and again unless a solver agrees."""
        deadline, keys, shown = time.monotonic() + REPEATING_SECONDS, cases.keys(), answers.each()
        own = dict(self._shipped_for(cases))
        wavering = None
        for index, key in enumerate(keys):
            if key not in own:
                self._own.answerer.forget()
                own[key] = first = self._ask_anew(cases[index]).each()[0]
                if first.known and not (
                    wavering or (self.problem.solver and self._same(cases[index], first, shown[index]))
                ):
                    wavering = (other := self._other_answer(cases[index], first, deadline)) and (index, first, other)
        ruled = Answers.listed(cases.format, map(own.__getitem__, keys))
        return Ruling(ruled, _two_answers(*wavering), wavering[0]) if wavering else self._ruling(cases, answers, ruled)

    def confirm_all(self, cases: Batch, answers: Answers, agreed: bool = False) -> Ruling:
        """For judge data, which is too much to confirm case by case: in one fresh process, in another order.

        Where a jury is known to have `agreed`, one of it will do.
        """
        shipped, keys = self._shipped_for(cases), cases.keys()
        rest = cases[[index for index, key in reversed(list(enumerate(keys))) if key not in shipped]].distinct()
        if not self.problem.solver:
            self._own.answerer.forget()
        source = self._quick if agreed and isinstance(self._quick, Questioner) and self._court else self._own
        again = self.worded(source.ask_anew(rest, OracleTime(), insisting=True))
        own = shipped | dict(zip(rest.keys(), required(rest, again).each(), strict=True))
        ruled = Answers.listed(cases.format, map(own.__getitem__, keys))
        return self._ruling(cases, ruled if self._court else answers, ruled)

    def warm_up(self, cases: Batch, budget: float, own: bool = False) -> None:
        """Keeps building and compiling out of the budget. Raises if it hangs on two of these cases, or is rejected."""
        if self.problem.inferred and self.problem.inferred.doubt:
            raise DisagreementError(self.problem.inferred.doubt)
        self._warm_up(cases, budget, own)
        self._require_some_output(cases)
        # A package's checker has passed its data, and a drawn case that it objects to is only disputed.
        if self.problem.checker and not (self.problem.inferred and self.problem.inferred.comparer):
            with self.limited(OracleTime.cut_off_after(FIRST_ANSWER_SECONDS)):
                self.require_accepted(*self.answered(Batch.join([self.problem.sample_cases, cases[:FIRST_CHECKED]])))

    def require_accepted(self, cases: Batch, answers: Answers) -> None:
        """By the problem's checker. Raises DisagreementError."""
        if len(cases) and (objection := self.comparer.objection(cases, answers)):
            raise DisagreementError(objection.why + on_this_case(cases[objection.case]))

    def _warm_up(self, cases: Batch, budget: float, own: bool) -> None:
        source = self._own if own else self._quick
        if isinstance(source, Batched):
            self.ask(cases[:1])
            return
        if self.problem.inferred:
            source.answerer.prepare()
            return
        # One hang may be that case's own, so another is given the whole budget.
        for case, seconds in ((cases[0], FIRST_ANSWER_SECONDS), (cases[-1], budget + 1)):
            first = source.ask(case, OracleTime.for_one_case(seconds), insisting=True)
            if not first.are(Kind.TIMED_OUT).any():
                break
        else:
            raise ProblemError(f"{first_silence(case, first)}\nIf it is only slow, give it more --seconds.")
        # What is slow to load is loaded here once, and every fork inherits it.
        if isinstance(source.answerer, ForkedAnswerer) and source.startup > SLOW_LOADING_SECONDS:
            started = time.monotonic()
            if source.ask_anew(case, OracleTime.cut_off_after(source.startup / 4)).known.all():
                source.startup = time.monotonic() - started
                source.answerer.function.answer(case, OracleTime().patience)

    def _require_some_output(self, cases: Batch) -> None:
        """An empty output is an answer, but a program that has no other is broken."""
        problem = self.problem
        if not self._program or problem.solver or (problem.inferred and problem.inferred.package):
            return
        silent = False
        for some in (problem.sample_cases, cases[:FIRST_CHECKED], None):
            some = _small_legal_cases(problem.whole) if some is None else some
            answers = self._own.ask(some, OracleTime.cut_off_after(FIRST_ANSWER_SECONDS))
            if any(answer.known and answer.text for answer in answers.each()):
                return
            silent |= bool(answers.known.any())
        if silent:
            raise ProblemError(prints_nothing(self._program.source))

    def _court_for(self, problem: Problem, sandbox: bool) -> Court | None:
        inferred = problem.inferred or Inferred()
        answerer = partial(_answerer, problem, sandbox)
        if len(inferred.jury) > 1:
            return Jury([answerer(source) for source in inferred.jury], self._same, not inferred.validated)
        if inferred.vetted and isinstance(source := problem.oracle, Path):
            return Vetting(answerer(source), answerer(source, sanitized=True))
        return None

    def _questioner(self, rule: Rule, who: str) -> Questioner:
        function = FunctionAnswerer(rule, self.problem.format, who)
        return Questioner(ForkedAnswerer(function) if self._forked else function)

    def _ask_anew(self, cases: Batch) -> Answers:
        return self.worded(self._own.ask_anew(cases, OracleTime(), insisting=True))

    def _other_answer(self, case: Batch, first: Answer, deadline: float) -> Answer | None:
        for _ in range(MOST_REPEATS):
            if time.monotonic() > deadline:
                break
            if (again := self._ask_anew(case).each()[0]).known and not self._same(case, first, again):
                return again
        return None

    def _same(self, case: Batch, right: Answer, other: Answer) -> bool:
        ours, theirs = (Answers.listed(case.format, [each]) for each in (right, other))
        return self.comparer.mismatch(case, ours, theirs.output) is None

    def _ruling(self, cases: Batch, shown: Answers, own: Answers) -> Ruling:
        pairs = enumerate(zip(own.each(), shown.each(), strict=True))
        for index, (one, other) in ((at, pair) for at, pair in pairs if pair[0].text != pair[1].text):
            if (
                one.known
                and other.known
                and not self._same(cases[index], one._replace(printed=None), Answer(other.text))
            ):
                return Ruling(
                    own, self.who_disagrees if self.problem.solver else _two_answers(index, one, other), index
                )
        exact = self.of_file(cases, own)
        # Where the Format is a guess, what it takes for cases may be none.
        stated = exact.printed is not None and not self.problem.is_guessed
        if stated and (mismatch := self.comparer.mismatch(cases, exact, own.output)):
            return Ruling(exact, f"the oracle answers a case in a file otherwise than alone: {_WHY_TWO}", mismatch.case)
        return Ruling(exact)

    def worded(self, answers: Answers) -> Answers:
        """With 0 and 1 as the words for False and True, if that is what the oracle means by them."""
        words = self.problem.format.flag_words
        flags = [bool(words) and each.kind is Kind.NUMBER and each.text in words for each in answers.distinct]
        if not any(flags) or self.counts_are_not_flags:
            return answers
        worded = [
            Answer(words[each.text]) if flag else each for each, flag in zip(answers.distinct, flags, strict=True)
        ]
        return Answers(answers.format, worded, answers.codes)

    @cached_property
    def counts_are_not_flags(self) -> bool:
        """To Python 0 is False. An oracle may mean that, or mean a count, and only its other answers can tell."""
        problem = self.problem.whole
        if not problem.format.flag_words:
            return False
        cases = Batch.join([problem.sample_cases, _small_legal_cases(problem)])
        seen = self._own.ask(cases, OracleTime.within(15 * HABIT_SECONDS).sliced(HABIT_SECONDS)).distinct
        gives_flags = any(answer.kind is Kind.FLAG for answer in seen)
        gives_counts = any(answer.kind is Kind.NUMBER and answer.text not in ("0", "1") for answer in seen)
        return gives_flags and gives_counts if len(problem.format.flag_words) == 2 else gives_flags or gives_counts

    def _shipped_for(self, cases: Batch) -> dict[bytes, Answer]:
        return self._shipped_answers if cases.sizes.max() > QUICKLY_ANSWERED_CELLS else {}

    @cached_property
    def _shipped_answers(self) -> dict[bytes, Answer]:
        """The oracle gave these once, and needs seconds for some."""
        problem, known = self.problem, dict[bytes, Answer]()
        for entry, cases in Corpus(None).load(problem, lambda _: None):
            if answers := split_output(problem.format, entry.answer(problem) or b"", len(cases)):
                for turn in range(SYMMETRIES if problem.symmetric and entry.hard else 1):
                    known.update(zip(turned(cases, turn).keys(), answers, strict=True))
        return known


def _answerer(problem: Problem, sandbox: bool, source: Path, sanitized: bool = False) -> ProgramAnswerer:
    options = BuildOptions(sandbox=sandbox, cflags=tuple(problem.inferred.oracle_cflags if problem.inferred else ()))
    return ProgramAnswerer(source, problem.format, options.plus(problem.extras(source)), sanitized)


def _small_legal_cases(problem: Problem) -> Batch:
    count = min(HABIT_CASES, BATCH_CELLS // problem.format.layout.least_cells + 1)
    boards = small_boards(problem.format, keyed_rng(0, "habits"), count)
    return boards[problem.legal_mask(boards)]


def prints_nothing(oracle: Path) -> str:
    return f"{oracle}: the oracle prints nothing, whatever its input: does it write to a file of its own?"


def required(cases: Batch, answers: Answers) -> Answers:
    """Raises ProblemError unless every case has its answer."""
    if not answers.known.all():
        raise ProblemError(first_silence(cases, answers) or "the oracle was not asked")
    return answers


def first_silence(cases: Batch, answers: Answers) -> str | None:
    """Why the first case that the oracle could not answer has no answer, with that case."""
    silent = np.flatnonzero(answers.are(Kind.FAILED, Kind.TIMED_OUT, Kind.DISPUTED))
    return answers[silent[:1]].each()[0].text + on_this_case(cases[silent[:1]]) if len(silent) else None


def _two_answers(index: int, one: Answer, other: Answer) -> str:
    return f"the oracle gave two answers for case {index + 1}, {one.text[:60]!r} and {other.text[:60]!r}: {_WHY_TWO}"
