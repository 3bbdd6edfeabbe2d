"""Makes the builds of many programs quick."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from ...model.errors import BuildError
from ..languages import CPP, language_of
from ..run.workers import Workers
from .compiler import Compiler, gains_by_precompiling
from .sanitizers import FLAGS
from .solution import Solution, read_source
from .tools import BuildOptions

# Precompiling costs about as much as it saves on so many builds.
WORTHWHILE_BUILDS = 3


def precompile_for(solutions: Iterable[Solution], options: BuildOptions, sanitize: bool) -> None:
    """A failure here costs only time, and each program's own build reports what matters of it."""
    if sum(map(_gains, solutions)) >= WORTHWHILE_BUILDS:
        variants = [(), FLAGS] if sanitize else [()]
        with suppress(BuildError), Workers(len(variants), Compiler.find(CPP, options)) as workers:
            for future in [workers.submit(_precompile, variant) for variant in variants]:
                future.result()


def _gains(solution: Solution) -> bool:
    with suppress(BuildError):
        if isinstance(solution, Path) and language_of(solution) is CPP:
            return gains_by_precompiling(read_source(solution)[0])
    return False


def _precompile(compiler: Compiler, variant: Sequence[str]) -> None:
    with suppress(BuildError):
        compiler.precompile(variant)
