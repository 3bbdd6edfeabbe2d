"""Random boards from the Format alone, and the pieces that families build on."""

import numpy as np
from numpy.random import Generator

from ..model.batch import Batch
from ..model.format import Array, Format

Shapes = tuple[Array, Array]


def uniform(fmt: Format, rng: Generator, count: int) -> Batch:
    """Every size, header value and cell equally likely: the baseline that families are measured against."""
    rows, cols = shapes(fmt, rng, count)
    indices = rng.integers(len(fmt.terrain), size=_extent(rows, cols), dtype=_index_type(fmt))
    return finish(fmt, rng, fmt.terrain_codes(indices), rows, cols)


def shapes(fmt: Format, rng: Generator, count: int, shortest: int = 1, longest: int = 2**31) -> Shapes:
    """Legal sizes, with sides between `shortest` and `longest` as far as the Format allows."""
    rows, cols = (
        rng.integers(np.clip(shortest, low, high), np.clip(longest, low, high) + 1, count)
        for low, high in (fmt.row_bounds, fmt.col_bounds)
    )
    return fitted(fmt, rng, rows, cols)


def fitted(fmt: Format, rng: Generator, rows: Array, cols: Array) -> Shapes:
    """The nearest legal sizes: within bounds, square if need be, and with room for the markers."""
    while True:
        rows = np.clip(rows, *fmt.row_bounds)
        cols = rows if fmt.square else np.clip(cols, *fmt.col_bounds)
        cramped = rows * cols < fmt.fewest_cells
        if not cramped.any():
            return rows, cols
        taller = rng.random(len(rows)) < 0.5
        rows, cols = rows + (cramped & taller), cols + (cramped & ~taller)


def extreme_shapes(fmt: Format, rng: Generator, count: int) -> Shapes:
    return fitted(fmt, rng, extremes(rng, *fmt.row_bounds, count), extremes(rng, *fmt.col_bounds, count))


def extremes(rng: Generator, low: int, high: int, count: int) -> Array:
    """Values at a bound, or now and then next to one."""
    return np.asarray(rng.choice([low, low, low, low + 1, high - 1, high, high, high], count)).clip(low, high)


def chance(rng: Generator, rows: Array, cols: Array, density: Array | float) -> Array:
    """A mask in which each board's cells are set with that board's probability."""
    threshold = np.broadcast_to(np.clip(np.multiply(density, 256), 0, 255), len(rows)).astype(np.uint8)
    count, height, width = _extent(rows, cols)
    cells = count * height * width
    # Raw bits are several times cheaper than one bounded draw a cell.
    noise = rng.bit_generator.random_raw(cells // 8 + 1).view(np.uint8)[:cells]
    return np.asarray(noise.reshape(count, height * width) < threshold[:, None]).reshape(count, height, width)


def obstacles(fmt: Format, rng: Generator, blocked: Array) -> Array:
    """A grid that is plain except where `blocked`, which gets any other terrain."""
    if len(fmt.terrain) == 1:
        return np.full(blocked.shape, fmt.plain, fmt.dtype)
    plain_index = fmt.terrain.index(fmt.plain)
    if len(fmt.terrain) == 2 and fmt.plain == 0:
        return np.asarray(blocked * fmt.dtype(fmt.terrain[1 - plain_index]))
    others = rng.integers(len(fmt.terrain) - 1, size=blocked.shape, dtype=_index_type(fmt))
    others += others >= plain_index
    return np.where(blocked, fmt.terrain_codes(others), fmt.dtype(fmt.plain))


def scattered(fmt: Format, rng: Generator, shape: Shapes, density: Array | float) -> Batch:
    return finish(fmt, rng, obstacles(fmt, rng, chance(rng, *shape, density)), *shape)


def finish(fmt: Format, rng: Generator, grid: Array, rows: Array, cols: Array, rim: bool = False) -> Batch:
    """Adds the markers, on the board's rim if asked, and random header values to a grid of terrain."""
    count = len(grid)
    grid = np.ascontiguousarray(grid, fmt.dtype)
    flat, width = grid.reshape(-1), grid.shape[2]
    room = rows * cols - fmt.fewest_cells
    codes = [marker.code for marker in fmt.markers]
    for code, low, high in fmt.markers:
        wanted = np.full(count, low)
        if high > low:
            # Few more often than many, and never so many that placing them takes long.
            spare = np.minimum(np.minimum(high - low, room), 64)
            extra = ((spare + 1) * rng.random(count) ** (1 if high - low <= 4 else 3)).astype(np.int64)
            wanted, room = wanted + extra, room - extra
        waiting = np.flatnonzero(wanted)
        on_rim = rim
        while len(waiting):
            row, col = (_position(rng, side[waiting], on_rim) for side in (rows, cols))
            places = (waiting * grid.shape[1] + row) * width + col
            free = ~np.isin(flat[places], codes, kind="sort")
            flat[places[free]] = code
            wanted[waiting[free]] -= 1
            waiting, on_rim = waiting[wanted[waiting] > 0], False
    extras = {name: rng.integers(low, high + 1, count) for name, (low, high) in fmt.extras.items()}
    return Batch.build(fmt, grid, rows, cols, **extras)


def below(rng: Generator, bounds: Array) -> Array:
    """One random index below each bound."""
    return np.asarray(rng.random(len(bounds)) * bounds).astype(np.int64)


def _position(rng: Generator, side: Array, rim: bool) -> Array:
    if not rim:
        return below(rng, side)
    return np.choose(rng.choice(3, len(side), p=[0.4, 0.4, 0.2]), [side * 0, side - 1, below(rng, side)])


def _extent(rows: Array, cols: Array) -> tuple[int, int, int]:
    return len(rows), int(rows.max(initial=1)), int(cols.max(initial=1))


def _index_type(fmt: Format) -> type[np.uint8] | type[np.int64]:
    return np.uint8 if len(fmt.terrain) < 256 else np.int64
