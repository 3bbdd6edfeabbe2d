"""The tasks that depend on what a hunt has seen: a study, and then its best designs at ever larger sizes."""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from math import inf

import numpy as np

from ..generators import thresholds
from ..generators.costs import SECONDS_PER_CHARACTER
from ..generators.families import keyed_rng
from ..generators.fields import largest_shapes
from ..generators.sketch import Sketch, classics, in_turn
from ..judging.budget import Budget
from ..judging.judges import Judge
from ..judging.solution import PreparedSolution
from ..judging.time_limit import ORACLE_SLICE
from ..parts.designs.design import Design
from ..programs.build.tracing import can_trace
from ..programs.languages import CPP
from ..search.archive import Candidate, covering
from ..search.observer import Observer
from ..search.result import SearchResult
from ..search.study import CASES_A_ROUND, PROBE_CELLS, variation
from ..search.traits import NONE, Traits
from .guiding import Guide
from .plan import MOST_WORK, Block, Origin, Plan, Task

# The first study has so many generations, unless this share of the budget has gone.
FIRST_GENERATIONS, LATE = 3, 0.3
# Of the budget: for the classic designs at full size, before the study.
EARLY_SHARE = 0.3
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


def explorer_for(solution: PreparedSolution | None, plan: Plan, budget: Budget) -> "Explorer | None":
    return Explorer(solution, plan.seed, budget) if solution and plan.explores else None


