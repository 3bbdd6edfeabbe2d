"""The array type, and what is done with ranges of numbers everywhere."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def simplest(low: Any, high: Any) -> Any:
    """The value nearest zero in a range. Takes numbers or arrays."""
    return np.minimum(np.maximum(0, low), high)


def for_each_case(value: Any, count: int) -> Array:
    """An expression's value as a fresh array, even where it is the same for every case."""
    values = np.empty(count, np.int64)
    values[:] = value
    return values


def inside(rows: Array, cols: Array, height: int, width: int) -> Array:
    """A mask of the cells that lie within each case's own rows and columns."""
    if len(rows) <= (height + 1) * (width + 1):
        return _masks(rows, cols, height, width)
    # Copying a mask for each case is several times faster than comparing along such short axes.
    every_shape = _masks(*np.divmod(np.arange((height + 1) * (width + 1)), width + 1), height, width)
    return np.asarray(every_shape.take(rows * (width + 1) + cols, axis=0))


def per_case(mask: Array) -> Array:
    """How many cells of each case are set."""
    return np.asarray(np.einsum("ijk->i", mask, dtype=np.int64))


def among(cells: Array, codes: Any) -> Array:
    """Like `np.isin`, which is slower for a few codes."""
    if len(codes) > 8:
        return np.isin(cells, codes)
    found = np.zeros(cells.shape, bool)
    for code in codes:
        found |= cells == code
    return found


def _masks(rows: Array, cols: Array, height: int, width: int) -> Array:
    return (np.arange(height) < rows[:, None])[:, :, None] & (np.arange(width) < cols[:, None])[:, None, :]


def unpadded(text: Array) -> bytes:
    """The bytes of an array in which a zero stands for nothing."""
    return text.tobytes().translate(None, b"\0")


def spread(values: Mapping[str, Any], axes: int) -> dict[str, Any]:
    """Views of a batch's fields, shaped to broadcast over so many more axes."""
    return {name: value[(..., *[None] * axes)] for name, value in values.items()}


def repeats(keys: Array, present: Array) -> Array:
    """A mask `[case, item]` of the present items whose `keys[case, item]` an earlier one of their case has."""
    case, item = np.nonzero(present)
    rows, found = np.column_stack([case, keys[case, item]]), np.zeros(present.shape, bool)
    found[case, item] = seen_before(rows)
    return found


def seen_before(keys: Array) -> Array:
    """A mask of the keys, which are numbers or rows of them, that an earlier one equals."""
    rows, found = keys[:, None] if keys.ndim == 1 else keys, np.zeros(len(keys), bool)
    # Most keys occur once, and a plain sort of their hashes is several times quicker than a stable one of the rows.
    hashes = rows[:, 0].astype(np.int64)
    for column in rows.T[1:]:
        hashes = hashes * 0x5851F42D4C957F2D + column
    ranked = np.sort(hashes)
    suspects = np.flatnonzero(is_among(hashes, ranked[1:][ranked[1:] == ranked[:-1]]))
    order = suspects[np.lexsort(rows[suspects].T)]
    found[order[1:][(rows[order[1:]] == rows[order[:-1]]).all(axis=1)]] = True
    return found


def is_among(keys: Array, ranked: Array) -> Array:
    return np.asarray(ranked.take(ranked.searchsorted(keys), mode="clip") == keys) if len(ranked) else keys < keys


def toward(target: int, value: int, few: int = 50) -> list[int]:
    """Values from `target` up to just short of `value`: all of them if few, else ever closer ones."""
    gap = abs(value - target)
    # A power of two keeps the last bits, which a rounding or a parity may need.
    long_steps = {gap, gap - 1, gap - 2, gap // 2, *(1 << bit for bit in range(gap.bit_length()))}
    steps = range(gap, 0, -1) if gap <= few else sorted(long_steps, reverse=True)
    return [value - step if value > target else value + step for step in steps]
