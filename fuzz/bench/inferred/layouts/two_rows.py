from gridfuzz import Case, Format, Grid, Line, Problem

FORMAT = Format(parts=[Line(N=(1, 999)), Grid(2, "N", range(1, 101))], cases="count")


def oracle(case: Case) -> object:
    top, bottom = case.grid
    return max(sum(top[: turn + 1]) + sum(bottom[turn:]) for turn in range(case.width))


problem = Problem(name="two_rows", format=FORMAT, oracle=oracle, sample="2\n4\n3 1 20 4\n7 7 1 9\n1\n5\n6\n")
