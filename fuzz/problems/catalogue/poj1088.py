"""POJ 1088, Skiing."""

from gridfuzz import Case, Format, Problem

FORMAT = Format(header={"R": (1, 100), "C": (1, 100)}, rows="R", cols="C", cells=range(10_001))


def longest_run(case: Case) -> list[tuple[int, ...]]:
    """The cells of a longest strictly downhill run."""
    height: dict[tuple[int, ...], int] = {(r, c): n for r, line in enumerate(case.grid) for c, n in enumerate(line)}
    length: dict[tuple[int, ...], int] = {(): 0}
    onward = {}
    for cell in sorted(height, key=height.__getitem__):
        lower = [other for other in case.neighbours(*cell) if height[other] < height[cell]]
        onward[cell] = max(lower, key=length.__getitem__, default=())
        length[cell] = 1 + length[onward[cell]]
    run = [max(length, key=length.__getitem__)]
    while onward[run[-1]]:
        run.append(onward[run[-1]])
    return run


problem = Problem(
    name="skiing",
    title="Skiing",
    statement="Print the number of cells on the longest run that goes strictly downhill between adjacent cells.",
    format=FORMAT,
    oracle=lambda case: len(longest_run(case)),
    route=longest_run,
    sample="2 3\n9 8 1\n4 5 7\n",
    memory_limit=64,
)
