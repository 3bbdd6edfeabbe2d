"""Makes cells keep their rules, with few changes."""

from collections.abc import Sequence

import numpy as np
from numpy.random import Generator

from ...core.arrays import Array, among, for_each_case, per_case, spread
from ...core.case_arrays import Arrays
from ...core.chances import some_of
from .rules import CellRules


def repair(rules: CellRules, batch: Arrays, rng: Generator) -> None:
    grid, inside = batch.arrays[rules.index], batch.inside(rules.index)
    grid[:] = rules.alphabet.wrapped(grid, spread(batch.values, 2))
    for code in rules.doors:
        grid[(grid == code) & ~rules.permitted(batch, code)] = rules.plain
    zones = list(rules.zones(batch))
    for zone in zones:
        np.copyto(grid, _filler(rules, zone.codes), where=zone.mask & ~among(grid, zone.codes))
    # What takes the place of a symbol that has to go.
    ground = np.full(grid.shape, rules.plain, grid.dtype)
    for zone in zones:
        np.copyto(ground, _filler(rules, zone.codes), where=zone.mask & (rules.plain not in zone.codes))
    for code, _, most in rules.markers:
        found = (grid == code) & inside
        np.copyto(grid, ground, where=some_of(rng, found & (ground != code), per_case(found) - most(batch.values)))
    for pair in rules.pairs:
        found = among(grid, pair) & inside
        np.copyto(grid, ground, where=found & (per_case(found) == 1)[:, None, None])
    for code, wanted in _shortfalls(rules, batch):
        free = rules.permitted(batch, code) & ~among(grid, rules.counted)
        grid[some_of(rng, free, wanted)] = code
    if rules.is_board:
        _make_room_for_points(rules, batch, rng)
    if rules.distinct:
        _tell_apart(rules, batch, rng)


def _filler(rules: CellRules, codes: Sequence[int]) -> np.integer:
    return rules.alphabet.dtype(next((code for code in codes if code not in rules.counted), codes[0]))


def _shortfalls(rules: CellRules, batch: Arrays) -> list[tuple[int, Array]]:
    """How many more of each counted symbol are needed: for its own count, and where the commonest is past its cap."""
    values = batch.values
    found = {marker.code: batch.count(marker.code, rules.index) for marker in rules.markers}
    counted = [marker for marker in rules.markers if marker.code in rules.counted]
    wanted = {marker.code: np.maximum(marker.fewest(values) - found[marker.code], 0) for marker in counted}
    for commonest in (marker for marker in rules.markers if marker not in counted):
        excess = found[commonest.code] - commonest.most(values) - sum(wanted.values())
        for marker in counted:
            more = np.minimum(excess, marker.most(values) - found[marker.code] - wanted[marker.code]).clip(0)
            wanted[marker.code], excess = wanted[marker.code] + more, excess - more
    return [(code, more) for code, more in wanted.items() if more.any()]


def _make_room_for_points(rules: CellRules, batch: Arrays, rng: Generator) -> None:
    grid = batch.grid
    for point in batch.layout.all_points:
        if point.on and (code := _filler(rules, point.on)) not in rules.counted:
            lacking = per_case(among(grid, point.on) & batch.inside()) == 0
            free = rules.permitted(batch, int(code)) & ~among(grid, rules.counted)
            grid[some_of(rng, free, lacking.astype(np.int64))] = code


def _tell_apart(rules: CellRules, batch: Arrays, rng: Generator) -> None:
    """Raises each repeated value just past the one before it, which keeps every cell's rank."""
    count = len(batch)
    flat, inside = batch.arrays[rules.index].reshape(count, -1), batch.inside(rules.index).reshape(count, -1)
    order = np.lexsort((rng.random(flat.shape), flat, ~inside))
    rank, ranked = np.arange(flat.shape[1]), np.take_along_axis(flat, order, axis=1).astype(np.int64)
    highest = for_each_case(rules.alphabet.limits(batch.values)[1], count) - inside.sum(axis=1) + 1
    apart = np.minimum(np.maximum.accumulate(ranked - rank, axis=1), highest[:, None]) + rank
    np.put_along_axis(flat, order, apart.astype(flat.dtype), axis=1)
