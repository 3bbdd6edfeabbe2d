from gridfuzz import At, Case, Format, Grid, Line, Lines, Problem

FORMAT = Format(
    parts=[
        Line(R=(1, 99), C=(1, 99), Q=(1, 99)),
        Grid("R", "C", range(1, 1001)),
        Lines("queries", "Q", a=At(), b=At(), where="a.row <= b.row and a.col <= b.col"),
    ]
)


def oracle(case: Case) -> object:
    sums = (sum(sum(line[a[1] : b[1] + 1]) for line in case.grid[a[0] : b[0] + 1]) for a, b in case["queries"])
    return "\n".join(map(str, sums))


problem = Problem(
    name="rectangles",
    format=FORMAT,
    oracle=oracle,
    sample="3 4 3\n5 12 7 1\n9 3 30 4\n8 8 2 6\n1 1 2 2\n2 2 3 4\n3 1 3 1\n",
)
