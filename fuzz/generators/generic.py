"""Families for a problem that brings none of its own."""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.random import Generator

from ..model.answers import Answers
from ..model.batch import Batch
from ..model.format import SMALL_ALPHABET, Array, Format
from ..model.problem import Family, OwnFamily, Problem
from .mutation import mutate
from .symmetry import turned_at_random
from .uniform import (
    below,
    chance,
    extreme_shapes,
    extremes,
    finish,
    fitted,
    obstacles,
    scattered,
    shapes,
)


def generic_families(problem: Problem, ask: Callable[[Batch], Answers]) -> list[Family]:
    fmt = problem.format
    families: list[Family] = [
        OwnFamily("small_boards", partial(small_boards, fmt), "sides up to 6, at every density"),
        OwnFamily("densities", partial(densities, fmt), "any size, from empty to full"),
        OwnFamily("mazes", partial(mazes, fmt), "mazes, some with loops"),
        OwnFamily("corridors", partial(corridors, fmt), "one winding corridor"),
        OwnFamily("extremes", partial(extreme_boards, fmt), "sizes, numbers and markers at their bounds"),
        OwnFamily("rare_answers", partial(rare_answers, problem, ask), "mutants of the boards with the rarest answers"),
        OwnFamily("largest_boards", partial(largest_boards, fmt), "full-size, open or winding", hard=True),
    ]
    if _is_quantity(fmt):
        families.insert(4, OwnFamily("slopes", partial(slopes, fmt), "ramps, snakes and plateaus of numbers"))
    return families


def small_boards(fmt: Format, rng: Generator, count: int) -> Batch:
    rows, cols = shapes(fmt, rng, count, longest=6)
    return finish(fmt, rng, _varied(fmt, rng, rows, cols), rows, cols)


def densities(fmt: Format, rng: Generator, count: int) -> Batch:
    rows, cols = _any_scale(fmt, rng, count)
    return finish(fmt, rng, _varied(fmt, rng, rows, cols), rows, cols)


def mazes(fmt: Format, rng: Generator, count: int) -> Batch:
    """Binary-tree mazes: each room opens either upward or leftward."""
    rows, cols = _any_scale(fmt, rng, count)
    upward = chance(rng, rows, cols, 0.5)
    upward[:, 0, :], upward[:, 1:, 0] = False, True
    wall = np.ones_like(upward)
    wall[:, ::2, ::2] = False
    wall[:, 1:-1:2, ::2] = ~upward[:, 2::2, ::2]
    wall[:, ::2, 1:-1:2] = upward[:, ::2, 2::2]
    return turned_at_random(finish(fmt, rng, _walled(fmt, rng, wall, rows, cols), rows, cols), rng)


def corridors(fmt: Format, rng: Generator, count: int) -> Batch:
    return _corridors(fmt, rng, *_any_scale(fmt, rng, count))


def extreme_boards(fmt: Format, rng: Generator, count: int) -> Batch:
    rows, cols = extreme_shapes(fmt, rng, count)
    grid = _varied(fmt, rng, rows, cols)
    lone = fmt.terrain_codes(extremes(rng, 0, len(fmt.terrain) - 1, count))[:, None, None]
    grid = np.where(chance(rng, rows, cols, rng.choice([0, 0.5, 0.9, 1], count)), lone, grid)
    grid = np.where(rng.random((count, 1, 1)) < 0.3, lone, grid)
    batch = finish(fmt, rng, grid, rows, cols, rim=True)
    for name, (low, high) in fmt.extras.items():
        batch = batch.with_field(name, extremes(rng, low, high, count))
    return batch


def slopes(fmt: Format, rng: Generator, count: int) -> Batch:
    return _slopes(fmt, rng, *_any_scale(fmt, rng, count))


def largest_boards(fmt: Format, rng: Generator, count: int) -> Batch:
    rows, cols = np.full(count, fmt.row_bounds[1]), np.full(count, fmt.col_bounds[1])
    if rng.random() < 0.5:
        return (_slopes if _is_quantity(fmt) else _corridors)(fmt, rng, rows, cols)
    return scattered(fmt, rng, (rows, cols), rng.choice([0, 0.05, 0.3], count))


