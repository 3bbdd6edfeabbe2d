from gridfuzz import At, Case, Format, Grid, Line, Problem

FORMAT = Format(
    parts=[Line(R=(1, 99), C=(1, 99)), Grid("R", "C", range(2)), Line(a=At(on=[0], base=0), b=At(on=[0], base=0))]
)


def steps(case: Case, start: tuple[int, ...], wall: object = "#") -> dict[tuple[int, ...], int]:
    found, queue = {start: 0}, [start]
    for cell in queue:
        for r, c in case.neighbours(*cell):
            if case.grid[r][c] != wall and (r, c) not in found:
                found[r, c] = found[cell] + 1
                queue.append((r, c))
    return found


def oracle(case: Case) -> object:
    return steps(case, case["a"], 1).get(case["b"], -1)


problem = Problem(
    name="points_from_zero", format=FORMAT, oracle=oracle, sample="3 4\n0 0 1 0\n0 1 1 0\n0 0 0 0\n0 1 1 3\n"
)
