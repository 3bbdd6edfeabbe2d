"""The study of a problem, on cases small enough to be cheap and large enough to show a pattern.

Designs are tried and varied, and so are cases cell by cell. Each that sets a record is kept. So the study finds which
symbols block, which cells must connect and which way numbers push, without being told. It goes by counts alone.
"""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from math import inf

from numpy.random import Generator

from ..generators.designs.design import Design
from ..generators.designs.sketch import Sketch
from ..generators.families import keyed_rng
from ..generators.mutation import mutate
from ..judging.kit import ProblemKit
from ..model.answers import Answer
from ..model.arrays import Array
from ..model.batch import Batch
from ..model.layout import Layout
from .champions import Champion, Champions, covering
from .lab import Lab

PROBE_CELLS = 400
# Each size at which champions are drawn has so many times the cells of the one before.
RUNG_FACTOR = 8
GENERATIONS, LITTER, PARENTS = 4, 8, 12
CASES_A_LESSON, LESSONS_AT_ONCE = GENERATIONS * LITTER, 4


def rungs(layout: Layout) -> list[int]:
    """The size of the study, then ever larger ones up to the full size."""
    most = layout.most_bulk
    larger = [most // RUNG_FACTOR**power for power in (2, 1, 0)]
    larger = [cells for cells in larger if cells > 2 * max(PROBE_CELLS, layout.least_cells)]
    return [PROBE_CELLS, *larger] if larger else [most]


@dataclass
class Harvest:
    champions: list[Champion] = field(default_factory=list)
    # The answers that the solution gave too, and its time on those.
    agreed: list[Answer] = field(default_factory=list)
    seconds: float = 0.0
    suspects: list[Batch] = field(default_factory=list)
    # The case of the last of those answers.
    last_agreed: Batch | None = None


@dataclass(frozen=True)
class Lesson:
    """One worker's part of a study."""

    rng: Generator
    records: Array
    parents: Sequence[Champion]
    # Whether cases are changed cell by cell, and not by their designs.
    breeding: bool

    def __call__(self, lab: Lab, deadline: float = inf) -> Harvest:
        champions, parents, harvest = Champions(self.records.copy()), list(self.parents), Harvest()
        for _ in range(GENERATIONS):
            if time.monotonic() > deadline or harvest.suspects:
                break
            cases, designs = (self._bred if self.breeding else self._designed)(lab.kit, parents)
            for index, (design, seen) in enumerate(zip(designs, lab.observe(cases), strict=True)):
                if champions.offer(
                    champion := Champion(seen.traits, None if design else cases[index].cropped(), design)
                ):
                    parents.append(champion)
                if seen.agreed:
                    harvest.agreed.append(seen.answer)
                    harvest.seconds += seen.seconds
                    harvest.last_agreed = cases[index]
                elif seen.agreed is not None:
                    harvest.suspects.append(cases[index].cropped())
        harvest.champions = champions.each()
        return harvest

    def _designed(self, kit: ProblemKit, parents: Sequence[Champion]) -> tuple[Batch, Sequence[Design | None]]:
        rng, fmt = self.rng, kit.problem.format
        known = [each.design for each in parents if each.design]
        # The first lessons have no parents, and look far and wide.
        designs = [
            known[rng.integers(len(known))].mutated(rng) if self.parents and rng.random() < 0.65 else Design.any(rng)
            for _ in range(LITTER)
        ]
        drawn = [Sketch(design, rungs(fmt.layout)[0]).drawn(fmt) for design in designs]
        designs, cases = [design for design, case in zip(designs, drawn, strict=True) if len(case)], Batch.join(drawn)
        cases, legal = kit.families.confined(cases)
        return cases[legal], [design for design, kept in zip(designs, legal, strict=True) if kept]

    def _bred(self, kit: ProblemKit, parents: Sequence[Champion]) -> tuple[Batch, Sequence[Design | None]]:
        rng, families = self.rng, kit.families
        if known := [each.case for each in parents if each.case]:
            chosen = Batch.join([known[place] for place in rng.integers(len(known), size=2 * LITTER)])
            cases = families.legal_ones(mutate(kit.problem, chosen, rng, int(rng.choice([1, 2, 3]))))
            cases = cases[cases.bulks <= max(PROBE_CELLS, int(chosen.bulks.max()))]
        else:
            cases = families.sample(rng, 4 * LITTER, evenness=1, cells=families.size_classes[0])
        return cases, [None] * len(cases)


class Notebook:
    """Designs and cases keep their records apart, or a case with one cell changed would hide the design behind it."""

    def __init__(self, kit: ProblemKit, seed: int) -> None:
        self.kit, self.seed = kit, seed
        self.designs, self.cases = Champions(), Champions()
        self._given = 0

    def lessons(self, count: int) -> list[Lesson]:
        # Where the study is at full size, a bred case is as good as a design.
        every = 2 if len(rungs(self.kit.problem.format.layout)) == 1 else 4
        self._given += count
        return [self._lesson(number, number % every == every - 1) for number in range(self._given - count, self._given)]

    def generations(self, count: int) -> Iterator[list[Lesson]]:
        """Each is made once the harvests of the one before have been taken. The first lesson waits for the builds."""
        yield self.lessons(1)
        for _ in range(count):
            yield self.lessons(LESSONS_AT_ONCE)

    def take(self, harvest: Harvest) -> None:
        for champion in harvest.champions:
            if champion.case:
                self.cases.offer(replace(champion, case=champion.case.under(self.kit.problem.format)))
            else:
                self.designs.offer(champion)

    def _lesson(self, number: int, breeding: bool) -> Lesson:
        rng, champions = keyed_rng(self.seed, "lesson", number), self.cases if breeding else self.designs
        everyone = champions.each()
        others = [everyone[place] for place in rng.permutation(len(everyone))[: PARENTS // 2]]
        return Lesson(rng, champions.records.copy(), [*covering(everyone, PARENTS // 2), *others], breeding)
