"""Two ways to give a costlier answer than the oracle's first one, for the cases that would accuse a program."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Protocol

from ..model.answers import Answer, Answers, Kind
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
        # For each case, each answer with those who gave it.
        sides: list[list[tuple[Answer, list[ProgramAnswerer]]]] = [[] for _ in range(len(cases))]
        silence = None
        for number, juror in enumerate(self._jurors, 1):
            if isinstance(reply := juror.answer(cases, seconds), Answer):
                if len(cases) > 1:
                    return reply
                silence = silence or reply
                continue
            for index, answer in enumerate(reply.each()):
                self._count(sides[index], cases, index, answer, juror)
            if all(_lead(each) > len(self._jurors) - number for each in sides):
                break
        if silence and not sides[0]:
            return silence
        for key, each in zip(cases.keys(), sides, strict=True):
            if not _lead(each):
                said = (f"{' and '.join(j.source.name for j in who)}: {answer.text[:40]!r}" for answer, who in each)
                self.ties[key] = f"the accepted submissions differ, and no answer has most votes ({'; '.join(said)})"
        outvoted = [juror for each in sides if _lead(each) for _, jurors in each[1:] for juror in jurors]
        self._jurors.sort(key=lambda juror: juror in outvoted)
        return Answers.listed(cases.format, (each[0][0] for each in sides))

    def _count(
        self,
        sides: list[tuple[Answer, list[ProgramAnswerer]]],
        cases: Batch,
        index: int,
        answer: Answer,
        juror: ProgramAnswerer,
    ) -> None:
        for other, jurors in sides:
            if other == answer or all(
                self._accepts(cases[index], *pair) for pair in ((other, answer), (answer, other))
            ):
                jurors.append(juror)
                break
        else:
            sides.append((answer, [juror]))
        sides.sort(key=lambda side: -len(side[1]))


def _lead(sides: Sequence[tuple[Answer, list[ProgramAnswerer]]]) -> int:
    return len(sides[0][1]) - (len(sides[1][1]) if sides[1:] else 0)
