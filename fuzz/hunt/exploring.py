"""The tasks that depend on what a hunt has seen: a study, and then its champions at ever larger sizes."""

import sys
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from math import inf

import numpy as np

from ..generators import thresholds
from ..generators.costs import SECONDS_PER_CHARACTER
from ..generators.designs.design import Design
from ..generators.designs.sketch import Sketch
from ..generators.families import keyed_rng
from ..generators.fields import largest_shapes
from ..judging.entrant import Entrant
from ..learning.champions import Champion, covering
from ..learning.lab import Lab
from ..learning.notebook import CASES_A_LESSON, PROBE_CELLS, Harvest, Lesson, Notebook, rungs
from ..learning.traits import NONE, Traits
from ..programs.build.tracing import can_trace
from ..programs.languages import CPP
from .options import Budget
from .plan import MOST_WORK, Block, Plan, Source, Task
from .screening import Outcome

# The first study has so many generations, unless this share of the budget has gone.
FIRST_GENERATIONS, LATE = 3, 0.3
# Nominal seconds for one size below the full one, and for that; and the fewest and the most cases that they buy.
RUNG_WORK, TOP_WORK, FEWEST, MOST = 0.8, 4.0, 4, 28
# Where a case costs more, the solution alone first shows which cases are worth the oracle's time.
SCOUTED_WORK, SCOUTS = 0.3, 14
# Not where the solution itself has taken this share of the time.
SLOW_SOLUTION = 0.25
# Of a hunt's time: where every case can be tried, where the study is at full size, and where there are larger sizes.
SHARE_IF_EXHAUSTED, SHARE_IF_SMALL, SHARE, SHARE_UNTIL_FULL_SIZE = 0.05, 0.2, 0.62, 0.72
# A traced build of C++ takes seconds, which only a budget of so many repays: the solution's, and then the oracle's.
LEAST_TO_TRACE, LEAST_TO_TRACE_BOTH = 5, 30
# An edge that no small case takes may be the one where something overflows.
NEW_EDGE_WEIGHT = 2.0


def explorer_for(entrant: Entrant | None, plan: Plan, budget: Budget) -> "Explorer | None":
    return Explorer(entrant, plan.seed, budget) if entrant and plan.explores else None


