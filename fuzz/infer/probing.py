"""Asks a program what the samples leave open: which guess it reads, and how it numbers its answers."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import chain, islice
from math import sqrt
from typing import Any, NamedTuple

from ..core.errors import FormatError
from ..generators import fields
from ..generators.costs import SECONDS_PER_PROCESS
from ..generators.drawing import Style
from ..generators.families import keyed_rng
from ..generators.symmetry import turned
from ..judging.answerers import oracle_caps
from ..judging.budget import Budget
from ..model.batch import Batch
from ..model.reading import Reader
from ..model.writing import render
from ..programs.build.serving import run_quickly
from ..programs.run.program import Runnable
from ..programs.run.runner import Run
from ..search.tracers import ProgramTracer
from .guessing.guess import Guess, guesses
from .guessing.habits import Belief, HabitKind
from .guessing.samples import Sample
from .guessing.search import NoLayout
from .probing_structures import with_needed_structure
from .share import Share

PROBES, PROBED_SIDE, MOST_GUESSES = 48, 4, 16
RUN_SECONDS, GUESS_SECONDS, ALL_SECONDS = 0.15, 1.2, 4.0
# A probe gets so many times what the sample takes, but no less than this.
PATIENCE, LEAST_RUN_SECONDS = 20, 0.02
# Guesses whose costs differ by no more are equally simple.
CLOSE = 1.5
MIRRORS = (1, 2)
# Of Python, as a tracer counts them.
STEPS_A_SECOND = 10_000_000


@dataclass(frozen=True)
class ProbedProgram:
    """A program that is asked about whole files."""

    program: Runnable
    # What a run on the smallest input takes.
    startup: float = 0.0
    # For one file, besides that.
    seconds: float = RUN_SECONDS
    # With this its runs are counted and not timed, so that they end alike on a busy machine.
    tracer: ProgramTracer | None = None

    def paced_by(self, data: bytes) -> "ProbedProgram":
        """A quick program that hangs on illegal inputs need not be waited for long."""
        took = self.run(data, self.seconds).seconds
        return replace(self, seconds=min(max(PATIENCE * took, LEAST_RUN_SECONDS), self.seconds))

    def run(self, data: bytes, seconds: float) -> Run:
        if self.tracer:
            run, counts = self.tracer.run(data, int(seconds * STEPS_A_SECOND))
            if run.stopped != "idle":
                return replace(run, seconds=counts.steps / self.tracer.pace / STEPS_A_SECOND)
        # Only CPU time is short, so that a busy machine changes little.
        caps = replace(oracle_caps(seconds + 2 * self.startup), idle_seconds=1 + 2 * self.startup)
        return run_quickly(self.program, data, caps, checked=False)

    def output(self, data: bytes, seconds: float | None = None) -> bytes | None:
        run = self.run(data, seconds or self.seconds)
        return None if run.status or run.stopped else run.output

    @property
    def work(self) -> float:
        """The nominal seconds of a run that ends well."""
        return SECONDS_PER_PROCESS * sqrt(self.program.language.slowdown) + self.program.language.start_work

    def words(self, data: bytes) -> list[bytes] | None:
        return None if (output := self.output(data)) is None else output.split()


@dataclass
class Probed:
    guess: Guess
    sample: Sample
    oracle: ProbedProgram
    # Of the cases: those that the oracle failed on or read past; and those whose mirror image has another answer.
    troubled: Share = field(default_factory=Share)
    lopsided: Share = field(default_factory=Share)
    answered: dict[bytes, list[bytes]] = field(default_factory=dict)

    @cached_property
    def framing(self) -> tuple[dict[str, Any], list[str]]:
        """Keywords for how the output is framed, and notes on that."""
        return _output_framing(self, self.sample, self.oracle)

    @property
    def miscounts(self) -> bool:
        """Whether it cuts a file into cases, and the oracle's output is not that for each in turn."""
        return "max_cases" in self.framing[0]

    @property
    def symmetric(self) -> bool:
        return (
            not self.lopsided.some and self.lopsided.every > 0 and len({tuple(a) for a in self.answered.values()}) > 1
        )

    def beats(self, other: "Probed") -> bool:
        if other.troubled.is_below(self.troubled):
            return False
        close = abs(self.guess.cost - other.guess.cost) <= CLOSE
        better = self.troubled.is_below(other.troubled) or (
            close and self.symmetric and self.lopsided.is_below(other.lopsided)
        )
        # Its own framing takes runs, so that is asked for last.
        return (better or not self.miscounts) if other.miscounts else (better and not self.miscounts)

    def differing(self, solutions: Sequence[ProbedProgram], budget: Budget) -> Share:
        share = Share()
        for data, answer in self.answered.items():
            if not budget.over:
                share = share.counting(all(each.words(data) != answer for each in solutions))
                budget.spend(solutions[0].work)
        return share


class Settled(NamedTuple):
    guess: Guess
    # Others that nothing has told from it.
    rivals: Sequence[Guess] = ()
    notes: Sequence[str] = ()


