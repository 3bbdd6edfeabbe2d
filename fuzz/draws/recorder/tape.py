"""Notes each draw, and may put another value from the same range in its place."""

import sys
from collections.abc import Callable, Mapping, Sequence
from types import FrameType
from typing import Any

from .bias import Bias

# A site is a place in the source, with so many of its callers: a helper serves many places.
SITE_FRAMES = 4
# Of one site. Those after them come out the same again from the seed.
MOST_NOTED = 2000
# A bias can keep "draw until they differ" going for ever, so it ends after so many times the usual draws: later with
# one salt in so many, as nested counts at their highest need. A run that goes on even then is ended.
LEEWAY, FAR_LEEWAY, FAR_SALTS, MOST_LEEWAY = 2, 12, 7, 30
# A real number from 0 up to 1 is drawn as a whole one below this.
FRACTIONS = 2**53
# From the values that were asked for, and their range, to values that could have been drawn together.
Mend = Callable[[list[int], int, int], list[int]]


def clipped(values: list[int], low: int, high: int) -> list[int]:
    return [low if value < low else high if value > high else value for value in values]


def permutation(values: list[int], low: int, _: int) -> list[int]:
    """In the order of the values, so that dropping one leaves the others' order alone."""
    for rank, place in enumerate(sorted(range(len(values)), key=values.__getitem__), low):
        values[place] = rank
    return values


def distinct(values: list[int], low: int, high: int) -> list[int]:
    """A value that is taken gives way to the next free one."""
    after: dict[int, int] = {}
    for value in clipped(values, low, high):
        passed = []
        while value in after:
            passed.append(value)
            value = after[value]
        after.update(dict.fromkeys([*passed, value], value + 1 if value < high else low))
    return list(after)


class Tape:
    def __init__(self, salt: int | None, given: Mapping[int, Sequence[int]], salts: Mapping[int, int], usual: int):
        """See `Recipe`. The generator makes about so many draws by itself."""
        self._salt, self._given, self._salts = salt, given, salts
        self._biased, self._most = usual * (FAR_LEEWAY if (salt or 1) % FAR_SALTS == 0 else LEEWAY), usual * MOST_LEEWAY
        self._used: dict[int, int] = {}
        self._biases: dict[int, Bias] = {}
        self.draws: list[tuple[int, int, int, int]] = []
        self.count = 0
        # Whether a library function is making up a draw from smaller ones, which are not noted.
        self.paused = False

    def unnoted(self, function: Callable[..., Any], *arguments: Any, **keywords: Any) -> Any:
        before, self.paused = self.paused, True
        try:
            return function(*arguments, **keywords)
        finally:
            self.paused = before

    def draw(self, values: list[int], low: int, high: int, mend: Mend = clipped) -> list[int]:
        """What the generator gets in place of these values, which the library has drawn from `low` to `high`."""
        if self.paused:
            return values
        site, self.count = _site(sys._getframe(2)), self.count + len(values)
        used = self._used.get(site, 0)
        self._used[site] = used + len(values)
        if self.count > self._most:
            raise SystemExit(1)
        if (salt := self._salts.get(site, self._salt)) is not None and self.count <= self._biased:
            bias = self._biases.get(site) or self._biases.setdefault(site, Bias(salt, site, self.draws))
            values = [bias.value(place, low, high) for place in range(used, used + len(values))]
        given = self._given.get(site, ())[used : used + len(values)]
        values = mend([*given, *values[len(given) :]], low, high)
        if used < MOST_NOTED:
            self.draws += [(site, low, high, value) for value in values[: MOST_NOTED - used]]
        return values


def _site(frame: FrameType) -> int:
    site = 0
    for _ in range(SITE_FRAMES):
        site = hash((site, frame.f_code.co_firstlineno, frame.f_lasti))
        if frame.f_code.co_name == "<module>" or not frame.f_back:
            break
        frame = frame.f_back
    return site
