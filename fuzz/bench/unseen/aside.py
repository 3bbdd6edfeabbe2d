"""The faults that are kept aside. Measure them only when tuning is done, and change no generator for their sake."""

from .fault import Fault, FaultKind
from .witnesses import Board, drawn, numbered, sized, snake, typed

HIGHEST = 10**6


def _one_field(board: Board) -> str:
    return "1\n" + sized(board)


def _meadow(rows: int, cols: int) -> str:
    return _one_field(["." * cols] * rows)


def _belts(board: Board, seconds: int) -> str:
    return sized(board, seconds) + "1 1\n"


def _loop(side: int) -> list[str]:
    """One cycle through every cell: to and fro down the board, and back up its first column. The side is even."""

    def arrow(row: int, col: int) -> str:
        if col == 0:
            return "^" if row else ">"
        turns = col == (1 if row % 2 else side - 1) and row < side - 1
        return "v" if turns else "><"[row % 2]

    return drawn(side, side, arrow)


def _tailed(side: int) -> list[str]:
    """The same route, but it ends in a cycle around the last two rows."""
    *above, turning, last = _loop(side)
    return [*above, ">" + turning[1:], last]


def _basin(side: int, rim: int) -> str:
    return sized(numbered(["#" * side, *["#" + "." * (side - 2) + "#"] * (side - 2), "#" * side], 1, rim))


def _canal(side: int) -> str:
    """It winds inside a high rim, and its one outlet is in the last row. The side must be 4n + 3."""
    inside = [f"#{line}#" for line in snake(side - 2, side - 2)]
    return sized(numbered(["#" * side, *inside, "#" * (side - 2) + ".#"], 1, HIGHEST))


FAULTS = {
    "plots": [
        Fault("int_total", FaultKind.NARROW_TYPE, {"long long Total": "int Total"}, lambda: _meadow(400, 400)),
        Fault("byte_heights", FaultKind.NARROW_TYPE, {"int Height": "unsigned char Height"}, lambda: _meadow(256, 1)),
        Fault("short_rows", FaultKind.NARROW_TYPE, {"long long by_stack": "short by_stack"}, lambda: _meadow(1, 256)),
        Fault(
            "small_stack",
            FaultKind.CAP,
            {"STACK 3002": "STACK 1000"},
            lambda: _one_field(["*" * 1002 + ".*", "*" * 1001 + "..."]),
        ),
        Fault(
            "half_cleared",
            FaultKind.CAP,
            {"0, sizeof heights": "0, cols"},
            typed("2/1 1/./1 1/."),
        ),
        Fault("counts_each", FaultKind.SLOW, {"total += by_stack": "total += by_corners"}, lambda: _meadow(600, 600)),
    ],
    "belts": [
        Fault(
            "int_seconds", FaultKind.NARROW_TYPE, {"long long Seconds": "int Seconds"}, typed("1 2 4294967296/>>/1 1")
        ),
        Fault("short_stamps", FaultKind.NARROW_TYPE, {"int Stamp": "short Stamp"}, lambda: _belts(_tailed(200), 10**9)),
        Fault("no_lead", FaultKind.RULE, {"(now - reached[r][c])": "(now - 1)"}, typed("1 3 6/>></1 1")),
        Fault(
            "last_second_is_safe",
            FaultKind.PARAMETER,
            {"if (!map[r][c])": "if (!map[r][c] && (now < given || given < 10))"},
            lambda: _belts([">" * 10], 10),
        ),
        Fault(
            "as_far_as_the_rim",
            FaultKind.CAP,
            {"now <= end;": "now <= end && now <= 4000;"},
            lambda: _belts(_loop(70), 4500),
        ),
        Fault(
            "no_cycles",
            FaultKind.SLOW,
            {"if (reached[r][c]) end": "if (0) end"},
            typed("1 2 1000000000000000/></1 1"),
        ),
    ],
    "ponds": [
        Fault("int_total", FaultKind.NARROW_TYPE, {"long long Total": "int Total"}, lambda: _basin(50, HIGHEST)),
        Fault("small_flood", FaultKind.SMALL_INFINITY, {"FLOOD 1000000": "FLOOD 999999"}, lambda: _basin(3, HIGHEST)),
        Fault("never_runs_up", FaultKind.RULE, {"way < 4": "way < 3"}, typed("3 3/2 1 2/2 1 2/2 2 2")),
        Fault(
            "queued_once",
            FaultKind.FIRST_VISIT,
            {"    by_heap();": "    by_queue();", "queued[r][c] = 0;": ""},
            lambda: _canal(7),
        ),
        Fault("few_sweeps", FaultKind.CAP, {"    by_heap();": "    by_sweeps(rows + cols);"}, lambda: _canal(23)),
        Fault("sweeps", FaultKind.SLOW, {"    by_heap();": "    by_sweeps(-1);"}, lambda: _canal(247)),
    ],
}
