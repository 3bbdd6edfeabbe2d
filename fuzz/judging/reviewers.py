"""Two ways to give a costlier answer than the oracle's first one, for the cases that would accuse a program."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Protocol

import numpy as np

from ..generators.fields import SMALL_CELLS
from ..model.answers import UNASKED, Answer, AnswerKind, Answers
from ..model.batch import Batch
from .answerers import Answerer, ProgramAnswerer
from .voting import Vote

SANITIZED_SECONDS = 2.0
# The first so many are asked.
MOST_JURORS = 4
# Of the time limit: how long a juror is waited for on a small case that another has answered.
HANG_FACTOR = 2
# Whether the second answer is right if the first is.
Accepts = Callable[[Batch, Answer, Answer], bool]


class Reviewer(Answerer, Protocol):
    @property
    def program(self) -> ProgramAnswerer:
        """The one that is asked first."""

    def stand_in(self, overruled: bool) -> Answerer:
        """What answers first, before any first answer has been overruled or after."""


class SanitizerReview:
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
        too_slow = isinstance(reply, Answer) and reply.kind is AnswerKind.TIMED_OUT and len(cases) == 1
        return self.program.answer(cases, seconds) if too_slow else reply


class Jury:
    """The answer that a package's accepted submissions give. One that runs out of time has no vote.

    One that differs or crashes is outvoted. Where two do, the case probably breaks a guarantee that no validator
    checks, and its answer is disputed. With no validator at all they must be `unanimous`, and then a small case is
    disputed too if one hangs on it.
    """

    def __init__(self, jurors: Sequence[ProgramAnswerer], accepts: Accepts, unanimous: bool, time_limit: float) -> None:
        self._everyone, self._accepts, self._unanimous = jurors, accepts, unanimous
        self._hang_seconds = HANG_FACTOR * time_limit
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

    def set_aside(self, source: Path) -> None:
        """A program that is being judged still votes, but must not be held only to itself."""
        own = source.read_bytes()
        itself = [juror for juror in self._everyone if juror.source.read_bytes() == own]
        self._jurors = [*[juror for juror in self._everyone if juror not in itself][:MOST_JURORS], *itself]

    def answer(self, cases: Batch, seconds: float) -> Answers | Answer:
        small = len(cases) == 1 and bool(cases.bulks[0] <= SMALL_CELLS)
        votes = [_JuryVote(partial(self._agree, cases, index), self._unanimous, small) for index in range(len(cases))]
        for juror in self._jurors:
            if small and votes[0].sides:
                seconds = min(seconds, self._hang_seconds)
            if isinstance(reply := juror.answer(cases, seconds), Answer) and len(cases) > 1:
                return reply
            for index, answer in enumerate([reply] if isinstance(reply, Answer) else reply.each()):
                votes[index].cast(juror, answer)
            if all(vote.is_lost for vote in votes):
                break
        outvoted = [juror for vote in votes if vote.answer.known for juror in vote.outvoted]
        # With one that hangs asked first, such cases have no answer, and no solution is waited for on them.
        # It may be the one that is being judged: where all must agree, its answers cannot accuse it anyway.
        hung = [juror for vote in votes for juror in vote.hung]
        self._jurors.sort(key=lambda juror: (juror in outvoted, juror not in hung))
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
        if not (crashed := reply.are(AnswerKind.FAILED)).any():
            return reply
        if isinstance(others := self._jury.answer(cases[crashed], seconds), Answer):
            return others
        return Answers.join([reply, others])[
            np.where(crashed, len(reply) + crashed.cumsum() - 1, np.arange(len(reply)))
        ]


class _JuryVote(Vote[ProgramAnswerer, Answer]):
    """On one case."""

    def __init__(self, agree: Callable[[Answer, Answer], bool], unanimous: bool, small: bool) -> None:
        super().__init__(agree)
        self._unanimous, self._small, self._silence = unanimous, small, UNASKED
        self._crashed, self.hung = list[ProgramAnswerer](), list[ProgramAnswerer]()

    def cast(self, voter: ProgramAnswerer, choice: Answer) -> None:
        if choice.known:
            super().cast(voter, choice)
        else:
            self._silence = choice
            if choice.kind is AnswerKind.FAILED:
                self._crashed.append(voter)
            elif self._unanimous and self._small:
                self.hung.append(voter)

    @property
    def is_lost(self) -> bool:
        """Whether it is disputed whatever the others say."""
        return bool(self.sides) and len([*self._crashed, *self.hung, *self.outvoted]) > (0 if self._unanimous else 1)

    @property
    def answer(self) -> Answer:
        if not (self.is_lost or self.is_tied):
            return self.sides[0][0] if self.sides else self._silence
        said = [f"{' and '.join(each.source.name for each in who)}: {answer.text[:40]!r}" for answer, who in self.sides]
        said += [f"{each.source.name} crashes" for each in self._crashed]
        said += [f"{each.source.name} runs out of time" for each in self.hung]
        return Answer(f"the accepted submissions differ ({'; '.join(said)})", AnswerKind.DISPUTED)
