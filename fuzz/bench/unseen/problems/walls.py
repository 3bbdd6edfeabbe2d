from gridfuzz import Case, Format, Problem

HEADER = {"R": (1, 100), "C": (1, 100), "K": (0, 10_000)}


def fewest_steps(case: Case) -> int:
    """For each number of steps in turn, the fewest walls by which each cell can be reached."""
    walls = {case.find("S"): 0}
    changed, goal, steps = dict(walls), case.find("G"), 0
    while changed and goal not in walls:
        last, changed, steps = changed, {}, steps + 1
        for here, broken in last.items():
            for row, col in case.neighbours(*here):
                if (more := broken + (case.grid[row][col] == "#")) < walls.get((row, col), case["K"] + 1):
                    walls[row, col] = changed[row, col] = more
    return steps if goal in walls else -1


problem = Problem(
    name="walls",
    statement="Print the fewest steps from S to G that enter at most K walls #, or -1.",
    format=Format(header=HEADER, rows="R", cols="C", cells=".#SG", counts={"S": 1, "G": 1}),
    oracle=fewest_steps,
)
