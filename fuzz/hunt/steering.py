"""Steers a Python generator's draws, once its own files have had their turn."""

from collections.abc import Callable, Iterator
from functools import partial
from random import Random

from ..draws.generator import FORKED_WORK
from ..draws.mutation import biased
from ..draws.recipe import Recipe
from ..judging.budget import Budget
from ..judging.solution import PreparedSolution
from ..programs.build.tracing import can_trace
from ..search.archive import Archive
from ..search.observer import Observer
from ..search.steering import MOST_FILES, steer
from ..search.traits import WORK
from .exploring import LEAST_TO_TRACE
from .guiding import Guide
from .plan import Block, Origin, Plan, Task

# Of a hunt's time: after the generator's own turn; if that lasts past LATE of the budget; and under a count.
SHARE, SHARE_IF_LATE, SHARE_BY_COUNT, LATE = 0.85, 0.2, 0.35, 0.4
SEARCHES, PARENTS = 4, 24


class Steering(Guide):
    def __init__(self, solution: PreparedSolution, plan: Plan, budget: Budget, own_files: Callable[[], int]) -> None:
        """`own_files` says how many the generator has printed unsteered."""
        assert plan.generator
        super().__init__(solution.judge, plan.seed, budget, Origin.STEERED_DRAWS.label(plan.setup))
        traced = can_trace(solution.built) and budget.seconds >= LEAST_TO_TRACE
        self.observer = Observer(
            plan.setup, solution.built if traced else None, traces_oracle=False, generator=plan.generator
        )
        self._plan, self._own_files, self._rng = plan, own_files, Random(plan.seed)
        self._archive, self._unsanitized = Archive(), list[Recipe]()
        self._sanitizers_rng = Random(f"sanitizers {plan.seed}")

    @property
    def share(self) -> float:
        budget, pace = self.budget, self.setup.problem.inferred.pace
        if budget.counted:
            return SHARE_BY_COUNT
        if not pace or self._own_files() >= pace.loop_files:
            return SHARE
        return SHARE_IF_LATE if budget.elapsed > LATE * budget.seconds else 0

    def tasks(self) -> Iterator[Task | None]:
        # Alone at first, so that only one worker makes the traced build.
        searches = 1
        while True:
            yield from self._run([self._search() for _ in range(searches)])
            for found in (each for outcome in self._outcomes for each in outcome.found):
                if self._archive.offer(found) and found.printed:
                    self._unsanitized.append(found.printed.recipe)
            searches = SEARCHES

    def for_sanitizers(self) -> list[Task]:
        """The latest records, and biased files."""
        if not self.share:
            return []
        count = max(self._plan.files_in_a_block() // 4, 1)
        recipes, self._unsanitized = self._unsanitized[-count:], self._unsanitized[:-count]
        recipes += [biased(self._sanitizers_rng) for _ in range(count - len(recipes))]
        return [Task((self._plan.generated(Origin.STEERED_DRAWS, recipes),), 1)]

    def _search(self) -> Task:
        files = [each.printed for each in self._archive.each() if each.printed]
        hardest = [each.printed for each in [self._archive.holders.get(WORK)] if each and each.printed]
        parents = [*self._rng.sample(files, min(len(files), PARENTS)), *hardest * (PARENTS // 6)]
        search = partial(steer, self._archive.records.copy(), parents, self._rng.getrandbits(60))
        return Task((Block(Origin.STEERED_DRAWS, self.name, 0, MOST_FILES, MOST_FILES * FORKED_WORK),), 1, 1, search)
