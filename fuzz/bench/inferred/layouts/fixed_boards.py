from gridfuzz import Case, Format, Grid, Problem

FORMAT = Format(parts=[Grid(4, 4, "bw")], cases="count", gap=True)


def oracle(case: Case) -> object:
    return sum(line == line[::-1] for line in case.grid)


problem = Problem(
    name="fixed_boards", format=FORMAT, oracle=oracle, sample="2\nbwwb\nbbwb\nbwwb\nbwww\n\nwwww\nbbww\nwbbw\nbwbw\n"
)
