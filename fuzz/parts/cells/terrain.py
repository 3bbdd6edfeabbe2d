"""Ways to fill an array with the symbols that have no counts. Each gives the codes for cases of these sizes."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from ...core.arrays import Array
from ...core.chances import chance, extent, extremes
from ..designs import patterns
from .rules import MOST_COUNTED_CODES, CellRules

Painter = Callable[[CellRules, Generator, Array, Array], Array]


def plain(rules: CellRules, _: Generator, rows: Array, cols: Array) -> Array:
    return np.full((len(rows), rows.max(initial=1), cols.max(initial=1)), rules.plain, rules.alphabet.dtype)


def uniform(rules: CellRules, rng: Generator, rows: Array, cols: Array) -> Array:
    return rules.terrain_codes(rng.integers(len(rules.terrain), size=extent(rows, cols), dtype=_index_type(rules)))


def obstacles(rules: CellRules, rng: Generator, blocked: Array) -> Array:
    """A grid that is plain except where `blocked`, which gets any other terrain."""
    terrain, dtype = rules.terrain, rules.alphabet.dtype
    if len(terrain) == 1:
        return np.full(blocked.shape, rules.plain, dtype)
    plain_index = int(terrain.below(rules.plain))
    if len(terrain) == 2 and rules.plain == 0:
        return np.asarray(blocked * dtype(terrain[1 - plain_index]))
    others = rng.integers(len(terrain) - 1, size=blocked.shape, dtype=_index_type(rules))
    if rules.alphabet.numbers and (words := sum(code in terrain for code in rules.alphabet.word_codes)) > 1:
        # Among a wide range of numbers a word would never be drawn.
        others = np.where(rng.random(blocked.shape) < 0.5, others % (words - 1), others)
    others += others >= plain_index
    return np.where(blocked, rules.terrain_codes(others), dtype(rules.plain))


def varied(rules: CellRules, rng: Generator, rows: Array, cols: Array) -> Array:
    """Each board has its own density, and favours its own few symbols or numbers."""
    count, kinds = len(rows), len(rules.terrain)
    density = rng.random(count) ** np.where((kinds > 4) & (rng.random(count) < 0.6), 0.3, 1.3)
    blocked = chance(rng, rows, cols, density)
    grid = obstacles(rules, rng, blocked)
    if kinds > 2:
        favourite = rules.terrain_codes(rng.integers(kinds, size=count))[:, None, None]
        grid = np.where(chance(rng, rows, cols, rng.random(count) ** 3), favourite, grid)
        # Boards of few kinds: without them a rare symbol never stands alone among walls, nor do numbers tie.
        spread = np.minimum(rng.choice([1, 2, 4, 9], count), kinds - 1)[:, None, None]
        few = rules.terrain_codes((1 + (rng.random(grid.shape) * spread).astype(np.int64)) * blocked)
        grid = np.where(rng.random((count, 1, 1)) < (0.5 if rules.is_quantity else 0.2), few, grid)
    if kinds > MOST_COUNTED_CODES:
        # Each board has its own order of magnitude, or each of its cells has.
        digits = rng.random((count, 1, 1)) * np.where(rng.random((count, 1, 1)) < 0.5, 1, rng.random(grid.shape))
        places = (rng.random(grid.shape) * float(kinds - 1) ** digits).astype(np.int64)
        grid = np.where(rng.random((count, 1, 1)) < 0.3, rules.terrain_codes(np.minimum(places, kinds - 1)), grid)
    return grid


def sparse(rules: CellRules, rng: Generator, rows: Array, cols: Array) -> Array:
    return obstacles(rules, rng, chance(rng, rows, cols, rng.choice([0, 0.05, 0.3], len(rows))))


def extreme(rules: CellRules, rng: Generator, rows: Array, cols: Array) -> Array:
    count = len(rows)
    lone = rules.terrain_codes(extremes(rng, 0, len(rules.terrain) - 1, count))[:, None, None]
    grid = np.where(chance(rng, rows, cols, rng.choice([0, 0.5, 0.9, 1], count)), lone, varied(rules, rng, rows, cols))
    return np.where(rng.random((count, 1, 1)) < 0.3, lone, grid)


def mazes(rules: CellRules, rng: Generator, rows: Array, cols: Array) -> Array:
    wall, (row, col) = patterns.maze(chance(rng, rows, cols, 0.5)), _mirrored(rng, rows, cols)
    return _walled(rules, rng, wall[np.arange(len(rows))[:, None, None], row, col], rows, cols)


def corridors(rules: CellRules, rng: Generator, rows: Array, cols: Array) -> Array:
    at, tours = _turned(rng, rows, cols), patterns.TOURS
    snake, other = (patterns.corridor(tour, at).wall for tour in (tours[0], tours[rng.integers(len(tours))]))
    return _walled(rules, rng, np.where(rng.random((len(rows), 1, 1)) < 0.4, snake, other), rows, cols)


def slopes(rules: CellRules, rng: Generator, rows: Array, cols: Array) -> Array:
    """Ramps, snakes and plateaus of numbers, digits or letters."""
    count, top, at = len(rows), len(rules.terrain) - 1, _turned(rng, rows, cols)
    reliefs = (patterns.ramp, patterns.snake, patterns.RELIEFS[rng.integers(len(patterns.RELIEFS))])
    level = np.choose(rng.integers(3, size=(count, 1, 1)), [relief(at) for relief in reliefs])
    level = level // rng.choice([1, 1, 1, 2, 5], (count, 1, 1))
    level = level + chance(rng, rows, cols, rng.choice([0, 0, 0.2], count)) * rng.integers(-3, 4, level.shape)
    level = np.where(rng.random((count, 1, 1)) < 0.5, patterns.bounced(level, top), np.clip(level, 0, top))
    return rules.terrain_codes(np.where(rng.random((count, 1, 1)) < 0.5, level, top - level))


def _walled(rules: CellRules, rng: Generator, wall: Array, rows: Array, cols: Array) -> Array:
    """Which symbol blocks the way is unknown, so each board picks one. Some get gaps and litter."""
    count = len(rows)
    ones = np.ones((count, 1, 1), bool)
    brick, ground = obstacles(rules, rng, ones), obstacles(rules, rng, rng.random(ones.shape) < 0.15)
    grid = np.where(wall, brick, np.where(ground == brick, rules.plain, ground))
    litter = chance(rng, rows, cols, rng.choice([0, 0, 0.03, 0.15], count))
    return np.where(litter, obstacles(rules, rng, chance(rng, rows, cols, 0.5)), grid)


def _mirrored(rng: Generator, rows: Array, cols: Array) -> tuple[Array, Array]:
    """Each cell's row and column, in some boards counted from the far side."""
    count, row, col = np.ogrid[tuple(map(slice, extent(rows, cols)))]
    row, col = (
        np.where(rng.random(count.shape) < 0.5, place, np.maximum(side[:, None, None] - 1 - place, 0))
        for place, side in ((row, rows), (col, cols))
    )
    return row, col


def _turned(rng: Generator, rows: Array, cols: Array) -> patterns.Places:
    """The places of the cells, under a random symmetry for each board."""
    (row, col), swap = _mirrored(rng, rows, cols), rng.random((len(rows), 1, 1)) < 0.5
    height, width = rows[:, None, None], cols[:, None, None]
    return patterns.Places(
        np.where(swap, col, row),
        np.where(swap, row, col),
        np.where(swap, width, height),
        np.where(swap, height, width),
    )


def _index_type(rules: CellRules) -> type[np.uint8] | type[np.int64]:
    return np.uint8 if len(rules.terrain) < 256 else np.int64
