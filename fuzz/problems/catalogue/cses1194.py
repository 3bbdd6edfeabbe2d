"""CSES 1194, Monsters. The path need not be a shortest one, and from the boundary it may be empty."""

from gridfuzz import Better, Case, Format, Problem, Tokens, Wrong

MOVES = {"U": (-1, 0), "D": (1, 0), "L": (0, -1), "R": (0, 1)}


def race(case: Case, runners: str) -> dict[tuple[int, int], tuple[int, str, str]]:
    """For each cell: when it is first reached, by whom, and by which move. A tie goes to the first of the runners."""
    grid, rows, cols = case.grid, range(case.height), range(case.width)
    first = {(r, c): (0, who, "") for who in runners for r in rows for c in cols if grid[r][c] == who}
    for row, col in (waiting := list(first)):
        for move, (down, right) in MOVES.items():
            if (r := row + down) in rows and (c := col + right) in cols and grid[r][c] != "#" and (r, c) not in first:
                first[r, c] = first[row, col][0] + 1, first[row, col][1], move
                waiting.append((r, c))
    return first


def escape(case: Case) -> tuple[list[tuple[int, int]], str]:
    """A route, and the answer that tells it."""
    first, path = race(case, "MA"), []
    route = [cell for cell, (_, who, _) in first.items() if who == "A" and len(case.neighbours(*cell)) < 4][:1]
    while route and (move := first[route[-1]][2]):
        route.append((route[-1][0] - MOVES[move][0], route[-1][1] - MOVES[move][1]))
        path.append(move)
    return route[::-1], f"YES\n{len(path)}\n{''.join(path[::-1])}".strip() if route else "NO"


def check(case: Case, output: Tokens, answer: Tokens) -> None:
    if output.peek() != "YES":
        output.expect(answer.word())
        return
    _, length, route = output.word(), output.number(0, case["n"] * case["m"]), [case.find("A")]
    monsters = race(case, "M")
    if len(path := output.word() if length else "") != length or set(path) - set(MOVES):
        raise Wrong(f"the path is not {length} of the letters L, R, U and D")
    for step, (down, right) in enumerate(map(MOVES.__getitem__, path), 1):
        route.append((row := route[-1][0] + down, col := route[-1][1] + right))
        if (row, col) not in case.neighbours(*route[-2]) or case.grid[row][col] == "#":
            raise Wrong(f"step {step} enters a wall, or leaves the map", route)
        if (row, col) in monsters and monsters[row, col][0] <= step:
            raise Wrong(f"a monster can be where step {step} ends by then", route)
    if (inside := len(case.neighbours(*route[-1])) == 4) or answer.word() == "NO":
        raise Wrong("the path does not end on the boundary", route) if inside else Better


problem = Problem(
    name="cses1194",
    title="Monsters",
    statement="Can A reach the boundary ahead of the monsters M? Print NO; or YES, a length up to n*m, and the path.",
    format=Format(header={"n": (1, 1000), "m": (1, 1000)}, rows="n", cols="m", cells=".#MA", counts={"A": 1}),
    oracle=lambda case: escape(case)[1],
    checker=check,
    route=lambda case: escape(case)[0],
    sample="3 5\n#####\nM.A..\n#####\n",
    memory_limit=512,
)
