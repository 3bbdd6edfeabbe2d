"""Hypothesis strategies from a Format."""

import numpy as np
from hypothesis import reject
from hypothesis import strategies as st

from ..model.batch import Batch
from ..model.case import Case
from ..model.layout import Layout
from ..model.problem import Problem
from ..parts.table import Choose, chosen_code
from .growing import Grower
from .repair import repaired


def cases(problem: Problem, max_side: int | None = None) -> st.SearchStrategy[Case]:
    return _cases(problem, Grower(problem, problem.legal_mask), max_side)


@st.composite
def _cases(draw: st.DrawFn, problem: Problem, grower: Grower, max_side: int | None) -> Case:
    layout, rng = problem.format.layout, np.random.default_rng(0)

    def choose(low: int, high: int) -> int:
        return draw(st.integers(low, high))

    header = layout.headers.settled(np.array([_header(choose, layout, max_side)], np.int64), rng)
    batch = Batch.blank(problem.format, header)
    values = batch.fields_of_first()
    for table, array in zip(layout.tables, batch.arrays, strict=True):
        array[:] = table.plainest(batch)
        table.choose(batch, choose)
    batch, conforming = repaired(batch, rng)
    if conforming[0] and not problem.legal_mask(batch)[0]:
        batch = grower.like(batch, rng)
    if not (conforming[0] and len(batch)) or any(
        batch.values[name][0] > max(values[name], max_side or 0) for name in layout.axes if max_side
    ):
        reject()
    return next(batch.cases())


def _header(choose: Choose, layout: Layout, max_side: int | None) -> list[int]:
    values: dict[str, int] = {}
    for slot in layout.slots:
        if slot.name in layout.axes:
            low, high = (int(bound) for bound in slot.alphabet.limits(values))
            low = max(low, layout.headers.reach[slot.name][0])
            values[slot.name] = choose(low, max(low, min(high, max_side or high)))
        else:
            values[slot.name] = chosen_code(slot.alphabet, values, choose)
    return list(values.values())
