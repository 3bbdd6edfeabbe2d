from gridfuzz import Case, Format, Problem

FORMAT = Format(header={"W": (1, 50), "H": (1, 50)}, rows="H", cols="W", cells=".#SG", counts={"S": 1, "G": 1})


def steps(case: Case, start: tuple[int, ...], wall: object = "#") -> dict[tuple[int, ...], int]:
    found, queue = {start: 0}, [start]
    for cell in queue:
        for r, c in case.neighbours(*cell):
            if case.grid[r][c] != wall and (r, c) not in found:
                found[r, c] = found[cell] + 1
                queue.append((r, c))
    return found


def oracle(case: Case) -> object:
    return steps(case, case.find("S")).get(case.find("G"), -1)


problem = Problem(name="width_first", format=FORMAT, oracle=oracle, sample="4 4\n..#.\nS.#.\n.##G\n....\n")
