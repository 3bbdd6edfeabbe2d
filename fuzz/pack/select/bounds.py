"""The extremes that a Format allows, and which cases touch them."""

from collections.abc import Iterator, Sequence
from itertools import product

import numpy as np

from ...core.arrays import Array
from ...core.covering import cover
from ...model.batch import Batch


def touched_bounds(cases: Batch) -> dict[str, Array]:
    """For each extreme, a mask of the cases that have it."""
    layout = cases.layout
    bounds = {
        f"{name} = {n}": cases.field(name) == n for name in layout.scope.numbers for n in layout.headers.reach[name]
    }
    bounds |= _corner_boards(cases)
    for table in layout.tables:
        bounds |= table.extremes(cases)
    return bounds


def fewest_touching(cases: Batch, bounds: Sequence[str]) -> list[int]:
    """The places of a few small cases that touch as many of these bounds as any do."""
    touched = touched_bounds(cases)
    merit = np.array([touched[bound] for bound in bounds], float).reshape(len(bounds), len(cases)).T
    return list(cover(merit, preference=-cases.sizes / (2 * cases.sizes.max()))) if merit.any() else []


def _corner_boards(cases: Batch) -> Iterator[tuple[str, Array]]:
    layout = cases.layout
    names = list(dict.fromkeys(name for axis in layout.frame for name in axis.names))
    corners = np.array(list(product(*map(layout.headers.reach.__getitem__, names))), np.int64)
    header = layout.headers.least[None].repeat(len(corners), axis=0)
    header[:, [layout.columns[name] for name in names]] = corners
    header = np.concatenate([layout.headers.clipped(header), layout.headers.largest[:1]])
    for each in header[layout.headers.allows(header)] if layout.frame else ():
        sides = [int(axis(layout.headers.values(each))) for axis in layout.frame]
        alike = [axis(cases.values) == side for axis, side in zip(layout.frame, sides, strict=True)]
        yield (
            f"a board of {'x'.join(map(str, sides))}",
            np.all(np.broadcast_arrays(np.ones(len(cases)), *alike), axis=0),
        )
