from gridfuzz import Case, Format, Line, Problem, Row

FORMAT = Format(parts=[Line(R=(1, 99), C=(1, 99)), Row("rows", "R", (0, "C")), Row("cols", "C", (0, "R"))])


def oracle(case: Case) -> object:
    left = list(case["cols"])
    for wanted in case["rows"]:
        left = [each - (place < wanted) for place, each in enumerate(sorted(left, reverse=True))]
    return "no" if any(left) else "yes"


problem = Problem(name="margins", format=FORMAT, oracle=oracle, sample="3 4\n2 4 1\n3 1 2 1\n")
