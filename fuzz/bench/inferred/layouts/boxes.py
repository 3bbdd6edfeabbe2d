from gridfuzz import Case, Format, Layers, Line, Problem

FORMAT = Format(parts=[Line(C=(1, 30), R=(1, 30), L=(1, 30)), Layers("L", "R", "C", range(-1, 2))])


def oracle(case: Case) -> object:
    return max(sum(line.count(1) for line in layer) for layer in case.grid)


problem = Problem(
    name="boxes",
    format=FORMAT,
    oracle=oracle,
    sample="4 3 2\n0 0 -1 0\n0 1 0 0\n0 0 0 0\n-1 0 0 1\n0 0 0 0\n1 0 -1 0\n",
)
