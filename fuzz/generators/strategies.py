"""Hypothesis strategies from a Format."""

import numpy as np
from hypothesis import reject
from hypothesis import strategies as st

from ..model.alphabet import SMALL_ALPHABET, Alphabet
from ..model.batch import Batch
from ..model.case import Case
from ..model.expressions import Values
from ..model.layout import Layout
from ..model.parts.grids import Cells
from ..model.parts.lists import Lines
from ..model.problem import Problem
from .nursery import Nursery
from .repair import repaired

# Naming only the cells that are not plain, and only so many, keeps large cases within Hypothesis's size limit.
MOST_MARKS, MOST_MARKERS = 400, 50


def cases(problem: Problem, max_side: int | None = None) -> st.SearchStrategy[Case]:
    return _cases(problem, Nursery(problem, problem.legal_mask), max_side)


@st.composite
def _cases(draw: st.DrawFn, problem: Problem, nursery: Nursery, max_side: int | None) -> Case:
    layout, rng = problem.format.layout, np.random.default_rng(0)
    header = layout.headers.settled(np.array([_header(draw, layout, max_side)], np.int64), rng)
    batch = Batch.blank(problem.format, header)
    values = batch.fields_of_first()
    for table, array in zip(layout.tables, batch.arrays, strict=True):
        array[:] = table.plainest(batch)
        flat, cells = array.reshape(-1), int(table.cells(values))
        if isinstance(table, Lines):
            for line in array[0, : min(cells, MOST_MARKS) // array.shape[2]]:
                for column, slot in enumerate(table.columns.slots):
                    line[column] = values[slot.name] = draw(_codes(slot.alphabet, values))
        elif isinstance(table, Cells) and cells:
            rules, places = table.rules, st.integers(0, cells - 1)
            few = len(rules.terrain) <= SMALL_ALPHABET
            terrain = (
                st.sampled_from(sorted(rules.terrain, key=lambda code: abs(code - rules.plain)))
                if few
                else _codes(table.alphabet, values)
            )
            for _ in range(draw(st.integers(0, min(cells, MOST_MARKS)))):
                flat[draw(places)] = draw(terrain)
            for marker in rules.markers:
                low, high = (min(max(int(bound(values)), 0), MOST_MARKERS) for bound in (marker.fewest, marker.most))
                for _ in range(draw(st.integers(low, high))):
                    flat[draw(places)] = marker.code
    batch, conforming = repaired(batch, rng)
    if conforming[0] and not problem.legal_mask(batch)[0]:
        batch = nursery.like(batch, rng)
    if not (conforming[0] and len(batch)) or any(
        batch.values[name][0] > max(values[name], max_side or 0) for name in layout.axes if max_side
    ):
        reject()
    return next(batch.cases())


def _header(draw: st.DrawFn, layout: Layout, max_side: int | None) -> list[int]:
    values: dict[str, int] = {}
    for slot in layout.slots:
        if slot.name in layout.axes:
            low, high = (int(bound) for bound in slot.alphabet.limits(values))
            low = max(low, layout.headers.reach[slot.name][0])
            values[slot.name] = draw(st.integers(low, max(low, min(high, max_side or high))))
        else:
            values[slot.name] = draw(_codes(slot.alphabet, values))
    return list(values.values())


def _codes(alphabet: Alphabet, values: Values) -> st.SearchStrategy[int]:
    low, high = map(int, alphabet.limits(values))
    numbers = st.integers(low, max(low, high))
    return st.sampled_from(alphabet.word_codes) | numbers if alphabet.words and alphabet.numbers else numbers
