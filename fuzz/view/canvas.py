"""One case laid out for drawing: its layers and grids side by side, with the points of its input marked."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from ..model.alphabet import Symbol
from ..model.arrays import Array
from ..model.batch import Batch
from ..model.case import Cell
from ..model.parts.columns import Point
from ..model.parts.grids import Cells
from ..model.parts.line import Line
from .roles import GAP, role

# A board that only points lie on is drawn whole up to this side, and otherwise around its points.
WHOLE_FRAME = 16
MOST_NUMBERED_LINES, MOST_LISTED_LINES, MOST_LISTED_BYTES = 99, 8, 100


@dataclass
class Canvas:
    """Places on it are (row, col). Where no panel lies, the role is GAP."""

    symbols: list[list[Symbol]] = field(default_factory=list)
    roles: list[list[str]] = field(default_factory=list)
    marks: dict[Cell, str] = field(default_factory=dict)
    titles: dict[Cell, str] = field(default_factory=dict)
    # For each layer of the board: the place of its first drawn cell, that cell, and the rows and columns drawn.
    panels: list[tuple[Cell, Cell, Cell]] = field(default_factory=list)

    def place(self, cell: Cell) -> Cell | None:
        """Of a cell of the board, if it is drawn."""
        *layer, row, col = cell
        if not 0 <= (index := sum(layer)) < len(self.panels):
            return None
        (top, left), (first_row, first_col), (rows, cols) = self.panels[index]
        drawn = 0 <= row - first_row < rows and 0 <= col - first_col < cols
        return (top + row - first_row, left + col - first_col) if drawn else None


def canvas_of(case: Batch, route: Sequence[Cell], largest: int, width: int) -> Canvas | None:
    """None if a side is past `largest`. Panels go on below once they are `width` cells wide."""
    layout, canvas, panels = case.layout, Canvas(), list[tuple[str, Cells | None, Array]]()
    grids = [table for table in layout.tables if isinstance(table, Cells) and len(table.axes) > 1]
    origin: Cell = (0, 0)
    if layout.frame and not layout.board:
        origin, sides = _window(case, route)
        if max(sides) > largest:
            return None
        panels.append((f"from {origin}, counted from 0" * any(origin), None, np.zeros(sides, np.uint8)))
    for table in grids:
        layers = np.split(case.board(0, table.index), int(np.max(table.axes[0](case.values))) if table.axes[2:] else 1)
        for number, layer in enumerate(layers, 1):
            panels.append((f"layer {number}" if table.axes[2:] else table.name * (len(grids) > 1), table, layer))
    if (
        any(max(codes.shape) > largest for _, _, codes in panels)
        or sum(each[2].size for each in panels) > 2 * largest**2
    ):
        return None
    titled = any(title for title, _, _ in panels)
    top, left = int(titled), 0
    for title, owner, codes in panels:
        if left and left + codes.shape[1] > width:
            top, left = len(canvas.roles) + titled, 0
        _paste(canvas, (top, left), owner, codes)
        canvas.titles |= {(top - 1, left): title} if title else {}
        canvas.panels += [((top, left), origin, codes.shape)] * (owner is layout.board)
        left += max(codes.shape[1] + 1, 3 * titled)
    labels = defaultdict(list)
    for label, cell in _points(case):
        labels[canvas.place(cell)].append(label)
    canvas.marks = {place: each[0] + "+" * (len(set(each)) > 1) for place, each in labels.items() if place}
    return canvas


def fields_in_words(case: Batch) -> list[str]:
    """Each as the input has it."""
    said = []
    for part in case.layout.parts:
        for name, each in part.columns.fields.items() if isinstance(part, Line) else ():
            if isinstance(each, Point):
                written = (str(case.values[coordinate][0] + each.at.base) for coordinate in each.coordinates)
                said.append(f"{name}=({', '.join(list(written)[:: 1 - 2 * each.at.col_first])})")
            else:
                said.append(f"{name}={each.alphabet.symbol(int(case.values[name][0]))}")
    return said


def other_parts(case: Batch) -> list[str]:
    """The rows and lists, which are not drawn, as lines of text."""
    said = []
    for table in (table for table in case.layout.tables if len(table.axes) == 1 and table.name):
        lines = table.text(case.cropped()).tobytes().replace(b"\0", b"").decode().splitlines()
        shown = [
            line[:MOST_LISTED_BYTES] + "..." * (len(line) > MOST_LISTED_BYTES) for line in lines[:MOST_LISTED_LINES]
        ]
        if isinstance(table, Cells):
            said.append(f"{table.name}: {''.join(shown)}")
        else:
            said += [f"{table.name} {number}: {line}" for number, line in enumerate(shown, 1)]
            said += [f"and {len(lines) - len(shown):,} more {table.name}"] * (len(lines) > len(shown))
    return said


def _points(case: Batch) -> Iterator[tuple[str, Cell]]:
    """A field's point bears its initial. One in a list bears its line's number, and the initial if there are others."""
    on_frame = [
        (table, point) for table, point in case.layout.all_points if list(point.axes) == list(case.layout.frame)
    ]
    initials = [point.name[0] for _, point in on_frame]
    for table, point in on_frame:
        initial = point.name[0] if initials.count(point.name[0]) == 1 else point.name[0] + point.name[-1]
        values = table.values(case, case.board(0, table.index)[None]) if table else case.values
        cells = list(zip(*(values[name].ravel().tolist() for name in point.coordinates), strict=True))
        for number, cell in enumerate(cells, 1):
            numbered = table and len(cells) <= MOST_NUMBERED_LINES
            yield f"{number}{initial * (len(on_frame) > 1)}" if numbered else initial, cell


def _window(case: Batch, route: Sequence[Cell]) -> tuple[Cell, Cell]:
    """The first cell to draw, and the rows and columns."""
    sides = np.array([int(np.max(axis(case.values))) for axis in case.layout.frame])
    cells = np.array([cell for _, cell in _points(case)] + [cell for cell in route if min(cell) >= 0] or [(0, 0)])
    first = np.where(cells.max(axis=0) < WHOLE_FRAME, 0, np.maximum(cells.min(axis=0) - 1, 0))
    end = np.where(sides <= WHOLE_FRAME, sides, np.minimum(cells.max(axis=0) + 2, sides))
    return tuple(first.tolist()), tuple((np.maximum(end, cells.max(axis=0) + 1) - first).tolist())


def _paste(canvas: Canvas, corner: Cell, table: Cells | None, codes: Array) -> None:
    top, left = corner
    width = max(len(canvas.roles[0]) if canvas.roles else 0, left + codes.shape[1])
    for _ in range(len(canvas.roles), top + len(codes)):
        canvas.roles.append([])
        canvas.symbols.append([])
    for symbols, roles in zip(canvas.symbols, canvas.roles, strict=True):
        symbols += [""] * (width - len(symbols))
        roles += [GAP] * (width - len(roles))
    for row, line in enumerate(codes.tolist(), top):
        span = slice(left, left + len(line))
        canvas.symbols[row][span] = [table.alphabet.symbol(code) if table else "" for code in line]
        canvas.roles[row][span] = [role(table.rules, code) if table else "floor" for code in line]