class Explorer:
    def __init__(self, entrant: Entrant, seed: int, budget: Budget) -> None:
        kit, built = entrant.judge.kit, entrant.built
        self.kit, self.time, self.budget = kit, entrant.judge.time, budget
        traced = can_trace(built) and (budget.seconds >= LEAST_TO_TRACE or built.runnable.language is not CPP)
        costly = (oracle := kit.oracle.built) is not None and oracle.runnable.language is CPP
        spare = budget.seconds >= (LEAST_TO_TRACE_BOTH if traced else LEAST_TO_TRACE)
        self.lab = Lab(kit, built if traced else None, traces_oracle=spare or not costly)
        self.rungs, self._notebook = rungs(kit.problem.format.layout), Notebook(kit, seed)
        self._rng, self._can_scout = keyed_rng(seed, "explorer"), traced and built.native is not None
        self._tried: set[tuple[object, ...]] = set()
        self._looks: dict[tuple[object, ...], int] = {}
        self._epoch, self._solution_is_slow, self._started = 0, False, time.monotonic()
        self._outcomes: list[Outcome] = []
        # Under a clock: what a cell has cost of late, and the design that the solution was slowest on.
        self._seconds_per_cell: float | None = None
        self._slowest: Design | None = None

    @property
    def share(self) -> float:
        if self.kit.families.can_exhaust:
            return SHARE_IF_EXHAUSTED
        return (SHARE if self._epoch else SHARE_UNTIL_FULL_SIZE) if self.rungs[1:] else SHARE_IF_SMALL

    def tasks(self) -> Iterator[Task | None]:
        """Endless. After a None, every task so far must have been given to `learn`."""
        generations = self._notebook.generations(sys.maxsize)
        while True:
            for lessons in islice(generations, 1 if self._epoch else 1 + FIRST_GENERATIONS):
                yield from self._study(lessons)
                if self._is_late and len(lessons) > 1:
                    break
            for below, cells in zip([0, *self.rungs], self.rungs, strict=False):
                # Where starting the program is most of a run, a larger case costs hardly more.
                skipped = self._nominal_work(cells) <= 3 * self.time.start_work or (self._is_late and not below)
                if cells == self.rungs[-1] or not skipped:
                    yield from self._climb(cells, below)
            self._epoch += 1

    @property
    def _is_late(self) -> bool:
        """With a slow oracle, the small sizes would leave no time for the full one."""
        return not self._epoch and time.monotonic() - self._started > LATE * self.budget.seconds

    def learn(self, outcome: Outcome) -> None:
        self._outcomes.append(outcome)

    def for_sanitizers(self) -> list[Task]:
        """The best design that they have not seen at full size, if the study has got so far."""
        untried = self._untried(covering(self._notebook.designs.each(), MOST), "sanitized")
        return [Task((self._block(Sketch(design, self.rungs[-1])),), 1, 1) for design in islice(untried, 1)]

    def _study(self, lessons: Sequence[Lesson]) -> Iterator[Task | None]:
        # A program that is slow to start cannot be traced, and is not run.
        work = CASES_A_LESSON * 2 * (self._nominal_work(self.rungs[0]) - self.time.start_work)
        block = Block(Source.FEEDBACK, Source.FEEDBACK.label(self.kit), 0, work=work)
        yield from self._run([Task((block,), 1, 1, lesson) for lesson in lessons])
        for outcome in self._outcomes:
            self._notebook.take(outcome.harvest or Harvest())

    def _climb(self, cells: int, below: int) -> Iterator[Task | None]:
        each, top = self._work(cells), cells == self.rungs[-1]
        wanted = int(np.clip((TOP_WORK if top else RUNG_WORK) / each, FEWEST, MOST))
        if top and below and self._can_scout and each > SCOUTED_WORK and not self._solution_is_slow:
            yield from self._run(self._scouting(cells))
            sketches = self._best_scouted(cells, wanted)
        else:
            sketches = [Sketch(each.design, cells) for each in self._promising(cells, wanted) if each.design]
        if top and sketches:
            others = range(1, len(largest_shapes(self.kit.problem.format.layout)))
            sketches[2:2] = [Sketch(sketches[0].design, cells, shape) for shape in others]
        if each > self.budget.seconds / 3 or each == inf:
            # The oracle cannot keep up. With no answer a run can still crash, or take too long.
            yield from self._run([Task((self._block(sketch),), 1, 1, blind=True) for sketch in sketches[:FEWEST]])
            within_reach = int(cells * self.budget.seconds / 5 / each) if each < inf else 0
            sketches = [sketch._replace(cells=within_reach) for sketch in sketches if within_reach > 2 * below]
        blocks = [self._block(sketch) for sketch in sketches]
        if thresholds.parameters(self.kit.problem.format.layout) and each * thresholds.EFFORT < RUNG_WORK / 2:
            some = sketches[:: len(sketches) // max(int(RUNG_WORK / each / thresholds.EFFORT), 1) + 2]
            blocks += [self._block(sketch, Source.LEARNED_THRESHOLDS) for sketch in some]
        if not below:
            bred = covering(self._notebook.cases.each(), FEWEST)
            blocks += [replace(self._block(None), case=champion.case) for champion in bred]
        size = max(int(MOST_WORK / each), 1)
        yield from self._run([Task(tuple(blocks[at : at + size]), 1, 1) for at in range(0, len(blocks), size)])
        self._note_costs()

    def _run(self, tasks: Sequence[Task]) -> Iterator[Task | None]:
        self._outcomes = []
        yield from (*tasks, None)

    def _note_costs(self) -> None:
        asked = [outcome for outcome in self._outcomes if outcome.tally.drawn.total()]
        if asked and not any(outcome.cells for outcome in asked):
            self._seconds_per_cell = inf
        elif asked and self.budget.seconds < inf:
            starting = sum(outcome.planned for outcome in asked) * (self.time.startup + self._nominal_work(PROBE_CELLS))
            seconds, cells = (sum(getattr(outcome, name) for outcome in asked) for name in ("seconds", "cells"))
            self._seconds_per_cell = max(seconds - starting, seconds / 5) / cells
            self._solution_is_slow = sum(outcome.tally.solution_seconds for outcome in asked) > SLOW_SOLUTION * seconds
            timed = [outcome.slowest for outcome in asked if outcome.slowest]
            self._slowest = max(timed, key=lambda pair: pair[0])[1].design if timed else None
        elif asked:
            self._seconds_per_cell = None

    def _work(self, cells: int) -> float:
        if self._seconds_per_cell is None or cells == self.rungs[0]:
            return self._nominal_work(cells)
        return self._seconds_per_cell * cells + self.time.startup + self._nominal_work(0)

    def _nominal_work(self, cells: int) -> float:
        solution = self.time.start_work + 2 * cells * SECONDS_PER_CHARACTER * self.time.slowdown
        return self.kit.costs.work_at(cells) + solution + 1e-3

    def _promising(self, cells: int, wanted: int) -> list[Champion]:
        """The study's best that this size has not seen, with a new design after every third; then variations."""
        rng, ranked = self._rng, covering(self._notebook.designs.each(), 3 * MOST)
        untried, chosen = self._untried(ranked, cells), list[Champion]()
        by_design = {id(champion.design): champion for champion in ranked}
        if self._slowest and (self._solution_is_slow or not self._can_scout):
            chosen += [Champion(NONE, design=each) for each in (self._slowest, self._slowest.mutated(rng))]
        for _ in range(4 * wanted):
            if len(chosen) >= wanted:
                break
            if len(chosen) % 4 < 3 and (design := next(untried, None)):
                chosen.append(by_design[id(design)])
                continue
            parent = ranked[int(len(ranked) * rng.random() ** 2)].design if ranked and rng.random() < 0.5 else None
            new = Champion(NONE, design=parent.mutated(rng) if parent else Design.any(rng))
            chosen += [new for _ in self._untried([new], cells)]
        return chosen

    def _untried(self, champions: Sequence[Champion], where: object) -> Iterator[Design]:
        for champion in champions:
            if champion.design and (key := (where, self._look(champion.design))) not in self._tried:
                self._tried.add(key)
                yield champion.design

    def _look(self, design: Design) -> int:
        """Many designs draw the same case, such as an empty board."""
        if design.key not in self._looks:
            self._looks[design.key] = hash(tuple(Sketch(design, self.rungs[0]).drawn(self.kit.problem.format).keys()))
        return self._looks[design.key]

    def _scouting(self, cells: int) -> list[Task]:
        work, champions = 4 * cells * SECONDS_PER_CHARACTER, self._promising(cells, SCOUTS)
        block = Block(Source.FEEDBACK, Source.FEEDBACK.label(self.kit), 0, work=work)
        return [Task((block,), 1, 1, partial(_scout, champion, cells)) for champion in champions]

    def _best_scouted(self, cells: int, wanted: int) -> list[Sketch]:
        scouted = [each for outcome in self._outcomes if outcome.harvest for each in outcome.harvest.champions]
        keys, known = Traits.join([each.traits for each in scouted]).keys, self._notebook.designs.records
        new = np.unique(keys[(known[keys] == 0) & (self._notebook.cases.records[keys] == 0)]).tolist()
        best = covering(scouted, wanted, dict.fromkeys(new, NEW_EDGE_WEIGHT / max(len(new), 1)))
        # The others get their turn in a later epoch.
        self._tried -= {
            (cells, self._look(each.design)) for each in scouted if each.design and all(each is not b for b in best)
        }
        return [Sketch(champion.design, cells) for champion in best if champion.design]

    def _block(self, sketch: Sketch | None, source: Source = Source.LEARNED_BOARDS) -> Block:
        work = self._nominal_work(sketch.cells if sketch else PROBE_CELLS)
        return Block(source, source.label(self.kit), int(self._rng.integers(2**31)), 1, work, sketch=sketch)


def _scout(champion: Champion, cells: int, lab: Lab, _: float) -> Harvest:
    """The solution's counts at this size take the place of those from the study."""
    assert champion.design
    case, before = Sketch(champion.design, cells).drawn(lab.kit.problem.format), champion.traits
    joined = [Traits.join([before.only(~before.of_solution), seen.traits]) for seen in lab.observe(case, asking=False)]
    return Harvest([replace(champion, traits=each.only(each.values > 0)) for each in joined])
