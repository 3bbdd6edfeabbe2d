"""HDU 1026, Ignatius and the Princess I. As in its sample, a monster on the target is fought too."""

import heapq
import re
from itertools import pairwise

from gridfuzz import Better, Case, Format, Grid, Line, Problem, Tokens, Wrong

MAZE = Grid("N", "M", ".X123456789", fixed={(0, 0): ".", (-1, -1): ".123456789"})
HOPELESS = "God please help our poor hero."
Cell = tuple[int, ...]


def quickest(case: Case) -> list[Cell]:
    """A cell costs the same from every side, so the first way into it is the best."""
    waiting, entered = list[tuple[int, list[Cell]]]([(0, [(0, 0)])]), {(0, 0)}
    while waiting and waiting[0][1][-1] != (case.height - 1, case.width - 1):
        seconds, route = heapq.heappop(waiting)
        for row, col in case.neighbours(*route[-1]):
            if (cell := case.grid[row][col].replace(".", "0")) != "X" and (row, col) not in entered:
                entered.add((row, col))
                heapq.heappush(waiting, (seconds + 1 + int(cell), [*route, (row, col)]))
    return waiting[0][1] if waiting else []


def told(case: Case, route: list[Cell]) -> str:
    acts = []
    for (a, b), (r, c) in pairwise(route):
        acts += [f"({a},{b})->({r},{c})", *[f"FIGHT AT ({r},{c})"] * int(case.grid[r][c].replace(".", "0"))]
    first = f"It takes {len(acts)} seconds to reach the target position, let me show you the way."
    return first + "".join(f"\n{n}s:{act}" for n, act in enumerate(acts, 1)) if acts else HOPELESS


def check(case: Case, output: Tokens, answer: Tokens) -> None:
    right, said = list(answer), [output.word() for _ in iter(output.peek, "FINISH")]
    route: list[Cell] = [(0, 0), *((int(r), int(c)) for r, c in re.findall(r"->\((\d+),(\d+)\)", " ".join(said)))]
    if any(cell not in case.neighbours(*last) or case.grid[cell[0]][cell[1]] == "X" for last, cell in pairwise(route)):
        raise Wrong("a move enters a trap, or no neighbouring cell", route)
    if said != told(case, route * (route[-1] == (case.height - 1, case.width - 1))).split():
        raise Wrong("its text does not tell a way to the target, second by second", route)
    if said[0] == "It" and (right[0] == "God" or int(said[2]) < int(right[2])):
        raise Better
    if said[:3] != right[:3]:
        raise Wrong(f"the quickest way takes {right[2]} seconds", route)


problem = Problem(
    name="hdu1026",
    title="Ignatius and the Princess I",
    statement="X is a trap, and a digit a fight of so many seconds. Tell a quickest way from corner to corner.",
    format=Format(parts=[Line(N=(2, 100), M=(2, 100)), MAZE], cases="eof", output="{answer}\nFINISH"),
    oracle=lambda case: told(case, quickest(case)),
    checker=check,
    route=quickest,
    sample="2 3\n.2.\n1X1\n2 2\n.X\nX.\n",
    memory_limit=32,
)
