"""One case being drawn from a design, and where on its pattern a marker or a point goes."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.random import Generator

from ...core.alphabet import Alphabet
from ...core.arrays import Array
from ...core.expressions import Expression, Values
from ...core.slots import Point
from .design import Design
from .landscape import SPOTS, Landscape, landscape_of

# Of the landscape for a board that only points lie on.
LONGEST_UNDRAWN_SIDE = 1000
TO_START, TO_END = (("start",) * 6 + ("end",) * 2 + SPOTS, ("end",) * 6 + ("start",) * 2 + SPOTS)


class Drawing:
    def __init__(self, design: Design, rng: Generator, values: Values, frame: Sequence[Expression]) -> None:
        """`values` are the case's fields, and `frame` the axes of its board."""
        self.design, self.rng, self.values, self._frame = design, rng, values, frame
        # Once the board is drawn: its landscape, and the width of the border around that.
        self.board: tuple[Landscape, int] | None = None
        # The first marker or point goes to the start more often than not, and the next to the end.
        self._placed = 0
        # Once a graph is drawn, by its count of vertices: what finds the ends of a diameter, and the busiest vertex.
        self.landmarks: dict[Expression, Callable[[], Sequence[int]]] = {}

    def place_vertices(self, name: str, alphabet: Alphabet, view: Array) -> None:
        """May move the vertices of this field to a landmark. Two fields in a row mostly get a diameter's two ends."""
        if alphabet.vertices and (landmarks := self.landmarks.get(alphabet.vertices)):
            end, self._placed = self._placed % 2, self._placed + 1
            if (
                which := self.design.pick(f"{name} landmark", (end, end, end, 1 - end, 2, None, None, None))
            ) is not None:
                view[:] = landmarks()[which] + alphabet.codes[0]

    def places(self, landscape: Landscape, name: str, count: int, alone: bool) -> Array:
        """Chooses so many places on the flattened landscape."""
        design, rng = self.design, self.rng
        ways = ("scattered",) * 3 + ("crowded", "together", "along", "on the floor", "on the walls", "at the spots")
        way = "together" if alone else design.pick(f"{name} lies", ways)
        if way in ("together", "crowded"):
            spot = landscape.spot(design.quirk(f"{name} spot", TO_END if self._placed % 2 else TO_START), rng)
            self._placed += 1
            return np.full(count, spot) if way == "together" else np.resize(landscape.nearest(spot, count), count)
        if way == "at the spots":
            return rng.choice([landscape.spot(spot, rng) for spot in SPOTS], count)
        if way == "scattered":
            return rng.choice(landscape.wall.size, count, replace=count > landscape.wall.size)
        places = landscape.along(walls=way == "on the walls")
        places = places[np.linspace(0, len(places) - 1, count).astype(np.int64)]
        if way == "on the floor":
            return rng.permutation(places)
        return places[:: -1 if design.happens(f"{name} runs back", 0.5) else 1]

    def coordinates(self, point: Point, name: str, count: int, alone: bool = False) -> dict[str, Array]:
        sides = [max(int(axis(self.values)), 1) for axis in point.axes]
        if self.board and list(point.axes) == list(self._frame):
            (landscape, margin), stretched = self.board, False
        else:
            # A pattern of walls that a list must name one by one is only as large as that list is long.
            stretched = not self.design.happens("points keep together", 0.25)
            longest = LONGEST_UNDRAWN_SIDE if stretched else int((2 * max(count, 8)) ** 0.5)
            landscape, margin = landscape_of(self.design, "board", self.rng, *(min(side, longest) for side in sides)), 0
        place = list(np.divmod(self.places(landscape, name, count, alone), landscape.wall.shape[1]))
        for axis in (0, 1) if stretched else ():
            last = sides[axis] - 1
            place[axis] = np.minimum((place[axis] / max(landscape.wall.shape[axis] - 1, 1) * last).round(), last)
        line, col = (each.astype(np.int64) + margin for each in place)
        return dict(
            zip(point.coordinates, [*np.divmod(line, sides[1]), col] if sides[2:] else [line, col], strict=True)
        )
