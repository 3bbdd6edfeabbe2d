"""Keeps points on the cells where they may be."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.random import Generator

from ..core.arrays import among
from ..core.case_arrays import Arrays
from ..core.chances import any_of
from ..core.slots import Point


def stand(points: Iterable[Point], values: dict[str, Any], batch: Arrays, rng: Generator) -> None:
    """Moves each point that is on a cell where it may not be. The values are views `[case, line]`."""
    for point in points:
        if point.on is not None and not (well := point.stands_well(values, batch.grid)).all():
            line, col = any_of(rng, among(batch.grid, point.on) & batch.inside(), well.shape[1])
            place = [*np.divmod(line, point.axes[1](values)), col] if len(point.axes) > 2 else [line, col]
            for name, coordinate in zip(point.coordinates, place, strict=True):
                values[name][:] = np.where(well, values[name], coordinate)
