"""Is this output right? Nothing else in gridfuzz decides that."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from .answers import Answers
from .batch import Batch


@dataclass(frozen=True)
class Mismatch:
    # The index of the first case whose answer is not right.
    case: int
    why: str
    # The output is right as far as it goes, which is all that a run that was stopped can show.
    only_short: bool = False


class Comparer(Protocol):
    def mismatch(self, cases: Batch, answers: Answers, output: bytes) -> Mismatch | None: ...


class TokenComparer:
    """Every word and number must be the same. Whitespace does not count."""

    def mismatch(self, cases: Batch, answers: Answers, output: bytes) -> Mismatch | None:
        if output == answers.output or (got := output.split()) == (expected := answers.output.split()):
            return None
        pairs = enumerate(zip(got, expected, strict=False))
        at = next((place for place, (one, other) in pairs if one != other), min(len(got), len(expected)))
        if at == len(expected):
            return Mismatch(len(cases) - 1, "it holds more answers than there are cases")
        template = cases.format.output
        texts = (template.replace("{answer}", answer.text).encode() for answer in answers.distinct)
        ends = np.cumsum(np.array([len(text.split()) for text in texts])[answers.codes])
        case = int(ends.searchsorted(at, side="right"))
        span = slice(ends[case - 1] if case else 0, ends[case])
        found, right = (b" ".join(tokens[span]).decode(errors="replace")[:60] for tokens in (got, expected))
        cut_off = at == len(got) or (at == len(got) - 1 and not output[-1:].isspace())
        return Mismatch(case, f"case {case + 1} has {found or 'no answer'}, but the right answer is {right}", cut_off)
