from itertools import product
from string import ascii_lowercase

from gridfuzz import Case, Format, Problem


def climbs(case: Case) -> int:
    grid, ending = case.grid, dict[tuple[int, ...], int]()
    for row, col in sorted(product(range(case.height), range(case.width)), key=lambda cell: grid[cell[0]][cell[1]]):
        ending[row, col] = 1 + sum(ending[r, c] for r, c in case.neighbours(row, col) if grid[r][c] < grid[row][col])
    return sum(ending.values()) % (10**9 + 7)


problem = Problem(
    name="climbs",
    statement="Count the paths of one cell or more along which the letters strictly rise, modulo 1,000,000,007.",
    format=Format(header={"R": (1, 300), "C": (1, 300)}, rows="R", cols="C", cells=ascii_lowercase),
    oracle=climbs,
)
