from gridfuzz import Case, Format, Grid, Line, Problem, Row

FORMAT = Format(
    parts=[Line(R=(1, 99), C=(1, 99), M=(1, 999)), Grid("R", "C", ".#@", counts={"@": 1}), Row("moves", "M", "UDLR")]
)


def oracle(case: Case) -> object:
    row, col = case.find("@")
    for move in case["moves"]:
        r, c = row + (move == "D") - (move == "U"), col + (move == "R") - (move == "L")
        if (r, c) in case.neighbours(row, col) and case.grid[r][c] != "#":
            row, col = r, c
    return row + 1, col + 1


problem = Problem(name="counted_moves", format=FORMAT, oracle=oracle, sample="3 4 7\n.#..\n.@.#\n....\nRRDLLUU\n")
