"""A diagram as the shapes of an SVG picture. Places are complex numbers, in pixels."""

from collections import Counter
from typing import Any

from ..core.arrays import Array
from ..parts.table import Diagram

UNIT, MARGIN, VERTEX_RADIUS, POINT_RADIUS = 60, 45, 13, 4
# How far each further edge between two vertices bends out, and the length of an arrowhead.
BEND, HEAD = 26, 8


def drawing(diagram: Diagram, changed: Array | None) -> dict[str, Any]:
    """`changed` is a mask of the lines to mark."""

    def tint(line: int) -> str:
        return "changed" if changed is not None and line >= 0 and changed[line] else ""

    places, between, strokes = [complex(x, y) * UNIT for x, y, *_ in diagram.dots], Counter[frozenset[int]](), []
    for one, other, label, line in diagram.strokes:
        earlier = between[pair := frozenset((one, other))]
        between[pair] += 1
        bend = (earlier + 1) // 2 * (-1) ** (earlier + (one > other))
        shape = (
            _loop(places[one], earlier) if one == other else _curve(places[one], places[other], bend, diagram.directed)
        )
        strokes.append({"head": "", **shape, "label": label, "tint": tint(line)})
    dots = [
        {**_at(place), "label": label, "tint": tint(line)}
        for place, (*_, label, line) in zip(places, diagram.dots, strict=True)
    ]
    xs, ys = ([dot[axis] for dot in dots] for axis in "xy")
    box = [min(xs) - MARGIN, min(ys) - MARGIN, max(xs) - min(xs) + 2 * MARGIN, max(ys) - min(ys) + 2 * MARGIN]
    radius = POINT_RADIUS if diagram.plane else VERTEX_RADIUS
    return {"box": box, "dots": dots, "strokes": strokes, "plane": diagram.plane, "radius": radius}


def _curve(start: complex, end: complex, bend: int, directed: bool) -> dict[str, Any]:
    control = (start + end) / 2 + 1j * (end - start) / abs(end - start) * bend * BEND
    back = (control - end) / abs(control - end)
    tip = end + back * VERTEX_RADIUS
    head = _points(tip, tip + back * HEAD * (1 + 0.4j), tip + back * HEAD * (1 - 0.4j)) if directed else ""
    # Short of the middle, where the labels of edges that cross would meet.
    label = 0.58**2 * start + 2 * 0.58 * 0.42 * control + 0.42**2 * end
    return {"path": f"M{_points(start)} Q{_points(control, tip)}", "head": head, **_at(label)}


def _loop(place: complex, earlier: int) -> dict[str, Any]:
    out = -45j * 1j ** (1.3 * earlier)
    return {
        "path": f"M{_points(place)} C{_points(place + out * (1 + 0.7j), place + out * (1 - 0.7j), place)}",
        **_at(place + 0.75 * out),
    }


def _at(place: complex) -> dict[str, Any]:
    return {"x": round(place.real), "y": round(place.imag)}


def _points(*places: complex) -> str:
    return " ".join(f"{place.real:.1f},{place.imag:.1f}" for place in places)
