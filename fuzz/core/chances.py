"""Random numbers, masks and choices, one for each case of a batch."""

from typing import Any

import numpy as np
from numpy.random import Generator

from .alphabet import Alphabet
from .arrays import Array, simplest
from .expressions import Values

Shapes = tuple[Array, Array]
# For `draw_codes`: values at their bounds.
AT_BOUNDS = 2.0


def below(rng: Generator, bounds: Array) -> Array:
    """One random index below each bound."""
    return np.asarray(rng.random(bounds.shape) * bounds).astype(np.int64)


def extremes(rng: Generator, low: Any, high: Any, shape: Any) -> Array:
    """Values at a bound, or now and then next to one."""
    offset = rng.choice([0, 0, 0, 1, -2, -1, -1, -1], shape)
    return np.asarray(np.minimum(np.maximum(np.where(offset < 0, high + 1, low) + offset, low), high))


def within_window(rng: Generator, low: Any, high: Any, shape: Any, spread: Array) -> Array:
    """Values from the `span ** abs(spread)` simplest of a range; with a negative spread, from its highest."""
    span = np.maximum(high - low + 1, 1)
    window = np.minimum(np.ceil(span ** np.minimum(abs(spread), 1)).astype(np.int64), span)
    last_start = low + span - window
    start = np.where(spread < 0, last_start, np.clip(simplest(low, high) - window // 2, low, last_start))
    return np.asarray(start + rng.integers(window, size=shape))


def extent(rows: Array, cols: Array) -> tuple[int, int, int]:
    return len(rows), int(rows.max(initial=1)), int(cols.max(initial=1))


def chance(rng: Generator, rows: Array, cols: Array, density: Array | float) -> Array:
    """A mask in which each board's cells are set with that board's probability."""
    threshold = np.broadcast_to(np.clip(np.multiply(density, 256), 0, 255), len(rows)).astype(np.uint8)
    count, height, width = extent(rows, cols)
    cells = count * height * width
    # Raw bits are several times cheaper than one bounded draw a cell.
    noise = rng.bit_generator.random_raw(cells // 8 + 1).view(np.uint8)[:cells]
    return np.asarray(noise.reshape(count, height * width) < threshold[:, None]).reshape(count, height, width)


def some_of(rng: Generator, mask: Array, wanted: Array) -> Array:
    """A mask with so many of each case's set cells, or with all where there are too few."""
    chosen, size = np.zeros(mask.shape, bool), mask[0].size
    if (wanted > 0).any():
        places = np.flatnonzero(mask & (wanted > 0)[:, None, None])
        case = places // size
        firsts = case.searchsorted(np.arange(len(mask) + 1))
        if wanted.max() == 1:
            having = np.flatnonzero(np.diff(firsts))
            chosen.flat[places[firsts[having] + below(rng, np.diff(firsts)[having])]] = True
        else:
            shuffled = places[np.argsort(case + rng.random(len(places)))]
            chosen.flat[shuffled[np.arange(len(places)) - firsts[case] < wanted[case]]] = True
    return chosen


def any_of(rng: Generator, mask: Array, count: int) -> tuple[Array, Array]:
    """The rows and columns `[case, count]` of set cells, with repeats. They are 0 for a case that has none."""
    size, places = mask[0].size, np.append(np.flatnonzero(mask), 0)
    firsts = places[:-1].searchsorted(np.arange(len(mask) + 1) * size)
    having = np.diff(firsts)[:, None]
    chosen = places[np.where(having, firsts[:-1, None] + below(rng, having.repeat(count, axis=1)), -1)]
    return np.divmod(chosen % size, mask.shape[2])


def any_spread(rng: Generator, shape: Any) -> Array:
    """Some cases use whole ranges. The rest keep to the lowest values or the highest, at any order of magnitude."""
    narrow = rng.random(shape) * np.where(rng.random(shape) < 0.85, 1, -1)
    return np.where(rng.random(shape) < 0.35, 1.0, narrow)


def draw_codes(alphabet: Alphabet, rng: Generator, values: Values, shape: Any, spread: Array) -> Array:
    """See `within_window` for the spread, which may also be AT_BOUNDS."""
    low, high = alphabet.limits(values)
    codes = within_window(rng, low, high, shape, spread)
    if (spread == AT_BOUNDS).any():
        codes = np.where(spread == AT_BOUNDS, extremes(rng, low, high, shape), codes)
    if alphabet.words and alphabet.numbers:
        codes = np.where(rng.random(shape) < 0.5, rng.choice(alphabet.word_codes, shape), codes)
    return codes


def near_or_anywhere(alphabet: Alphabet, rng: Generator, old: Array, values: Values) -> Array:
    near = np.clip(old + rng.choice([-2, -1, 1, 2], len(old)), *alphabet.limits(values))
    return np.where(rng.random(len(old)) < 0.75, near, draw_codes(alphabet, rng, values, len(old), np.ones(len(old))))


def spreads(rng: Generator, count: int, spread: float | None) -> Array:
    """`[case, 1]`: the given one, or any."""
    return any_spread(rng, (count, 1)) if spread is None else np.full((count, 1), spread)
