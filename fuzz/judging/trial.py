"""One run on one file, with its verdict."""

from dataclasses import dataclass

from ..draws.recipe import Recipe
from ..generators.sketch import Sketch
from ..model.answers import Answers
from ..model.batch import Batch
from ..model.comparer import Mismatch
from ..programs.run.runner import Run
from .verdict import Verdict


@dataclass(frozen=True)
class Trial:
    """It has either passed, timed out or failed."""

    cases: Batch
    answers: Answers
    run: Run
    verdict: Verdict
    # The CPU time that the run was given.
    allowed: float
    mismatch: Mismatch | None = None
    # Cases that were left out because they have no answer, or one that did not stand up; and why.
    dropped: tuple[Batch, Answers] | None = None

    @property
    def suspect(self) -> int:
        """The case at which the output goes wrong or ends. Only a hint: output is buffered, and may be shifted."""
        return self.mismatch.case if self.mismatch else len(self.cases) - 1

    @property
    def passed(self) -> bool:
        return self.verdict is Verdict.PASS

    @property
    def timed_out(self) -> bool:
        return self.verdict is Verdict.TIME_LIMIT

    @property
    def failed(self) -> bool:
        """Whether it has failed in a way that does not depend on the clock."""
        return not (self.passed or self.timed_out)

    @property
    def used_up_time(self) -> bool:
        """Whatever its verdict: a program can be both wrong and slow."""
        return self.run.used_up(self.allowed)


@dataclass(frozen=True)
class Suspicion:
    """A trial that did not pass, and the family or other source that its cases came from."""

    trial: Trial
    origin: str
    # What drew its one case, and can draw that smaller.
    sketch: Sketch | None = None
    recipe: Recipe | None = None
