"""POJ 2251, Dungeon Master. A blank line follows every level, the last one too."""

from gridfuzz import Blank, Case, Format, Layers, Line, Problem

FORMAT = Format(
    parts=[
        Line(L=(1, 30), R=(1, 30), C=(1, 30)),
        Layers("L", "R", "C", ".#SE", counts={"S": 1, "E": 1}, gap=True),
        Blank(),
    ],
    terminator="0 0 0",
)
Cell = tuple[int, ...]


def escape(case: Case) -> list[Cell]:
    """Empty if there is none."""
    before: dict[Cell, Cell] = {case.find("S"): ()}
    waiting = list(before)
    for here in waiting:
        for level, row, col in case.neighbours(*here):
            if case.grid[level][row][col] != "#" and (level, row, col) not in before:
                before[level, row, col] = here
                waiting.append((level, row, col))
    route = [case.find("E")] if case.find("E") in before else []
    while route and before[route[-1]]:
        route.append(before[route[-1]])
    return route[::-1]


problem = Problem(
    name="poj2251",
    title="Dungeon Master",
    statement='A step to one of six neighbours takes a minute, and # is rock. Print "Escaped in x minute(s)." with '
    'the fewest minutes from S to E, or "Trapped!".',
    format=FORMAT,
    oracle=lambda case: f"Escaped in {len(route) - 1} minute(s)." if (route := escape(case)) else "Trapped!",
    route=escape,
    sample="2 2 3\nS#E\n.##\n\n#..\n..#\n\n1 1 3\nS#E\n\n0 0 0\n",
    memory_limit=64,
)
