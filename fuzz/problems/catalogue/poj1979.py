"""POJ 1979, Red and Black. The width comes first."""

from gridfuzz import Case, Format, Problem

FORMAT = Format(header={"W": (1, 20), "H": (1, 20)}, rows="H", cols="W", cells=".#@", counts={"@": 1}, terminator="0 0")


def reachable(case: Case) -> int:
    waiting = [case.find("@")]
    seen = set(waiting)
    while waiting:
        for row, col in case.neighbours(*waiting.pop()):
            if case.grid[row][col] == "." and (row, col) not in seen:
                seen.add((row, col))
                waiting.append((row, col))
    return len(seen)


problem = Problem(
    name="red-and-black",
    title="Red and Black",
    statement="Count the tiles that a man at @ can reach, his own included, without stepping on a red tile #.",
    format=FORMAT,
    oracle=reachable,
    sample="3 2\n@#.\n..#\n0 0\n",
    memory_limit=30,
)
