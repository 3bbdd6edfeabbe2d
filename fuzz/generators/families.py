"""Draws from a problem's families, in blocks keyed by seed, family and index."""

import zlib
from functools import cached_property, partial
from itertools import count as count_from
from math import inf

import numpy as np
from numpy.random import Generator

from ..core.arrays import Array
from ..core.errors import GridfuzzError, ProblemError
from ..model.answers import Ask, unasked
from ..model.batch import BATCH_CELLS, Batch
from ..model.problem import Family, GenericFamily, OwnFamily, Problem, SizedFamily
from ..model.rules import BATCH_SECONDS, CASE_SECONDS, Batched, blamed
from .costs import Costs
from .exhaustive import Enumeration
from .fields import ANY_SIZE, SMALL_CELLS
from .generic import generic_families, styled, uniform
from .growing import Grower
from .orderings import ORDERINGS, Ordering
from .sketch import Sketch

PILOT_CASES, PILOT_SECONDS = 200, 0.03
VARIED_SECONDS = 0.01
EXHAUSTING_WORK = 20.0
# While `legal` takes this share of a family's cases, drawing again is cheaper than growing one.
WORTH_REDRAWING, MOST_REDRAWS = 0.25, 2
# Roughly what `legal`, and the cases that it refuses, add to the work.
LEGAL_FACTOR = 3


def keyed_rng(seed: int, name: str, index: int = 0) -> Generator:
    return np.random.default_rng([seed, zlib.crc32(name.encode()), index])


