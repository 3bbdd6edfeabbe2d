"""POJ 3083, Children of the Candy Corn. We read "separated by a wall" as: S and E do not share a side."""

from gridfuzz import Case, Format, Grid, Line, Problem

MAZE = Grid("h", "w", ".#SE", counts={"S": 1, "E": 1}, border="#", doors="SE")
FORMAT = Format(parts=[Line(w=(3, 40), h=(3, 40)), MAZE], cases="count")
Cell = tuple[int, ...]


def shortest(case: Case) -> list[Cell]:
    """Empty if there is no way."""
    before: dict[Cell, Cell] = {case.find("S"): ()}
    waiting = list(before)
    for here in waiting:
        for row, col in case.neighbours(*here):
            if case.grid[row][col] != "#" and (row, col) not in before:
                before[row, col] = here
                waiting.append((row, col))
    route = [case.find("E")] if case.find("E") in before else []
    while route and before[route[-1]]:
        route.append(before[route[-1]])
    return route[::-1]


def along_wall(case: Case, hand: int) -> int:
    """The squares visited with the left hand (1) or the right (-1) on the wall."""
    (row, col), (next_row, next_col), *_ = shortest(case)
    down, right, squares = next_row - row, next_col - col, 1
    while case.grid[row][col] != "E":
        down, right = -hand * right, hand * down
        while case.grid[row + down][col + right] == "#":
            down, right = hand * right, -hand * down
        row, col, squares = row + down, col + right, squares + 1
    return squares


problem = Problem(
    name="poj3083",
    title="Children of the Candy Corn",
    statement="E can be reached from S, and is not beside it. Print how many squares, with repeats, are visited from "
    "S to E by keeping the left hand on the wall; by keeping the right hand on it; and on a shortest way.",
    format=FORMAT,
    legal=lambda case: len(shortest(case)) > 2,
    oracle=lambda case: (along_wall(case, 1), along_wall(case, -1), len(shortest(case))),
    route=shortest,
    sample="1\n5 4\n#####\n#...#\nS.#.#\n###E#\n",
    memory_limit=64,
)
