"""Faults of Tempter and Curling that only special boards show, and whether a pack that has not seen them rejects them.

Each is an edit of the zoo's textbook program. Half give up a long search; half break a rule late in a route.
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from ..judging.solution import prepare
from ..pack.packing import Order, pack
from ..packages.writers import WRITERS
from ..store.corpus import Corpus
from ..store.zoo import textbook_source
from .rows import Bench, Figure
from .unseen.fault import edited

Edits = Mapping[str, str]


def _tempter_gives_up(nodes: int, ways: str = "{0, 1, -1, 0}, RIGHT[4] = {1, 0, 0, -1}") -> Edits:
    return {
        "{0, 1, -1, 0}, RIGHT[4] = {1, 0, 0, -1};": f"{ways};\nint calls;",
        "    int slack =": f"    if (++calls > {nodes}) return false;\n    int slack =",
        "        puts(": "        calls = 0;\n        puts(",
    }


def _tempter_refuses(step: str) -> Edits:
    """`step` is of the move to (r, c), which is made at second `now`."""
    return {
        "int rows, cols,": "int seconds, startRow, startCol, ways[64], rows, cols,",
        "    int seconds;\n": "",
        "int startRow = 0, startCol = 0, floor": "int floor",
        "        if (maze[r][c] == 'D' && left": f"        int now = seconds - left + 1;\n        ways[now] = way;\n"
        f"        if ({step}) continue;\n        if (maze[r][c] == 'D' && left",
    }


def _curling_gives_up(nodes: int, ways: str = "{-1, 0, 1, 0}, RIGHT[4] = {0, 1, 0, -1}", bound: str = "") -> Edits:
    return {
        "{-1, 0, 1, 0}, RIGHT[4] = {0, 1, 0, -1};": f"{ways};\nint calls;",
        "if (throws == 10) return;": f"if (throws == 10{bound} || ++calls > {nodes}) return;",
        "        best = -1;": "        best = -1, calls = 0;",
    }


def _curling_refuses(throw: str) -> Edits:
    """`throw` is of the one with this number, `now`, which slides from (row, col) until it meets (r, c)."""
    crosses = """bool crosses(int row, int col, int r, int c, int y, int x) {
    return (y - row) * (y - r) <= 0 && (x - col) * (x - c) <= 0 && (y != row || x != col);
}
"""
    return {
        "int board[20][20],": "int startRow, startCol, ways[12], hitRow[12], hitCol[12], board[20][20],",
        "        int startRow = 0, startCol = 0;\n": "",
        "void search(": f"{crosses}void search(",
        "        if (board[r][c] == 3) {": "        int now = throws + 1, length = (r - row) * DOWN[way] + (c - col) * "
        "RIGHT[way];\n        ways[now] = way, hitRow[now] = r, hitCol[now] = c;\n"
        f"        if ({throw}) continue;\n        if (board[r][c] == 3) {{",
    }


_BOUNDED = " || (best > 0 && throws + 1 >= best)"
FAULTS: Mapping[str, Mapping[str, Edits]] = {
    "tempter": {
        "gives up after 100,000 calls": _tempter_gives_up(100_000),
        "gives up after 1,000,000 calls": _tempter_gives_up(1_000_000),
        "up first, and 300,000 calls": _tempter_gives_up(300_000, "{-1, 1, 0, 0}, RIGHT[4] = {0, 0, -1, 1}"),
        "clockwise, and 500,000 calls": _tempter_gives_up(500_000, "{-1, 0, 1, 0}, RIGHT[4] = {0, 1, 0, -1}"),
        "down first, and 1,000,000 calls": _tempter_gives_up(1_000_000, "{1, -1, 0, 0}, RIGHT[4] = {0, 0, 1, -1}"),
        "never up the last column after second 26": _tempter_refuses("now > 26 && c == 5 && way == 2"),
        "no door from the left after second 30": _tempter_refuses("now > 30 && left == 1 && way == 0"),
        "never beside the start after second 27": _tempter_refuses(
            "now > 27 && left > 1 && abs(r - startRow) + abs(c - startCol) == 1"
        ),
        "never four steps in a line after second 27": _tempter_refuses(
            "now > 27 && way == ways[now - 1] && way == ways[now - 2] && way == ways[now - 3]"
        ),
        "never through the first cell after second 28": _tempter_refuses("now > 28 && left > 1 && r + c == 0"),
    },
    "curling": {
        "gives up after 20,000 calls": _curling_gives_up(20_000),
        "gives up after 200,000 calls": _curling_gives_up(200_000),
        "right first, and 100,000 calls": _curling_gives_up(100_000, "{0, 0, 1, -1}, RIGHT[4] = {1, -1, 0, 0}"),
        "bounded by the best, and 50,000 calls": _curling_gives_up(50_000, bound=_BOUNDED),
        "down first, bounded, and 100,000 calls": _curling_gives_up(
            100_000, "{1, -1, 0, 0}, RIGHT[4] = {0, 0, 1, -1}", _BOUNDED
        ),
        "the tenth throw cannot cross the start": _curling_refuses(
            "now == 10 && crosses(row, col, r, c, startRow, startCol)"
        ),
        "no block in row 20 from the eighth throw": _curling_refuses("now >= 8 && r == 19 && board[r][c] == 1"),
        "no slide of over 14 cells from the ninth throw": _curling_refuses("now >= 9 && length > 14"),
        "the tenth throw cannot cross the first broken block": _curling_refuses(
            "now == 10 && crosses(row, col, r, c, hitRow[1], hitCol[1])"
        ),
        "never left three times running from the ninth throw": _curling_refuses(
            "now >= 9 && way == 3 && ways[now - 1] == 3 && ways[now - 2] == 3"
        ),
    },
}


def rare_faults(bench: Bench) -> Iterator[Figure]:
    textbook, faults = textbook_source(bench.problem), FAULTS.get(bench.problem.name)
    if not (textbook and faults):
        return
    files = pack(
        bench.setup, Order(bench.scratch / "pack", WRITERS["flat"]), replace(bench.options, corpus=Corpus(None))
    ).files
    rejected = 0
    for number, (name, edits) in enumerate(faults.items()):
        (path := bench.scratch / f"fault{number}.cpp").write_text(edited(textbook, edits), encoding="utf-8")
        judge = prepare(bench.setup, path, bench.options.terms).judge
        count = sum(judge.trial(file.cases).failed for file in files)
        rejected += count > 0
        yield Figure(name, f"rejected by {count} of {len(files)} files")
    yield Figure("faults that the pack rejects", f"{rejected} of {len(faults)}", "", "all", rejected == len(faults))
