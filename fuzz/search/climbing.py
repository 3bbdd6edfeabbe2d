"""Climbs a program's counts, edge by edge: by changing a case's cells, or the design behind it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import takewhile

import numpy as np
from numpy.random import Generator

from ..core.arrays import Array
from ..generators.fields import ANY_SIZE
from ..generators.mutation import mutate
from ..generators.sketch import Sketch
from ..judging.judges import Judge
from ..judging.verdict import Verdict
from ..model.answers import UNASKED
from ..model.batch import Batch
from ..model.writing import render
from .archive import Archive, Candidate
from .loop import search
from .observer import Observation, Observer
from .result import Drawn, SearchResult
from .study import PROBE_CELLS
from .tracers import NO_LIMIT_ON_STEPS
from .traits import NONE, SOLUTION, WORK, Traits

CLIMB_SECONDS = 0.25
# In nominal seconds. Of costlier cases the oracle sees only those that set a record of work.
CHEAP_ANSWER = 0.02


def targets(candidates: Archive, rng: Generator, count: int) -> list[tuple[int, Candidate]]:
    """Edges to climb. One input often holds many edges, and gets only one share for all of them."""
    edges = np.array(list(candidates.holders))
    _, holder, held = np.unique(list(map(id, candidates.holders.values())), return_inverse=True, return_counts=True)
    odds = np.log1p(candidates.records[edges]) ** 3 * (0.05 + np.minimum(candidates.growth[edges], 1)) / held[holder]
    chosen = np.where(rng.random(count) < 0.2, WORK, rng.choice(edges, count, p=odds / odds.sum()))
    candidates.growth[chosen] *= 0.5
    return [(edge, candidates.holders[edge]) for edge in chosen.tolist()]


def measure_all(
    records: Array, starts: Sequence[Batch | Sketch], seconds: float, observer: Observer, judge: Judge
) -> SearchResult:
    result = SearchResult(Archive(records))
    drawn = (_drawn(judge, each) if isinstance(each, Sketch) else (each, [None]) for each in starts)
    proposals = takewhile(lambda _: not result.suspects, drawn)
    search(result, proposals, partial(_measure, observer, judge, result), judge.budget.share(seconds))
    return replace(result, last_agreed=None)


def climb(
    records: Array, chosen: Sequence[tuple[int, Candidate]], rng: Generator, observer: Observer, judge: Judge
) -> SearchResult:
    """Hill-climbs each edge in turn. Level steps are taken too, so that a plateau is crossed."""
    result = SearchResult(Archive(records))

    def proposals(edge: int, best: Candidate) -> Iterator[Drawn]:
        while not result.suspects:
            for neighbour in _neighbours(judge, best, rng):
                yield neighbour
                if result.latest and result.latest[0].traits.value(edge) >= best.traits.value(edge):
                    best = result.latest[0]
                    break

    for edge, start in chosen:
        search(
            result,
            proposals(edge, start),
            partial(_measure, observer, judge, result),
            judge.budget.share(CLIMB_SECONDS),
        )
    # The hardest case meets the real judge at the end. A run of each would halve the speed.
    return replace(result, last_agreed=None)


def _measure(observer: Observer, judge: Judge, result: SearchResult, drawn: Drawn) -> list[Observation]:
    """Measures one case, by the program's edges or else by its CPU time. Its answer is checked on the way."""
    if not len(case := drawn[0]):
        return []
    cheap, tracer = judge.setup.costs.work_at(int(case.bulks[0])) <= CHEAP_ANSWER, observer.tracers[0]
    answer = judge.ask(case).each()[0] if cheap else UNASKED
    if cheap and not answer.known:
        return [Observation(NONE, answer, None)]
    # Most of a Python program's time may be inside built-in functions, so its edges do not tell.
    if tracer and observer.solution and observer.solution.native:
        run, counts = tracer.run(render(case), NO_LIMIT_ON_STEPS, judge.time.traced)
        traits, slow = Traits.join([Traits.of({WORK: max(counts.steps, 1)}), counts.moved_to(SOLUTION)]), False
    else:
        run = judge.run_blind(case).run
        traits, slow = Traits.of({WORK: 1 + int(1e6 * run.seconds)}), run.seconds > judge.time.limit
    broke = bool(run.status or run.stopped or slow)
    if not cheap and (broke or traits.value(WORK) > result.archive.records[WORK]):
        answer = judge.ask(case).each()[0]
        traits = traits if answer.known else NONE
    agreed = not broke and observer.verdict(case, 0, answer, run) is Verdict.PASS if answer.known else None
    return [Observation(traits, answer, agreed, run.seconds)]


def _neighbours(judge: Judge, start: Candidate, rng: Generator) -> list[Drawn]:
    """At least one, which may hold no case. One cell is little to a large board."""
    assert start.case
    problem, large = judge.problem, start.case.bulks[0] > 2 * PROBE_CELLS
    if start.design and rng.random() < (0.8 if large else 0.1):
        return [_drawn(judge, Sketch(start.design.mutated(rng), ANY_SIZE))]
    mutants = mutate(problem, start.case.repeated(1 if large else 8), rng, int(rng.choice([1, 1, 2, 4])))
    legal = mutants[problem.legal_mask(mutants)]
    return [(mutant.cropped(), [start.design]) for mutant in legal.chunks(1)] or [(legal, [])]


def _drawn(judge: Judge, sketch: Sketch) -> Drawn:
    case = judge.setup.families.sketched(sketch)
    return case, [sketch.design] * len(case)
