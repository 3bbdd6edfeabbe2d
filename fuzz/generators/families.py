"""Draws from a problem's families, in blocks keyed by seed, family and index."""

import zlib
from collections.abc import Callable
from functools import cached_property, partial
from itertools import count as count_from
from math import inf

import numpy as np
from numpy.random import Generator

from ..model.answers import Answers
from ..model.batch import BATCH_CELLS, Batch
from ..model.errors import GridfuzzError, ProblemError
from ..model.problem import Family, OwnFamily, Problem
from ..model.rules import BATCH_SECONDS, CASE_SECONDS, Batched, blamed
from .costs import Costs
from .exhaustive import Enumeration
from .generic import generic_families
from .orderings import ORDERINGS, Ordering
from .uniform import uniform

PILOT_CASES, PILOT_SECONDS = 200, 0.03
VARIED_SECONDS = 0.01


def keyed_rng(seed: int, name: str, index: int = 0) -> Generator:
    return np.random.default_rng([seed, zlib.crc32(name.encode()), index])


class Families:
    def __init__(self, problem: Problem, ask: Callable[[Batch], Answers]) -> None:
        """`ask` gives the answers by which some families steer."""
        fmt = problem.format
        self.problem, self.costs, self._ask = problem, Costs(problem), ask
        self.cases_per_batch = max(1, BATCH_CELLS // fmt.largest_board)
        self.by_name: dict[str, Family] = {}
        for family in problem.families or generic_families(problem, self._answers):
            self._add(family)
        self._add(OwnFamily("uniform", partial(uniform, fmt), "every size, number and cell equally likely"))
        self._basic = [name for name, family in self.by_name.items() if not family.hard]
        self.hard = [name for name, family in self.by_name.items() if family.hard]
        self.orderings = [
            self._add(OwnFamily(how.__name__, partial(self._ordered, how), how.__doc__ or ""))
            for how in (ORDERINGS if fmt.cases != "one" else ())
        ]
        self._mean_work: dict[str, float] = {}
        self._piloting = False

    @cached_property
    def enumeration(self) -> Enumeration:
        return Enumeration(self.problem.format)

    @cached_property
    def fertile(self) -> list[str]:
        """The families that make legal boards of their own, hard ones aside."""
        names = [name for name in self._basic if self.mean_work(name) < inf]
        if not names:
            raise ProblemError("legal() refuses every generated case: give the problem a family of its own")
        return names

    @property
    def ordinary(self) -> list[str]:
        return [*self.fertile, *(name for name in self.orderings if self.mean_work(name) < inf)]

    def draw(self, name: str, rng: Generator, count: int) -> Batch:
        """So many legal cases of a family, or fewer if it seldom makes one."""
        if name not in self.by_name:
            raise GridfuzzError(f"no family {name!r}; there are: {', '.join(self.by_name)}")
        parts: list[Batch] = []
        missing, fruitless = count, 0
        while missing > 0 and fruitless < 8:
            asked = missing if not parts else max(missing, 4 << fruitless)
            parts.append(self._legal_part(name, rng, min(asked, self.cases_per_batch))[:missing])
            missing -= len(parts[-1])
            fruitless = 0 if len(parts[-1]) else fruitless + 1
        return Batch.join(parts or [Batch.of(self.problem.format, [])])

    def sample(self, rng: Generator, count: int, evenness: float = 0.5) -> Batch:
        """Cases of all fertile families, shuffled. Evenness 1 gives each the same number, 0 the same work."""
        odds = np.array([self.mean_work(name) ** (evenness - 1) for name in self.fertile])
        shares = rng.multinomial(count, odds / odds.sum()).tolist()
        batch = Batch.join([self.draw(name, rng, share) for name, share in zip(self.fertile, shares, strict=True)])
        return batch[rng.permutation(len(batch))]

    def varied(self, rng: Generator, count: int) -> Batch:
        """A few cases of one family, cut short where they grow heavy: far cheaper than a small sample of all."""
        batch = self.draw(self.fertile[rng.integers(len(self.fertile))], rng, count)
        batch = batch[np.cumsum(self.costs.search_seconds(batch)) <= VARIED_SECONDS]
        work = self.costs.work(batch)
        return batch[np.cumsum(work) - work <= 5 * VARIED_SECONDS]

    def light_sample(self, rng: Generator, count: int, slowdown: float = 1) -> Batch:
        """A sample without the few boards that would take most of a slow program's time."""
        batch = self.sample(rng, min(count, self.cases_per_batch))
        return batch[self.costs.search_seconds(batch) <= 2e-4 / slowdown**0.5]

    @cached_property
    def lightest(self) -> Batch:
        """A few legal cases, the cheapest first."""
        cases = self._pilot(self.fertile[0])[:30]
        return cases[np.argsort(self.costs.reading_seconds(cases) + self.costs.search_seconds(cases), kind="stable")]

    def mean_work(self, name: str) -> float:
        """Infinite for a family that makes no legal case."""
        if name not in self._mean_work:
            pilot, works = self._pilot(name), [np.zeros(0)]
            for cases in pilot.chunks(PILOT_CASES // 8):
                if sum(map(np.sum, works)) < PILOT_SECONDS:
                    works.append(self.costs.work(cases))
            self._mean_work[name] = float(np.concatenate(works).mean()) if len(pilot) else inf
        return self._mean_work[name]

    def _add(self, family: Family) -> str:
        """The first to have a name keeps it, and the problem's own families come first."""
        numbered = (f"{family.name}_{number}" for number in count_from(2))
        name = (
            next(each for each in numbered if each not in self.by_name) if family.name in self.by_name else family.name
        )
        self.by_name[name] = family
        return name

    def _pilot(self, name: str) -> Batch:
        outer, self._piloting = self._piloting, True
        try:
            return self.draw(name, keyed_rng(0, "pilot"), min(PILOT_CASES, max(4, self.cases_per_batch // 20)))
        finally:
            self._piloting = outer

    def _answers(self, cases: Batch) -> Answers:
        # A pilot needs only sizes, and comes before the clock starts: it must not wait for a slow oracle.
        if self._piloting and not isinstance(self.problem.solver, Batched):
            return Answers.unasked(cases.format, len(cases))
        return self._ask(cases)

    def _legal_part(self, name: str, rng: Generator, count: int) -> Batch:
        problem, family = self.problem, self.by_name[name]
        with blamed(f"the family {name}", seconds=BATCH_SECONDS if isinstance(family, OwnFamily) else CASE_SECONDS):
            made = family.make(rng, count)
            batch = made if isinstance(made, Batch) else Batch.of(problem.format, made)
            if not isinstance(family, OwnFamily) and not (allowed := batch.conforms()).all():
                case = next(batch[~allowed].cases())
                raise ProblemError(f"the family {name} made a case that the Format does not allow: {case}")
        return batch[problem.legal_mask(batch)] if problem.legal else batch

    def _ordered(self, how: Ordering, rng: Generator, count: int) -> Batch:
        return how(self.problem, self._answers, self.sample(rng, count, evenness=0.25), rng)
