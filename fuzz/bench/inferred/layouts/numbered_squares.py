from gridfuzz import Case, Format, Grid, Line, Problem

FORMAT = Format(parts=[Line(N=(1, 50)), Grid("N", "N", ".*")], cases="count", output="Case #{case}: {answer}")


def oracle(case: Case) -> object:
    return max(line.count("*") for line in case.grid)


problem = Problem(name="numbered_squares", format=FORMAT, oracle=oracle, sample="2\n3\n*..\n.*.\n**.\n2\n..\n.*\n")
