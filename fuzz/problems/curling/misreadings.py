"""Curling's rules, each time with one plausible mistake."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import permutations, product

import numpy as np

from ...core.arrays import Array
from ...model.batch import Batch
from ...model.problem import Misreading
from ...model.rules import Batched
from ..reshaping import read_transposed
from .format import MOST_THROWS
from .mistakes import Mistake

Rule = Callable[[Batch], Array]
EVERY_MOVE = 0b11111
# One bit a direction: up, right, down, left.
DIRECTIONS = {"upward": 1, "rightward": 2, "downward": 4, "leftward": 8, "vertical": 5, "horizontal": 10}
# A rule that is coded once for each direction can go wrong in only some of them.
THROW_RULES = {
    Mistake.ADJACENT_THROW: "the stone could be thrown at an adjacent block",
    Mistake.MUST_STOP_ON_GOAL: "the stone had to stop on the goal",
    Mistake.GOAL_BESIDE_BARS: "the stone could not be thrown at an adjacent goal",
    Mistake.EDGE_STOPS: "the edge stopped the stone like a wall",
    Mistake.START_IS_BLOCK: "the start acted as a block",
    Mistake.START_BARS: "the stone could not cross the start again",
    Mistake.BLOCKS_IGNORED: "blocks were ignored",
    Mistake.BLOCKS_STAY: "a block did not vanish when hit",
    Mistake.SLIDES_ON: "the stone could go on sliding after it hits a block",
    Mistake.STOPS_ON_BLOCK: "the stone stopped on the block's cell, not before it",
}
ROUTE_RULES = {
    Mistake.NO_REVERSAL: "the stone could not be thrown back the way it came",
    Mistake.NO_REPEAT: "the stone could not be thrown the same way twice running",
    Mistake.NO_SECOND_REST: "the stone could not rest on the same cell twice",
}
FORGETS_BLOCKS = ("remembers-positions", "the search remembered positions but not blocks")
SEARCH_RULES = {
    Mistake.NOT_RESTORED: ("not-restored", "broken blocks were not restored when the search backs up"),
    Mistake.FIRST_ROUTE: ("first-route", "the first route found were the shortest"),
    Mistake.REMEMBERS_POSITIONS: FORGETS_BLOCKS,
    Mistake.REMEMBERS_DEPTHS: FORGETS_BLOCKS,
    Mistake.REMEMBERS_LOWER_DEPTHS: FORGETS_BLOCKS,
    Mistake.QUEUE_OF_POSITIONS: FORGETS_BLOCKS,
    Mistake.QUEUE_OF_POSITIONS_BUT_START: FORGETS_BLOCKS,
}


def misreadings(solve: Rule, extra: dict[Mistake, str] | None = None) -> tuple[Misreading, ...]:
    rules = [*((_name(mistake), says, mistaken(mistake)) for mistake, says in (extra or {}).items()), *_all(solve)]
    return tuple(Misreading(name, says, Batched(rule)) for name, says, rule in rules)


def explore(
    batch: Batch,
    mistake: Mistake = Mistake.NONE,
    affected: int = EVERY_MOVE,
    order: tuple[int, ...] = (0, 1, 2, 3),
    limit: int = MOST_THROWS,
    prune: bool = True,
) -> tuple[Array, Array, Array]:
    """The answers, calls and wins of a plain search that makes this mistake."""
    from .mistaken_search import search

    return search(batch.grid, batch.rows, batch.cols, int(mistake), affected, np.array(order), limit, prune)


def mistaken(mistake: Mistake, affected: int = EVERY_MOVE) -> Rule:
    return lambda batch: explore(batch, mistake, affected)[0]


def _all(solve: Rule) -> Iterator[tuple[str, str, Rule]]:
    def capped(limit: int, batch: Batch) -> Array:
        answers = solve(batch)
        return np.where(answers <= limit, answers, -1)

    def miscounted(by: int, batch: Batch) -> Array:
        answers = solve(batch)
        return np.where(answers > 0, answers + by, -1)

    def in_order(mistake: Mistake, order: tuple[int, ...], prune: bool, batch: Batch) -> Array:
        return explore(batch, mistake, order=order, prune=prune)[0]

    yield "never-wins", "no route were ever found: every answer is -1", partial(capped, 0)
    yield "sizes-swapped", "the header were H W, not W H", lambda batch: solve(read_transposed(batch))
    for limit in (8, 9):
        yield f"limit-{limit}", f"the limit were {limit} throws", partial(capped, limit)
    yield "limit-11", "the limit were 11 throws", lambda batch: explore(batch, limit=11)[0]
    yield "one-throw-fewer", "the winning throw did not count", partial(miscounted, -1)
    yield "one-throw-more", "the count of throws began at 1", partial(miscounted, 1)
    for mistake, says in (THROW_RULES | ROUTE_RULES).items():
        yield _name(mistake), says, mistaken(mistake)
    for direction, affected in DIRECTIONS.items():
        yield f"no-{direction}-throws", f"there were no {direction} throws", mistaken(Mistake.NO_THROW, affected)
        for mistake, says in THROW_RULES.items():
            yield f"{_name(mistake)}-{direction}", f"{says}, in {direction} throws only", mistaken(mistake, affected)
    for mistake, (name, says) in SEARCH_RULES.items():
        prunings = (True, False) if mistake == Mistake.NOT_RESTORED else (True,)
        for prune, order in product(prunings, permutations(range(4))):
            yield name, says, partial(in_order, mistake, order, prune)


def _name(mistake: Mistake) -> str:
    return mistake.name.lower().replace("_", "-")
