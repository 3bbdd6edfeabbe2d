"""Draws the fields of lists, and points wherever they are."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.random import Generator

from ..model.arrays import Array, among
from ..model.batch import Batch
from ..model.parts.columns import Point
from ..model.parts.lists import Lines
from ..model.parts.part import spread as spread_fields
from .chances import any_of
from .fields import any_spread, draw_codes


def draw_lines(table: Lines, batch: Batch, rng: Generator, height: int, spread: float | None) -> Array:
    """Each line's fields are within their bounds, and its points on cells where they may be."""
    array = np.zeros((len(batch), height, len(table.columns.slots)), np.int64)
    values = table.values(batch, array)
    # Points crowd together only if all their coordinates keep to the same window.
    shared, coordinates = _spreads(rng, batch, spread), _coordinates(table.columns.points)
    for slot in table.columns.slots:
        spreads = shared if slot.name in coordinates or rng.random() < 0.5 else _spreads(rng, batch, spread)
        values[slot.name][:] = draw_codes(slot.alphabet, rng, values, array.shape[:2], spreads)
    stand(table.columns.points, values, batch, rng)
    return array


def with_fresh_points(batch: Batch, rng: Generator, spread: float | None) -> Batch:
    """The points of the header, drawn again."""
    points, fresh = batch.layout.points, batch.with_header(batch.header.copy())
    values, spreads = spread_fields(fresh.values, 1), _spreads(rng, batch, spread)
    for slot in (slot for slot in batch.layout.slots if slot.name in _coordinates(points)):
        fresh.values[slot.name][:] = draw_codes(slot.alphabet, rng, values, spreads.shape, spreads)[:, 0]
    stand(points, values, batch, rng)
    return fresh


def stand(points: Iterable[Point], values: dict[str, Any], batch: Batch, rng: Generator) -> None:
    """Moves each point that is on a cell where it may not be. The values are views `[case, line]`."""
    for point in points:
        if point.on is not None and not (well := point.stands_well(values, batch.grid)).all():
            line, col = any_of(rng, among(batch.grid, point.on) & batch.inside(), well.shape[1])
            place = [*np.divmod(line, point.axes[1](values)), col] if len(point.axes) > 2 else [line, col]
            for name, coordinate in zip(point.coordinates, place, strict=True):
                values[name][:] = np.where(well, values[name], coordinate)


def _coordinates(points: Iterable[Point]) -> set[str]:
    return {name for point in points for name in point.coordinates}


def _spreads(rng: Generator, batch: Batch, spread: float | None) -> Array:
    return any_spread(rng, (len(batch), 1)) if spread is None else np.full((len(batch), 1), spread)