def settled(
    samples: Sequence[Sample],
    sample: Sample,
    oracle: ProbedProgram,
    budget: Budget,
    solutions: Sequence[ProbedProgram] = (),
    structure: bool = True,
) -> Settled:
    """The simplest guess that the oracle reads best, with the output's framing. Raises NoLayout.

    `sample` is the one that is run.
    """
    oracle, budget = oracle.paced_by(sample.data), budget.stage(ALL_SECONDS)

    def probe(guess: Guess) -> Probed:
        probed = _probed(guess, sample, oracle, own := budget.stage(GUESS_SECONDS))
        budget.spend(own.spent)
        return probed

    best, others = probe(next(found := guesses(samples, structure))), list[Probed]()
    if best.miscounts:
        # However much more it costs to take the whole file for one case.
        with suppress(NoLayout):
            found = chain([next(single := guesses(samples, structure, one_case=True))], islice(single, 2), found)
    for guess in islice(found, MOST_GUESSES):
        if budget.over or (not (best.troubled.some or best.miscounts) and guess.cost > best.guess.cost + CLOSE):
            break
        probed = probe(guess)
        best, others = (probed, others) if probed.beats(best) else (best, [*others, probed])
    rivals = [each for each in others if abs(each.guess.cost - best.guess.cost) <= CLOSE and not best.beats(each)]
    # One that reads line by line can tell what one that reads word by word cannot.
    if solutions and rivals and (differing := best.differing(solutions, budget.stage(GUESS_SECONDS))).some:
        for rival in rivals:
            if not (theirs := rival.differing(solutions, budget.stage(GUESS_SECONDS))).some and theirs.is_below(
                differing
            ):
                best, rivals = rival, []
                break
    keywords, notes = best.framing
    guess = with_needed_structure(best.guess, oracle.words) if structure else best.guess
    return Settled(guess.with_keywords(**keywords), [each.guess for each in rivals], notes)


def _probed(guess: Guess, sample: Sample, oracle: ProbedProgram, budget: Budget) -> Probed:
    probed = Probed(guess, sample, oracle)
    # Of what is only likely, just the bounds are kept, so that a mirror image is legal too.
    habits = [
        each
        for each in guess.believed(Belief.LIKELY)
        if each.belief is Belief.FIRM or each.kind in (HabitKind.HIGH, HabitKind.STRUCTURE)
    ]
    try:
        fmt = guess.keeping(habits)
    except FormatError:
        fmt = guess.format
    cases = Style(partial(fields.small, longest=PROBED_SIDE))(fmt, keyed_rng(0, "probes"), PROBES)
    follow = _follower(Reader(fmt, sample.data, sample.name).whole()[:1], oracle)
    for case in cases.chunks(1):
        if budget.over:
            break
        answer = oracle.words(data := render(case))
        # A case that has an answer is run again with a follower, and mirrored.
        budget.spend(LEAST_RUN_SECONDS if answer is None else (2 + len(MIRRORS)) * oracle.work)
        probed.troubled = probed.troubled.counting(answer is None or not follow(case, answer))
        if answer is not None:
            probed.answered[data] = answer
            for image in (render(each) for each in (turned(case, turn) for turn in MIRRORS) if each.conforms().all()):
                if image != data:
                    probed.lopsided = probed.lopsided.counting(oracle.words(image) != answer)
    return probed


def _follower(known: Batch, oracle: ProbedProgram) -> Callable[[Batch, list[bytes]], bool]:
    """A test that the oracle takes a case's lines and no more: a known case behind it must do what it always does."""
    many = known.format.cases != "one"

    def followed(case: Batch) -> list[bytes] | None:
        return oracle.words(render(Batch.join([case, known])) if many else render(case) + render(known))

    if (once := oracle.words(render(known))) is None:
        return lambda *_: True
    twice = followed(known)
    if twice is None or twice[: len(once)] != once:
        # It reads the whole file at once, or prints something after the last case.
        return lambda *_: not many or (twice is not None and len(twice) > len(once))
    if many and once and twice == once:
        return lambda *_: False

    def follow(case: Batch, answer: list[bytes]) -> bool:
        both = followed(case)
        return both is not None and both[: len(answer)] == answer and len(both) - len(answer) == len(twice) - len(once)

    return follow


def _output_framing(probed: Probed, sample: Sample, oracle: ProbedProgram) -> tuple[dict[str, Any], list[str]]:
    """Answers are asked for case by case, so the output of a file must follow from those of its cases."""
    if probed.guess.format.cases == "one":
        return {}, []
    files = [data for data, answer in probed.answered.items() if answer] or [sample.data]
    wide = probed.guess.keeping(
        each
        for each in probed.guess.habits
        if each.belief > Belief.LOOSE
        and (
            each.kind in (HabitKind.HIGH, HabitKind.STRUCTURE)
            or (each.kind, each.belief) == (HabitKind.LOW, Belief.FIRM)
        )
    )
    case = Reader(wide, min(files, key=len), "a probe").whole()[:1]
    once, thrice = ((oracle.output(render(case.repeated(n)), 1.0) or b"").decode(errors="replace") for n in (1, 3))
    # Copies of one case would not show that the "cases" are the items of one list.
    cases = Reader(probed.guess.format, sample.data, sample.name).whole()[:PROBES]
    if thrice.split() == 3 * once.split() and _answers_in_turn(cases, oracle):
        return {}, []
    for number in re.finditer(r"(?<!\d)1(?!\d)([^\w\s-]*)(\s*)", once):
        before, after = once[: number.start()], once[number.start() + 1 :]
        if thrice.split() == "\n".join(f"{before}{n}{after}" for n in (1, 2, 3)).split():
            parting = "\n" if "\n" in number[2] else (" " if number[2] else "")
            return {"output": f"{before.lstrip()}{{case}}{number[1]}{parting}{{answer}}"}, []
    said = "the oracle's output for several cases is not that for each in turn, so each file holds only one"
    return {"max_cases": 1}, [said]


def _answers_in_turn(cases: Batch, oracle: ProbedProgram) -> bool:
    together, *apart = (oracle.words(render(some)) for some in (cases, *cases.chunks(1)))
    return together is None or None in apart or together == [word for words in apart for word in words or ()]
