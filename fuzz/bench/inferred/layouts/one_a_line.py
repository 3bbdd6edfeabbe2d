from gridfuzz import Case, Format, Grid, Line, Problem

FORMAT = Format(parts=[Line(R=(1, 100)), Line(C=(1, 100)), Line(U=(1, 10**4)), Grid("R", "C", ".#S", counts={"S": 1})])


def steps(case: Case, start: tuple[int, ...], wall: object = "#") -> dict[tuple[int, ...], int]:
    found, queue = {start: 0}, [start]
    for cell in queue:
        for r, c in case.neighbours(*cell):
            if case.grid[r][c] != wall and (r, c) not in found:
                found[r, c] = found[cell] + 1
                queue.append((r, c))
    return found


def oracle(case: Case) -> object:
    return sum(far <= case["U"] for far in steps(case, case.find("S")).values())


problem = Problem(name="one_a_line", format=FORMAT, oracle=oracle, sample="3\n4\n3\nS.#.\n..#.\n....\n")
