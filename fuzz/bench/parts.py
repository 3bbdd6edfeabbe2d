"""The parts of the benchmark, by name."""

from collections.abc import Callable, Iterator

from . import checking, faults, hardness, mutants, solvers
from .rows import Bench, Row

PARTS: dict[str, Callable[[Bench], Iterator[Row]]] = {
    "solver": solvers.solver,
    "prunings": solvers.prunings,
    "check": checking.rate,
    "startup": checking.startup,
    "zoo": faults.first_failures,
    "shrink": faults.shrinking,
    "memory": checking.memory,
    "folder": checking.folder,
    "mutants": mutants.mutants,
    "harden": hardness.harden,
    "agreement": solvers.agreement,
}
