"""CSES 1193, Labyrinth."""

from itertools import pairwise

from gridfuzz import Better, Case, Format, Problem, Tokens, Wrong

FORMAT = Format(header={"n": (1, 1000), "m": (1, 1000)}, rows="n", cols="m", cells=".#AB", counts={"A": 1, "B": 1})
MOVES = {"U": (-1, 0), "D": (1, 0), "L": (0, -1), "R": (0, 1)}
Cell = tuple[int, ...]


def shortest(case: Case) -> list[Cell]:
    before: dict[Cell, Cell] = {case.find("A"): ()}
    waiting, route = list(before), [case.find("B")]
    for here in waiting:
        for row, col in case.neighbours(*here) if route[0] not in before else ():
            if case.grid[row][col] != "#" and (row, col) not in before:
                before[row, col] = here
                waiting.append((row, col))
    while before.get(route[-1]):
        route.append(before[route[-1]])
    return route[::-1] if len(route) > 1 else []


def oracle(case: Case) -> str:
    letters = {move: letter for letter, move in MOVES.items()}
    path = "".join(letters[r - row, c - col] for (row, col), (r, c) in pairwise(shortest(case)))
    return f"YES\n{len(path)}\n{path}" if path else "NO"


def check(case: Case, output: Tokens, answer: Tokens) -> None:
    if output.peek() != "YES":
        output.expect(answer.word())
        return
    _, length, path, route = output.word(), output.number(), output.word(), [case.find("A")]
    if len(path) != length or set(path) - set(MOVES):
        raise Wrong(f"the path is not {length} of the letters L, R, U and D")
    for step, (down, right) in enumerate(map(MOVES.__getitem__, path), 1):
        route.append((row := route[-1][0] + down, col := route[-1][1] + right))
        if not (0 <= row < case.height and 0 <= col < case.width) or case.grid[row][col] == "#":
            raise Wrong(f"step {step} enters a wall, or leaves the map", route)
    if route[-1] != case.find("B"):
        raise Wrong("the path does not end at B", route)
    if length != (fewest := answer.number() if answer.word() == "YES" else length + 1):
        raise Wrong(f"it takes {length} steps, but {fewest} are enough", route) if fewest < length else Better


problem = Problem(
    name="cses1193",
    title="Labyrinth",
    statement="Print NO if no path leads from A to B; or YES, a shortest path's length, and its steps as L, R, U, D.",
    format=FORMAT,
    oracle=oracle,
    checker=check,
    route=shortest,
    sample="3 4\nA.#.\n..#B\n....\n",
    memory_limit=512,
)
