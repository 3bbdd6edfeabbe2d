"""Draws a design at a size: the header, the cells, the markers, the points and the lists."""

from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from ...model.alphabet import SMALL_ALPHABET
from ...model.arrays import Array
from ...model.batch import Batch
from ...model.format import Format
from ...model.parts.columns import Point
from ...model.parts.grids import Cells
from ...model.parts.lists import Lines
from ..fields import ANY_SIZE, largest_shapes, scaled
from ..repair import repaired
from . import inks
from .canvas import SPOTS, Canvas, canvas_of, noise
from .design import Design

# Of the canvas for a board that only points lie on.
LONGEST_UNDRAWN_SIDE = 1000
_TO_START, _TO_END = (("start",) * 6 + ("end",) * 2 + SPOTS, ("end",) * 6 + ("start",) * 2 + SPOTS)


class Sketch(NamedTuple):
    design: Design
    # About the most cells that it may have. A design for a thin board has fewer.
    cells: int
    # One of the Format's largest shapes, to be filled whole, whatever sizes the design has.
    shape: int | None = None

    def drawn(self, fmt: Format) -> Batch:
        """One case that conforms, or none."""
        return _Drawing(fmt, self.design).case(self.cells, self.shape)


class _Drawing:
    def __init__(self, fmt: Format, design: Design) -> None:
        self.format, self.layout, self.design = fmt, fmt.layout, design
        self.rng = np.random.default_rng(int(design.share("chance") * 2**48))
        # The first marker or point goes to the start more often than not, and the next to the end.
        self._placed = 0

    def case(self, cells: int, shape: int | None) -> Batch:
        layout = self.layout
        header = self._with_parameters(self._sizes(cells, shape))
        batch = Batch.blank(self.format, header)
        self.values = batch.fields_of_first()
        boards = [self._paint(table, batch) for table in layout.tables if isinstance(table, Cells)]
        self._board = boards[0] if layout.board else None
        for point in layout.points:
            for name, coordinate in self._coordinates(point, point.name, 1, alone=True).items():
                batch.values[name][:] = coordinate
        for table in layout.tables:
            if isinstance(table, Lines):
                self._fill(table, batch)
        batch, conforming = repaired(batch, self.rng)
        return batch if conforming[0] else batch[:0]

    def _sizes(self, cells: int, shape: int | None) -> Array:
        layout, design, shapes = self.layout, self.design, largest_shapes(self.layout)
        header = shapes[design.pick("shape", (0, 0, *range(len(shapes)))) if shape is None else shape, None].copy()
        whole = layout.bulk(header)
        for name in layout.axes if shape is None else ():
            column, least = layout.columns[name], layout.headers.reach[name][0]
            # A short list is often the hard one, as with one fire on a large board.
            side = any(name in axis.names for axis in layout.frame)
            sizes = ("full",) * (8 if side else 4) + ("short", "few", "some")
            size = (design.quirk if side else design.pick)(f"{name} is", sizes)
            if size == "some":
                header[0, column] = round(max(int(header[0, column]), 1) ** design.share(f"{name} size"))
            elif size != "full":
                few = max(least, 1) + int(3 * design.share(f"{name} size") ** 2) if size == "few" else -1
                header[0, column] = min(few, header[0, column]) if few > 0 else header[0, column] - 1
        return scaled(layout, header, cells, whole)

    def _with_parameters(self, header: Array) -> Array:
        layout, headers = self.layout, self.layout.headers
        values, cells = headers.values(header), int(layout.bulk(header)[0])
        coordinates = {name for point in layout.points for name in point.coordinates}
        for slot in layout.extras:
            low, high = (int(np.max(bound)) for bound in slot.alphabet.limits(values))
            if slot.alphabet.words and (
                not slot.alphabet.numbers or self.design.happens(f"{slot.name} is a word", 0.5)
            ):
                values[slot.name][:] = self.design.pick(slot.name, slot.alphabet.word_codes)
            elif slot.name not in coordinates:
                values[slot.name][:] = inks.parameter(self.design, slot.name, low, max(low, high), cells)
        return headers.settled(header, self.rng)

    def _paint(self, table: Cells, batch: Batch) -> tuple[Canvas, int]:
        """Its canvas, and the width of the border around that."""
        design, rng, rules, name = self.design, self.rng, table.rules, table.name
        whole = batch.arrays[table.index][0]
        margin = int(bool(rules.border) and min(whole.shape) > 2 and len(table.axes) == 2)
        grid = whole[margin : len(whole) - margin, margin : whole.shape[1] - margin]
        layers = int(table.axes[0](self.values)) if len(table.axes) > 2 else 1
        canvas = canvas_of(design, name, rng, len(grid), grid.shape[1], layers)
        whole[:] = rules.plain
        for wall, where in ((False, ~canvas.wall), (True, canvas.wall)):
            if where.any():
                codes = inks.cells(
                    design, f"{name} {'wall' if wall else 'floor'}", rng, canvas.level, rules, self.values, wall
                )
                np.copyto(grid, codes, "unsafe", where)
        if density := design.quirk(f"{name} litter", (0,) * 9 + (0.01, 0.04, 0.2)):
            wall = design.happens(f"{name} litter blocks", 0.5)
            codes = inks.cells(design, f"{name} litter", rng, canvas.level, rules, self.values, wall)
            np.copyto(grid, codes, "unsafe", noise(rng, grid.shape, density))
        self._place_lone_symbols(table, grid, canvas)
        self._place_markers(table, whole, canvas, margin)
        return canvas, margin

    def _place_lone_symbols(self, table: Cells, grid: Array, canvas: Canvas) -> None:
        """A symbol that may occur any number of times can still be a source or a goal, and then one is hardest."""
        design, rules = self.design, table.rules
        if len(rules.terrain) >= SMALL_ALPHABET:
            return
        unused = [code for code in rules.terrain if code not in grid]
        marked = bool(rules.counted or self.layout.points)
        for spots, odds in ((_TO_START, 0.15 if marked else 0.7), (_TO_END, 0.15 if marked else 0.4)):
            name = f"{table.name} lone symbol at the {spots[0]}"
            if unused and design.happens(f"{name} is there", odds):
                place = np.unravel_index(canvas.spot(design.quirk(f"{name} spot", spots), self.rng), grid.shape)
                unused.remove(code := design.pick(name, unused))
                grid[place] = code

    def _place_markers(self, table: Cells, whole: Array, canvas: Canvas, margin: int) -> None:
        design, rules, taken = self.design, table.rules, np.zeros(whole.size, bool)
        # Those of which there is one get the ends of the way, and no other takes their place.
        for marker in sorted(
            (each for each in rules.markers if each.code in rules.counted), key=lambda each: each.high
        ):
            name = f"{table.name} {table.alphabet.symbol(marker.code)}"
            fewest, most = max(int(marker.fewest(self.values)), 0), min(int(marker.most(self.values)), canvas.wall.size)
            count = fewest
            if fewest < most and not design.happens(f"{name} is left out", 0.15 + 0.7 * (len(rules.pairs) > 3)):
                paired = any(marker.code in pair for pair in rules.pairs)
                count = most if paired else inks.parameter(design, name, max(fewest, 1), most, canvas.wall.size)
            if not (count := min(count, most)):
                continue
            row, col = np.divmod(self._places(canvas, name, count, alone=count == 1), canvas.wall.shape[1])
            row, col = row + margin, col + margin
            if marker.code in rules.doors:
                row, col = _on_the_border(row, col, *whole.shape)
            places = row * whole.shape[1] + col
            for _ in range(3 if count == 1 else 0):
                places = (places + taken[places]) % whole.size
            whole.flat[places[~taken[places]]], taken[places] = marker.code, True

    def _places(self, canvas: Canvas, name: str, count: int, alone: bool) -> Array:
        """On the flattened canvas."""
        design, rng = self.design, self.rng
        ways = ("scattered",) * 3 + ("crowded", "together", "along", "on the floor", "on the walls", "at the spots")
        way = "together" if alone else design.pick(f"{name} lies", ways)
        if way in ("together", "crowded"):
            spot = canvas.spot(design.quirk(f"{name} spot", _TO_END if self._placed % 2 else _TO_START), rng)
            self._placed += 1
            return np.full(count, spot) if way == "together" else np.resize(canvas.nearest(spot, count), count)
        if way == "at the spots":
            return rng.choice([canvas.spot(spot, rng) for spot in SPOTS], count)
        if way == "scattered":
            return rng.choice(canvas.wall.size, count, replace=count > canvas.wall.size)
        places = canvas.along(walls=way == "on the walls")
        places = places[np.linspace(0, len(places) - 1, count).astype(np.int64)]
        if way == "on the floor":
            return rng.permutation(places)
        return places[:: -1 if design.happens(f"{name} runs back", 0.5) else 1]

    def _coordinates(self, point: Point, name: str, count: int, alone: bool = False) -> dict[str, Array]:
        sides = [max(int(axis(self.values)), 1) for axis in point.axes]
        if self._board and list(point.axes) == list(self.layout.frame):
            (canvas, margin), stretched = self._board, False
        else:
            # A pattern of walls that a list must name one by one is only as large as that list is long.
            stretched = not self.design.happens("points keep together", 0.25)
            longest = LONGEST_UNDRAWN_SIDE if stretched else int((2 * max(count, 8)) ** 0.5)
            canvas, margin = canvas_of(self.design, "board", self.rng, *(min(side, longest) for side in sides)), 0
        place = list(np.divmod(self._places(canvas, name, count, alone), canvas.wall.shape[1]))
        for axis in (0, 1) if stretched else ():
            last = sides[axis] - 1
            place[axis] = np.minimum((place[axis] / max(canvas.wall.shape[axis] - 1, 1) * last).round(), last)
        line, col = (each.astype(np.int64) + margin for each in place)
        return dict(
            zip(point.coordinates, [*np.divmod(line, sides[1]), col] if sides[2:] else [line, col], strict=True)
        )

    def _fill(self, table: Lines, batch: Batch) -> None:
        design, array = self.design, batch.arrays[table.index]
        values, line = table.values(batch, array), np.arange(array.shape[1])
        placed: dict[str, Any] = {}
        for point in table.columns.points:
            placed |= self._coordinates(point, f"{table.name} {point.name}", len(line))
        for slot in table.columns.slots:
            name, alphabet = f"{table.name} {slot.name}", slot.alphabet
            if slot.name in placed:
                values[slot.name][:] = placed[slot.name]
                continue
            values[slot.name][:] = inks.numbers(design, name, self.rng, line[None], *alphabet.limits(values))
            if alphabet.words and alphabet.numbers:
                worded = self.rng.random(len(line)) < design.pick(f"{name} words", (0, 0.5, 0.5, 1))
                values[slot.name][:, worded] = self.rng.choice(alphabet.word_codes, int(worded.sum()))


def _on_the_border(row: Array, col: Array, height: int, width: int) -> tuple[Array, Array]:
    """The nearest cells of it."""
    side = np.argmin([row, height - 1 - row, col, width - 1 - col], axis=0)
    return np.choose(side, [0, height - 1, row, row]), np.choose(side, [col, col, 0, width - 1])


def full_size(fmt: Format, rng: Generator, count: int) -> Batch:
    """Any designs. Under a bound on a product there are several largest shapes, which take turns."""
    shapes = largest_shapes(fmt.layout)
    turns = (rng.integers(len(shapes)) + np.arange(count)) % len(shapes)
    cases = [Sketch(Design.any(rng), ANY_SIZE, turn).drawn(fmt) for turn in turns.tolist()]
    return Batch.join(cases or [Batch.of(fmt, [])])