class Families:
    def __init__(self, problem: Problem, ask: Ask) -> None:
        """`ask` gives the answers by which some families steer, unless whoever draws gives another."""
        fmt = problem.format
        self.problem, self.costs, self._ask = problem, Costs(problem), ask
        self.cases_per_batch = self.cases_per_batch_of(ANY_SIZE)
        self.by_name: dict[str, Family] = {}
        # How many cases the problem's `legal` has refused in this process.
        self.refused = 0
        self.grower = Grower(problem, self.legal_mask)
        # A problem's own families may make nothing that a narrowed Format allows.
        generic = generic_families(problem, self.admitted) if problem.wider or not problem.families else []
        generic.append(
            GenericFamily("uniform", partial(styled, uniform, fmt), "every size, number and cell equally likely")
        )
        for family in (*problem.families, *generic) if fmt.layout.can_change else ():
            self._add(family)
        self._basic = [name for name, family in self.by_name.items() if not family.hard]
        self.hard = [name for name, family in self.by_name.items() if family.hard]
        self.orderings = [
            self._add(SizedFamily(how.__name__, partial(self._ordered, how), how.__doc__ or ""))
            for how in (ORDERINGS if fmt.cases != "one" else ())
        ]
        self._mean_work: dict[tuple[str, int], float] = {}
        self._piloting = False

    @cached_property
    def enumeration(self) -> Enumeration:
        return Enumeration(self.problem.format)

    @property
    def hard_beside_learned(self) -> list[str]:
        """Learned boards are better than our hard family's, unless `legal` refuses them and those have to be grown."""
        return [name for name in self.hard if self.problem.legal or not self._is_generic(name)]

    @cached_property
    def can_exhaust(self) -> bool:
        """Whether there are so few cases that a check can hope to try them all."""
        boards = self.enumeration
        return boards.complete and len(boards) * float(self.costs.work(boards.boards(0, 1))[0]) <= EXHAUSTING_WORK

    @cached_property
    def size_classes(self) -> list[int]:
        """The most cells of a small case, of a middling one, and so on. The last is ANY_SIZE."""
        layout = self.problem.format.layout
        if any(not isinstance(self.by_name[name], SizedFamily) for name in self._basic):
            return [ANY_SIZE]
        classes = (SMALL_CELLS * 10**power for power in range(5))
        return [*(cells for cells in classes if 2 * layout.least_cells <= cells <= layout.most_bulk // 2), ANY_SIZE]

    @property
    def middling(self) -> int:
        """The class of the cases that are drawn for anything but a hunt's own blocks."""
        return self.size_classes[:2][-1]

    def cases_per_batch_of(self, cells: int) -> int:
        return max(1, BATCH_CELLS // min(self.problem.format.layout.most_cells, cells))

    @cached_property
    def productive(self) -> list[str]:
        """The families that make legal boards of their own, hard ones aside."""
        names = [name for name in self._basic if self._is_productive(name)]
        if self._basic and not names:
            inside = f" of the subtask {self.problem.subtask.name!r}" if self.problem.subtask else ""
            if self.problem.legal:
                raise ProblemError(
                    f"legal() refuses every generated case{inside}: give the problem a sample, or a family"
                )
            raise ProblemError(
                f"{self.problem.format.layout.parts[0].place}Format: no case{inside} was found that keeps all its rules"
            )
        return names

    @property
    def lightest_origin(self) -> str:
        return next(iter(self.productive), "user_generator")

    @property
    def ordinary(self) -> list[str]:
        return [*self.productive, *(name for name in self.orderings if self._is_productive(name))]

    def draw(self, name: str, rng: Generator, count: int, cells: int = ANY_SIZE, ask: Ask | None = None) -> Batch:
        """So many legal cases of a family, or fewer if it seldom makes one.

        Only gridfuzz's generic families keep to about so many cells.
        """
        if name not in self.by_name:
            raise GridfuzzError(f"no family {name!r}; there are: {', '.join(self.by_name)}")
        parts: list[Batch] = []
        missing, fruitless, at_once = count, 0, self.cases_per_batch_of(cells)
        while missing > 0 and fruitless < 8:
            asked = missing if not parts else max(missing, min(4 << fruitless, 4 * at_once))
            made = self._made(
                name, rng, asked if self._is_generic(name) else min(asked, at_once), cells, ask or self._ask
            )
            if self._is_generic(name):
                made = self.admitted(made[:missing], rng, will_redraw=len(parts) < MOST_REDRAWS)
            elif self.problem.restricts:
                made = self.legal_ones(made)
            parts.append(made[:missing])
            missing -= len(parts[-1])
            fruitless = 0 if len(parts[-1]) else fruitless + 1
        return Batch.join(parts or [Batch.of(self.problem.format, [])])

    def legal_mask(self, cases: Batch) -> Array:
        """The problem's `legal_mask`, which also counts the refused cases for the report."""
        legal = self.problem.legal_mask(cases)
        self.refused += int((~legal).sum())
        return legal

    def legal_ones(self, cases: Batch) -> Batch:
        cases = cases[cases.conforms()]
        return cases[self.legal_mask(cases)] if self.problem.legal else cases

    def sketched(self, sketch: Sketch) -> Batch:
        """The sketch's case, or no case if it cannot be made legal."""
        return self.made_legal(sketch.drawn(self.problem.format))

    def made_legal(self, cases: Batch) -> Batch:
        cases, legal = self.confined(cases[cases.conforms()])
        return cases[legal]

    def confined(self, cases: Batch) -> tuple[Batch, Array]:
        """The cases, and a mask of the legal ones.

        A refused one gets a second try, with only values that legal cases have.
        """
        legal = self.legal_mask(cases) if self.problem.legal else np.ones(len(cases), bool)
        if len(refused := np.flatnonzero(~legal)):
            offers = self.grower.confined(cases[refused])
            changed = np.array(offers.keys(), object) != np.array(cases[refused].keys(), object)
            legal[refused[changed]] = self.problem.legal_mask(offers[changed])
            cases = cases.replaced(refused, offers)
        return cases, legal

    def admitted(self, cases: Batch, rng: Generator, will_redraw: bool = False) -> Batch:
        """Legal cases for those that conform. With `will_redraw`, a few refused ones are just left out."""
        if not self.problem.legal:
            return cases
        if self._piloting:
            # A pilot needs only sizes, and a case that is grown has about those of its model.
            return cases if len(self.grower.known) else cases[:0]
        legal = self.legal_mask(cases)
        if legal.all() or (will_redraw and legal.mean() >= WORTH_REDRAWING):
            return cases[legal]
        grown = self.grower.like(cases[~legal], rng)
        return cases.replaced(np.flatnonzero(~legal), grown) if len(grown) else cases[legal]

    def sample(
        self, rng: Generator, count: int, evenness: float = 0.5, cells: int = ANY_SIZE, ask: Ask | None = None
    ) -> Batch:
        """Cases of all productive families, shuffled. Evenness 1 gives each the same number, 0 the same work."""
        odds = np.array([min(self.mean_work(name, cells), 1e9) ** (evenness - 1) for name in self.productive])
        shares = rng.multinomial(count, odds / odds.sum()).tolist()
        pairs = zip(self.productive, shares, strict=True)
        batch = Batch.join([self.draw(name, rng, share, cells, ask) for name, share in pairs])
        return batch[rng.permutation(len(batch))]

    def varied(self, rng: Generator, count: int, ask: Ask) -> Batch:
        """A few cases of one family, cut short where they grow heavy: far cheaper than a small sample of all."""
        name, cells = self.productive[rng.integers(len(self.productive))], self.middling
        batch = self.draw(name, rng, min(count, int(10 * VARIED_SECONDS / self.mean_work(name, cells)) + 1), cells, ask)
        batch = batch[np.cumsum(self.costs.search_seconds(batch)) <= VARIED_SECONDS]
        work = self.costs.work(batch)
        return batch[np.cumsum(work) - work <= 5 * VARIED_SECONDS]

    def light_sample(
        self, rng: Generator, count: int, slowdown: float = 1, cells: int | None = None, ask: Ask | None = None
    ) -> Batch:
        """A sample without the few boards that would take most of a slow program's time."""
        cells = cells or self.size_classes[0]
        batch = self.sample(rng, min(count, self.cases_per_batch_of(cells)), cells=cells, ask=ask)
        return batch[self.costs.search_seconds(batch) <= 2e-4 / slowdown**0.5]

    @cached_property
    def lightest(self) -> Batch:
        """A few legal cases, the cheapest first."""
        if pace := self.problem.inferred.pace:
            return self.problem.reader(pace.shortest, "the generator's output").whole()
        generic = self.problem.legal and self._is_generic(self.productive[0])
        cases = (self.grower.known if generic else self._pilot(self.productive[0], self.size_classes[0]))[:30]
        cases = self.problem.sample_cases or cases if self.problem.policy.cases_may_be_illegal else cases
        return cases[np.argsort(self.costs.reading_seconds(cases) + self.costs.search_seconds(cases), kind="stable")]

    def mean_work(self, name: str, cells: int = ANY_SIZE) -> float:
        """Infinite for a family that makes no legal case."""
        if (name, cells) not in self._mean_work:
            pilot, works = self._pilot(name, cells), [np.zeros(0)]
            for cases in pilot.chunks(PILOT_CASES // 8):
                if sum(map(np.sum, works)) < PILOT_SECONDS:
                    works.append(self.costs.work(cases))
            factor = (LEGAL_FACTOR if self.problem.legal else 1) * getattr(self.by_name[name], "effort", 1)
            self._mean_work[name, cells] = factor * float(np.concatenate(works).mean()) if len(pilot) else inf
        return self._mean_work[name, cells]

    def _is_productive(self, name: str) -> bool:
        return any(self.mean_work(name, cells) < inf for cells in self.size_classes)

    def _add(self, family: Family) -> str:
        """The first to have a name keeps it, and the problem's own families come first."""
        numbered = (f"{family.name}_{number}" for number in count_from(2))
        name = (
            next(each for each in numbered if each not in self.by_name) if family.name in self.by_name else family.name
        )
        self.by_name[name] = family
        return name

    def _pilot(self, name: str, cells: int) -> Batch:
        outer, self._piloting = self._piloting, True
        try:
            # The cases of one class differ little in size.
            count = min(PILOT_CASES, max(4, self.cases_per_batch_of(cells) // (200 if self.size_classes[1:] else 20)))
            # It needs only sizes, and comes before the clock starts: it must not wait for a slow oracle.
            ask = self._ask if isinstance(self.problem.solver, Batched) else unasked
            return self.draw(name, keyed_rng(0, "pilot"), count, cells, ask)
        finally:
            self._piloting = outer

    def _is_generic(self, name: str) -> bool:
        return isinstance(self.by_name[name], GenericFamily)

    def _made(self, name: str, rng: Generator, count: int, cells: int, ask: Ask) -> Batch:
        problem, family = self.problem, self.by_name[name]
        with blamed(f"the family {name}", seconds=BATCH_SECONDS if isinstance(family, OwnFamily) else CASE_SECONDS):
            made = family.make(rng, count, cells, ask) if isinstance(family, SizedFamily) else family.make(rng, count)
            batch = made if isinstance(made, Batch) else Batch.of(problem.whole.format, made)
            if not isinstance(family, OwnFamily) and not (allowed := batch.conforms()).all():
                case = next(batch[~allowed].cases())
                raise ProblemError(f"the family {name} made a case that the Format does not allow: {case}")
        return batch.under(problem.format)

    def _ordered(self, how: Ordering, rng: Generator, count: int, cells: int, ask: Ask) -> Batch:
        return how(self.problem, ask, self.sample(rng, count, 0.25, cells, ask), rng)
