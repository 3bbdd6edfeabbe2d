"""The shapes of rows, words and lists of points. Each gives distances from the lowest value."""

from typing import Any

import numpy as np

from ...core.alphabet import Alphabet
from ...core.arrays import Array
from ...core.expressions import Values
from .picks import Picks, Plot, Shape

# The bucket counts that a growing std::unordered_map of GCC goes through.
BUCKET_COUNTS = np.array([1, 13, 29, 59, 127, 257, 541, 1109, 2357, 5087, 10273, 20753, 42043, 85229, 172933, 351061])
# A Thue–Morse word of this length and its complement have the same polynomial hash modulo 2^64.
COLLIDING = 2048
# Of the words of a list. The hashes of random words modulo about 10^9 only collide by chance from this length on.
TELLING_LENGTHS = {"random_words": 8, "thue_morse": COLLIDING}
GOLDEN = (5**0.5 - 1) / 2


def _equal(plot: Plot) -> Any:
    return np.where(plot.share < 0.5, (plot.share > 0.25) * (plot.span - 1), plot.span * (2 * plot.share - 1) // 1)


def _stretched(plot: Plot, step: Array, steps: Array) -> Array:
    """One by one where there is room, or over the whole range."""
    wide = (plot.share > 0.5) | (steps > plot.span)
    return np.where(wide, (step / np.maximum(steps - 1, 1) * (plot.span - 1)).astype(np.int64), step)


def _rising(plot: Plot) -> Array:
    return _stretched(plot, np.minimum(plot.place, plot.length), plot.length)


def _falling(plot: Plot) -> Array:
    return _rising(plot._replace(place=np.maximum(plot.length - 1 - plot.place, 0)))


def _organ_pipe(plot: Plot) -> Array:
    return _stretched(plot, np.minimum(plot.place, plot.length - 1 - plot.place).clip(0), (plot.length + 1) // 2)


def _two_values(plot: Plot) -> Array:
    second = np.where(plot.share * 4 % 1 < 0.3, plot.place % 2, plot.below(2))
    return np.where(
        plot.share < 0.25, second, np.where(plot.share < 0.5, plot.span - 1 - second, second * (plot.span - 1))
    )


def _bucket_multiples(plot: Plot) -> Array:
    """As many multiples of a bucket count as bring a table to that count, and no further."""
    room = np.minimum(np.minimum(plot.span[..., None] // BUCKET_COUNTS, BUCKET_COUNTS), plot.length[..., None])
    reached = room > np.append(0, BUCKET_COUNTS[:-1]) * 1.3
    buckets = BUCKET_COUNTS[(reached * np.arange(len(BUCKET_COUNTS))).max(axis=-1)]
    return np.asarray(plot.place % np.clip(plot.span // buckets, 1, buckets) * buckets)


def _letter(plot: Plot, place: Array, letters: Any) -> Any:
    """Random letters, which are the same wherever the place is."""
    return np.take_along_axis(plot.below(2**30), place.clip(0, place.shape[1] - 1), axis=1) % np.minimum(
        letters, plot.span
    )


def _one_letter(plot: Plot) -> Any:
    """Or with another at the start, in the middle or at the end."""
    odd = np.choose((plot.share * 6).astype(np.int64), [-1, -1, -1, 0, plot.length // 2, plot.length - 1])
    return np.asarray(plot.place == odd)


def _periodic(plot: Plot) -> Any:
    period = 1 + plot.part_of(np.sqrt(plot.length).astype(np.int64))
    return np.where(period < 4, plot.place % period, _letter(plot, plot.place % period, plot.span))


def _fibonacci(plot: Plot) -> Array:
    return np.asarray(1 + np.floor((plot.place + 1) * GOLDEN) - np.floor((plot.place + 2) * GOLDEN))


def _thue_morse(plot: Plot) -> Array:
    """Every other word is the complement, as far as that keeps the hash."""
    whole = np.where(plot.length < COLLIDING, plot.length, plot.length // COLLIDING * COLLIDING)
    return np.asarray((np.bitwise_count(plot.place) + plot.word * (plot.place < whole)) % 2)


def _shared_prefixes(plot: Plot) -> Array:
    own, letters = plot.length - plot.place <= plot.part_of(4), np.where(plot.share * 8 % 1 < 0.5, 1, plot.span)
    return np.where(own, plot.below(plot.span), _letter(plot, plot.place, letters))


def _palindromes(plot: Plot) -> Any:
    mirrored = np.minimum(plot.place, plot.length - 1 - plot.place) + np.arange(plot.place.shape[1]) - plot.place
    return _letter(plot, mirrored, 1 + plot.part_of(plot.span))


OF_NUMBERS = {
    "noise": Shape(lambda plot: plot.below(plot.span), "rows of values from the whole range"),
    "all_equal": Shape(_equal, "rows of one value"),
    "rising": Shape(_rising, "rows that rise"),
    "falling": Shape(_falling, "rows that fall"),
    "organ_pipes": Shape(_organ_pipe, "rows that rise and then fall"),
    "two_values": Shape(_two_values, "rows of two values"),
    "bucket_multiples": Shape(_bucket_multiples, "numbers that share one bucket of a hash table"),
}
OF_LETTERS = {
    "random_words": Shape(lambda plot: plot.below(plot.span), "words of any letters"),
    "one_letter": Shape(_one_letter, "words of one letter, or with one other"),
    "periodic": Shape(_periodic, "words that repeat a short piece"),
    "fibonacci": Shape(_fibonacci, "Fibonacci words"),
    "thue_morse": Shape(_thue_morse, "Thue–Morse words, whose hashes collide"),
    "shared_prefixes": Shape(_shared_prefixes, "words that differ only at their ends"),
    "palindromes": Shape(_palindromes, "words that read the same backward"),
}


def _collinear(plot: Plot) -> tuple[Array, Array]:
    along = _rising(plot._replace(share=plot.share * 8 % 1))
    way = (plot.share * 4).astype(np.int64)
    return along * (way != 3), np.choose(way, [along, 0, plot.span - 1 - along, along])


def _circle(plot: Plot) -> tuple[Array, Array]:
    angle, radius = 2 * np.pi * plot.place / plot.length, (plot.span - 1) / 2
    return np.rint(radius * (1 + np.cos(angle))), np.rint(radius * (1 + np.sin(angle)))


def _lattice(plot: Plot) -> tuple[Array, Array]:
    side = np.ceil(np.sqrt(plot.length)).astype(np.int64)
    step = np.where(plot.share < 0.5, 1, np.maximum((plot.span - 1) // np.maximum(side - 1, 1), 1))
    return plot.place // side * step, plot.place % side * step


def _convex(plot: Plot) -> tuple[Array, Array]:
    """On a parabola, as far as it fits. Rounding would flatten a circle."""
    along = plot.place % np.maximum(np.sqrt(2.0 * plot.span).astype(np.int64) - 1, 1)
    return along, along * (along + 1) // 2


OF_POINTS = {
    "collinear": Shape(_collinear, "points on one line"),
    "circles": Shape(_circle, "points on a circle"),
    "point_lattices": Shape(_lattice, "points in rows and columns"),
    "convex": Shape(_convex, "points in convex position"),
}
OF_RANGES = {
    "whole_ranges": Shape(lambda plot: (0, plot.span - 1), "every line from the lowest to the highest"),
    "chained": Shape(
        lambda plot: (plot.place % plot.span, (plot.place + 1) % plot.span)[:: 1 if plot.share[0, 0] < 0.5 else -1],
        "each line begins where the one before ends",
    ),
    "long_ranges": Shape(
        lambda plot: (plot.below(plot.span // 8), plot.span - 1 - plot.below(plot.span // 8)),
        "from near one end to near the other",
    ),
    "hot_spots": Shape(lambda plot: (_equal(plot),) * 2, "every line at one place"),
}


def shapes_for(alphabet: Alphabet) -> dict[str, Shape]:
    return {} if alphabet.words and alphabet.numbers else OF_NUMBERS if alphabet.numbers else OF_LETTERS


def drawn(
    picks: Picks, name: str, alphabet: Alphabet, values: Values, place: Array, count: Array, word: Any = 0
) -> Array:
    """Codes `[case, item]` in one of the alphabet's shapes. The values are `[case, 1]`."""
    low, high = alphabet.limits(values)
    made = picks.drawn(name, shapes_for(alphabet), place, count, np.maximum(high - low + 1, 1), word)[0]
    return np.asarray(np.minimum(low + made.clip(0), high))
