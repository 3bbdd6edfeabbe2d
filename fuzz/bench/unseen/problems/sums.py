from itertools import accumulate

from gridfuzz import At, Case, Format, Grid, Line, Lines, Problem

SIZES = Line(R=(1, 500), C=(1, 500), Q=(1, 50_000))


def sums(case: Case) -> str:
    before = [[0] * (case.width + 1)]
    for line in case.grid:
        before.append([above + beside for above, beside in zip(before[-1], accumulate(line, initial=0), strict=True)])
    answers = []
    for corners in case["queries"]:
        (top, bottom), (left, right) = map(sorted, zip(*corners, strict=True))
        answers.append(
            before[bottom + 1][right + 1] - before[top][right + 1] - before[bottom + 1][left] + before[top][left]
        )
    return "\n".join(map(str, answers))


problem = Problem(
    name="sums",
    statement="For each query print the sum of the rectangle that has these two cells for opposite corners.",
    format=Format(parts=[SIZES, Grid("R", "C", range(10_001)), Lines("queries", "Q", a=At(), b=At())]),
    oracle=sums,
)
