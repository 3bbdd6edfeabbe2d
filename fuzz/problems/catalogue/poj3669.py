"""POJ 3669, Meteor Shower. Only the meteors are bound to 300: Bessie may walk past it. Pictures have X downward."""

from math import inf

from gridfuzz import At, Case, Format, Line, Lines, Problem

FORMAT = Format(parts=[Line(M=(1, 50_000)), Lines("meteors", "M", at=At(301, 301, base=0), T=(0, 1000))])
Cell = tuple[int, ...]


def around(x: int, y: int) -> list[Cell]:
    return [cell for cell in ((x + 1, y), (x, y + 1), (x - 1, y), (x, y - 1)) if min(cell) >= 0]


def escape(case: Case) -> list[Cell]:
    """Empty if there is none. Waiting never helps, since points are only ever destroyed."""
    destroyed: dict[Cell, float] = {}
    for place, time in case["meteors"]:
        for cell in (place, *around(*place)):
            destroyed[cell] = min(time, destroyed.get(cell, inf))
    before: dict[Cell, Cell] = {(0, 0): ()}
    waiting: list[tuple[Cell, int]] = [((0, 0), 0)] if destroyed.get((0, 0), inf) > 0 else []
    for here, time in waiting:
        if here not in destroyed:
            route = [here]
            while before[route[-1]]:
                route.append(before[route[-1]])
            return route[::-1]
        for cell in around(*here):
            if cell not in before and time + 1 < destroyed.get(cell, inf):
                before[cell] = here
                waiting.append((cell, time + 1))
    return []


problem = Problem(
    name="poj3669",
    title="Meteor Shower",
    statement="From time T on, a meteor's point and its four neighbours are destroyed. Bessie starts at (0, 0) at "
    "time 0, takes a step a second, and keeps to points with no negative coordinate. Print the earliest time at "
    "which she can be on a point that is never destroyed, or -1.",
    format=FORMAT,
    oracle=lambda case: len(escape(case)) - 1,
    route=escape,
    sample="3\n0 0 2\n2 0 1\n0 3 4\n",
    memory_limit=64,
)
