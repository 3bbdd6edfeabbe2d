"""What the user can choose about a hunt."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass, field

from ..programs.build.tools import BuildOptions
from ..programs.run.workers import all_cores
from ..store.corpus import Corpus

CHECK_SECONDS, SHRINK_SECONDS = 10.0, 15.0


def new_seed() -> int:
    return secrets.randbelow(1_000_000)


def silent(_: str) -> None:
    pass


@dataclass(frozen=True, kw_only=True)
class Options:
    seconds: float | None = None
    shrink_seconds: float = SHRINK_SECONDS
    cases: int | None = None
    seed: int = field(default_factory=new_seed)
    jobs: int = field(default_factory=all_cores)
    time_limit: float | None = None
    memory_limit: int | None = None
    max_cases: int | None = None
    sanitize: bool = True
    hard_boards: bool = True
    # Whether to shrink and explain a failure, and to look for notes on a pass.
    explain: bool = True
    generator: str | None = None
    build: BuildOptions = field(default_factory=BuildOptions)
    corpus: Corpus = field(default_factory=lambda: Corpus(None))
    progress: Callable[[str], None] = silent

    @property
    def budget(self) -> float:
        """A count of cases switches the clock off, unless seconds were given too."""
        return self.seconds or (float("inf") if self.cases else CHECK_SECONDS)
