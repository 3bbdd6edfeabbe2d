"""Batches to judge text, with exact whitespace."""

import numpy as np

from .batch import Batch
from .format import Array, Format

SPACE, NEWLINE = ord(" "), ord("\n")


def render(batch: Batch) -> bytes:
    """A whole input file."""
    return opening(batch.format, len(batch)) + render_cases(batch) + ending(batch.format)


def opening(fmt: Format, count: int) -> bytes:
    return b"%d\n" % count if fmt.cases == "count" else b""


def ending(fmt: Format) -> bytes:
    return f"{fmt.terminator}\n".encode() if fmt.terminator else b""


def render_cases(batch: Batch) -> bytes:
    """The cases alone, with no leading count and no terminator."""
    return _padded_text(batch).tobytes().translate(None, b"\0") if len(batch) else b""


def _padded_text(batch: Batch) -> Array:
    """One fixed-width line of bytes per case, in which a zero byte stands for nothing."""
    fmt = batch.format
    batch = batch.cropped()
    count, height, width = batch.grid.shape
    if isinstance(fmt.cells, str):
        symbols = batch.grid.tobytes().translate(fmt.cells.encode().ljust(256))
        tokens = np.frombuffer(symbols, np.uint8).reshape(count, height, width, 1)
    else:
        tokens = _decimal(batch.grid)
    # Everything is done on flat arrays, because numpy is slow along axes as short as a board's.
    inside = batch.inside().ravel()
    followed = np.roll(inside, -1)
    followed[width - 1 :: width] = False
    cells = np.empty((inside.size, tokens.shape[-1] + 1), np.uint8)
    for place, digits in enumerate(tokens.reshape(inside.size, -1).T):
        cells[:, place] = digits * inside
    cells[:, -1] = (inside & ~followed) * np.uint8(NEWLINE) + (followed & fmt.spaced) * np.uint8(SPACE)
    parts = []
    for column, values in enumerate(batch.header.T, 1):
        after = NEWLINE if column == len(fmt.header) else SPACE
        parts += [_decimal(values), np.full((count, 1), after, np.uint8)]
    return np.concatenate([*parts, cells.reshape(count, -1)], axis=1)


def _decimal(values: Array) -> Array:
    """Each number's digits along a new last axis."""
    low, high = int(values.min()), int(values.max())
    if low >= 0 and high <= 9:
        return (values.astype(np.uint8) + np.uint8(ord("0")))[..., None]
    width = max(len(str(low)), len(str(high)))
    if high - low < values.size:
        text = np.arange(low, high + 1).astype(f"S{width}").take(values - values.dtype.type(low))
    else:
        text = values.astype(f"S{width}")
    return np.ascontiguousarray(text).view(np.uint8).reshape(*values.shape, width)
