"""Finds a problem by its name, or by the path of its file."""

import os
from collections.abc import Callable
from importlib import import_module
from pathlib import Path

from ..model.batch import Batch
from ..model.errors import GridfuzzError
from ..model.format import Array
from ..model.problem import Problem
from .problem_files import load_file, prepared

BUILT_IN = ("tempter", "curling", "curling-tnt")
ALIASES = {"hdu1010": "tempter", "poj3009": "curling"}


def solver_switches(problem: Problem) -> tuple[dict[str, int], Callable[[Batch, int], tuple[Array, Array]]]:
    """A built-in solver's prunings, and a function that gives its answers and nodes without some of them."""
    searches = import_module(f".{problem.name.replace('-', '_')}.searches", __name__)
    return searches.prunings(), searches.search


def load(problem: str | os.PathLike[str] | Problem) -> Problem:
    name = "" if isinstance(problem, Problem) else os.fspath(problem)
    known = ALIASES.get(name.lower(), name.lower())
    if known in BUILT_IN:
        found: Problem = import_module(f".{known.replace('-', '_')}", __name__).problem
        return found
    if isinstance(problem, Problem):
        # One that has a version has been loaded before.
        return problem if problem.version else prepared(problem, Path.cwd())
    if name.endswith(".py"):
        return load_file(Path(name))
    raise GridfuzzError(f"no problem {name!r}: choose {', '.join(BUILT_IN)}, or the path of a problem file (.py)")
