from gridfuzz import At, Case, Format, Line, Lines, Problem

FORMAT = Format(parts=[Line(N=(1, 10**5), K=(1, 999)), Lines("rooks", "K", at=At("N", "N"), distinct=True)])


def oracle(case: Case) -> object:
    rows, cols = (len(set(each)) for each in zip(*case["rooks"], strict=True))
    return (case["N"] - rows) * (case["N"] - cols)


problem = Problem(name="rooks", format=FORMAT, oracle=oracle, sample="5 3\n1 1\n3 1\n2 5\n")
