"""Draws a design at a size: the header, the cells, the markers, the points and the lists."""

from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.random import Generator

from ..core.arrays import Array
from ..model.batch import Batch
from ..model.format import Format
from ..model.layout import Layout
from ..parts.designs import inks
from ..parts.designs.design import Design
from ..parts.designs.drawing import Drawing
from .fields import ANY_SIZE, largest_shapes, scaled
from .repair import repaired

Item = TypeVar("Item")


class Sketch(NamedTuple):
    design: Design
    # About the most cells that it may have. A design for a thin board has fewer.
    cells: int
    # One of the Format's largest shapes, to be filled whole, whatever sizes the design has.
    shape: int | None = None

    def drawn(self, fmt: Format) -> Batch:
        """The case that the design gives at this size; or no case, if it cannot be made to conform."""
        layout, design = fmt.layout, self.design
        rng = np.random.default_rng(int(design.share("chance") * 2**48))
        batch = Batch.blank(fmt, _with_parameters(layout, design, _sizes(layout, design, self.cells, self.shape), rng))
        drawing = Drawing(design, rng, batch.fields_of_first(), layout.frame)
        if layout.board:
            layout.board.sketch(batch, drawing)
        for point in layout.points:
            for name, coordinate in drawing.coordinates(point, point.name, 1, alone=True).items():
                batch.values[name][:] = coordinate
        for table in layout.off_board:
            table.sketch(batch, drawing)
        batch, conforming = repaired(batch, rng)
        return batch if conforming[0] else batch[:0]


def _sizes(layout: Layout, design: Design, cells: int, shape: int | None) -> Array:
    shapes = largest_shapes(layout)
    header = shapes[
        design.pick("shape", (0, 0, *range(len(shapes))), classic=0) if shape is None else shape, None
    ].copy()
    whole = layout.bulk(header)
    for name in layout.axes if shape is None else ():
        column, least = layout.columns[name], layout.headers.reach[name][0]
        # A short list is often the hard one, as with one fire on a large board.
        side = any(name in axis.names for axis in layout.frame)
        sizes = ("full",) * (8 if side else 4) + ("short", "few", "some")
        size = design.quirk(f"{name} is", sizes) if side else design.pick(f"{name} is", sizes, classic=0)
        if size == "some":
            header[0, column] = round(max(int(header[0, column]), 1) ** design.share(f"{name} size"))
        elif size != "full":
            few = max(least, 1) + int(3 * design.share(f"{name} size") ** 2) if size == "few" else -1
            header[0, column] = min(few, header[0, column]) if few > 0 else header[0, column] - 1
    header = scaled(layout, header, cells, whole)
    for table in layout.tables:
        table.proportion(layout.headers.values(header), design)
    return header


def _with_parameters(layout: Layout, design: Design, header: Array, rng: Generator) -> Array:
    headers = layout.headers
    values, cells = headers.values(header), int(layout.bulk(header)[0])
    coordinates = {name for point in layout.points for name in point.coordinates}
    for slot in layout.extras:
        low, high = (int(np.max(bound)) for bound in slot.alphabet.limits(values))
        if slot.alphabet.words and (not slot.alphabet.numbers or design.happens(f"{slot.name} is a word", 0.5)):
            values[slot.name][:] = design.pick(slot.name, slot.alphabet.word_codes)
        elif slot.name not in coordinates:
            values[slot.name][:] = inks.parameter(design, slot.name, low, max(low, high), cells)
    return headers.settled(header, rng)


def classics(layout: Layout, rng: Generator) -> list[Design]:
    """A design for each shape. Some shapes hurt only at full size, so no study of small cases would pick them.

    The patterns of a board are too many for that, and all show on a small one.
    """
    shapes = 0 if layout.frame else max(len(table.families) for table in layout.tables)
    return [Design(Design.any(rng).seed, turn=turn) for turn in range(shapes)]


def in_turn(one: Sequence[Item], other: Sequence[Item]) -> list[Item]:
    return [each for pair in zip_longest(one, other) for each in pair if each is not None]


def full_size(fmt: Format, rng: Generator, count: int) -> Batch:
    """Any designs. Under a bound on a product there are several largest shapes, which take turns."""
    shapes = largest_shapes(fmt.layout)
    turns = (rng.integers(len(shapes)) + np.arange(count)) % len(shapes)
    cases = [Sketch(Design.any(rng), ANY_SIZE, turn).drawn(fmt) for turn in turns.tolist()]
    return Batch.join(cases or [Batch.of(fmt, [])])
