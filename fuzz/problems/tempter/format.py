from ...model.format import Format

FLOOR, WALL, START, DOOR = range(4)

FORMAT = Format(
    header={"N": (2, 6), "M": (2, 6), "T": (1, 49)},
    rows="N",
    cols="M",
    cells=".XSD",
    counts={"S": 1, "D": 1},
    terminator="0 0 0",
    words={0: "NO", 1: "YES"},
)
