"""A problem file that uses every released field: is the goal at most K steps from the start?"""

from collections import deque

from gridfuzz import Batched, Case, Family, Format, Goal, Misreading, Problem, Step

FORMAT = Format(
    header={"R": (1, 5), "C": (2, 5), "K": (0, 9)},
    rows="R",
    cols="C",
    cells=".#SG*",
    spaced=True,
    counts={"S": 1, "G": (1, 1), "*": (0, None)},
    cases="terminator",
    terminator="0 0 0",
    max_cases=20,
    words={True: "YES", False: "NO"},
    output="Case {case}: {answer}",
)


def path(case):
    start = case.find("S")
    paths, queue = {start: [start]}, deque([start])
    while queue:
        here = queue.popleft()
        for row, col in case.neighbours(*here):
            if case.grid[row][col] != "#" and (row, col) not in paths:
                paths[row, col] = [*paths[here], (row, col)]
                queue.append((row, col))
    return paths.get(case.find("G"), [])


def oracle(case):
    return 0 < len(path(case)) <= case["K"] + 1


def solver(batch):
    assert batch.grid.shape[0] == len(batch.rows) == len(batch.cols) == len(batch.field("K"))
    return [int(oracle(case)) for case in batch.cases()]


def route(case):
    return [Step(cell, says="on", clears=(), crumbles=()) for cell in path(case)] or None


def one_row(rng, count):
    for _ in range(count):
        yield Case(["S" + "." * int(rng.integers(4)) + "G"], {"K": int(rng.integers(10))})


def open_boards(rng, count):
    return [Case(["S....", *["....."] * 3, "....G"], {"K": int(rng.integers(10))}) for _ in range(count)]


problem = Problem(
    name="every-field",
    title="Within reach",
    statement="Say whether G is at most K steps from S.",
    format=FORMAT,
    oracle=oracle,
    sample="2 2 2\nS .\n# G\n0 0 0\n",
    time_limit=2,
    memory_limit=64,
    legal=lambda case: case["K"] <= case.height * case.width,
    route=route,
    solver=Batched(solver),
    families=[Family("one_row", one_row, "a corridor"), Family("open_boards", open_boards, about="5x5", hard=True)],
    goals=[Goal("length", lambda case: len(path(case)))],
    misreadings=[Misreading("strict", "K steps were too many", lambda case: 0 < len(path(case)) <= case["K"])],
    symmetric=True,
)
