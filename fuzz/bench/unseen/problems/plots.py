from gridfuzz import Case, Format, Grid, Line, Problem


def plots(case: Case) -> int:
    heights, total = [0] * case.width, 0
    for line in case.grid:
        heights = [(height + 1) * (cell == ".") for height, cell in zip(heights, line, strict=True)]
        # For each lower column to the left: its place, its height, and the plots that end there.
        lower = [(-1, -1, 0)]
        for col, height in enumerate(heights):
            while lower[-1][1] >= height:
                lower.pop()
            lower.append((col, height, lower[-1][2] + (col - lower[-1][0]) * height))
            total += lower[-1][2]
    return total


problem = Problem(
    name="plots",
    statement="Print how many rectangles of cells hold no tree (*).",
    format=Format(
        parts=[Line(R=(1, 3000), C=(1, 3000)), Grid("R", "C", ".*")],
        where="R*C <= 400000",
        cases="count",
        max_cases=100,
        total={"R*C": 400_000},
    ),
    oracle=plots,
)
