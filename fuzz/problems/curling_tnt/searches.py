"""The solver, the oracle and the counters. Each imports numba or networkx only when called."""

from ...core.arrays import Array
from ...model.batch import Batch
from ...model.case import Case, Step
from ..curling.format import MOST_THROWS
from ..curling.misreadings import explore
from ..curling.searches import steps
from .format import FORMAT


def prunings() -> dict[str, int]:
    from ...solvers.curling_tnt import PRUNINGS

    return PRUNINGS


def search(batch: Batch, without: int = 0) -> tuple[Array, Array]:
    """The answers and the nodes of the fast solver, with some prunings switched off."""
    from ...solvers import curling_tnt

    return curling_tnt.solve(batch.grid, batch.rows, batch.cols, curling_tnt.ALL & ~without)


def solve(batch: Batch) -> Array:
    return search(batch)[0]


def oracle(case: Case) -> int:
    from ...reference.curling_tnt import fewest_moves

    return fewest_moves(case.grid)


def route(case: Case) -> list[Step] | None:
    from ...reference import curling_tnt

    states = curling_tnt.route(case.grid) if solve(Batch.of(FORMAT, [case]))[0] > 0 else None
    return steps([(state.stone, state.cleared) for state in states]) if states else None


def count(what: str, batch: Batch, depth: int = MOST_THROWS) -> Array:
    """The `nodes` or `wins` of a search that prunes only blasts with no block in reach."""
    _, nodes, wins = explore(batch, limit=depth, prune=False)
    return {"nodes": nodes, "wins": wins}[what]
