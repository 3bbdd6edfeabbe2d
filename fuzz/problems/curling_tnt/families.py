"""Curling's families with sticks added, and boards on which the sticks decide."""

from collections.abc import Callable, Iterable
from functools import partial

import numpy as np
from numpy.random import Generator

from ...core.chances import below
from ...generators.boards import scattered, shapes
from ...model.batch import Batch
from ...model.case import Case
from ...model.problem import OwnFamily
from ..curling import families as curling
from ..curling.format import EMPTY, START, TNT
from ..curling.format import FORMAT as CURLING
from .format import FORMAT, MOST_STICKS
from .searches import solve


def armed(make: Callable[[Generator, int], Batch | Iterable[Case]], rng: Generator, count: int) -> Batch:
    """Curling boards with up to three sticks, most of them in line with the start."""
    plain = make(rng, count)
    assert isinstance(plain, Batch)
    batch = Batch(FORMAT, plain.header, plain.grid)
    case, (start_row, start_col) = np.arange(len(batch)), batch.locate(START)
    for _ in range(MOST_STICKS):
        kind = rng.integers(3, size=len(batch))
        offset = rng.choice([-2, -1, -1, 1, 1, 2], len(batch))
        row = np.choose(kind, [start_row, start_row + offset, below(rng, batch.rows)]).clip(0, batch.rows - 1)
        col = np.choose(kind, [start_col + offset, start_col, below(rng, batch.cols)]).clip(0, batch.cols - 1)
        free = batch.grid[case, row, col] == EMPTY
        batch.grid[case[free], row[free], col[free]] = TNT
    return batch


def small_boards(rng: Generator, count: int) -> Batch:
    return scattered(FORMAT, rng, shapes(FORMAT, rng, count, 2, 6), rng.uniform(0.2, 0.7, count))


def sticks_near_start(rng: Generator, count: int) -> Batch:
    """Small and crowded, so that the stone crosses its sticks again and again."""

    def crowded(rng: Generator, count: int) -> Batch:
        return scattered(CURLING, rng, shapes(CURLING, rng, count, 3, 6), rng.uniform(0.3, 0.6, count))

    return armed(crowded, rng, count)


def needs_blast(rng: Generator, count: int) -> Batch:
    batch = armed(curling.needs_broken_block, rng, 4 * count)
    disarmed = Batch(FORMAT, batch.header, np.where(batch.grid == TNT, EMPTY, batch.grid))
    return batch[solve(batch) != solve(disarmed)]


def timing() -> dict[str, Batch]:
    return {name: Batch(FORMAT, part.header, part.grid) for name, part in curling.timing().items()}


FAMILIES = (
    OwnFamily("small_boards", small_boards, "sides up to 6, with sticks anywhere"),
    OwnFamily("needs_blast", needs_blast, "the answer is worse without the sticks"),
    OwnFamily("sticks_near_start", sticks_near_start, "crowded boards with sticks in line with the start"),
    *(
        OwnFamily(family.name, partial(armed, family.make), f"{family.about}, before sticks are added", family.hard)
        for family in curling.FAMILIES
        if family.make is not curling.small_boards
    ),
)
