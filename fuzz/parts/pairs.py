"""Two numbers side by side on the lines of a list, which may be the ends of a range, or a point in the plane."""

import operator
from collections.abc import Callable, Iterator, Mapping
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from ..core.arrays import Array
from ..core.case_arrays import Arrays
from ..core.expressions import Values
from ..core.slots import Slot
from .columns import Columns
from .designs import sequences
from .designs.picks import Picks, Shape
from .features import Feature, Selection, measure_of
from .table import Diagram

MOST_DOTS, MOST_LABELLED_DOTS = 2000, 30
# Of the square that the points are drawn in.
SIDE = 5


class Pair(NamedTuple):
    first: Slot
    second: Slot

    @property
    def shapes(self) -> Mapping[str, Shape]:
        """Numbers that fields bound are places in something, and others are coordinates."""
        return sequences.OF_RANGES if self.first.alphabet.names or self.second.alphabet.names else sequences.OF_POINTS

    @property
    def name(self) -> str:
        return f"{self.first.name} {self.second.name}"

    def draw(self, picks: Picks, values: Values, lines: Array) -> None:
        """On the lines of this mask. `values` has views `[case, line]`."""
        (low, high), place = self.first.alphabet.limits(values), lines.cumsum(axis=1) - lines
        count = lines.sum(axis=1, keepdims=True)
        made = picks.drawn(self.name, self.shapes, place, count, np.maximum(high - low + 1, 1), arrays=2)
        for slot, codes in zip((self.first, self.second), made, strict=True):
            least, most = slot.alphabet.limits(values)
            np.copyto(values[slot.name], np.minimum(np.maximum(low + codes, least), most), where=lines)

    def features(self, first: Selection, second: Selection) -> Iterator[Feature]:
        for compare, sign in ((operator.eq, "="), (operator.gt, ">")):
            true, false = (f"when {self.first.name} {sign} {self.second.name} on {n} line" for n in ("some", "no"))
            yield Feature(measure_of(_compares, compare, first, second), true, false, 0.99)

    def diagram(self, values: Values) -> Diagram | None:
        """Of one case, if the names say that these are points."""
        x, y = (values[slot.name][0].astype(float) for slot in (self.first, self.second))
        if self.name.lower() != "x y" or not 0 < len(x) <= MOST_DOTS:
            return None
        side = max(np.ptp(x), np.ptp(y), 1) / SIDE
        codes = zip(
            *(map(slot.alphabet.written, values[slot.name][0].tolist()) for slot in (self.first, self.second)),
            strict=True,
        )
        labels = [f"{one}, {other}" * (len(x) <= MOST_LABELLED_DOTS) for one, other in codes]
        return Diagram(
            list(zip((x - x.min()) / side, (y.max() - y) / side, labels, range(len(x)), strict=True)), plane=True
        )


def pairs_in(columns: Columns) -> Iterator[Pair]:
    """The first two whose ranges end alike."""
    numbers = [each if isinstance(each, Slot) and not each.alphabet.words else None for each in columns.fields.values()]
    for first, second in pairwise(numbers):
        if first and second and first.alphabet.codes[-1] == second.alphabet.codes[-1]:
            yield Pair(first, second)
            return


def draw_column(slot: Slot, picks: Picks, values: Values, counts: Array) -> None:
    if sequences.shapes_for(slot.alphabet):
        line = np.arange(values[slot.name].shape[1])
        values[slot.name][:] = sequences.drawn(picks, slot.name, slot.alphabet, values, line, counts[:, None])


def _compares(compare: Callable[[Any, Any], Any], first: Selection, second: Selection, cases: Arrays) -> Array:
    (one, present), (other, also) = first(cases), second(cases)
    return np.asarray((compare(one, other) & present & also).any(axis=1))
