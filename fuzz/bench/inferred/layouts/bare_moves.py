from gridfuzz import Case, Format, Grid, Line, Problem, Row, Unstated

FORMAT = Format(
    parts=[
        Line(R=(3, 99), C=(3, 99)),
        Grid("R", "C", ".#@", counts={"@": 1}, border="#"),
        Unstated(M=(1, 999)),
        Row("moves", "M", "UDLR"),
    ],
    terminator="0 0",
)


def oracle(case: Case) -> object:
    row, col = case.find("@")
    for move in case["moves"]:
        r, c = row + (move == "D") - (move == "U"), col + (move == "R") - (move == "L")
        if (r, c) in case.neighbours(row, col) and case.grid[r][c] != "#":
            row, col = r, c
    return row + 1, col + 1


problem = Problem(
    name="bare_moves",
    format=FORMAT,
    oracle=oracle,
    sample="4 5\n#####\n#@..#\n#.#.#\n#####\nRRDULL\n3 4\n####\n#.@#\n####\nLDU\n0 0\n",
)
