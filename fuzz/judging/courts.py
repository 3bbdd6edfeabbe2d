"""Two ways to give a costlier answer than the oracle's first one, for the cases that would accuse a program."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple, Protocol

import numpy as np

from ..model.answers import UNASKED, Answer, Answers, Kind
from ..model.batch import Batch
from .answerers import Answerer, ProgramAnswerer

SANITIZED_SECONDS = 2.0
# The quickest so many are asked.
MOST_JURORS = 4
# Whether the second answer is right if the first is.
Accepts = Callable[[Batch, Answer, Answer], bool]


class Court(Answerer, Protocol):
    @property
    def program(self) -> ProgramAnswerer:
        """The one that is asked first."""

    def stand_in(self, overruled: bool) -> Answerer:
        """What answers first, before any first answer has been overruled or after."""


class Vetting:
    """A case that upsets the oracle's sanitizers has no answer."""

    def __init__(self, program: ProgramAnswerer, sanitized: ProgramAnswerer) -> None:
        self.program, self._sanitized = program, sanitized

    def stand_in(self, overruled: bool) -> Answerer:
        return self if overruled else self.program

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
    """The answer that a package's accepted submissions give. One that runs out of time has no vote.

    One that differs or crashes is outvoted. Where two do, the case probably breaks a guarantee that no validator
    checks, and its answer is disputed. With no validator at all they must be `unanimous`.
    """

    def __init__(self, jurors: Sequence[ProgramAnswerer], accepts: Accepts, unanimous: bool) -> None:
        self._everyone, self._accepts, self._unanimous = jurors, accepts, unanimous
        self._jurors = list(jurors[:MOST_JURORS])

    @property
    def program(self) -> ProgramAnswerer:
        return self._jurors[0]

    def stand_in(self, overruled: bool) -> Answerer:
        return _FirstJuror(self)

    def prepare(self) -> None:
        for juror in self._jurors:
            juror.prepare()

    def forget(self) -> None:
        for juror in self._jurors:
            juror.forget()

    def recuse(self, source: Path) -> None:
        """A program that is being judged still votes, but must not be held only to itself."""
        own = source.read_bytes()
        itself = [juror for juror in self._everyone if juror.source.read_bytes() == own]
        self._jurors = [*[juror for juror in self._everyone if juror not in itself][:MOST_JURORS], *itself]

    def answer(self, cases: Batch, seconds: float) -> Answers | Answer:
        votes = [_Vote(self._unanimous) for _ in range(len(cases))]
        for juror in self._jurors:
            if isinstance(reply := juror.answer(cases, seconds), Answer) and len(cases) > 1:
                return reply
            for index, answer in enumerate([reply] if isinstance(reply, Answer) else reply.each()):
                votes[index].count(juror, answer, partial(self._agree, cases, index))
            if all(vote.is_lost for vote in votes):
                break
        outvoted = [juror for vote in votes if vote.answer.known for side in vote.sides[1:] for juror in side.jurors]
        self._jurors.sort(key=lambda juror: juror in outvoted)
        return Answers.listed(cases.format, (vote.answer for vote in votes))

    def _agree(self, cases: Batch, index: int, one: Answer, other: Answer) -> bool:
        return one == other or (self._accepts(cases[index], one, other) and self._accepts(cases[index], other, one))


class _FirstJuror:
    """It answers alone, unless it crashes."""

    def __init__(self, jury: Jury) -> None:
        self._jury = jury

    def prepare(self) -> None:
        self._jury.program.prepare()

    def forget(self) -> None:
        self._jury.forget()

    def answer(self, cases: Batch, seconds: float) -> Answers | Answer:
        if isinstance(reply := self._jury.program.answer(cases, seconds), Answer):
            return reply
        if not (crashed := reply.are(Kind.FAILED)).any():
            return reply
        if isinstance(others := self._jury.answer(cases[crashed], seconds), Answer):
            return others
        return Answers.join([reply, others])[
            np.where(crashed, len(reply) + crashed.cumsum() - 1, np.arange(len(reply)))
        ]


class _Side(NamedTuple):
    answer: Answer
    jurors: list[ProgramAnswerer]


class _Vote:
    """On one case."""

    def __init__(self, unanimous: bool) -> None:
        # The largest first.
        self.sides: list[_Side] = []
        self._unanimous, self._silence, self._crashed = unanimous, UNASKED, list[ProgramAnswerer]()

    def count(self, juror: ProgramAnswerer, answer: Answer, agree: Callable[[Answer, Answer], bool]) -> None:
        if not answer.known:
            self._silence = answer
            self._crashed += [juror] if answer.kind is Kind.FAILED else []
        elif side := next((each for each in self.sides if agree(each.answer, answer)), None):
            side.jurors.append(juror)
        else:
            self.sides.append(_Side(answer, [juror]))
        self.sides.sort(key=lambda side: -len(side.jurors))

    @property
    def is_lost(self) -> bool:
        """Whether it is disputed whatever the others say."""
        dissent = len(self._crashed) + sum(len(side.jurors) for side in self.sides[1:])
        return bool(self.sides) and dissent > (0 if self._unanimous else 1)

    @property
    def answer(self) -> Answer:
        if not self._is_disputed:
            return self.sides[0].answer if self.sides else self._silence
        said = [f"{' and '.join(each.source.name for each in who)}: {answer.text[:40]!r}" for answer, who in self.sides]
        said += [f"{each.source.name} crashes" for each in self._crashed]
        return Answer(f"the accepted submissions differ ({'; '.join(said)})", Kind.DISPUTED)

    @property
    def _is_disputed(self) -> bool:
        return self.is_lost or (len(self.sides) == 2 and len(self.sides[0].jurors) == len(self.sides[1].jurors))
