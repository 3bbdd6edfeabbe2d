"""The study of a problem, on cases small enough to be cheap and large enough to show a pattern.

Designs are tried and varied, and each that sets a record is kept. So the study finds which symbols block, which cells
must connect and which way numbers push, without being told. It goes by counts alone.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from numpy.random import Generator

from ..core.arrays import Array
from ..generators.families import keyed_rng
from ..generators.sketch import Sketch, classics
from ..judging.budget import Budget
from ..judging.setup import ProblemSetup
from ..model.batch import Batch
from ..model.layout import Layout
from ..parts.designs.design import Design
from .archive import Archive, Candidate, covering
from .loop import search
from .observer import Observer
from .result import Drawn, SearchResult

PROBE_CELLS = 400
# Each size at which the best designs are drawn has so many times the cells of the one before.
RUNG_FACTOR = 8
GENERATIONS, CASES_A_STEP, PARENTS = 4, 8, 12
CASES_A_ROUND, ROUNDS_AT_ONCE = GENERATIONS * CASES_A_STEP, 4


def rungs(layout: Layout) -> list[int]:
    """The size of the study, then ever larger ones up to the full size."""
    most = layout.most_bulk
    larger = [most // RUNG_FACTOR**power for power in (2, 1, 0)]
    larger = [cells for cells in larger if cells > 2 * max(PROBE_CELLS, layout.least_cells)]
    return [PROBE_CELLS, *larger] if larger else [most]


@dataclass(frozen=True)
class StudyRound:
    """One worker's part of a study."""

    rng: Generator
    records: Array
    parents: Sequence[Candidate]
    # Those to try before any other.
    first: Sequence[Design] = ()

    def __call__(self, observer: Observer, budget: Budget) -> SearchResult:
        result = SearchResult(Archive(self.records.copy()))
        steps = (step for step in range(GENERATIONS) if not result.suspects)
        proposals = (self._designed(observer.setup, [*self.parents, *result.improved], step) for step in steps)
        search(result, proposals, lambda drawn: observer.observe(drawn[0], budget), budget)
        return result

    def _designed(self, setup: ProblemSetup, parents: Sequence[Candidate], step: int) -> Drawn:
        rng, fmt = self.rng, setup.problem.format
        known = [each.design for each in parents if each.design]
        # The first rounds have no parents, and look far and wide.
        designs = [
            known[rng.integers(len(known))].mutated(rng) if self.parents and rng.random() < 0.65 else Design.any(rng)
            for _ in range(CASES_A_STEP)
        ]
        designs += self.first[step::GENERATIONS]
        drawn = [Sketch(design, rungs(fmt.layout)[0]).drawn(fmt) for design in designs]
        designs, cases = [design for design, case in zip(designs, drawn, strict=True) if len(case)], Batch.join(drawn)
        cases, legal = setup.families.confined(cases)
        return cases[legal], [design for design, kept in zip(designs, legal, strict=True) if kept]


class Study:
    def __init__(self, setup: ProblemSetup, seed: int) -> None:
        self.setup, self.seed = setup, seed
        self.designs = Archive()
        self._given = 0

    def generations(self, count: int) -> Iterator[list[StudyRound]]:
        """Lists of rounds.

        Each list is made after the results of the one before have been taken. The first has one round, which waits for
        the builds.
        """
        yield [self._next_round()]
        for _ in range(count):
            yield [self._next_round() for _ in range(ROUNDS_AT_ONCE)]

    def take(self, found: Iterable[Candidate]) -> None:
        for each in found:
            self.designs.offer(replace(each, case=None))

    def _next_round(self) -> StudyRound:
        rng, everyone = keyed_rng(self.seed, "study_round", self._given), self.designs.each()
        self._given += 1
        others = [everyone[place] for place in rng.permutation(len(everyone))[: PARENTS // 2]]
        first = classics(self.setup.problem.format.layout, rng) if self._given == 1 else ()
        return StudyRound(rng, self.designs.records.copy(), [*covering(everyone, PARENTS // 2), *others], first)


def variation(ranked: Sequence[Design], rng: Generator, odds: float) -> Design:
    """With these odds, a changed copy of a design, most often of one of the first. Otherwise any design."""
    return (
        ranked[int(len(ranked) * rng.random() ** 2)].mutated(rng) if ranked and rng.random() < odds else Design.any(rng)
    )
