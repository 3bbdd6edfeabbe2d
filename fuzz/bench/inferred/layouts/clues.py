from gridfuzz import Case, Format, Problem

FORMAT = Format(header={"R": (1, 20), "C": (1, 20)}, rows="R", cols="C", cells=[".", range(1, 100)])


def oracle(case: Case) -> object:
    return max(sum(cell for cell in line if cell != ".") for line in case.grid)


problem = Problem(name="clues", format=FORMAT, oracle=oracle, sample="2 3\n. 12 .\n7 . 40\n")
