"""Finds the values of a parameter at which the answer changes. Far from those, it has no hold on the answer."""

import numpy as np
from numpy.random import Generator

from ..core.arrays import Array, for_each_case
from ..core.slots import Slot
from ..model.answers import Ask
from ..model.batch import Batch
from ..model.layout import Layout
from ..model.problem import Problem

# About so many answers are needed for each case that is found.
EFFORT = 8
MOST_HALVINGS = 48


def parameters(layout: Layout) -> list[Slot]:
    """The numbers of the header that size nothing, and are neither coordinates nor vertices."""
    coordinates = {name for point in layout.points for name in point.coordinates}
    return [
        slot
        for slot in layout.extras
        if slot.name not in coordinates
        and not (slot.alphabet.words or slot.alphabet.vertices)
        and len(slot.alphabet.codes) > 1
    ]


def at_thresholds(problem: Problem, ask: Ask, cases: Batch, rng: Generator) -> Batch:
    """For each case in which a parameter can change the answer, the legal ones on both sides of such a change."""
    slot = (slots := parameters(cases.layout))[rng.integers(len(slots))]
    low, high = (for_each_case(bound, len(cases)) for bound in slot.alphabet.limits(cases.values))

    def answers(which: Array, values: Array) -> Array:
        changed = cases[which].with_field(slot.name, values)
        texts, legal = np.full(len(which), "", object), problem.legal_mask(changed)
        texts[legal] = np.where((said := ask(changed[legal])).known, said.array(), "")
        return texts

    # The first change lies above the lowest value, and the last one below a value that is ample.
    everyone, ample = np.arange(len(cases)), np.minimum(np.maximum(cases.values[slot.name], low + cases.bulks), high)
    at_low, at_ample = answers(everyone, low), answers(everyone, ample)
    rising = (rng.random(len(cases)) < 0.4) | (at_low == at_ample)
    same, other = np.where(rising, low, ample), np.where(rising, high + 1, low - 1)
    reference = np.where(rising, at_low, at_ample)
    for _ in range(MOST_HALVINGS):
        if not len(waiting := np.flatnonzero((abs(same - other) > 1) & (reference != ""))):
            break
        middle = low[waiting] + _between(same[waiting] - low[waiting], other[waiting] - low[waiting])
        unchanged = answers(waiting, middle) == reference[waiting]
        same[waiting[unchanged]], other[waiting[~unchanged]] = middle[unchanged], middle[~unchanged]
    found = np.flatnonzero((low <= other) & (other <= high) & (reference != ""))
    sides = np.column_stack([other[found], same[found]]).ravel()
    pairs = cases[found.repeat(2)].with_field(slot.name, sides)
    return pairs[problem.legal_mask(pairs)]


def _between(one: Array, other: Array) -> Array:
    """Strictly between. Most thresholds are small, so a long gap is halved in digits, and from below."""
    near, far = np.minimum(one, other), np.maximum(one, other)
    in_digits = np.minimum(np.sqrt((near + 2.0) * far), 4 * (near + 2.0) ** 1.5).astype(np.int64)
    return np.asarray(np.clip(np.where(far > 4 * (near + 2), in_digits, (near + far) // 2), near + 1, far - 1))
