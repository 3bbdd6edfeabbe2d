"""The values that a case's fields may take together, and ways to reach them. A header is one row of such values."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.random import Generator

from .arrays import Array, for_each_case
from .errors import FormatError
from .expressions import COMPARISONS, ORDERINGS, Bounds, Expression
from .slots import Slot

NUDGES, SEARCHED_HEADERS, SEARCH_ROUNDS = 4, 500, 40


class Headers:
    def __init__(self, slots: Sequence[Slot], conditions: Sequence[Expression], needs: Sequence[Expression]) -> None:
        self.slots, self.names = slots, [slot.name for slot in slots]
        self._conditions, self._rules = conditions, [*conditions, *needs]
        self._ends = np.array([(slot.alphabet.codes[0], slot.alphabet.codes[-1]) for slot in slots], np.int64)
        self._ends = self._ends.reshape(-1, 2).T

    def values(self, header: Array) -> dict[str, Array]:
        """Views of its columns."""
        return dict(zip(self.names, header.T, strict=True))

    def allows(self, header: Array, roomy: bool = True) -> Array:
        """A mask. Unless `roomy`, a header that leaves no room for what the cells must hold is let through."""
        values, allowed = self.values(header), np.ones(len(header), bool)
        for slot in self.slots:
            allowed &= slot.alphabet.holds(values[slot.name], values)
        for rule in self._rules if roomy else self._conditions:
            allowed &= rule(values) != 0
        return allowed

    def clipped(self, header: Array) -> Array:
        """A copy with each field in turn brought within its bounds."""
        header = header.astype(np.int64)
        values = self.values(header)
        for slot in self.slots:
            column, (low, high) = values[slot.name], slot.alphabet.limits(values)
            column[:] = np.where(slot.alphabet.holds(column, values), column, np.minimum(np.maximum(column, low), high))
        return header

    def settled(self, header: Array, rng: Generator) -> Array:
        """Legal headers, each as near as it comes to the given one."""
        header = self.clipped(header)
        if len(waiting := np.flatnonzero(~self.allows(header))):
            # Mending a bound on a product by one field always gives a thin board, so half shrink as a whole.
            nudged = self._nudged(header[waiting], rng, NUDGES, keep_shape=rng.random(len(waiting)) < 0.5)
            header[waiting] = self._toward(self.least[None].repeat(len(waiting), axis=0), nudged)
        return header

    @cached_property
    def least(self) -> Array:
        """The legal header nearest to each field's simplest value. Raises FormatError if none is found."""
        plainest = self.clipped(self._ends[:1].clip(0, self._ends[1]))
        if self.allows(plainest)[0]:
            return np.asarray(plainest[0])
        rng = np.random.default_rng(0)
        share = rng.random((SEARCHED_HEADERS, len(self.slots))) * rng.random((SEARCHED_HEADERS, 1))
        starts = _between(plainest, np.where(rng.random(share.shape) < 0.8, self._ends[1], self._ends[0]), share**0.5)
        found = self._nudged(self.clipped(starts), rng, SEARCH_ROUNDS, np.zeros(len(starts), bool))
        if not (allowed := self.allows(found)).any():
            raise FormatError(self._contradiction(found))
        found = found[allowed][np.argsort(_distance(found[allowed], plainest), kind="stable")[:20]]
        found = self._furthest(found, plainest.repeat(len(found), axis=0))
        return np.asarray(found[_distance(found, plainest).argmin()])

    @cached_property
    def largest(self) -> Array:
        """Legal headers in which no field can be raised: the first with all large in proportion."""
        return self._furthest(self._outposts, self._ends[1:].repeat(len(self._outposts), axis=0))

    @cached_property
    def extremes(self) -> Array:
        """Legal headers among which each field is as large, and as small, as it goes."""
        balanced = self.largest[:1].repeat(len(self.slots), axis=0)
        lowest = self._toward(balanced, np.where(np.eye(len(self.slots), dtype=bool), self._ends[0], balanced))
        return np.concatenate([self.largest, self._outposts, lowest])

    @cached_property
    def _outposts(self) -> Array:
        """The least header; that with one field raised; and some near corners, where fields are tied together."""
        count, rng, (lows, highs) = len(self.slots), np.random.default_rng(0), self._ends
        least = self.least[None].repeat(count, axis=0)
        corners = self.settled(np.where(rng.random((4 * count + 1, count)) < 0.6, highs, lows), rng)
        return np.concatenate([self.least[None], self._toward(least, np.where(np.eye(count), highs, least)), corners])

    @cached_property
    def reach(self) -> dict[str, Bounds]:
        """The lowest and the highest value that each field was found to take."""
        return {name: (int(each.min()), int(each.max())) for name, each in self.values(self.extremes).items()}

    def _furthest(self, start: Array, target: Array) -> Array:
        """Toward the target all at once, and then field by field."""
        header = self._toward(start, target)
        for alone in np.eye(len(self.slots), dtype=bool):
            header = self._toward(header, np.where(alone, target, header))
        return header

    def _toward(self, start: Array, target: Array) -> Array:
        """Moves legal headers toward the targets, as far as bisection finds legal ones."""
        found = self.clipped(target)
        if not len(waiting := np.flatnonzero(~self.allows(found))):
            return found
        start, target = start[waiting], target[waiting]
        best, near, far = start.copy(), np.zeros((len(start), 1)), np.ones((len(start), 1))
        for _ in range(min(int(np.abs(target - start).max()).bit_length() + 5, 50)):
            middle = (near + far) / 2
            allowed = self.allows(tried := self.clipped(_between(start, target, middle)))[:, None]
            best, near, far = (
                np.where(allowed, tried, best),
                np.where(allowed, middle, near),
                np.where(allowed, far, middle),
            )
        # Fields that were not to blame get their wish.
        for alone in np.eye(len(self.slots), dtype=bool):
            tried = self.clipped(np.where(alone, target, best))
            best = np.where(self.allows(tried)[:, None], tried, best)
        found[waiting] = best
        return found

    def _nudged(self, header: Array, rng: Generator, rounds: int, keep_shape: Array) -> Array:
        """Solves a comparison of each broken rule for one of its fields, as if it were linear."""
        for _ in range(rounds):
            for rule in self._rules:
                comparisons = [each for each in rule.nodes() if each.head in COMPARISONS and each.names]
                broken = for_each_case(rule(self.values(header)), len(header)) == 0
                broken &= ~keep_shape | (rule.head not in ORDERINGS) | (len(rule.names) < 2)
                choices = [(each, name) for each in comparisons for name in each.names]
                chosen = rng.integers(len(choices) or 1, size=len(header))
                for number, (comparison, name) in enumerate(choices):
                    if len(rows := np.flatnonzero(broken & (chosen == number))):
                        header[rows, self.names.index(name)] += self._step(comparison, name, header[rows], rng)
                header = self.clipped(header)
            if self.allows(header).all():
                break
        return header

    def _step(self, comparison: Expression, name: str, header: Array, rng: Generator) -> Array:
        values, (left, right) = self.values(header), comparison.operands
        onward = values | {name: values[name] + 1}
        gap, slope = left(values) - right(values), left(onward) - right(onward) - left(values) + right(values)
        return np.asarray(-gap // np.where(slope == 0, 1, slope) + rng.choice([0, 0, 0, -1, 1], len(header)))

    def _contradiction(self, tried: Array) -> str:
        if not Headers(self.slots, (), ()).allows(tried).any():
            return "no values lie within the bounds of all the fields"
        if not self.allows(tried, roomy=False).any():
            return f"no values of the fields were found for which {' and '.join(map(str, self._conditions))}"
        return (
            "no board is large enough for the counted symbols; or a part is too long to keep its caps, or be distinct"
        )


def _between(start: Array, target: Array, share: Array) -> Array:
    """The headers that lie this share of the way from the start to the target, by orders of magnitude."""
    gap = target - start
    step = np.rint(np.expm1(share * np.log1p(np.abs(gap)))).astype(np.int64)
    return np.asarray(start + np.sign(gap) * np.minimum(step, np.abs(gap)))


def _distance(header: Array, other: Array) -> Array:
    return np.asarray(np.log1p(np.abs(header - other)).sum(axis=1))
