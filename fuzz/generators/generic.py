"""Families for a problem that brings none of its own."""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.random import Generator

from ..model.answers import Answers
from ..model.arrays import Array
from ..model.batch import Batch
from ..model.format import Format
from ..model.parts.grids import Cells
from ..model.problem import Family, GenericFamily, Problem
from . import fields, terrain
from .drawing import Style
from .mutation import mutate

uniform = Style(fields.uniform, terrain.uniform, spread=1.0)
small_boards = Style(fields.small)
densities = Style(fields.any_scale)
extreme_boards = Style(fields.at_bounds, terrain.extreme, rim=True, spread=fields.AT_BOUNDS)
# From any cases to legal ones like them.
Admit = Callable[[Batch, Generator], Batch]


def generic_families(problem: Problem, ask: Callable[[Batch], Answers], admit: Admit) -> list[Family]:
    fmt, first = problem.format, problem.format.layout.tables[0]
    styles = {
        "small_boards": (small_boards, "sides up to 6, at every density"),
        "densities": (densities, "any size, from empty to full"),
    }
    if fmt.layout.board:
        styles["mazes"] = Style(fields.any_scale, terrain.mazes), "mazes, some with loops"
        styles["corridors"] = Style(fields.any_scale, terrain.corridors, rim=True), "one winding corridor"
    if isinstance(first, Cells) and first.rules.is_quantity:
        styles["slopes"] = Style(fields.any_scale, terrain.slopes), "ramps, snakes and plateaus of numbers"
    styles["extremes"] = extreme_boards, "sizes, numbers and markers at their bounds"
    rare = partial(rare_answers, problem, ask, admit)
    return [
        *(GenericFamily(name, partial(style, fmt), about) for name, (style, about) in styles.items()),
        GenericFamily("rare_answers", rare, "mutants of the boards with the rarest answers"),
        GenericFamily("largest_boards", partial(largest_boards, fmt), "full-size, open or winding", hard=True),
    ]


def largest_boards(fmt: Format, rng: Generator, count: int) -> Batch:
    first = fmt.layout.tables[0]
    winding = terrain.slopes if isinstance(first, Cells) and first.rules.is_quantity else terrain.corridors
    style = Style(fields.largest, winding, rim=True) if rng.random() < 0.5 else Style(fields.largest, terrain.sparse)
    return style(fmt, rng, count)


def rare_answers(problem: Problem, ask: Callable[[Batch], Answers], admit: Admit, rng: Generator, count: int) -> Batch:
    """Four generations. Parents are drawn so that every answer seen so far is equally likely."""
    size = -(-count // 4)
    batch = newest = admit(densities(problem.format, rng, size), rng)
    keys: list[str] = []
    while len(newest) and len(batch) < count:
        keys += problem.answer_keys(ask(newest)).tolist()
        _, which, seen = np.unique(keys, return_inverse=True, return_counts=True)
        # Relatives of a case that has no answer would seldom have one.
        odds: Array = np.where(np.array(keys) == "", 1e-6, 1) / seen[which]
        newest = admit(mutate(problem, batch[rng.choice(len(batch), size, p=odds / odds.sum())], rng, 3), rng)
        batch = Batch.join([batch, newest])
    return batch
