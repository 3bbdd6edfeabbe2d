"""POJ 3279, Fliptile. A tie goes to the output that comes first as a string, so to a 0 as early as can be."""

from collections.abc import Callable

from gridfuzz import Case, Format, Misreading, Problem

FORMAT = Format(header={"M": (1, 15), "N": (1, 15)}, rows="M", cols="N", cells=range(2))


def solutions(case: Case) -> list[list[str]]:
    """Each is a row of 0s and 1s for each row. The first row's flips decide all the others."""
    width, found = case.width, []
    black, everywhere = [int("".join(map(str, line)), 2) for line in case.grid], 2**width - 1
    for first in range(2**width):
        flips = [0, first]
        for row in black:
            here = flips[-1]
            # What is still black in this row must be flipped from below.
            flips.append((row ^ flips[-2] ^ here ^ here << 1 ^ here >> 1) & everywhere)
        if not flips[-1]:
            found.append([f"{row:0{width}b}" for row in flips[1:-1]])
    return found


def fewest_flips(case: Case, tie: Callable[[list[str]], object] = list) -> str:
    best = min(solutions(case), key=lambda rows: ("".join(rows).count("1"), tie(rows)), default=None)
    return "\n".join(" ".join(row) for row in best) if best else "IMPOSSIBLE"


problem = Problem(
    name="poj3279",
    title="Fliptile",
    statement="Flipping a tile also flips its four neighbours. Print how often to flip each, so that all show 0 after "
    "the fewest flips; of several such grids, the first as a string. If there is none, print IMPOSSIBLE.",
    format=FORMAT,
    oracle=fewest_flips,
    misreadings=[
        Misreading(
            "ties-from-the-right",
            "ties were broken by reading the first row from the right, and not the output as a string",
            lambda case: fewest_flips(case, lambda rows: rows[0][::-1]),
        )
    ],
    sample="2 3\n1 1 1\n0 1 0\n",
    time_limit=2,
    memory_limit=64,
)
