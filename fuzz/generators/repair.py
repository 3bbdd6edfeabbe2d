"""Makes cases keep their Format's rules, with few changes. It follows every drawing, mutation and cut."""

from collections.abc import Sequence

import numpy as np
from numpy.random import Generator

from ..model.arrays import Array, among, for_each_case, per_case
from ..model.batch import Batch
from ..model.parts.grids import Cells
from ..model.parts.lists import Lines
from ..model.parts.part import spread
from .chances import some_of
from .lines import draw_lines, stand, with_fresh_points

ROUNDS = 8


def repaired(batch: Batch, rng: Generator) -> tuple[Batch, Array]:
    """The cases in their order, and a mask of those that now conform."""
    conforming = batch.conforms()
    if conforming.all():
        return batch, conforming
    header = batch.layout.headers.clipped(batch.header)
    if not len(hopeful := np.flatnonzero(~conforming & batch.layout.headers.allows(header))):
        return batch, conforming
    mended = batch[hopeful].with_header(header[hopeful]).mapped(lambda piece: _mended(piece, rng))
    conforming[hopeful] = mended.conforms()
    return batch.replaced(hopeful, mended), conforming


def _mended(given: Batch, rng: Generator) -> Batch:
    # A field that was brought within its bounds may size an array.
    batch = Batch.blank(given.format, given.header.copy())
    for array, old in zip(batch.arrays, given.arrays, strict=True):
        _, height, width = np.minimum(array.shape, old.shape)
        array[:, :height, :width] = old[:, :height, :width]
    layout = batch.layout
    for table in layout.tables:
        if isinstance(table, Cells):
            _mend_cells(table, batch, rng)
    if layout.points:
        batch = _with_legal_points(batch, rng)
    for table in layout.tables:
        if isinstance(table, Lines):
            batch = _with_legal_lines(table, batch, rng)
    return batch


def _mend_cells(table: Cells, batch: Batch, rng: Generator) -> None:
    rules, grid, inside = table.rules, batch.arrays[table.index], batch.inside(table.index)
    grid[:] = table.alphabet.wrapped(grid, spread(batch.values, 2))
    for code in rules.doors:
        grid[(grid == code) & ~rules.permitted(table, batch, code)] = rules.plain
    zones = list(rules.zones(table, batch))
    for zone in zones:
        np.copyto(grid, _filler(table, zone.codes), where=zone.mask & ~among(grid, zone.codes))
    # What takes the place of a symbol that has to go.
    ground = np.full(grid.shape, rules.plain, grid.dtype)
    for zone in zones:
        np.copyto(ground, _filler(table, zone.codes), where=zone.mask & (rules.plain not in zone.codes))
    for code, _, most in rules.markers:
        found = (grid == code) & inside
        np.copyto(grid, ground, where=some_of(rng, found & (ground != code), per_case(found) - most(batch.values)))
    for pair in rules.pairs:
        found = among(grid, pair) & inside
        np.copyto(grid, ground, where=found & (per_case(found) == 1)[:, None, None])
    for code, wanted in _shortfalls(table, batch):
        free = rules.permitted(table, batch, code) & ~among(grid, rules.counted)
        grid[some_of(rng, free, wanted)] = code
    if table is batch.layout.board:
        _make_room_for_points(table, batch, rng)
    if rules.distinct:
        _tell_apart(table, batch, rng)


def _filler(table: Cells, codes: Sequence[int]) -> np.integer:
    return table.dtype(next((code for code in codes if code not in table.rules.counted), codes[0]))


def _shortfalls(table: Cells, batch: Batch) -> list[tuple[int, Array]]:
    """How many more of each counted symbol are needed: for its own count, and where the commonest is past its cap."""
    rules, values = table.rules, batch.values
    found = {marker.code: batch.count(marker.code, table.index) for marker in rules.markers}
    counted = [marker for marker in rules.markers if marker.code in rules.counted]
    wanted = {marker.code: np.maximum(marker.fewest(values) - found[marker.code], 0) for marker in counted}
    for commonest in (marker for marker in rules.markers if marker not in counted):
        excess = found[commonest.code] - commonest.most(values) - sum(wanted.values())
        for marker in counted:
            more = np.minimum(excess, marker.most(values) - found[marker.code] - wanted[marker.code]).clip(0)
            wanted[marker.code], excess = wanted[marker.code] + more, excess - more
    return [(code, more) for code, more in wanted.items() if more.any()]


def _make_room_for_points(table: Cells, batch: Batch, rng: Generator) -> None:
    grid, rules = batch.grid, table.rules
    for _, point in batch.layout.all_points:
        if point.on and (code := _filler(table, point.on)) not in rules.counted:
            lacking = per_case(among(grid, point.on) & batch.inside()) == 0
            free = rules.permitted(table, batch, int(code)) & ~among(grid, rules.counted)
            grid[some_of(rng, free, lacking.astype(np.int64))] = code


def _tell_apart(table: Cells, batch: Batch, rng: Generator) -> None:
    """Raises each repeated value just past the one before it, which keeps every cell's rank."""
    count = len(batch)
    flat, inside = batch.arrays[table.index].reshape(count, -1), batch.inside(table.index).reshape(count, -1)
    order = np.lexsort((rng.random(flat.shape), flat, ~inside))
    rank, ranked = np.arange(flat.shape[1]), np.take_along_axis(flat, order, axis=1).astype(np.int64)
    highest = for_each_case(table.alphabet.limits(batch.values)[1], count) - inside.sum(axis=1) + 1
    apart = np.minimum(np.maximum.accumulate(ranked - rank, axis=1), highest[:, None]) + rank
    np.put_along_axis(flat, order, apart.astype(flat.dtype), axis=1)


def _with_legal_points(batch: Batch, rng: Generator) -> Batch:
    stand(batch.layout.points, spread(batch.values, 1), batch, rng)
    for _ in range(2 * ROUNDS):
        broken = np.zeros(len(batch), bool)
        for condition in batch.layout.conditions:
            broken |= condition(batch.values) == 0
        if not broken.any():
            break
        batch = batch.with_header(np.where(broken[:, None], with_fresh_points(batch, rng, 1.0).header, batch.header))
    return batch


def _with_legal_lines(table: Lines, batch: Batch, rng: Generator) -> Batch:
    """Fresh lines take the place of those that break a rule. A list for which too few are found is cut short."""
    array, wanted = batch.arrays[table.index], batch.shapes[table.index][0]
    values, height = table.values(batch, array), array.shape[1]
    for slot in table.columns.slots:
        values[slot.name][:] = slot.alphabet.wrapped(values[slot.name], values)
    stand(table.columns.points, values, batch, rng)
    kept = table.present(batch) & ~table.any_broken(batch, array, table.present(batch))
    for _ in range(ROUNDS):
        if not len(short := np.flatnonzero(kept.sum(axis=1) < wanted)):
            return batch
        some = batch[short]
        longer = np.concatenate([array[short], draw_lines(table, some, rng, 2 * height + 2, 1.0)], axis=1)
        offered = np.concatenate([kept[short], np.ones((len(short), 2 * height + 2), bool)], axis=1)
        good = offered & ~table.any_broken(some, longer, offered)
        first = np.argsort(~good, axis=1, kind="stable")[:, :height]
        array[short] = np.take_along_axis(longer, first[:, :, None], axis=1)
        kept[short] = np.take_along_axis(good, first, axis=1)
    name = table.height.name
    return batch.with_field(name, np.minimum(wanted, kept.sum(axis=1))) if name else batch
