from gridfuzz import At, Case, Format, Grid, Line, Problem

WAYS = {">": (0, 1), "<": (0, -1), "v": (1, 0), "^": (-1, 0)}


def resting_place(case: Case) -> str:
    (row, col), steps = case["start"], case["K"]
    reached: dict[tuple[int, int], int] = {}
    while (row, col) not in reached and len(reached) < steps:
        reached[row, col] = len(reached)
        down, right = WAYS[case.grid[row][col]]
        row, col = row + down, col + right
        if not (0 <= row < case.height and 0 <= col < case.width):
            return f"falls {len(reached)}"
    if len(reached) < steps:
        lead = reached[row, col]
        row, col = list(reached)[lead + (steps - lead) % (len(reached) - lead)]
    return f"{row + 1} {col + 1}"


problem = Problem(
    name="belts",
    statement="Each second a parcel moves one cell along the arrow under it. Print where it is after K seconds, "
    "or `falls` and the second at which it leaves the board.",
    format=Format(parts=[Line(R=(1, 500), C=(1, 500), K=(1, 10**15)), Grid("R", "C", "><v^"), Line(start=At())]),
    oracle=resting_place,
)
