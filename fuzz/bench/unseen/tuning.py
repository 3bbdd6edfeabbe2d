"""The faults that the generators may be tuned on."""

from string import ascii_lowercase

from . import routes
from .fault import Fault, FaultKind
from .witnesses import Board, drawn, numbered, sized, snake, text, typed, with_ends

BILLION = 10**9


def _walled_snake(side: int) -> str:
    return sized(with_ends(snake(side, side)), 0)


def _many_revisits() -> str:
    return sized(with_ends(drawn(100, 100, lambda row, col: "#" if row % 4 == 1 and col % 99 else ".")[::-1]), 10_000)


def _one_toll(board: Board) -> str:
    return "1\n" + sized(board)


def _upright_snake(side: int) -> str:
    return _one_toll(numbered(zip(*snake(side, side), strict=True), 1, BILLION))


def _wide_frontier() -> str:
    """The walls of a corridor that costs nothing fill the heap before the last cell is reached."""
    return _one_toll([*numbered(snake(149, 149), 0, BILLION)[:-1], [BILLION] * 149])


def _slope(side: int) -> str:
    return sized(drawn(side, side, lambda row, col: ascii_lowercase[abs((row + col) % 50 - 25)]))


def _open_floor(side: int) -> str:
    return sized(["." * side] * side)


def _chessboard(side: int) -> str:
    return sized(drawn(side, side, lambda row, col: ".#"[(row + col) % 2]))


def _whole_sums(side: int, value: int, queries: int) -> str:
    return sized([[value] * side] * side, queries) + text((1, 1, side, side)) * queries


def _fires(side: int, *fires: tuple[int, int, int]) -> str:
    return text((side, side, len(fires)), *fires)


