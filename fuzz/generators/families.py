"""A problem's families, with what their boards cost, drawn in blocks keyed by seed, family and index."""

import zlib
from collections.abc import Callable
from functools import cached_property, partial
from math import inf

import numpy as np
from numpy.random import Generator

from ..model.batch import BATCH_CELLS, Batch
from ..model.errors import GridfuzzError, ProblemError
from ..model.format import Array
from ..model.problem import Batched, Family, Problem, apply, blamed
from .exhaustive import Enumeration
from .generic import generic_families
from .orderings import ORDERINGS
from .symmetry import SYMMETRIES, turned
from .uniform import uniform

# Work is measured in nominal seconds of a plain C++ solution. It is counted, never timed.
SECONDS_PER_CASE = 8e-7
SECONDS_PER_CHARACTER = 2e-8
SECONDS_PER_NUMBER = 1.2e-7
SECONDS_PER_MADE_CELL = 4e-8
SECONDS_PER_PYTHON_CELL = 2e-6
SECONDS_PER_PROCESS = 2e-3
PILOT_CASES, PILOT_SECONDS = 200, 0.03
LIGHT_SECONDS = 0.01


def keyed_rng(seed: int, name: str, index: int = 0) -> Generator:
    return np.random.default_rng([seed, zlib.crc32(name.encode()), index])


class Mix:
    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        fmt = problem.format
        own = [*(problem.families or generic_families(problem))]
        own.append(Family("uniform", partial(uniform, fmt), "every size, number and cell equally likely"))
        self._basic = [family.name for family in own if not family.hard]
        if fmt.cases != "one":
            own += [Family(how.__name__, partial(self._ordered, how), how.__doc__ or "") for how in ORDERINGS]
        self.families = {family.name: family for family in own}
        self.most_cases = max(1, BATCH_CELLS // fmt.largest_board)
        self._mean_work: dict[str, float] = {}

    @cached_property
    def enumeration(self) -> Enumeration:
        return Enumeration(self.problem.format)

    def names(self, *, hard: bool = False) -> list[str]:
        """The families that yield legal cases."""
        if hard:
            return [name for name, family in self.families.items() if family.hard]
        return [*self._fertile, *(how.__name__ for how in ORDERINGS if how.__name__ in self.families)]

    @cached_property
    def _fertile(self) -> list[str]:
        names = [name for name in self._basic if self.mean_work(name) < inf]
        if not names:
            raise ProblemError("legal() refuses every generated case: give the problem a family of its own")
        return names

    def draw(self, name: str, rng: Generator, count: int) -> Batch:
        """So many legal cases of a family, or fewer if it seldom makes one."""
        if name not in self.families:
            raise GridfuzzError(f"no family {name!r}; there are: {', '.join(self.families)}")
        parts: list[Batch] = []
        missing, fruitless = count, 0
        while missing > 0 and fruitless < 8:
            asked = missing if not parts else max(missing, 4 << fruitless)
            parts.append(self._legal_part(name, rng, min(asked, self.most_cases))[:missing])
            missing -= len(parts[-1])
            fruitless = 0 if len(parts[-1]) else fruitless + 1
        return Batch.join(parts or [Batch.of(self.problem.format, [])])

    def sample(self, rng: Generator, count: int, evenness: float = 0.5) -> Batch:
        """Cases of all ordinary families, shuffled. Evenness 1 gives each the same number, 0 the same work."""
        names = self._fertile
        odds = np.array([self.mean_work(name) ** (evenness - 1) for name in names])
        shares = rng.multinomial(count, odds / odds.sum()).tolist()
        batch = Batch.join([self.draw(name, rng, share) for name, share in zip(names, shares, strict=True)])
        return batch[rng.permutation(len(batch))]

    def varied(self, rng: Generator, count: int) -> Batch:
        """A few cases of one family, cut short where they grow heavy: far cheaper than a small sample of all."""
        batch = self.draw(self._fertile[rng.integers(len(self._fertile))], rng, count)
        batch = batch[np.cumsum(self.search_seconds(batch)) <= LIGHT_SECONDS]
        work = self.work(batch)
        return batch[np.cumsum(work) - work <= 5 * LIGHT_SECONDS]

    def light_sample(self, rng: Generator, count: int, slowdown: float = 1) -> Batch:
        """A sample without the few boards that would take most of a slow program's time."""
        batch = self.sample(rng, min(count, self.most_cases))
        return batch[self.search_seconds(batch) <= 2e-4 / slowdown**0.5]

    def search_seconds(self, batch: Batch) -> Array:
        """The textbook search's nominal time on each case."""
        textbook = self.problem.textbook
        if textbook is None:
            return np.zeros(len(batch))
        return np.divide(apply(textbook.nodes, batch, "the textbook search"), textbook.nodes_per_second)

    def worst_seconds(self, batch: Batch) -> Array:
        """A solution's nominal time on each case, with its directions in the least lucky order."""
        turns = range(SYMMETRIES if self.problem.symmetric else 1)
        search = np.max([self.search_seconds(turned(batch, turn)) for turn in turns], axis=0)
        return np.asarray(search + self.reading_seconds(batch))

    def reading_seconds(self, batch: Batch) -> Array:
        per_cell = SECONDS_PER_NUMBER if self.problem.format.spaced else SECONDS_PER_CHARACTER
        return SECONDS_PER_CASE + batch.sizes * per_cell

    def work(self, batch: Batch) -> Array:
        """What checking each case costs, making it and its expected answer included."""
        work = self.reading_seconds(batch) + self.search_seconds(batch)
        work += SECONDS_PER_MADE_CELL * batch.grid.shape[1] * batch.grid.shape[2]
        if not isinstance(self.problem.solver, Batched):
            work += (10 + batch.sizes) * SECONDS_PER_PYTHON_CELL
        return np.asarray(work + SECONDS_PER_PROCESS * (self.problem.format.cases == "one"))

    def mean_work(self, name: str) -> float:
        if name not in self._mean_work:
            count = min(PILOT_CASES, max(4, self.most_cases // 20))
            pilot = self.draw(name, keyed_rng(0, "pilot"), count)
            works = [np.zeros(0)]
            for cases in pilot.chunks(PILOT_CASES // 8):
                if sum(map(np.sum, works)) < PILOT_SECONDS:
                    works.append(self.work(cases))
            self._mean_work[name] = float(np.concatenate(works).mean()) if len(pilot) else inf
        return self._mean_work[name]

    def _legal_part(self, name: str, rng: Generator, count: int) -> Batch:
        problem = self.problem
        with blamed(f"the family {name}"):
            made = self.families[name].make(rng, count)
            batch = made if isinstance(made, Batch) else Batch.of(problem.format, made)
        # Checking costs as much as generating, so a Batch is trusted until it would accuse or be written.
        if batch is not made and not (allowed := batch.conforms()).all():
            case = next(batch[~allowed].cases())
            raise ProblemError(f"the family {name} made a case that the Format does not allow: {case}")
        return batch[problem.legal_mask(batch)] if problem.legal else batch

    def _ordered(self, how: Callable[[Problem, Batch, Generator], Batch], rng: Generator, count: int) -> Batch:
        return how(self.problem, self.sample(rng, count, evenness=0.25), rng)
