"""Faults in searches over states and layers. The generators may be tuned on them."""

from .fault import Fault, FaultKind
from .witnesses import drawn, numbered, sized, snake, stairs, text, typed, with_ends


def _all_keys_early() -> str:
    """Every set of keys spreads over an open board before the far corner is reached."""
    return sized(
        with_ends(drawn(30, 30, lambda row, col: "abcdef"[(row + col) % 6] if (row + 2 * col) % 5 == 0 else ".")),
        10_000,
    )


def _winding_fruit(layers: int, side: int) -> str:
    """One corridor through every other layer, with a ripe fruit at its start. The side must be 4n + 1."""
    lines = []
    for layer in range(layers):
        shaft = (side - 1) * (layer % 4 == 1)
        between = ["#" * shaft + ".#"[row != shaft] + "#" * (side - 1 - shaft) for row in range(side)]
        lines += numbered(between if layer % 2 else snake(side, side), 0, -1)
    lines[0][0] = 1
    return text((layers, side, side), *lines)


def _full_box(side: int) -> str:
    return text((side, side, side), [1] + [0] * (side - 1), *[[0] * side] * (side**2 - 1))


def _open_board(side: int) -> str:
    return sized(with_ends(["." * side] * side))


def _zigzag(side: int) -> str:
    return sized(with_ends(stairs(side)))


FAULTS = {
    "keys": [
        Fault("first_visit", FaultKind.FIRST_VISIT, {"&seen[r][c][keys]": "&seen[r][c][0]"}, typed("1 4 9/aSAG")),
        Fault("five_keys", FaultKind.FIRST_VISIT, {"&seen[r][c][keys]": "&seen[r][c][keys & 31]"}, typed("1 4 9/fSFG")),
        Fault("strictly_in_time", FaultKind.PARAMETER, {"at.steps <= limit": "at.steps < limit"}, typed("1 2 1/SG")),
        Fault("keys_toggle", FaultKind.RULE, {"keys |= 1": "keys ^= 1"}, typed("1 5 9/SaaAG")),
        Fault(
            "byte_steps",
            FaultKind.NARROW_TYPE,
            {"int Steps": "unsigned char Steps"},
            lambda: sized(with_ends(snake(25, 25)), 999),
        ),
        Fault("small_queue", FaultKind.CAP, {"QUEUE 57600": "QUEUE 20000"}, _all_keys_early),
    ],
    "ripen": [
        Fault("never_down", FaultKind.RULE, {"way < 6": "way < 5"}, typed("2 1 1/0/1")),
        Fault("byte_days", FaultKind.NARROW_TYPE, {"int Days": "unsigned char Days"}, lambda: _winding_fruit(1, 25)),
        Fault("short_days", FaultKind.NARROW_TYPE, {"int Days": "short Days"}, lambda: _winding_fruit(57, 57)),
        Fault(
            "as_far_as_the_sides",
            FaultKind.CAP,
            {"if (box[next] == 1": "if (day[cell] < 180 && box[next] == 1"},
            lambda: _winding_fruit(1, 21),
        ),
        Fault("small_queue", FaultKind.CAP, {"QUEUE 216000": "QUEUE 100000"}, lambda: _full_box(47)),
        Fault("rescans", FaultKind.SLOW, {"    by_queue();": "    by_rescans();"}, lambda: _winding_fruit(57, 57)),
    ],
    "turns": [
        Fault(
            "first_visit",
            FaultKind.FIRST_VISIT,
            {"lines[next] >= more": "lines[next] > more"},
            typed("3 4/S..#/..../#.#G"),
        ),
        Fault(
            "byte_turns",
            FaultKind.NARROW_TYPE,
            {"lines[next] = more,": "lines[next] = (unsigned char)more,"},
            lambda: _zigzag(140),
        ),
        Fault("small_never", FaultKind.SMALL_INFINITY, {"NEVER 1000000": "NEVER 1000"}, lambda: _zigzag(520)),
        Fault(
            "short_lines",
            FaultKind.CAP,
            {"length = 1; map": "length = 1; length <= 500 && map"},
            lambda: sized([f"S{'.' * 500}G"]),
        ),
        Fault("small_queue", FaultKind.CAP, {"QUEUE 490000": "QUEUE 250000"}, lambda: _open_board(510)),
        Fault(
            "ten_turns", FaultKind.CAP, {"head < tail;": "head < tail && lines[queue[head]] <= 10;"}, lambda: _zigzag(8)
        ),
    ],
}