class Explorer(Guide):
    def __init__(self, solution: PreparedSolution, seed: int, budget: Budget) -> None:
        setup, built = solution.judge.setup, solution.built
        super().__init__(solution.judge, seed, budget, Origin.FEEDBACK.label(setup))
        traced = can_trace(built) and (budget.seconds >= LEAST_TO_TRACE or built.runnable.language is not CPP)
        costly = (oracle := setup.oracle.built) is not None and oracle.runnable.language is CPP
        spare = budget.seconds >= (LEAST_TO_TRACE_BOTH if traced else LEAST_TO_TRACE)
        self.observer = Observer(
            setup,
            built if traced else None,
            traces_oracle=spare or not costly,
            oracle_seconds=ORACLE_SLICE * budget.seconds,
        )
        self._rng, self._can_scout = keyed_rng(seed, "explorer"), traced and built.native is not None
        self._tried: set[tuple[object, ...]] = set()
        self._looks: dict[tuple[object, ...], int] = {}
        self._epoch, self._solution_is_slow = 0, False
        # What a cell has cost of late, under a clock.
        self._seconds_per_cell: float | None = None
        self._classics = self._fresh_classics()

    def _fresh_classics(self) -> list[Sketch]:
        designs = classics(self.setup.problem.format.layout, self._rng) if self.rungs[1:] else []
        return [Sketch(design, self.rungs[-1]) for design in designs]

    @property
    def share(self) -> float:
        if self.setup.families.can_exhaust:
            return SHARE_IF_EXHAUSTED
        return (SHARE if self._epoch else SHARE_UNTIL_FULL_SIZE) if self.rungs[1:] else SHARE_IF_SMALL

    def tasks(self) -> Iterator[Task | None]:
        # A program that is slow to start cannot be traced, and is not run.
        work = CASES_A_ROUND * 2 * (self._nominal_work(self.rungs[0]) - self.time.start_work)
        generations = self.study.generations(sys.maxsize)
        # These need no study, so as many as are cheap go first.
        early = int(min(EARLY_SHARE * self.budget.seconds / self._nominal_work(self.rungs[-1]), len(self._classics)))
        yield from (Task((self._block(sketch),), 1, 1) for sketch in self._classics[:early])
        del self._classics[:early]
        while True:
            for study_rounds in islice(generations, 1 if self._epoch else 1 + FIRST_GENERATIONS):
                yield from self._study(study_rounds, work)
                if self._is_late and len(study_rounds) > 1:
                    break
            for below, cells in zip([0, *self.rungs], self.rungs, strict=False):
                # Where starting the program is most of a run, a larger case costs hardly more.
                skipped = self._nominal_work(cells) <= 3 * self.time.start_work or (self._is_late and not below)
                if cells == self.rungs[-1] or not skipped:
                    yield from self._climb(cells, below)
            self._epoch += 1

    @property
    def _is_late(self) -> bool:
        """Whether to skip to the full size. With a slow oracle the small sizes would leave no time for it."""
        return not self._epoch and self.budget.elapsed > LATE * self.budget.seconds

    def for_sanitizers(self) -> list[Task]:
        """The best design that they have not seen at full size, if the study has got so far."""
        untried = self._untried(covering(self.study.designs.each(), MOST), "sanitized")
        return [Task((self._block(Sketch(design, self.rungs[-1])),), 1, 1) for design in islice(untried, 1)]

    def _climb(self, cells: int, below: int) -> Iterator[Task | None]:
        each, top = self._work(cells), cells == self.rungs[-1]
        wanted = int(np.clip((TOP_WORK if top else RUNG_WORK) / each, FEWEST, MOST))
        if top and below and self._can_scout and each > SCOUTED_WORK and not self._solution_is_slow:
            yield from self._run(self._scouting(cells))
            sketches = self._best_scouted(cells, wanted)
        else:
            sketches = [Sketch(each.design, cells) for each in self._promising(cells, wanted) if each.design]
        if top and below:
            sketches, self._classics = in_turn(self._classics, sketches), self._fresh_classics()
        if top and sketches:
            others = range(1, len(largest_shapes(self.setup.problem.format.layout)))
            sketches[2:2] = [Sketch(sketches[0].design, cells, shape) for shape in others]
        if each > self.budget.seconds / 3 or each == inf:
            # The oracle cannot keep up, so this size is left to full_size.py.
            within_reach = int(cells * self.budget.seconds / 5 / each) if each < inf else 0
            sketches = [sketch._replace(cells=within_reach) for sketch in sketches if within_reach > 2 * below]
        blocks = [self._block(sketch) for sketch in sketches]
        if thresholds.parameters(self.setup.problem.format.layout) and each * thresholds.EFFORT < RUNG_WORK / 2:
            some = sketches[:: len(sketches) // max(int(RUNG_WORK / each / thresholds.EFFORT), 1) + 2]
            blocks += [self._block(sketch, Origin.LEARNED_THRESHOLDS) for sketch in some]
        size = max(int(MOST_WORK / each), 1)
        yield from self._run([Task(tuple(blocks[at : at + size]), 1, 1) for at in range(0, len(blocks), size)])
        self._note_costs()

    def _note_costs(self) -> None:
        asked = [outcome for outcome in self._outcomes if outcome.tally.drawn.total()]
        if asked and not any(outcome.cells for outcome in asked):
            self._seconds_per_cell = inf
        elif asked and not self.budget.counted:
            starting = sum(outcome.planned for outcome in asked) * (self.time.startup + self._nominal_work(PROBE_CELLS))
            seconds, cells = (sum(getattr(outcome, name) for outcome in asked) for name in ("seconds", "cells"))
            self._seconds_per_cell = max(seconds - starting, seconds / 5) / cells
            self._solution_is_slow = sum(outcome.tally.solution_seconds for outcome in asked) > SLOW_SOLUTION * seconds
        elif asked:
            self._seconds_per_cell = None

    def _work(self, cells: int) -> float:
        if self._seconds_per_cell is None or cells == self.rungs[0]:
            return self._nominal_work(cells)
        return self._seconds_per_cell * cells + self.time.startup + self._nominal_work(0)

    def _nominal_work(self, cells: int) -> float:
        solution = self.time.start_work + 2 * cells * SECONDS_PER_CHARACTER * self.time.slowdown
        return self.setup.costs.work_at(cells) + solution + 1e-3

    def _promising(self, cells: int, wanted: int) -> list[Candidate]:
        """The study's best that this size has not seen, with a new design after every third; then variations."""
        rng, ranked = self._rng, covering(self.study.designs.each(), 3 * MOST)
        untried, chosen = self._untried(ranked, cells), list[Candidate]()
        by_design = {id(candidate.design): candidate for candidate in ranked}
        for _ in range(4 * wanted):
            if len(chosen) >= wanted:
                break
            if len(chosen) % 4 < 3 and (design := next(untried, None)):
                chosen.append(by_design[id(design)])
                continue
            new = Candidate(NONE, design=variation([each.design for each in ranked if each.design], rng, 0.5))
            chosen += [new for _ in self._untried([new], cells)]
        return chosen

    def _untried(self, candidates: Sequence[Candidate], where: object) -> Iterator[Design]:
        for candidate in candidates:
            if candidate.design and (key := (where, self._look(candidate.design))) not in self._tried:
                self._tried.add(key)
                yield candidate.design

    def _look(self, design: Design) -> int:
        """Many designs draw the same case, such as an empty board."""
        if design.key not in self._looks:
            self._looks[design.key] = hash(tuple(Sketch(design, self.rungs[0]).drawn(self.setup.problem.format).keys()))
        return self._looks[design.key]

    def _scouting(self, cells: int) -> list[Task]:
        work, candidates = 4 * cells * SECONDS_PER_CHARACTER, self._promising(cells, SCOUTS)
        return [self._searching(partial(_scout, candidate, cells), work) for candidate in candidates]

    def _best_scouted(self, cells: int, wanted: int) -> list[Sketch]:
        scouted = [each for outcome in self._outcomes for each in outcome.found]
        keys, known = Traits.join([each.traits for each in scouted]).keys, self.study.designs.records
        new = np.unique(keys[known[keys] == 0]).tolist()
        best = covering(scouted, wanted, dict.fromkeys(new, NEW_EDGE_WEIGHT / max(len(new), 1)))
        # The others get their turn in a later epoch.
        self._tried -= {
            (cells, self._look(each.design)) for each in scouted if each.design and all(each is not b for b in best)
        }
        return [Sketch(candidate.design, cells) for candidate in best if candidate.design]

    def _block(self, sketch: Sketch, origin: Origin = Origin.LEARNED_BOARDS) -> Block:
        work = self._nominal_work(sketch.cells)
        count = 2 if origin is Origin.LEARNED_THRESHOLDS else 1
        return Block(origin, origin.label(self.setup), int(self._rng.integers(2**31)), count, work, sketch=sketch)


def _scout(candidate: Candidate, cells: int, observer: Observer, judge: Judge) -> SearchResult:
    """The solution's counts at this size take the place of those from the study."""
    assert candidate.design
    case = Sketch(candidate.design, cells).drawn(observer.setup.problem.format)
    before = candidate.traits
    result = SearchResult()
    for seen in observer.observe(case, judge.budget, asking=False):
        result.archive.offer(replace(candidate, traits=Traits.join([before.only(~before.of_solution), seen.traits])))
    return result
