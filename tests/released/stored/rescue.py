"""HDU 1242, Rescue: cases until the end of the file, characters, and a sentence for an answer."""

import heapq

from gridfuzz import Case, Format, Problem

FORMAT = Format(
    header={"N": (1, 200), "M": (1, 200)},
    rows="N",
    cols="M",
    cells=".#xra",  # road, wall, guard, friend, Angel
    counts={"r": (1, None), "a": 1},
    cases="eof",
    words={None: "Poor ANGEL has to stay in the prison all his life."},
)


def quickest(case: Case) -> int | None:
    """A step takes one minute, and a guard one more. Searching from Angel finds the nearest friend."""
    waiting, settled = [(0, case.find("a"))], set()
    while waiting:
        minutes, (row, col) = heapq.heappop(waiting)
        if case.grid[row][col] == "r":
            return minutes
        if (row, col) not in settled:
            settled.add((row, col))
            for r, c in case.neighbours(row, col):
                if case.grid[r][c] != "#":
                    heapq.heappush(waiting, (minutes + 1 + (case.grid[r][c] == "x"), (r, c)))
    return None


problem = Problem(
    name="rescue",
    statement="Print the fewest minutes in which a friend r reaches Angel a. A step takes 1, and a guard x 1 more.",
    format=FORMAT,
    oracle=quickest,
    sample="2 4\nrx.a\n.##.\n1 3\nr#a\n",
    memory_limit=32,
)
