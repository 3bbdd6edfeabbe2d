"""POJ 1088, Skiing: one case a file, and cells that are numbers in a wide range."""

from gridfuzz import Case, Format, Problem

FORMAT = Format(header={"R": (1, 100), "C": (1, 100)}, rows="R", cols="C", cells=range(10_001), cases="one")


def longest_run(case: Case) -> list[tuple[int, int]]:
    """The cells of a longest strictly downhill run."""
    height = {(row, col): cell for row, line in enumerate(case.grid) for col, cell in enumerate(line)}
    length, onward = {}, {}
    for cell in sorted(height, key=height.__getitem__):
        lower = [other for other in case.neighbours(*cell) if height[other] < height[cell]]
        onward[cell] = max(lower, key=length.__getitem__, default=None)
        length[cell] = 1 + length.get(onward[cell], 0)
    run = [max(length, key=length.__getitem__)]
    while onward[run[-1]]:
        run.append(onward[run[-1]])
    return run


problem = Problem(
    name="skiing",
    statement="Print the number of cells on the longest run that goes strictly downhill between adjacent cells.",
    format=FORMAT,
    oracle=lambda case: len(longest_run(case)),
    route=longest_run,
    sample="2 3\n9 8 1\n4 5 7\n",
    memory_limit=64,
)
