"""How much may be spent. Nothing but a Budget reads the clock."""

import time
from collections.abc import Callable
from copy import copy
from dataclasses import dataclass, field, replace
from math import inf

Clock = Callable[[], float]
# Where work is counted, the clock still ends a stage that takes so many times its nominal seconds.
SLACK = 3
# Of a stage, the oracle may take this share for one case.
SHARE_OF_ONE_CASE = 1 / 15


@dataclass
class Budget:
    """It starts when it is made, and ends with the first of its limits.

    A budget with no seconds is `counted`, and so is all that is made from it. Its stages end by the work that they
    `spend`, which is the same on every run, and only a far slower run than foreseen meets the clock.
    """

    seconds: float = inf
    cases: float = inf
    # In nominal seconds: what a slow machine would take.
    work: float = inf
    # How long the oracle is waited for on one small case.
    patience: float = inf
    # The moment at which even what is under way is abandoned.
    cutoff: float = inf
    clock: Clock = time.monotonic
    # What its stages' seconds are multiplied by. With 0, that follows from `seconds`.
    slack: float = 0
    # A hunt that has too few cases at its end goes on until it has them, up to so many seconds in all.
    longest: float = 0
    spent: float = field(default=0, init=False)

    def __post_init__(self) -> None:
        self.slack = self.slack or (SLACK if self.seconds == inf else 1)
        self._started = self.clock()

    @property
    def counted(self) -> bool:
        return self.slack > 1

    @property
    def elapsed(self) -> float:
        return self.clock() - self._started

    @property
    def left(self) -> float:
        return self.seconds - self.elapsed

    @property
    def until_cutoff(self) -> float:
        return self.cutoff - self.clock()

    @property
    def late(self) -> bool:
        """Whether the clock has ended it."""
        return self.left <= 0 or self.until_cutoff <= 0

    @property
    def over(self) -> bool:
        return self.spent > self.work or self.late

    def spend(self, work: float) -> None:
        self.spent += work

    def seconds_of(self, measured: float, nominal: float) -> float:
        """The one that a decision may go by."""
        return nominal if self.counted else measured

    def stage(self, seconds: float, patience: float | None = None) -> "Budget":
        """A new allowance, whatever is left of this one. It is cut off at its end."""
        patience = self.slack * seconds * SHARE_OF_ONE_CASE if patience is None else patience
        return replace(self.share(seconds), patience=patience, cutoff=self.clock() + self.slack * seconds)

    def share(self, seconds: float) -> "Budget":
        """A part of this one. What is under way at its end may go on, up to this one's cutoff."""
        return replace(self, seconds=self.slack * seconds, cases=inf, work=seconds if self.counted else inf)

    def cut_off_after(self, seconds: float) -> "Budget":
        """This one as it runs, to be cut off so long after its start."""
        bounded = copy(self)
        bounded.patience, bounded.cutoff = self.seconds * SHARE_OF_ONE_CASE, self._started + seconds
        return bounded
