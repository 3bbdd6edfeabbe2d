"""What the user can choose about a hunt."""

import secrets
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from math import inf

from ..draws.generator import Generator
from ..failure.shrinking import SHRINK_SECONDS
from ..judging.budget import Budget, Clock
from ..judging.solution import Terms
from ..model.problem import Problem
from ..programs.run.workers import all_cores
from ..store.corpus import Corpus
from .report import Report

CHECK_SECONDS = 10.0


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
    terms: Terms = field(default_factory=Terms)
    sanitize: bool = True
    hard_boards: bool = True
    # Whether to shrink and explain a failure, and to look for notes on a pass.
    explain: bool = True
    # Whether explaining includes the experiments that find `why`.
    why: bool = True
    # Is shown a wrong answer or a crash as soon as it is saved, before it is explained.
    preview: Callable[[Problem | None, Report], None] | None = None
    # Whether to try the files that the problem was found in. Whoever has run them as they are need not.
    known_inputs: bool = True
    generator: Generator | None = None
    # See Budget.
    longest: float = 0
    corpus: Corpus = field(default_factory=lambda: Corpus(None))
    progress: Callable[[str], None] = silent
    clock: Clock = time.monotonic

    @property
    def budget(self) -> Budget:
        """A new one. A count of cases switches the clock off, unless seconds were given too."""
        seconds = self.seconds or (inf if self.cases else CHECK_SECONDS)
        return Budget(seconds, self.cases or inf, clock=self.clock, longest=self.longest)
