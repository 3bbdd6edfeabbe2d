from collections import deque

from gridfuzz import Case, Format, Problem

FORMAT = Format(header={"R": (1, 700), "C": (1, 700)}, rows="R", cols="C", cells=".#SG", counts={"S": 1, "G": 1})


def fewest_turns(case: Case) -> int:
    """A state is a cell, and whether the line through it is upright."""
    waiting, seen = deque((0, *case.find("S"), upright) for upright in (0, 1)), set[tuple[int, ...]]()
    while waiting:
        turns, row, col, upright = waiting.popleft()
        if case.grid[row][col] == "G":
            return turns
        if (row, col, upright) not in seen:
            seen.add((row, col, upright))
            waiting.append((turns + 1, row, col, 1 - upright))
            for r, c in case.neighbours(row, col):
                if (c == col) == upright and case.grid[r][c] != "#":
                    waiting.appendleft((turns, r, c, upright))
    return -1


problem = Problem(
    name="turns", statement="Print the fewest turns on a way from S to G, or -1.", format=FORMAT, oracle=fewest_turns
)
