"""Curling 2.0 (POJ 3009, AOJ 1144)."""

from functools import partial

from ...model.problem import Problem, Textbook
from ...model.rules import Batched
from ..goals import search_goals
from ..shipping import shipped_with
from . import searches
from .families import FAMILIES, timing
from .format import FORMAT
from .misreadings import misreadings
from .routes import ROUTES

RULES = """\
A stone rests on a board that is W cells wide and H cells high. A throw sends it up, down, left or right,
but not toward a block directly beside it. It slides until it reaches the goal, which wins even in
mid-slide; or leaves the board, which loses; or meets a block. Then it stops on the cell before the block,
and the block vanishes.

On the board, 0 is an empty cell, 1 a block, 2 the start and 3 the goal. The start is an empty cell once the
stone has left it.
"""
SAMPLE = """\
3 1
2 0 3
4 3
2 0 0 1
0 0 0 0
0 0 3 0
3 2
2 1 3
1 0 0
5 4
0 1 0 0 0
0 0 0 2 0
3 0 1 0 1
0 1 0 1 0
7 1
3 1 1 1 0 0 2
0 0
"""

problem = Problem(
    name="curling",
    title="Curling 2.0",
    statement=f"{RULES}\nPrint the least number of throws that wins, or -1 if it is over 10 or there is none.\n",
    format=FORMAT,
    sample=SAMPLE,
    memory_limit=64,
    oracle=searches.oracle,
    solver=Batched(searches.solve),
    route=searches.route,
    families=FAMILIES,
    goals=search_goals(searches.count, searches.search, no_route=-1, sketch_depths=(6, 7, 8)),
    misreadings=misreadings(searches.solve),
    textbook=Textbook(Batched(partial(searches.count, "nodes")), nodes_per_second=2e7, timing=timing, routes=ROUTES),
    symmetric=True,
    version="curling-1",
    shipped=shipped_with("curling"),
)
