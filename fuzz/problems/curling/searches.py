"""The solver, the oracle and the counters. Each imports numba or networkx only when called."""

from itertools import pairwise

import numpy as np

from ...core.arrays import Array
from ...model.batch import Batch
from ...model.case import Case, Cell, Step
from .format import FORMAT, MOST_THROWS


def prunings() -> dict[str, int]:
    from ...solvers.curling import PRUNINGS

    return PRUNINGS


def search(batch: Batch, without: int = 0) -> tuple[Array, Array]:
    """The answers and the nodes of the fast solver, with some prunings switched off."""
    from ...solvers import curling

    return curling.solve(batch.grid, batch.rows, batch.cols, curling.ALL & ~without)


def solve(batch: Batch) -> Array:
    return search(batch)[0]


def oracle(case: Case) -> int:
    from ...reference.curling import fewest_throws

    return fewest_throws(case.grid)


def route(case: Case) -> list[Step] | None:
    from ...reference import curling

    # The oracle can take seconds to learn that there is nothing to draw.
    states = curling.route(case.grid) if solve(Batch.of(FORMAT, [case]))[0] > 0 else None
    return steps([(state.stone, state.broken) for state in states]) if states else None


def steps(states: list[tuple[Cell, tuple[Cell, ...]]]) -> list[Step]:
    """A route from the stone's cell and the cells cleared so far, after each move."""
    names = {(-1, 0): "up", (1, 0): "down", (0, -1): "left", (0, 1): "right", (0, 0): "blast"}
    route = [Step(states[0][0])]
    for (before, gone), (stone, cleared) in pairwise(states):
        down, right = np.sign(np.subtract(stone, before)).tolist()
        route.append(Step(stone, names[down, right], tuple(cell for cell in cleared if cell not in gone)))
    return route


def count(what: str, batch: Batch, depth: int = MOST_THROWS) -> Array:
    """The textbook search's `nodes`, `wins` or `states`."""
    from . import textbook

    return np.asarray(getattr(textbook, what)(batch, depth))
