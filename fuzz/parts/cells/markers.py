"""Puts the counted symbols on a grid of terrain."""

import numpy as np
from numpy.random import Generator

from ...core.arrays import Array, among, for_each_case
from ...core.chances import below
from ...core.expressions import Values
from .rules import CellRules

# More of one symbol would take long to place one by one. Repair adds those that a count demands.
MOST_PLACED = 64


def add_markers(
    rules: CellRules, rng: Generator, grid: Array, rows: Array, cols: Array, values: Values, rim: bool = False
) -> None:
    """Adds them in place, on the rim if asked. The grid must be contiguous."""
    count, height, width = grid.shape
    flat, markers = grid.reshape(-1), [marker for marker in rules.markers if marker.code in rules.counted]
    fewest = [for_each_case(marker.fewest(values), count).clip(0, MOST_PLACED) for marker in markers]
    room, partners = rows * cols - sum(fewest), dict[int, Array]()
    for pair in rules.pairs:
        present = (rng.random(count) < min(0.6, 3 / len(rules.pairs))) & (room >= 2)
        partners |= dict.fromkeys(pair, present * (1 + (pair[0] == pair[1])))
        room = room - 2 * present
    for marker, wanted in zip(markers, fewest, strict=True):
        if marker.code in partners:
            wanted = partners[marker.code]
        elif marker.high > marker.low:
            # Few more often than many.
            spare = np.minimum(np.minimum(marker.most(values) - wanted, (room + 1) // 2), MOST_PLACED).clip(0)
            extra = ((spare + 1) * rng.random(count) ** (1 if marker.high - marker.low <= 4 else 3)).astype(np.int64)
            wanted, room = wanted + extra, room - extra
        # A case is listed once for each marker that it still lacks.
        waiting, on_rim = np.arange(count).repeat(wanted), rim
        while len(waiting):
            row, col = (_position(rng, side[waiting], on_rim) for side in (rows, cols))
            places = (waiting * height + row) * width + col
            free = np.flatnonzero(~among(flat[places], rules.counted))
            placed = free[np.unique(places[free], return_index=True)[1]]
            flat[places[placed]] = marker.code
            waiting, on_rim = np.delete(waiting, placed), False


def _position(rng: Generator, side: Array, rim: bool) -> Array:
    if not rim:
        return below(rng, side)
    return np.choose(rng.choice(3, len(side), p=[0.4, 0.4, 0.2]), [side * 0, side - 1, below(rng, side)])
