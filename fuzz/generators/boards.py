"""The pieces of the built-in problems' families. Those have one line and one grid, so nothing needs repair."""

import numpy as np
from numpy.random import Generator

from ..core.arrays import Array
from ..core.chances import Shapes, chance, extremes
from ..model.batch import Batch
from ..model.format import Format
from ..parts.cells.markers import add_markers
from ..parts.cells.rules import CellRules
from ..parts.cells.terrain import obstacles


def rules_of(fmt: Format) -> CellRules:
    assert fmt.layout.board
    return fmt.layout.board.rules


def side_bounds(fmt: Format) -> list[tuple[int, int]]:
    """The least and the most rows, and the same for the columns."""
    return [axis.bounds for axis in fmt.layout.frame]


def build(fmt: Format, grid: Array, rows: Array | int, cols: Array | int, /, **extras: Array) -> Batch:
    values = {**extras, str(fmt.rows): rows, str(fmt.cols): cols}
    header = np.empty((len(grid), len(fmt.header)), np.int64)
    for column, name in enumerate(fmt.header):
        header[:, column] = values[name]
    return Batch(fmt, header, grid)


def shapes(fmt: Format, rng: Generator, count: int, shortest: int = 1, longest: int = 2**31) -> Shapes:
    """Random sizes, with sides between `shortest` and `longest` as far as the Format allows."""
    rows, cols = (
        rng.integers(np.clip(shortest, low, high), np.clip(longest, low, high) + 1, count)
        for low, high in side_bounds(fmt)
    )
    return rows, cols


def extreme_shapes(fmt: Format, rng: Generator, count: int) -> Shapes:
    rows, cols = (extremes(rng, low, high, count) for low, high in side_bounds(fmt))
    return rows, cols


def scattered(fmt: Format, rng: Generator, shape: Shapes, density: Array | float) -> Batch:
    return finish(fmt, rng, obstacles(rules_of(fmt), rng, chance(rng, *shape, density)), *shape)


def finish(fmt: Format, rng: Generator, grid: Array, rows: Array, cols: Array, rim: bool = False) -> Batch:
    """Adds the markers, on the board's rim if asked, and random header values to a grid of terrain."""
    grid = np.ascontiguousarray(grid, fmt.layout.tables[0].dtype)
    add_markers(rules_of(fmt), rng, grid, rows, cols, {}, rim)
    codes = {slot.name: slot.alphabet.codes for slot in fmt.layout.extras}
    extras = {name: rng.integers(each.start, each.stop, len(grid)) for name, each in codes.items()}
    return build(fmt, grid, rows, cols, **extras)
