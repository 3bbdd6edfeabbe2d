"""The right output beside the program's, line by line, around the first difference."""

from bisect import bisect_right
from itertools import accumulate, zip_longest
from typing import NamedTuple

from ..core.source import clipped

# Of a long line, so many characters are shown, from a little before the difference.
WIDEST, LEAD = 70, 20


class AnswerLine(NamedTuple):
    number: int
    expected: str
    got: str
    differs: bool


class AnswerLines(NamedTuple):
    # "case" if each line is one, and otherwise "line".
    unit: str
    lines: int
    # The number of the first that differs, if any does.
    first: int | None
    shown: list[AnswerLine]

    @property
    def caption(self) -> str:
        if self.first is None or self.lines == 1:
            return ""
        return f"{self.unit} {self.first:,} of {self.lines:,} is the first that differs"


def answer_lines(expected: str, got: str, cases: int, word: int | None, most: int) -> AnswerLines:
    """`word` is the index of the first wrong word, where a difference in the text alone need not be one."""
    right, said = ([line.rstrip() for line in text.splitlines() if line.strip()] for text in (expected, got))
    if spacing := expected != got and expected.split() == got.split():
        # Only what cannot be seen differs, so it is spelled out.
        right, said = ([repr(line) for line in text.splitlines(keepends=True)] for text in (expected, got))
    pairs = list(zip_longest(right, said, fillvalue=""))
    start = 0 if word is None else bisect_right(list(accumulate(len(line.split()) for line in right)), word)
    differs = [one != other if spacing else one.split() != other.split() for one, other in pairs]
    differing = [at for at in range(start, len(pairs)) if differs[at]]
    top = max(min(differing[0] - most // 2, len(pairs) - most), 0) if differing else 0
    wrong = set(differing[: 1 if start else most])
    shown = [AnswerLine(at + 1, *_clipped(*pairs[at]), at in wrong) for at in range(top, min(top + most, len(pairs)))]
    unit = "case" if len(right) == cases > 1 else "line"
    return AnswerLines(unit, len(pairs), differing[0] + 1 if differing else None, shown)


def _clipped(one: str, other: str) -> tuple[str, str]:
    if max(len(one), len(other)) <= WIDEST:
        return one, other
    parting = next((at for at, pair in enumerate(zip_longest(one, other)) if pair[0] != pair[1]), 0)
    start = max(parting - LEAD, 0)
    lead = f"[from character {start + 1:,}] " if start else ""
    first, second = (lead + clipped(line[start:], WIDEST) for line in (one, other))
    return first, second
