"""Tempter's rules, each time with one plausible mistake."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import permutations

import numpy as np

from ...core.arrays import Array
from ...model.batch import Batch
from ...model.problem import Misreading
from ...model.rules import Batched
from ..reshaping import read_transposed
from .families import distance
from .format import DOOR, FLOOR, START, WALL
from .searches import solve

STEPS = {"right": 1, "down": 8, "up": -8, "left": -1}
NEVER = 99
Rule = Callable[[Batch], Array]


def misreadings() -> tuple[Misreading, ...]:
    return tuple(Misreading(name, says, Batched(rule)) for name, says, rule in _all())


def _all() -> Iterator[tuple[str, str, Rule]]:
    yield "always-no", "no route were ever found: every answer is NO", lambda b: np.zeros(len(b), int)
    yield "always-yes", "every board could be escaped: every answer is YES", lambda b: np.ones(len(b), int)
    yield "no-detours", "the dog could never step away from the door", lambda b: solve(b) & (_t(b) == distance(b))
    yield "shortest-only", "only a shortest route counted", lambda b: _shortest(b) == _t(b)
    for rule in (_within, _within_by_parity):
        says = "reaching the door within T seconds were enough"
        if rule is _within_by_parity:
            says += " when the parity fits, as it is if cells may be entered twice"
        yield "within-t", says, rule
        yield "within-t", says, partial(_counting_free_cells, rule, 1)
    yield "at-least-t", "reaching the door at second T or later were enough", _at_least
    yield "one-second-late", "the door opened at second T + 1", lambda b: solve(b.with_field("T", _t(b) + 1))
    yield "one-second-early", "the door opened at second T - 1", _one_second_early
    yield "free-cells-short", "the door's own cell did not count as a step", partial(_counting_free_cells, solve, 0)
    yield "needs-slack", "T had to exceed the Manhattan distance", lambda b: solve(b) & (_t(b) > distance(b))
    yield "walls-ignored", "there were no walls", lambda b: solve(_repainted(b, b.grid == WALL, FLOOR))
    yield "prunings-only", "passing the two classic prunings were enough", _passes_prunings
    yield "sizes-swapped", "N and M were swapped", lambda b: solve(read_transposed(b))
    yield "sizes-swapped", "N and M were swapped in the bounds test", partial(_fenced, _outside_the_square)
    for name, fence in _FENCES.items():
        yield f"no-{name.replace(' ', '-')}", f"the {name} could not be entered", partial(_fenced, fence)
    for name in STEPS:
        others = tuple(step for other, step in STEPS.items() if other != name)
        yield f"never-{name}", f"the dog could not move {name}", partial(_mistaken, ["COUNTS_FREE_CELLS"], others)
    usual = tuple(STEPS.values())
    for counting in (["COUNTS_FREE_CELLS"], []):
        says = "the start could be entered again"
        yield "start-unmarked", says, partial(_mistaken, ["START_UNMARKED", *counting], usual)
        for mistake in ("DOOR_UNMARKED", "DOOR_CROSSED_ONCE"):
            says = "the route could leave the door and come back"
            yield "through-the-door", says, partial(_mistaken, [mistake, *counting], usual)
    never_back = "visited marks were never taken back"
    after_pruning = "a visited mark stayed after a pruned return"
    for name, says, mistakes in (
        ("marks-stay", never_back, ["OPEN_MARKS_STAY", "PRUNED_MARKS_STAY", "DOOR_MARK_STAYS"]),
        ("marks-stay", never_back, ["OPEN_MARKS_STAY", "PRUNED_MARKS_STAY"]),
        ("marks-stay", never_back, ["OPEN_MARKS_STAY"]),
        ("pruned-marks-stay", after_pruning, ["PRUNED_MARKS_STAY"]),
        ("pruned-marks-stay", after_pruning, ["PRUNED_MARKS_STAY", "DOOR_MARK_STAYS"]),
        ("door-mark-stays", "the door stayed marked once reached too early", ["DOOR_MARK_STAYS"]),
        ("first-arrival", "the first route to reach the door decided", ["FIRST_ARRIVAL_DECIDES"]),
    ):
        for order in permutations(usual):
            yield name, says, partial(_mistaken, [*mistakes, "COUNTS_FREE_CELLS"], order)


def _t(batch: Batch) -> Array:
    return batch.field("T")


def _mistaken(mistakes: list[str], steps: tuple[int, ...], batch: Batch) -> Array:
    from . import mistaken_search

    flags = sum(getattr(mistaken_search, mistake) for mistake in mistakes)
    return mistaken_search.search(batch.grid, batch.rows, batch.cols, _t(batch), flags, np.array(steps))


def _shortest(batch: Batch) -> Array:
    """The length of the shortest route, or NEVER."""
    inside = batch.inside()
    reached, passable = (batch.grid == START) & inside, (batch.grid != WALL) & inside
    lengths = np.full(len(batch), NEVER)
    for second in range(1, batch.grid[0].size):
        wide = np.pad(reached, ((0, 0), (1, 1), (1, 1)))
        reached = (wide[:, :-2, 1:-1] | wide[:, 2:, 1:-1] | wide[:, 1:-1, :-2] | wide[:, 1:-1, 2:]) & passable
        lengths[(lengths == NEVER) & (reached & (batch.grid == DOOR)).any(axis=(1, 2))] = second
    return lengths


def _within(batch: Batch) -> Array:
    return np.asarray(_shortest(batch) <= _t(batch))


def _within_by_parity(batch: Batch) -> Array:
    return np.asarray(_within(batch) & ((_t(batch) - distance(batch)) % 2 == 0))


def _at_least(batch: Batch) -> Array:
    later = [solve(batch.with_field("T", _t(batch) + delay)) for delay in range(batch.grid[0].size)]
    return np.asarray(np.any(later, axis=0))


def _one_second_early(batch: Batch) -> Array:
    return np.asarray(solve(batch.with_field("T", np.maximum(_t(batch) - 1, 1))) & (_t(batch) > 1))


def _counting_free_cells(rule: Rule, allowance: int, batch: Batch) -> Array:
    return np.asarray(rule(batch) & (_t(batch) <= batch.count(FLOOR) + allowance))


def _passes_prunings(batch: Batch) -> Array:
    slack = _t(batch) - distance(batch)
    return np.asarray((slack >= 0) & (slack % 2 == 0) & (_t(batch) <= batch.count(FLOOR) + 1))


def _repainted(batch: Batch, mask: Array, code: int) -> Batch:
    return Batch(batch.format, batch.header, np.where(mask, code, batch.grid))


Fence = Callable[[Array, Array, Array, Array], Array]
_FENCES: dict[str, Fence] = {
    "first row": lambda row, col, rows, cols: row == 0,
    "last row": lambda row, col, rows, cols: row == rows - 1,
    "first column": lambda row, col, rows, cols: col == 0,
    "last column": lambda row, col, rows, cols: col == cols - 1,
}


def _outside_the_square(row: Array, col: Array, rows: Array, cols: Array) -> Array:
    return np.asarray((row >= cols) | (col >= rows))


def _fenced(fence: Fence, batch: Batch) -> Array:
    """The answers if the fenced cells could be left but not entered."""
    row, col = np.ogrid[: batch.grid.shape[1], : batch.grid.shape[2]]
    barred = fence(row, col, batch.rows[:, None, None], batch.cols[:, None, None]) & batch.inside()
    door_barred = (barred & (batch.grid == DOOR)).any(axis=(1, 2))
    return np.asarray(solve(_repainted(batch, barred & (batch.grid == FLOOR), WALL)) & ~door_barred)
