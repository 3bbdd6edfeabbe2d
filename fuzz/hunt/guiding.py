"""A guide adds to a hunt's fixed plan the tasks that depend on what has been seen."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from math import inf

from ..judging.budget import Budget
from ..judging.judges import Judge
from ..search.observer import Observer
from ..search.result import SearchResult
from ..search.study import CASES_A_ROUND, Study, StudyRound, rungs
from .plan import Block, Origin, Task
from .screening import Outcome


class Guide(ABC):
    # Each worker runs its searches with this.
    observer: Observer
    # What it shows in place of the count of cases.
    status = ""

    def __init__(self, judge: Judge, seed: int, budget: Budget, name: str) -> None:
        """Its cases are counted under the name."""
        self.setup, self.time, self.budget, self.name = judge.setup, judge.time, budget, name
        self._seed, self._outcomes = seed, list[Outcome]()

    @cached_property
    def study(self) -> Study:
        return Study(self.setup, self._seed)

    @cached_property
    def rungs(self) -> list[int]:
        return rungs(self.setup.problem.format.layout)

    @property
    @abstractmethod
    def share(self) -> float:
        """The share of the hunt's time that its tasks should get."""

    @abstractmethod
    def tasks(self) -> Iterator[Task | None]:
        """Its tasks, without end. A None says that it needs the outcomes of all tasks so far, through `learn`."""

    @abstractmethod
    def for_sanitizers(self) -> list[Task]:
        """What they should see next, if anything."""

    def learn(self, outcome: Outcome) -> None:
        self._outcomes.append(outcome)

    def _run(self, tasks: Sequence[Task]) -> Iterator[Task | None]:
        """Afterward `_outcomes` holds theirs."""
        self._outcomes = []
        yield from (*tasks, None)

    def _searching(self, search: Callable[[Observer, Judge], SearchResult], work: float = 0) -> Task:
        return Task((Block(Origin.FEEDBACK, self.name, 0, CASES_A_ROUND, work),), 1, 1, search)

    def _study(
        self, study_rounds: Sequence[StudyRound], work: float = 0, seconds: float = inf
    ) -> Iterator[Task | None]:
        yield from self._run(
            [self._searching(partial(_studied, study_round, seconds), work) for study_round in study_rounds]
        )
        for outcome in self._outcomes:
            self.study.take(outcome.found)


def _studied(study_round: StudyRound, seconds: float, observer: Observer, judge: Judge) -> SearchResult:
    return study_round(observer, judge.budget.share(seconds))
