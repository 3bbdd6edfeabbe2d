"""POJ 1321, the chessboard problem. We read "no extra blank rows or columns" as a promise about the text alone."""

from collections import Counter

from gridfuzz import Case, Format, Problem

FORMAT = Format(header={"n": (1, 8), "k": (1, "n")}, rows="n", cols="n", cells=".#", terminator="-1 -1")


def placements(case: Case) -> int:
    """Row by row, the ways to have used each set of columns."""
    ways = Counter([frozenset[int]()])
    for line in case.grid:
        for used, count in list(ways.items()):
            for col, cell in enumerate(line):
                if cell == "#" and col not in used:
                    ways[used | {col}] += count
    return sum(count for used, count in ways.items() if len(used) == case["k"])


problem = Problem(
    name="poj1321",
    title="The chessboard problem",
    statement="Count the ways to put k identical pieces on the squares #, with no two in one row or one column.",
    format=FORMAT,
    oracle=placements,
    sample="3 2\n##.\n.#.\n..#\n-1 -1\n",
    memory_limit=10,
)
