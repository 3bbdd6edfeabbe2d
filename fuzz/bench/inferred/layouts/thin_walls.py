from gridfuzz import Case, Format, Grid, Line, Problem

FORMAT = Format(parts=[Line(N=(1, 30), M=(1, 30)), Grid("2*N+1", "2*M+1", ".#", border="#")])


def steps(case: Case, start: tuple[int, ...], wall: object = "#") -> dict[tuple[int, ...], int]:
    found, queue = {start: 0}, [start]
    for cell in queue:
        for r, c in case.neighbours(*cell):
            if case.grid[r][c] != wall and (r, c) not in found:
                found[r, c] = found[cell] + 1
                queue.append((r, c))
    return found


def oracle(case: Case) -> object:
    return len(steps(case, (1, 1)))


problem = Problem(
    name="thin_walls", format=FORMAT, oracle=oracle, sample="2 3\n#######\n#...#.#\n#.###.#\n#.....#\n#######\n"
)
