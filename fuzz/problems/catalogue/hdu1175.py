"""HDU 1175, Lianliankan.

The statement does not bound the kinds of piece, and we take 99. It speaks of two pieces, so no query names one cell
twice; its sample asks about empty cells, for which the answer is NO.
"""

from gridfuzz import At, Case, Format, Grid, Line, Lines, Problem

FORMAT = Format(
    parts=[
        Line(n=(1, 1000), m=(1, 999)),
        Grid("n", "m", range(100)),
        Line(q=(1, 49)),
        Lines("queries", "q", a=At(), b=At(), where="a != b"),
    ],
    terminator="0 0",
)
Cell = tuple[int, ...]


def in_sight(case: Case, start: Cell) -> list[Cell]:
    """The cell itself, and the empty cells that a straight line from it reaches."""
    cells = [start]
    for down, right in ((0, 1), (1, 0), (0, -1), (-1, 0)):
        row, col = start[0] + down, start[1] + right
        while 0 <= row < case.height and 0 <= col < case.width and not case.grid[row][col]:
            cells.append((row, col))
            row, col = row + down, col + right
    return cells


def link(case: Case, a: Cell, b: Cell) -> list[Cell]:
    """The corners of a line of up to three straight parts: one from each piece, and one between those."""
    if not case.grid[a[0]][a[1]] or case.grid[a[0]][a[1]] != case.grid[b[0]][b[1]]:
        return []
    from_b = set(in_sight(case, b))
    for p in in_sight(case, a):
        for q in from_b.intersection([(p[0], b[1]), (b[0], p[1])]):
            (top, bottom), (left, right) = sorted((p[0], q[0])), sorted((p[1], q[1]))
            between = ((row, col) for row in range(top, bottom + 1) for col in range(left, right + 1))
            if not any(case.grid[row][col] for row, col in between if (row, col) not in (a, b)):
                return list(dict.fromkeys([a, p, q, b]))
    return []


problem = Problem(
    name="hdu1175",
    title="Lianliankan",
    statement="0 is an empty cell. For each query print YES if both cells hold the same kind of piece and a line over "
    "empty cells, which stays on the board and turns at most twice, joins them; otherwise NO. Nothing is removed.",
    format=FORMAT,
    oracle=lambda case: "\n".join("YES" if link(case, a, b) else "NO" for a, b in case["queries"]),
    route=lambda case: next(filter(None, (link(case, a, b) for a, b in case["queries"])), None),
    tally=lambda text: "some YES" if "YES" in text else "only NO",
    sample="3 3\n1 2 1\n0 2 0\n0 0 0\n3\n1 1 1 3\n1 2 2 2\n1 1 1 2\n0 0\n",
    time_limit=10,
    memory_limit=32,
)
