"""Families for a problem that brings none of its own."""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.random import Generator

from ..core.arrays import Array
from ..core.chances import AT_BOUNDS
from ..model.answers import Ask
from ..model.batch import Batch
from ..model.format import Format
from ..model.problem import Family, GenericFamily, Problem
from . import fields, thresholds
from .drawing import Style
from .mutation import mutate
from .sketch import full_size

uniform = Style(fields.uniform, "uniform", spread=1.0)
small_boards = Style(fields.small)
densities = Style(fields.any_scale)
extreme_boards = Style(fields.at_bounds, "extremes", AT_BOUNDS)
# From any cases to legal ones like them.
Admit = Callable[[Batch, Generator], Batch]
SMALL_BOARDS, THRESHOLDS = "small_boards", "thresholds"


def generic_families(problem: Problem, admit: Admit) -> list[Family]:
    fmt = problem.format
    styles = {
        SMALL_BOARDS: (small_boards, "sides up to 6, at every density"),
        "densities": (densities, "any size, from empty to full"),
    }
    for table in fmt.layout.tables:
        styles |= {shape: (Style(fields.any_scale, shape), about) for shape, about in table.families.items()}
    styles["extremes"] = extreme_boards, "sizes, numbers and markers at their bounds"
    families = [GenericFamily(name, partial(styled, style, fmt), about) for name, (style, about) in styles.items()]
    rare, binding = (partial(make, problem, admit) for make in (rare_answers, binding_parameters))
    families.append(GenericFamily("rare_answers", rare, "mutants of the boards with the rarest answers"))
    if thresholds.parameters(fmt.layout):
        about = "a number at and beside a value where the answer changes"
        families.append(GenericFamily(THRESHOLDS, binding, about, effort=thresholds.EFFORT))
    about = "full-size patterns: open, winding, sloping and more"
    return [*families, GenericFamily("largest_boards", partial(largest_boards, fmt), about, hard=True)]


def styled(style: Style, fmt: Format, rng: Generator, count: int, cells: int, _: Ask) -> Batch:
    return style(fmt, rng, count, cells)


def largest_boards(fmt: Format, rng: Generator, count: int, *_: object) -> Batch:
    return full_size(fmt, rng, count)


def binding_parameters(problem: Problem, admit: Admit, rng: Generator, count: int, cells: int, ask: Ask) -> Batch:
    """Where no parameter changes a board's answer, the board comes as it was drawn."""
    style = small_boards if rng.random() < 0.3 else densities
    drawn = admit(style(problem.format, rng, count, cells), rng)
    some = drawn[: -(-2 * len(drawn) // 3)]
    return Batch.join([thresholds.at_thresholds(problem, ask, some, rng), drawn[::-1]]) if len(some) else drawn


def rare_answers(problem: Problem, admit: Admit, rng: Generator, count: int, cells: int, ask: Ask) -> Batch:
    """Four generations. Parents are drawn so that every answer seen so far is equally likely."""
    size = -(-count // 4)
    batch = newest = admit(densities(problem.format, rng, size, cells), rng)
    keys: list[str] = []
    while len(newest) and len(batch) < count:
        keys += problem.answer_keys(ask(newest)).tolist()
        _, which, seen = np.unique(keys, return_inverse=True, return_counts=True)
        # Relatives of a case that has no answer would seldom have one.
        odds: Array = np.where(np.array(keys) == "", 1e-6, 1) / seen[which]
        newest = admit(mutate(problem, batch[rng.choice(len(batch), size, p=odds / odds.sum())], rng, 3), rng)
        batch = Batch.join([batch, newest])
    return batch
