from gridfuzz import Case, Format, Grid, Problem, Unstated

FORMAT = Format(parts=[Unstated(R=(1, 99), C=(1, 99)), Grid("R", "C", ".#S", counts={"S": 1})])


def steps(case: Case, start: tuple[int, ...], wall: object = "#") -> dict[tuple[int, ...], int]:
    found, queue = {start: 0}, [start]
    for cell in queue:
        for r, c in case.neighbours(*cell):
            if case.grid[r][c] != wall and (r, c) not in found:
                found[r, c] = found[cell] + 1
                queue.append((r, c))
    return found


def oracle(case: Case) -> object:
    return len(steps(case, case.find("S")))


problem = Problem(name="no_sizes", format=FORMAT, oracle=oracle, sample="..#..\n.S#..\n###..\n.....\n")
