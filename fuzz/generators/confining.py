"""Brings cases to the values that legal ones have, for a `legal` such as "no walls" or "no height above 2"."""

from collections.abc import Callable
from functools import partial

import numpy as np

from ..core.arrays import Array
from ..model.batch import Batch


class Confinement:
    def __init__(self, known: Batch, legal: Callable[[Batch], Array]) -> None:
        """The `known` cases are legal."""
        self._known, self._legal, layout = known, legal, known.layout
        # By table: the words that occur, the commonest first; and the ends of the numbers.
        self._words: dict[int, Array] = {}
        self._numbers: dict[int, tuple[int, int]] = {}
        for table in (table for table in layout.tables if len(table.slots) == 1):
            alphabet = table.slots[0].alphabet
            cells = [case.board(0, table.index).ravel().astype(np.int64) for case in known.chunks(1)]
            codes, counts = np.unique(np.concatenate(cells), return_counts=True)
            if not alphabet.numbers and len(codes):
                self._words[table.index] = codes[np.argsort(-counts, kind="stable")]
            elif not alphabet.words and len(codes):
                self._numbers[table.index] = self._ends(cells, alphabet.codes, partial(_with_cells, table.index))
        self._fields = {
            slot.name: self._ends(list(known.field(slot.name)[:, None]), slot.alphabet.codes, partial(_with, slot.name))
            for slot in layout.extras
            if not slot.alphabet.words
        }

    def __call__(self, cases: Batch) -> Batch:
        """The cases in their order, with only values that legal ones have. They may break the Format's rules."""
        return cases.mapped(self._confined)

    def _confined(self, cases: Batch) -> Batch:
        for index, seen in self._words.items():
            cases = cases.with_array(np.where(np.isin(cases.arrays[index], seen), cases.arrays[index], seen[0]), index)
        for index, (low, high) in self._numbers.items():
            cases = cases.with_array(_squeezed(cases.arrays[index], cases.inside(index), low, high), index)
        for name, (low, high) in self._fields.items():
            cases = cases.with_field(name, np.clip(cases.field(name), low, high))
        return cases

    def _ends(self, values: list[Array], codes: range, changed: Callable[[Batch, int, int], Batch]) -> tuple[int, int]:
        """How far the lowest and the highest of the known values can be moved. `values` are each case's."""
        ends = []
        for sign, furthest in ((-1, codes[0]), (1, codes[-1])):
            start, place = max((int((sign * each).max()), place) for place, each in enumerate(values) if len(each))
            good, bad, tried = start, sign * furthest + 1, sign * furthest
            while good < tried:
                case = changed(self._known[place], sign * start, sign * tried)
                good, bad = (tried, bad) if self._legal(case)[0] else (good, tried)
                tried = (good + bad) // 2
            ends.append(sign * good)
        return ends[0], ends[1]


def _with_cells(table: int, case: Batch, old: int, new: int) -> Batch:
    return case.with_array(np.where(case.arrays[table] == old, new, case.arrays[table]), table)


def _with(field: str, case: Batch, _: int, new: int) -> Batch:
    return case.with_field(field, new)


def _squeezed(array: Array, inside: Array, low: int, high: int) -> Array:
    """Each case that passes the ends is scaled to lie between them, which keeps its slopes."""
    values = array.astype(np.int64)
    least = values.min((1, 2), keepdims=True, where=inside, initial=np.iinfo(np.int64).max)
    most = values.max((1, 2), keepdims=True, where=inside, initial=np.iinfo(np.int64).min)
    share = np.clip((values - least.astype(float)) / np.maximum(most.astype(float) - least, 1), 0, 1)
    scaled = np.clip(low + np.rint(share * (high - low)).astype(np.int64), low, high)
    return np.where((least < low) | (most > high), np.where(least < most, scaled, np.clip(values, low, high)), values)
