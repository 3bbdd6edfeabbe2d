"""Two ways to give a costlier answer than the oracle's first one, for the cases that would accuse a program."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple, Protocol

from ..model.answers import UNASKED, Answer, Answers, Kind
from ..model.batch import Batch
from .answerers import Answerer, ProgramAnswerer

SANITIZED_SECONDS = 2.0
# Whether the second answer is right if the first is.
Accepts = Callable[[Batch, Answer, Answer], bool]


class Court(Answerer, Protocol):
    @property
    def program(self) -> ProgramAnswerer:
        """The one that answers first."""

    @property
    def stand_in(self) -> Answerer:
        """What answers first once a first answer has been overruled."""


class Vetting:
    """A case that upsets the oracle's sanitizers has no answer."""

    def __init__(self, program: ProgramAnswerer, sanitized: ProgramAnswerer) -> None:
        self.program, self._sanitized = program, sanitized

    @property
    def stand_in(self) -> Answerer:
        return self

    def prepare(self) -> None:
        self._sanitized.prepare()

    def forget(self) -> None:
        self.program.forget()
        self._sanitized.forget()

    def answer(self, cases: Batch, seconds: float) -> Answers | Answer:
        reply = self._sanitized.answer(cases, min(seconds, SANITIZED_SECONDS))
        too_slow = isinstance(reply, Answer) and reply.kind is Kind.TIMED_OUT and len(cases) == 1
        return self.program.answer(cases, seconds) if too_slow else reply


class Jury:
    """The answer that most of some programs give. One that crashes or runs out of time has no vote."""

    def __init__(self, jurors: Sequence[ProgramAnswerer], accepts: Accepts) -> None:
        self._jurors, self._accepts = list(jurors), accepts
        # By a case's key: how the votes were tied.
        self.ties: dict[bytes, str] = {}

    @property
    def program(self) -> ProgramAnswerer:
        return self._jurors[0]

    @property
    def stand_in(self) -> Answerer:
        return self.program

    def prepare(self) -> None:
        for juror in self._jurors:
            juror.prepare()

    def forget(self) -> None:
        for juror in self._jurors:
            juror.forget()

    def recuse(self, source: Path) -> None:
        """A program that is being judged still votes, but must not be held only to itself."""
        own = source.read_bytes()
        self._jurors.sort(key=lambda juror: juror.source.read_bytes() == own)

    def answer(self, cases: Batch, seconds: float) -> Answers | Answer:
        votes = [_Vote() for _ in range(len(cases))]
        for number, juror in enumerate(self._jurors, 1):
            if isinstance(reply := juror.answer(cases, seconds), Answer) and len(cases) > 1:
                return reply
            for index, answer in enumerate([reply] if isinstance(reply, Answer) else reply.each()):
                votes[index].count(juror, answer, partial(self._agree, cases, index))
            if all(vote.lead > len(self._jurors) - number for vote in votes):
                break
        self.ties |= {key: vote.in_words() for key, vote in zip(cases.keys(), votes, strict=True) if vote.is_tied}
        outvoted = [juror for vote in votes if vote.lead for side in vote.sides[1:] for juror in side.jurors]
        self._jurors.sort(key=lambda juror: juror in outvoted)
        return Answers.listed(cases.format, (vote.answer for vote in votes))

    def _agree(self, cases: Batch, index: int, one: Answer, other: Answer) -> bool:
        return one == other or (self._accepts(cases[index], one, other) and self._accepts(cases[index], other, one))


class _Side(NamedTuple):
    answer: Answer
    jurors: list[ProgramAnswerer]


class _Vote:
    """On one case."""

    def __init__(self) -> None:
        # The largest first.
        self.sides: list[_Side] = []
        self._silence = UNASKED

    def count(self, juror: ProgramAnswerer, answer: Answer, agree: Callable[[Answer, Answer], bool]) -> None:
        if not answer.known:
            self._silence = answer
        elif side := next((each for each in self.sides if agree(each.answer, answer)), None):
            side.jurors.append(juror)
        else:
            self.sides.append(_Side(answer, [juror]))
        self.sides.sort(key=lambda side: -len(side.jurors))

    @property
    def answer(self) -> Answer:
        return self.sides[0].answer if self.sides else self._silence

    @property
    def lead(self) -> int:
        first, second, *_ = *(len(side.jurors) for side in self.sides), 0, 0
        return first - second

    @property
    def is_tied(self) -> bool:
        return bool(self.sides) and not self.lead

    def in_words(self) -> str:
        said = (f"{' and '.join(each.source.name for each in who)}: {answer.text[:40]!r}" for answer, who in self.sides)
        return f"the accepted submissions differ, and no answer has most votes ({'; '.join(said)})"
