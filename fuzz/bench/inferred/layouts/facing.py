from gridfuzz import At, Case, Format, Grid, Line, Problem

FORMAT = Format(
    parts=[Line(C=(1, 50), R=(1, 50)), Line(at=At(col_first=True, on="."), facing="NESW"), Grid("R", "C", ".#")],
    cases="eof",
)


def oracle(case: Case) -> object:
    (row, col), way, taken = case["at"], case["facing"], 0
    while True:
        r, c = row + (way == "S") - (way == "N"), col + (way == "E") - (way == "W")
        if (r, c) not in case.neighbours(row, col) or case.grid[r][c] == "#":
            return taken
        row, col, taken = r, c, taken + 1


problem = Problem(
    name="facing", format=FORMAT, oracle=oracle, sample="5 2\n4 1 W\n#....\n..#..\n2 3\n1 3 N\n.#\n..\n.#\n"
)
