"""POJ 1979, Red and Black: the width first, a terminator, and a program for an oracle."""

from gridfuzz import Format, Problem

problem = Problem(
    name="red-and-black",
    statement="Count the tiles that a man at @ can reach, his own included, without stepping on a red tile #.",
    format=Format(
        header={"W": (1, 20), "H": (1, 20)},
        rows="H",
        cols="W",
        cells=".#@",
        counts={"@": 1},
        terminator="0 0",
    ),
    oracle="solutions/red_and_black_right.c",
    sample="3 2\n@#.\n..#\n0 0\n",
    memory_limit=30,
)
