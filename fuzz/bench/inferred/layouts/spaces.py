from gridfuzz import Case, Format, Problem

FORMAT = Format(header={"R": (3, 50), "C": (3, 50)}, rows="R", cols="C", cells=" #S", counts={"S": 1})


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


problem = Problem(name="spaces", format=FORMAT, oracle=oracle, sample="4 6\n######\n#S # #\n#  # #\n######\n")
