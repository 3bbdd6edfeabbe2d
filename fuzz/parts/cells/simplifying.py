"""What cells propose when a case is shrunk."""

from collections.abc import Iterator
from itertools import combinations, islice
from statistics import mode
from typing import Any

import numpy as np

from ...core.arrays import Array, among, toward
from ...core.case_arrays import Arrays
from ..table import PAIRED_CELLS, Edit
from .rules import CellRules

MOST_SPARSER = 50_000
# For all the boards of one array together.
MOST_SPARSER_CELLS = 2_000_000


def clearable(rules: CellRules, case: Arrays) -> Array:
    needed = [each.code for each in rules.markers if case.count(each.code, rules.index) <= each.fewest(case.values)]
    return np.asarray(~among(case.arrays[rules.index], needed) & rules.permitted(case, rules.plain))


def simpler_patterns(rules: CellRules, case: Arrays) -> Iterator[Edit]:
    """One of its values, two of them, or copies of its first cells."""
    array = case.arrays[rules.index][0]
    free = np.flatnonzero(~among(array, rules.counted))
    codes, counts = np.unique(array.flat[free], return_counts=True)
    if len(codes) > 1:
        yield from ((free, code) for code in (codes[counts.argmax()], codes[-1]))
        yield free, np.where(array > np.median(array), codes[-1], codes[0]).flat[free]
        for period in (2, 4):
            yield free, array[np.ix_(*(np.arange(side) % period for side in array.shape))].flat[free]


def lowered_together(rules: CellRules, case: Arrays, plain: Any, spots: int) -> Iterator[Edit]:
    """Replaces numbers by their ranks, which keeps every comparison; then lowers all the cells of one value."""
    if not rules.is_quantity:
        return
    array = case.arrays[rules.index]
    free = np.flatnonzero(~among(array, rules.counted))
    codes, ranks = np.unique(array.flat[free], return_inverse=True)
    ranked = rules.terrain.below(np.broadcast_to(plain, array.shape).flat[free]) + ranks
    yield free, rules.terrain_codes(np.minimum(ranked, len(rules.terrain) - 1))
    for code in codes[: min(PAIRED_CELLS, spots)].tolist():
        yield from ((np.flatnonzero(array == code), lower) for lower in toward(rules.plain, code)[:3])


def sparser(rules: CellRules, case: Arrays) -> Iterator[Array]:
    """The case's markers, and every way to lay out fewer cells of its commonest other symbol."""
    blank, left = case.arrays[rules.index].copy(), MOST_SPARSER
    free = np.flatnonzero(~among(blank, rules.counted) & rules.permitted(case, rules.plain))
    codes = [code for code in blank.flat[free].tolist() if code != rules.plain]
    blank.flat[free] = rules.plain
    for marks in range(len(codes)):
        if not (
            chosen := list(islice(combinations(free.tolist(), marks), min(left, MOST_SPARSER_CELLS // blank.size)))
        ):
            return
        boards, left = blank.repeat(len(chosen), axis=0), left - len(chosen)
        np.put_along_axis(boards.reshape(len(chosen), -1), np.array(chosen, np.int64), mode(codes), axis=1)
        yield boards
