"""Draws legal headers, field by field. Each function here is one way to choose the sizes."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.random import Generator

from ..core.arrays import Array
from ..core.chances import AT_BOUNDS, any_spread, draw_codes, extremes
from ..model.layout import Layout

Sizer = Callable[[Layout, Generator, int], Array]
# From a size's name and its bounds in each case, to its values.
_Size = Callable[[str, Any, Any], Array]
SMALL_SIDE = 6
# The class of small cases. They come in thousands, and one long thin board would pad the arrays of them all.
SMALL_CELLS, LONGEST_SIDE_IN_CLASS = 100, 16
# In place of a number of cells.
ANY_SIZE = 2**62


def uniform(layout: Layout, rng: Generator, count: int) -> Array:
    return _headers(layout, rng, count, lambda _, low, high: rng.integers(low, high + 1, count), 1.0)


def small(layout: Layout, rng: Generator, count: int, longest: int = SMALL_SIDE) -> Array:
    def size(name: str, low: Any, high: Any) -> Array:
        # One that has to keep up with another, as edges do with vertices, may pass that by as much.
        floor = layout.slots[layout.columns[name]].alphabet.numbers
        return rng.integers(low, np.clip(longest + low * bool(floor and floor[0].names), low, high) + 1, count)

    return _headers(layout, rng, count, size)


def any_scale(layout: Layout, rng: Generator, count: int) -> Array:
    """Sizes spread over orders of magnitude, so that a few huge boards do not stand for all. Some are long and thin."""
    balanced = layout.headers.values(layout.headers.largest[0])
    scale, lopsided = rng.uniform(0.3, 1, count), rng.random(count) < 0.15

    def size(name: str, low: Any, high: Any) -> Array:
        power = np.where(lopsided, scale * rng.choice([0.1, 1.9], count), scale)
        wanted = np.rint(max(float(balanced[name]), 1.0) ** power * rng.uniform(0.6, 1.4, count))
        return np.asarray(np.clip(wanted, low, high).astype(np.int64))

    return _headers(layout, rng, count, size)


def at_bounds(layout: Layout, rng: Generator, count: int) -> Array:
    return _headers(layout, rng, count, lambda _, low, high: extremes(rng, low, high, count), AT_BOUNDS)


def largest(layout: Layout, rng: Generator, count: int) -> Array:
    """The largest sizes. Under a bound on a product there are several shapes, which take turns."""
    shapes = largest_shapes(layout)
    chosen = shapes[(rng.integers(len(shapes)) + np.arange(count)) % len(shapes)]
    values = layout.headers.values(chosen)
    return _headers(layout, rng, count, lambda name, low, high: values[name], fallback=chosen)


def within(layout: Layout, rng: Generator, header: Array, cells: int) -> Array:
    """Legal headers, of which those with more cells have shrunk to so many, or to some fewer."""
    bulk, smaller = layout.bulk(header), header.copy()
    if (bulk > cells).any():
        wanted = np.where(bulk > cells, cells * 0.1 ** rng.random(len(header)) ** 2, bulk)
        smaller = scaled(layout, header, wanted, bulk)
    sides = {axis.name for axis in layout.board.axes if axis.name} if layout.board else set()
    for name in sides if cells <= SMALL_CELLS and len(sides) > 1 else ():
        side = smaller[:, layout.columns[name]]
        np.minimum(side, max(LONGEST_SIDE_IN_CLASS, layout.headers.reach[name][0]), out=side)
    return header if (smaller == header).all() else layout.headers.settled(smaller, rng)


def scaled(layout: Layout, header: Array, cells: Any, whole: Array) -> Array:
    """Shrinks headers of `whole` cells to so many. Every size is raised to one power, so thin boards stay thin."""
    power = np.minimum(np.log(np.maximum(cells, 1)) / np.log(np.maximum(whole, 2)), 1)
    header = header.copy()
    for name in layout.axes:
        size = header[:, layout.columns[name]]
        size[:] = np.where(power < 1, np.rint(np.maximum(size, 0) ** power).astype(np.int64), size)
        size[:] = np.maximum(size, layout.headers.reach[name][0])
    return header


@lru_cache(8)
def largest_shapes(layout: Layout) -> Array:
    """Headers: the largest with even sides, and the largest with each size at its highest."""
    known = layout.headers.largest[: 1 + len(layout.slots)]
    first = np.unique(known[:, [layout.columns[name] for name in layout.axes]], axis=0, return_index=True)[1]
    return np.asarray(known[np.sort(first)] if layout.axes else known[:1])


def _headers(
    layout: Layout, rng: Generator, count: int, size: _Size, spread: float | None = None, fallback: Array | None = None
) -> Array:
    header = np.zeros((count, len(layout.slots)), np.int64)
    values, reach = layout.headers.values(header), layout.headers.reach
    for slot in layout.slots:
        if slot.name in layout.axes:
            low, high = slot.alphabet.limits(values)
            low = np.maximum(low, reach[slot.name][0])
            values[slot.name][:] = size(slot.name, low, np.maximum(np.minimum(high, reach[slot.name][1]), low))
        else:
            spreads = any_spread(rng, count) if spread is None else np.full(count, spread)
            values[slot.name][:] = draw_codes(slot.alphabet, rng, values, count, spreads)
    if fallback is not None:
        return np.where(layout.headers.allows(header)[:, None], header, fallback)
    return layout.headers.settled(header, rng)
