"""Curling with TNT: Curling 2.0 with sticks that blast the blocks beside the stone."""

from functools import partial

from ...model.problem import Problem, Textbook
from ...model.rules import Batched
from .. import curling
from ..curling.format import TNT
from ..curling.misreadings import misreadings
from ..curling.mistakes import Mistake
from ..goals import search_goals
from ..shipping import shipped_with
from . import searches
from .families import FAMILIES, timing
from .format import FORMAT

STATEMENT = f"""\
{curling.RULES}
A 4 is an empty cell that holds a stick of TNT. The stone starts with none, and picks up each stick that it
slides over or stops on. At rest it may, instead of a throw, spend one stick to destroy the blocks on the
four cells beside it. The stone stays where it is, and the blast counts as a move.

Print the least number of moves that wins, or -1 if it is over 10 or there is none.
"""
TNT_RULES = {
    Mistake.STICKS_IGNORED: "there were no TNT",
    Mistake.STICK_RETURNS: "a stick could be picked up twice",
    Mistake.STICK_KEPT: "a blast did not use up its stick",
    Mistake.STICK_IS_BLOCK: "a stick acted as a block",
    Mistake.PICKS_ONLY_AT_REST: "a stick were picked up only by stopping on it",
    Mistake.STARTS_ARMED: "the stone started with a stick",
    Mistake.FREE_BLAST: "a blast did not count as a move",
    Mistake.WIDE_BLAST: "a blast also destroyed the diagonal blocks",
}
GOALS = search_goals(searches.count, searches.search, no_route=-1, sketch_depths=(5, 6, 7))

problem = Problem(
    name="curling-tnt",
    title="Curling with TNT",
    statement=STATEMENT,
    format=FORMAT,
    sample="4 3\n2 4 0 1\n0 0 1 0\n0 0 3 0\n5 3\n1 0 4 2 1\n3 0 1 1 0\n1 0 0 1 0\n0 0\n",
    memory_limit=curling.problem.memory_limit,
    oracle=searches.oracle,
    solver=Batched(searches.solve),
    route=searches.route,
    families=FAMILIES,
    goals=[goal for goal in GOALS if goal.name != "states"],
    misreadings=misreadings(searches.solve, TNT_RULES),
    textbook=Textbook(Batched(partial(searches.count, "nodes")), nodes_per_second=1.5e7, timing=timing),
    symmetric=True,
    version="curling-tnt-1",
    shipped=shipped_with("curling-tnt"),
    labels={TNT: "TNT"},
)
