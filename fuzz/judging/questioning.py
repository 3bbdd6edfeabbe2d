"""Gets what answers it can from an answerer in the time allowed, and remembers them."""

from math import ceil, inf

import numpy as np

from ..model.answers import Answer, AnswerKind, Answers, unasked
from ..model.batch import Batch
from .answerers import Answerer
from .budget import Budget
from .time_limit import oracle_seconds

MOST_REMEMBERED = 100_000
# More cases than this are asked about only where answering is as cheap as remembering.
MOST_LOOKED_UP = 4000
# Cases are handed over in groups that take about this long, so that little is lost with one that hangs.
GROUP_SECONDS = 0.02
# Another time there may be an answer.
_PASSING = (AnswerKind.TIMED_OUT, AnswerKind.UNASKED)


class Questioner:
    def __init__(self, answerer: Answerer) -> None:
        self.answerer = answerer
        # What its first reply took, with all that it loads or compiles.
        self.startup = 0.0
        self._remembered: dict[int, Answer] = {}
        self._group, self._quickest, self._time_outs = 1, inf, 0

    def ask(self, cases: Batch, budget: Budget, insisting: bool = False) -> Answers:
        """However late it is, the first cases are asked, unless the budget is cut off.

        When `insisting`, every case gets full patience, and the first with no answer ends the asking.
        """
        if len(cases) > MOST_LOOKED_UP:
            return self.ask_anew(cases, budget, insisting)
        if len(self._remembered) > MOST_REMEMBERED:
            self._remembered.clear()
        keys = [hash(key) for key in cases.keys()]
        new = {key: index for index, key in enumerate(keys) if key not in self._remembered}
        replies = dict(zip(new, self.ask_anew(cases[list(new.values())], budget, insisting).each(), strict=True))
        self._remembered |= {key: reply for key, reply in replies.items() if reply.kind not in _PASSING}
        return Answers.listed(cases.format, (replies.get(key) or self._remembered[key] for key in keys))

    def remember(self, cases: Batch, answers: Answers) -> None:
        pairs = zip(cases.keys(), answers.each(), strict=True)
        self._remembered |= {hash(key): answer for key, answer in pairs if answer.known}

    def defer_to(self, other: "Questioner") -> "Questioner":
        self._remembered |= other._remembered
        return self

    def ask_anew(self, cases: Batch, budget: Budget, insisting: bool = False) -> Answers:
        time_outs_before = self._time_outs if insisting else 0
        # An oracle that has hung once is likelier to hang on large boards, so the small ones go first.
        order = np.argsort(cases.sizes, kind="stable") if self._time_outs else np.arange(len(cases))
        parts: list[Answers] = []
        done = doubtful_until = 0
        while done < len(cases) and budget.until_cutoff > 0:
            group = cases[order[done : done + self._group]]
            reply = self._ask_group(group, budget, self._time_outs - time_outs_before, may_grow=done >= doubtful_until)
            if isinstance(reply, Answer) and len(group) > 1:
                self._group, doubtful_until = max(len(group) // 8, 1), done + len(group)
                continue
            if isinstance(reply, Answer):
                self._time_outs += reply.kind is AnswerKind.TIMED_OUT
                reply = Answers.listed(cases.format, [reply])
            parts.append(reply)
            done += len(group)
            if budget.late or (insisting and not reply.known.all()):
                break
        if done < len(cases) or not parts:
            parts.append(Answers.unasked(cases.format, len(cases) - done))
        return Answers.join(parts)[np.argsort(order)]

    def _ask_group(self, group: Batch, budget: Budget, time_outs: int, may_grow: bool) -> Answers | Answer:
        self.answerer.prepare()
        allowed = oracle_seconds(budget.patience, len(group), int(group.sizes.sum()), self.startup, time_outs)
        started, left = budget.elapsed, max(budget.until_cutoff, 1e-3)
        reply = self.answerer.answer(group, min(allowed, left))
        took = max(budget.elapsed - started, 1e-6)
        if isinstance(reply, Answer):
            cut_short = reply.kind is AnswerKind.TIMED_OUT and left < allowed
            return unasked(group) if cut_short else reply
        self.startup, self._quickest = self.startup or took, min(self._quickest, took)
        fitting = ceil(len(group) * min((GROUP_SECONDS + 1.5 * self._quickest) / took, 8))
        if fitting < len(group) or (may_grow and fitting > self._group):
            self._group = fitting
        return reply
