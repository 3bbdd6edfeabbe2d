from gridfuzz import Case, Format, Grid, Line, Problem

FORMAT = Format(
    parts=[
        Line(R=(1, 50), C=(1, 50)),
        Grid("R", "C", ".#"),
        Line(H=(1, 50), W=(1, 50)),
        Grid("H", "W", ".#", name="pattern"),
    ]
)


def oracle(case: Case) -> object:
    tall, wide = case["H"], case["W"]
    corners = [(r, c) for r in range(case.height) for c in range(case.width)]
    return sum([line[c : c + wide] for line in case.grid[r : r + tall]] == case["pattern"] for r, c in corners)


problem = Problem(name="pattern", format=FORMAT, oracle=oracle, sample="3 5\n#.#.#\n.#.#.\n#.#..\n2 2\n#.\n.#\n")
