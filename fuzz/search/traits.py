"""What a case can be the best at: each count of a traced run, and each number of its answer."""

import zlib
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..core.arrays import Array
from ..model.answers import Answer
from ..model.comparer import REAL
from ..programs.run.counters import ALLOWED, EDGES

# A solution's steps or, with no trace, its CPU time in microseconds; and whether its run broke off.
WORK, BROKE, ORACLE_WORK = range(3)
# The first numbers of an answer, each for being large and for being small; and four measures of them all.
NUMBERS = 3
_LARGE, _SMALL, _OVERALL = 3, 3 + NUMBERS, 3 + 2 * NUMBERS
# For each kind of answer, such as -1 or YES, the work that it took; and for each answer, that it was seen.
_KINDS, _SEEN = _OVERALL + 4, _OVERALL + 4 + 32
SOLUTION = _SEEN + 256
ORACLE = SOLUTION + ALLOWED
TRAITS = ORACLE + ALLOWED
# From where each group of traits starts to what the whole group counts for, when cases are ranked.
GROUPS = {
    WORK: 1.0,
    BROKE: 4.0,
    ORACLE_WORK: 0.5,
    **{_LARGE + place: 1.2 for place in range(NUMBERS)},
    _SMALL: 0.1,
    _OVERALL: 0.6,
    _KINDS: 0.8,
    _SEEN: 0.0,
    SOLUTION: 1.5,
    SOLUTION + EDGES: 1.0,
    ORACLE: 1.0,
    ORACLE + EDGES: 1.0,
}


class Traits(NamedTuple):
    """Those that are above zero."""

    keys: Array
    values: Array

    @staticmethod
    def of(values: dict[int, float]) -> "Traits":
        return Traits(np.array(list(values), np.int64), np.array(list(values.values()), float))

    @staticmethod
    def counted(table: Array) -> "Traits":
        keys = np.flatnonzero(table[:ALLOWED])
        return Traits(keys, table[keys].astype(float))

    @staticmethod
    def join(parts: Sequence["Traits"]) -> "Traits":
        return Traits(*map(np.concatenate, zip(NONE, *parts, strict=True)))

    @property
    def steps(self) -> int:
        """The total of a run's counts of edges."""
        return int(self.values[self.keys < EDGES].sum())

    def value(self, key: int) -> float:
        return float(self.values[self.keys == key].sum())

    def only(self, mask: Array) -> "Traits":
        return Traits(self.keys[mask], self.values[mask])

    def moved_to(self, start: int) -> "Traits":
        return Traits(self.keys + start, self.values)

    @property
    def of_solution(self) -> Array:
        return np.asarray((self.keys <= BROKE) | ((self.keys >= SOLUTION) & (self.keys < ORACLE)))


NONE = Traits.of({})


def of_answer(answer: Answer, work: float) -> dict[int, float]:
    tokens = answer.text.encode().split()
    numbers = [min(max(float(token), -1e100), 1e100) for token in tokens if REAL.fullmatch(token)]
    first = tokens[0] if tokens else b""
    # A long word is a route or a picture, and no kind of answer.
    kind = b"%d" % np.sign(numbers[0]) if REAL.fullmatch(first) else first if len(first) <= 12 else b""
    traits = {_KINDS + zlib.crc32(kind) % (_SEEN - _KINDS): work, _SEEN + zlib.crc32(first) % (SOLUTION - _SEEN): 1}
    for place, number in enumerate(numbers[:NUMBERS]):
        traits |= {_LARGE + place: max(number, 0), _SMALL + place: 1 / (1 + number) if number >= 0 else 1 - number}
    if len(tokens) > NUMBERS or not numbers:
        sizes = [abs(number) for number in numbers]
        overall = max(sizes, default=0), sum(sizes), len(answer.text), len(set(tokens))
        traits |= dict(enumerate(overall, _OVERALL))
    return traits
