"""The solver, the oracle and the counters as functions of a Batch. Each imports numba only when called."""

import numpy as np

from ...core.arrays import Array
from ...model.batch import Batch
from ...model.case import Case, Step
from .format import FORMAT


def prunings() -> dict[str, int]:
    from ...solvers.tempter import PRUNINGS

    return PRUNINGS


def search(batch: Batch, without: int = 0) -> tuple[Array, Array]:
    """The answers and the nodes of the fast solver, with some prunings switched off."""
    from ...solvers import tempter

    return tempter.solve(batch.grid, batch.rows, batch.cols, batch.field("T"), tempter.ALL & ~without)


def solve(batch: Batch) -> Array:
    return search(batch)[0]


def oracle(batch: Batch) -> Array:
    from ...reference.tempter import escapes

    return escapes(batch.grid, batch.rows, batch.cols, batch.field("T"))


def route(case: Case) -> list[Step] | None:
    from ...reference import tempter

    cells = tempter.route(np.ascontiguousarray(Batch.of(FORMAT, [case]).board()), case["T"])
    if cells is None:
        return None
    steps = [Step(cells[0])]
    for second in range(1, len(cells)):
        steps.append(Step(cells[second], f"second {second}", crumbles=(cells[second - 1],)))
    return steps


def count(what: str, batch: Batch) -> Array:
    """The textbook search's `nodes`, `wins` or `states`."""
    from . import textbook

    return np.asarray(getattr(textbook, what)(batch))
