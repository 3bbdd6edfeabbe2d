"""Makes the builds of many programs quick."""

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from ...core.errors import BuildError
from ...model.inferred import Extras
from ..languages import CPP, language_of
from ..run.workers import Workers, all_cores
from .compiler import Compiler, gains_by_precompiling
from .sanitizers import FLAGS
from .solution import Solution, read_source
from .tools import BuildOptions

# Precompiling costs about as much as it saves on so many builds.
WORTHWHILE_BUILDS = 3


def precompile_for(
    solutions: Sequence[Solution],
    options: BuildOptions,
    extras: Callable[[Solution], Extras],
    sanitized: Sequence[Solution] = (),
) -> None:
    """A failure here costs only time, and each program's own build reports what matters of it."""
    builds = [*((each, ()) for each in solutions), *((each, FLAGS) for each in sanitized)]
    kinds = Counter((options.plus(extras(each)), variant) for each, variant in builds if _gains(each))
    if worthwhile := [kind for kind, count in kinds.items() if count >= WORTHWHILE_BUILDS]:
        with Workers(min(len(worthwhile), all_cores())) as workers:
            for future in [workers.submit(_precompile, *kind) for kind in worthwhile]:
                future.result()


def _gains(solution: Solution) -> bool:
    with suppress(BuildError):
        if isinstance(solution, Path) and language_of(solution) is CPP:
            return gains_by_precompiling(read_source(solution)[0])
    return False


def _precompile(_: None, options: BuildOptions, variant: Sequence[str]) -> None:
    with suppress(BuildError):
        Compiler.find(CPP, options).precompile(variant)
