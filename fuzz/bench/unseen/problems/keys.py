from gridfuzz import Case, Format, Problem

HEADER = {"R": (1, 30), "C": (1, 30), "T": (1, 10_000)}


def fewest_steps(case: Case) -> int:
    steps = {(case.find("S"), frozenset[str]()): 0}
    for here, keys in (waiting := list(steps)):
        if case.grid[here[0]][here[1]] == "G":
            return steps[here, keys] if steps[here, keys] <= case["T"] else -1
        for row, col in case.neighbours(*here):
            cell = case.grid[row][col]
            state = (row, col), keys | {cell.upper()} if cell in "abcdef" else keys
            if cell != "#" and (cell not in "ABCDEF" or cell in keys) and state not in steps:
                steps[state] = steps[here, keys] + 1
                waiting.append(state)
    return -1


problem = Problem(
    name="keys",
    statement="A door A to F opens once its key a to f has been stepped on. Print the fewest steps from S to G if "
    "they are at most T, or else -1.",
    format=Format(header=HEADER, rows="R", cols="C", cells=".#SGabcdefABCDEF", counts={"S": 1, "G": 1}, cases="eof"),
    oracle=fewest_steps,
)
