from ...model.format import Format

EMPTY, BLOCK, START, GOAL, TNT = range(5)
MOST_THROWS = 10

FORMAT = Format(
    header={"W": (2, 20), "H": (1, 20)},
    rows="H",
    cols="W",
    cells=range(4),
    counts={START: 1, GOAL: 1},
    terminator="0 0",
    max_cases=100,
)
