"""A design's pattern laid on one array, and the spots on it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
from numpy.random import Generator

from ...core.arrays import Array
from . import patterns
from .design import Design
from .patterns import Pattern, Places

CORNERS = {"first corner": (0, 0), "last corner": (1, 1), "upper corner": (0, 1), "lower corner": (1, 0)}
SPOTS = ("start", "end", *CORNERS, "centre", "anywhere")
_WALLED: list[Callable[[Places], Pattern]] = [
    *(partial(patterns.corridor, tour) for tour in (patterns.snake, *patterns.TOURS, patterns.spiral)),
    patterns.diagonal_snake,
    patterns.stairs,
    patterns.comb,
    patterns.pillars,
    patterns.barrier,
    patterns.tree,
    *(
        partial(patterns.stripes, relief)
        for relief in (patterns.ramp, patterns.ramp, patterns.terraces, patterns.rings)
    ),
]


@dataclass(frozen=True)
class Landscape:
    wall: Array
    level: Array

    def spot(self, name: str, rng: Generator) -> int:
        """A place in the flattened array."""
        height, width = map(int, self.wall.shape)
        if name in CORNERS:
            return CORNERS[name][0] * (height - 1) * width + CORNERS[name][1] * (width - 1)
        if name == "centre":
            return height // 2 * width + width // 2
        return int(rng.integers(height * width)) if name == "anywhere" else self._ends[name == "end"]

    def nearest(self, place: int, count: int) -> Array:
        """The `count` places nearest to this one, itself first."""
        (height, width), (row, col) = self.wall.shape, divmod(place, self.wall.shape[1])
        far = abs(np.arange(height) - row)[:, None] + abs(np.arange(width) - col)
        return np.argsort(far, axis=None, kind="stable")[:count]

    def along(self, walls: bool) -> Array:
        """The places of the floor, or of the walls, from the start to the end."""
        places = np.flatnonzero(self.wall == walls if (self.wall == walls).any() else self.wall != walls)
        return np.asarray(places[np.argsort(self.level.flat[places], kind="stable")])

    @cached_property
    def _ends(self) -> tuple[int, int]:
        away = self.wall * (int(self.level.max()) + 1)
        return int((self.level + away).argmin()), int((self.level - away).argmax())


def landscape_of(design: Design, name: str, rng: Generator, height: int, width: int, layers: int = 1) -> Landscape:
    """`height` is that of all the layers together."""
    if layers > 1 and design.happens(f"{name} has floors", 0.5):
        return _stacked(landscape_of(design, name, rng, height // layers, width), layers)
    zoom = design.quirk(f"{name} zoom", (1,) * 9 + (2, 3, 0))
    # A zoom of 0 draws a board of a few cells, and stretches it over the whole.
    few = 0 if zoom else design.pick(f"{name} blocks", range(3, 12))
    sides = [-(-side // zoom) if zoom else min(side, few) for side in (height, width)]
    turn = design.pick(f"{name} turn", (0, 0, 0, 4, 4, 4, *range(8)))
    drawn = _pattern(design, name, rng, *sides[:: -1 if turn & 4 else 1])
    arrays = [(each.T if turn & 4 else each)[:: 1 - 2 * (turn & 1), :: 1 - (turn & 2)] for each in drawn]
    if zoom != 1:
        rows, cols = (np.arange(side) * small // side for side, small in zip((height, width), sides, strict=True))
        arrays = [each[rows][:, cols] for each in arrays]
    wall, level = arrays
    landscape = Landscape(np.array(wall, order="C"), np.subtract(level, level.min(), order="C"))
    if shut := design.quirk(f"{name} shuts in", (None,) * 12 + ("end", "end", "start", "last corner")):
        row, col = divmod(landscape.spot(shut, rng), width)
        landscape.wall[max(row - 1, 0) : row + 2, max(col - 1, 0) : col + 2] = True
        landscape.wall[row, col] = False
    return landscape


def _pattern(design: Design, name: str, rng: Generator, height: int, width: int) -> list[Array]:
    """The walls and the levels, each of the full shape."""
    at = Places(np.arange(height, dtype=np.int32)[:, None], np.arange(width, dtype=np.int32), height, width)
    kind = design.pick(f"{name} pattern", ("open",) * 5 + ("walled",) * 9 + ("noise",) * 4 + ("tiles", "maze", "solid"))
    if kind == "walled":
        wall, level = design.pick(f"{name} walls", _WALLED)(at)
    elif kind in ("open", "solid"):
        wall, level = np.array(kind == "solid"), design.pick(f"{name} relief", (patterns.ramp, *patterns.RELIEFS))(at)
    elif kind == "maze":
        wall, level = patterns.maze(noise(rng, (height, width), 0.5)), patterns.ramp(at)
    else:
        period = [design.pick(f"{name} tile {side}", range(2, 7)) for side in "hw"] if kind == "tiles" else None
        wall = noise(rng, period or (height, width), 0.05 + 0.85 * design.share(f"{name} density") ** 1.5)
        wall, level = wall[at.row % period[0], at.col % period[1]] if period else wall, patterns.ramp(at)
    return [np.broadcast_to(each, (height, width)) for each in (wall, level)]


def noise(rng: Generator, shape: tuple[int, ...] | list[int], density: float) -> Array:
    return np.asarray(rng.integers(256, size=shape, dtype=np.uint8) < max(int(256 * density), 1))


def _stacked(floor: Landscape, layers: int) -> Landscape:
    """Every other layer is solid, but for a hole where the way below it ends."""
    length, walls, levels = int(floor.level.max()) + 1, [], []
    for layer in range(layers):
        forth, solid = layer % 4 < 2, np.ones_like(floor.wall)
        solid.flat[floor._ends[forth]] = False
        walls.append(solid if layer % 2 else floor.wall)
        levels.append(layer * length + (floor.level if forth else length - 1 - floor.level))
    return Landscape(np.concatenate(walls), np.concatenate(levels))