FAULTS = routes.FAULTS | {
    "walls": [
        Fault(
            "first_visit",
            FaultKind.FIRST_VISIT,
            {"walls < fewest[r][c]": "fewest[r][c] == NEVER"},
            typed("2 5 1/S#.#G/...##"),
        ),
        Fault(
            "sixty_walls",
            FaultKind.PARAMETER,
            {"walls <= k": "walls <= k && walls <= 60"},
            lambda: sized([f"S{'#' * 61}G"], 61),
        ),
        Fault(
            "many_is_enough",
            FaultKind.PARAMETER,
            {"walls <= k": "(walls <= k || k >= (rows + cols) / 2)"},
            typed("1 6 3/S####G"),
        ),
        Fault("byte_steps", FaultKind.NARROW_TYPE, {"int Steps": "unsigned char Steps"}, lambda: _walled_snake(25)),
        Fault(
            "far_is_never", FaultKind.SMALL_INFINITY, {"tail == QUEUE": "at.steps >= 2000"}, lambda: _walled_snake(97)
        ),
        Fault("queue_of_cells", FaultKind.CAP, {"QUEUE 2100000": "QUEUE 10000"}, _many_revisits),
    ],
    "toll": [
        Fault("float_costs", FaultKind.NARROW_TYPE, {"long long Cost": "float Cost"}, typed("1/1 1/16777217")),
        Fault(
            "int_answer",
            FaultKind.NARROW_TYPE,
            {"(long long)best": "(long long)(int)best"},
            lambda: _one_toll([[BILLION] * 3]),
        ),
        Fault(
            "small_never",
            FaultKind.SMALL_INFINITY,
            {"1000000000000000LL": "250000000000LL"},
            lambda: _one_toll([[BILLION] * 150] * 150),
        ),
        Fault("never_up", FaultKind.RULE, {"way < 4; way++) {": "way < 3; way++) {"}, lambda: _upright_snake(5)),
        Fault(
            "few_sweeps", FaultKind.CAP, {"    by_heap();": "    by_sweeps(rows + cols);"}, lambda: _upright_snake(21)
        ),
        Fault("small_heap", FaultKind.CAP, {"HEAP 22500": "HEAP 3000"}, _wide_frontier),
    ],
    "climbs": [
        Fault("no_memo", FaultKind.SLOW, {"if (memo[row][col]) return memo[row][col];": ""}, lambda: _slope(300)),
        Fault(
            "short_memo",
            FaultKind.NARROW_TYPE,
            {"int memo[302][302],": "unsigned short memo[302][302];\nstatic int"},
            lambda: _slope(26),
        ),
        Fault("unsigned_total", FaultKind.NARROW_TYPE, {"long long total": "unsigned total"}, lambda: _slope(100)),
        Fault("other_modulus", FaultKind.PARAMETER, {"1000000007": "1000000009"}, lambda: _slope(100)),
        Fault(
            "twenty_deep",
            FaultKind.CAP,
            {"if (map[r][c] >": "if (depth < 20 && map[r][c] >"},
            lambda: sized([ascii_lowercase]),
        ),
    ],
    "rooms": [
        Fault("short_area", FaultKind.NARROW_TYPE, {"int area": "short area"}, lambda: _open_floor(200)),
        Fault("short_count", FaultKind.NARROW_TYPE, {"int rooms": "unsigned short rooms"}, lambda: _chessboard(400)),
        Fault("half_a_queue", FaultKind.CAP, {"QUEUE 1000000": "QUEUE 500000"}, lambda: _open_floor(710)),
        Fault(
            "rows_run_on",
            FaultKind.CAP,
            {"STRIDE 1001": "STRIDE 1000"},
            lambda: sized(["#" * 999 + ".", "." + "#" * 999]),
        ),
        Fault(
            "clears_the_queue",
            FaultKind.SLOW,
            {"int head = 0,": "memset(queue, 0, sizeof queue);\n    int head = 0,"},
            lambda: _chessboard(600),
        ),
        Fault("scans_from_the_top", FaultKind.SLOW, {"rooms++;": "rooms++, cell = -1;"}, lambda: _chessboard(600)),
    ],
    "sums": [
        Fault("int_sums", FaultKind.NARROW_TYPE, {"long long Sum": "int Sum"}, lambda: _whole_sums(500, 10_000, 1)),
        Fault("float_sums", FaultKind.NARROW_TYPE, {"long long Sum": "float Sum"}, lambda: _whole_sums(51, 9_999, 1)),
        Fault(
            "short_queries",
            FaultKind.NARROW_TYPE,
            {"query < queries": "query < (short)queries"},
            lambda: _whole_sums(1, 1, 40_000),
        ),
        Fault("rows_alone_ordered", FaultKind.RULE, {", order(&left, &right)": ""}, typed("1 2 1/1 1/1 2 1 1")),
        Fault(
            "three_hundred_rows",
            FaultKind.CAP,
            {"r <= rows; r++)": "r <= rows && r <= 300; r++)"},
            lambda: sized([[1]] * 301, 1) + "1 1 301 1\n",
        ),
        Fault(
            "adds_each_cell",
            FaultKind.SLOW,
            {"(long long)by_table": "(long long)by_loops"},
            lambda: _whole_sums(500, 1, 50_000),
        ),
    ],
    "wildfire": [
        Fault(
            "last_fire_wins",
            FaultKind.RULE,
            {"lower(&burns[row[fire]][col[fire]], start[fire])": "burns[row[fire]][col[fire]] = start[fire]"},
            typed("1 1 2/1 1 0/1 1 5"),
        ),
        Fault(
            "small_never",
            FaultKind.SMALL_INFINITY,
            {"NEVER 2000000000": "NEVER 1000000000"},
            lambda: _fires(2, (1, 1, BILLION)),
        ),
        Fault(
            "half_the_fires",
            FaultKind.CAP,
            {"FIRES 20000": "FIRES 10000"},
            lambda: _fires(1, *[(1, 1, 5)] * 10_000, (1, 1, 0)),
        ),
        Fault(
            "corners_are_last",
            FaultKind.RULE,
            {"if (burns[r][c] > last)": "if ((r == 1 || r == rows) && (c == 1 || c == cols) && burns[r][c] > last)"},
            typed("1 3 2/1 1 0/1 3 0"),
        ),
        Fault(
            "edges_are_last",
            FaultKind.RULE,
            {"if (burns[r][c] > last)": "if ((r == 1 || r == rows || c == 1 || c == cols) && burns[r][c] > last)"},
            lambda: _fires(3, (1, 1, 0), (1, 3, 0), (3, 1, 0), (3, 3, 0)),
        ),
        Fault(
            "every_pair",
            FaultKind.SLOW,
            {"    by_two_passes();": "    by_every_pair();"},
            lambda: _fires(400, *[(1, 1, 0)] * 20_000),
        ),
    ],
}
