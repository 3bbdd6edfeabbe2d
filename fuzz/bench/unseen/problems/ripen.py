from gridfuzz import Case, Format, Layers, Line, Problem


def days(case: Case) -> int:
    cells = [
        ((h, r, c), n) for h, box in enumerate(case.grid) for r, line in enumerate(box) for c, n in enumerate(line)
    ]
    unripe: set[tuple[int, ...]] = {cell for cell, state in cells if state == 0}
    newest: set[tuple[int, ...]] = {cell for cell, state in cells if state == 1}
    passed = 0
    while newest and unripe:
        newest = {other for cell in newest for other in case.neighbours(*cell) if other in unripe}
        unripe -= newest
        passed += 1
    return -1 if unripe else passed


problem = Problem(
    name="ripen",
    statement="1 is a ripe fruit, 0 an unripe one and -1 none. Each day the six neighbours of a ripe fruit ripen. "
    "Print the days until all are ripe, or -1.",
    format=Format(parts=[Line(L=(1, 60), R=(1, 60), C=(1, 60)), Layers("L", "R", "C", range(-1, 2))]),
    oracle=days,
)