def rare_answers(problem: Problem, ask: Callable[[Batch], Answers], rng: Generator, count: int) -> Batch:
    """Four generations. Parents are drawn so that every answer seen so far is equally likely."""
    size = -(-count // 4)
    batch = densities(problem.format, rng, size)
    batch = newest = batch[problem.legal_mask(batch)]
    answers: list[str] = []
    while len(newest) and len(batch) < count:
        answers += [answer.text if answer.known else "" for answer in ask(newest).each()]
        _, which, seen = np.unique(answers, return_inverse=True, return_counts=True)
        # Relatives of a case that has no answer would seldom have one.
        odds = np.where(np.array(answers) == "", 1e-6, 1) / seen[which]
        newest = mutate(problem, batch[rng.choice(len(batch), size, p=odds / odds.sum())], rng, 3)
        newest = newest[problem.legal_mask(newest)]
        batch = Batch.join([batch, newest])
    return batch


def _is_quantity(fmt: Format) -> bool:
    return isinstance(fmt.cells, range) and len(fmt.terrain) >= SMALL_ALPHABET


def _any_scale(fmt: Format, rng: Generator, count: int) -> tuple[Array, Array]:
    """Sizes spread over orders of magnitude, so that a few huge boards do not stand for all."""
    scale = rng.uniform(0.3, 1, count)
    rows, cols = (
        np.rint(high**scale * rng.uniform(0.6, 1.4, count)).astype(np.int64)
        for _, high in (fmt.row_bounds, fmt.col_bounds)
    )
    return fitted(fmt, rng, rows, cols)


def _varied(fmt: Format, rng: Generator, rows: Array, cols: Array) -> Array:
    """Terrain in which each board has its own density, and favours its own few symbols or numbers."""
    count, kinds = len(rows), len(fmt.terrain)
    grid = obstacles(fmt, rng, chance(rng, rows, cols, rng.random(count) ** (0.3 if kinds > 4 else 1.3)))
    if kinds > 2:
        favourite = fmt.terrain_codes(rng.integers(kinds, size=count))[:, None, None]
        grid = np.where(chance(rng, rows, cols, rng.random(count) ** 3), favourite, grid)
    if _is_quantity(fmt):
        spread = np.minimum(rng.choice([2, 3, 5, 10], count), kinds)[:, None, None]
        narrow = fmt.terrain_codes((rng.random(grid.shape) * spread).astype(np.int64))
        grid = np.where(rng.random((count, 1, 1)) < 0.5, narrow, grid)
    return grid


def _walled(fmt: Format, rng: Generator, wall: Array, rows: Array, cols: Array) -> Array:
    """Which symbol blocks the way is unknown, so each board picks one. Some get gaps and litter."""
    count = len(rows)
    ones = np.ones((count, 1, 1), bool)
    brick, ground = obstacles(fmt, rng, ones), obstacles(fmt, rng, rng.random(ones.shape) < 0.15)
    grid = np.where(wall, brick, np.where(ground == brick, fmt.plain, ground))
    litter = chance(rng, rows, cols, rng.choice([0, 0, 0.03, 0.15], count))
    return np.where(litter, obstacles(fmt, rng, chance(rng, rows, cols, 0.5)), grid)


def _corridors(fmt: Format, rng: Generator, rows: Array, cols: Array) -> Batch:
    row, col = np.ogrid[: rows.max(), : cols.max()]
    gap = np.where(row % 4 == 1, cols[:, None, None] - 1, 0)
    grid = _walled(fmt, rng, (row % 2 == 1) & (col != gap), rows, cols)
    return turned_at_random(finish(fmt, rng, grid, rows, cols, rim=True), rng)


def _slopes(fmt: Format, rng: Generator, rows: Array, cols: Array) -> Batch:
    count, kinds = len(rows), len(fmt.terrain)
    row, col = np.ogrid[: rows.max(), : cols.max()]
    width = cols[:, None, None]
    snake = row * width + np.where(row % 2, width - 1 - col, col)
    cone = abs(row - below(rng, rows)[:, None, None]) + abs(col - below(rng, cols)[:, None, None])
    height = np.choose(rng.integers(3, size=(count, 1, 1)), [snake, cone, row + col])
    height = height // rng.choice([1, 1, 1, 2, 5], (count, 1, 1))
    height = height + chance(rng, rows, cols, rng.choice([0, 0, 0.2], count)) * rng.integers(-3, 4, height.shape)
    height = np.clip(height, 0, kinds - 1)
    height = np.where(rng.random((count, 1, 1)) < 0.5, height, kinds - 1 - height)
    return turned_at_random(finish(fmt, rng, fmt.terrain_codes(height), rows, cols), rng)
