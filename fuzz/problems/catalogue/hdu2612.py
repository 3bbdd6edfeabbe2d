"""HDU 2612, Find a way. The statement forbids only #, so we let each walk through the other's start, and a shop."""

from gridfuzz import Case, Format, Problem

FORMAT = Format(
    header={"n": (2, 200), "m": (2, 200)},
    rows="n",
    cols="m",
    cells=".#YM@",
    counts={"Y": 1, "M": 1, "@": (1, None)},
    cases="eof",
)
Cell = tuple[int, ...]


def distances(case: Case, start: Cell) -> dict[Cell, int]:
    steps, waiting = {start: 0}, [start]
    for here in waiting:
        for row, col in case.neighbours(*here):
            if case.grid[row][col] != "#" and (row, col) not in steps:
                steps[row, col] = steps[here] + 1
                waiting.append((row, col))
    return steps


def can_meet(case: Case) -> bool:
    return {"M", "@"} <= {case.grid[row][col] for row, col in distances(case, case.find("Y"))}


def meeting(case: Case) -> list[Cell]:
    """From Y to the best shop, and on from there to M."""
    one, other = (distances(case, case.find(who)) for who in "YM")
    shop = min((cell for cell in one if case.grid[cell[0]][cell[1]] == "@"), key=lambda cell: one[cell] + other[cell])
    to_y, to_m = [shop], [shop]
    for steps, route in ((one, to_y), (other, to_m)):
        while steps[route[-1]]:
            route.append(next(cell for cell in case.neighbours(*route[-1]) if steps.get(cell) == steps[route[-1]] - 1))
    return to_y[::-1] + to_m[1:]


problem = Problem(
    name="hdu2612",
    title="Find a way",
    statement="Y and M meet at a shop @, and some shop lets them. A step takes 11 minutes. Print their least total.",
    format=FORMAT,
    legal=can_meet,
    oracle=lambda case: 11 * (len(meeting(case)) - 1),
    route=meeting,
    sample="2 4\nY.#@\n@..M\n",
    memory_limit=32,
)
