"""Shapes as functions of each cell's place, so that they can be drawn at any size, for one board or for many."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from ...core.arrays import Array


class Places(NamedTuple):
    """Each cell's row and column, and its board's height and width, in shapes that broadcast together."""

    row: Array
    col: Array
    height: Any
    width: Any


class Pattern(NamedTuple):
    wall: Array
    # It rises along the pattern's way, from the start to the end.
    level: Array


Relief = Callable[[Places], Array]


def ramp(at: Places) -> Array:
    return np.asarray(at.row + at.col)


def terraces(at: Places) -> Array:
    return np.asarray(at.row + 0 * at.col)


def cone(at: Places) -> Array:
    return np.asarray(abs(at.row - at.height // 2) + abs(at.col - at.width // 2))


def rings(at: Places) -> Array:
    return np.asarray(np.minimum(np.minimum(at.row, at.height - 1 - at.row), np.minimum(at.col, at.width - 1 - at.col)))


def snake(at: Places) -> Array:
    return np.asarray(at.row * at.width + np.where(at.row % 2, at.width - 1 - at.col, at.col))


def spiral(at: Places) -> Array:
    ring = rings(at)
    height, width, row, col = at.height - 2 * ring, at.width - 2 * ring, at.row - ring, at.col - ring
    along = np.where((row == 0) | (col == width - 1), row + col, 2 * (height + width - 2) - row - col)
    return np.asarray(at.height * at.width - height * width + along)


def zigzag(at: Places) -> Array:
    """A snake two rows high, which turns at every step."""
    band, width = at.row // 2, at.width - 1 + at.width % 2
    col = np.minimum(at.col, width - 1)
    along = np.where(band % 2, width - 1 - col, col)
    return np.asarray(2 * (band * width + along) + (at.row + along) % 2)


# Each of these passes through every cell, one step at a time.
TOURS: tuple[Relief, ...] = (snake, spiral, zigzag)
RELIEFS: tuple[Relief, ...] = (ramp, *TOURS, cone, rings, terraces)


def corridor(tour: Relief, at: Places) -> Pattern:
    """The tour of the cells in even rows and columns, with a wall wherever it does not pass between two."""
    height, width = (at.height + 1) // 2, (at.width + 1) // 2
    before = Places(at.row // 2, at.col // 2, height, width)
    after = Places(np.minimum((at.row + 1) // 2, height - 1), np.minimum((at.col + 1) // 2, width - 1), height, width)
    one, other = tour(before), tour(after)
    return Pattern((abs(one - other) > 1) | ((before.row != after.row) & (before.col != after.col)), one + other)


def diagonal_snake(at: Places) -> Pattern:
    """The longest of the corridors: only a third of the cells are walls."""
    level = ramp(at)
    gap = np.where(level % 2, (at.row == 0) | (at.col == at.width - 1), (at.col == 0) | (at.row == at.height - 1))
    return Pattern((level % 3 == 2) & ~gap, level)


def stairs(at: Places) -> Pattern:
    """One corridor from corner to corner."""
    down, across = (np.maximum(side - 1, 1).astype(np.int64) for side in (at.height, at.width))
    aside = 2 * (at.col * down - at.row * across)
    return Pattern((aside > down + across) | (aside <= -down - across), ramp(at))


def comb(at: Places) -> Pattern:
    return Pattern((at.row > 0) & (at.col % 2 == 1), ramp(at))


def pillars(at: Places) -> Pattern:
    return Pattern((at.row % 2 == 1) & (at.col % 2 == 1), ramp(at))


def stripes(relief: Relief, at: Places) -> Pattern:
    """Walls that have no gap. Those of a ramp make a chessboard."""
    return Pattern((level := relief(at)) % 2 == 1, level)


def barrier(at: Places) -> Pattern:
    return Pattern((level := terraces(at)) == at.height // 2, level + at.col)


def tree(at: Places) -> Pattern:
    """An H of smaller H's, whose tips are all as far from its centre: the widest front that a search can have."""
    row, col = at.row + 2, at.col + 2
    row_bit, col_bit = row & -row, col & -col
    across = (row_bit > 1) & (abs(col % (4 * row_bit) - 2 * row_bit) <= row_bit)
    down = (col_bit > 2) & (abs(row % (2 * col_bit) - col_bit) <= col_bit // 2)
    return Pattern(~(across | down), -np.minimum(row_bit, col_bit // 2))


def maze(upward: Array) -> Array:
    """The walls of binary-tree mazes, in which each room opens either upward or leftward."""
    upward[..., 0, :], upward[..., 1:, 0] = False, True
    wall = np.ones_like(upward)
    wall[..., ::2, ::2] = False
    wall[..., 1:-1:2, ::2] = ~upward[..., 2::2, ::2]
    wall[..., ::2, 1:-1:2] = upward[..., ::2, 2::2]
    return wall


def bounced(level: Array, top: Any) -> Array:
    """Up from 0 to `top`, down again, and so on."""
    return np.asarray(top - abs(level % np.maximum(2 * top, 1) - top))
