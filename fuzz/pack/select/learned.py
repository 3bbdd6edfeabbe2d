"""A pack's large cases: the best designs of a study of the oracle, drawn as large as the oracle can afford."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from ...generators import thresholds
from ...generators.families import keyed_rng
from ...generators.fields import largest_shapes
from ...generators.sketch import Sketch, classics, in_turn
from ...judging.budget import Budget
from ...model.answers import Answer, Answers
from ...model.batch import Batch
from ...programs.run.workers import Workers
from ...search.archive import Candidate, covering
from ...search.observer import Observer
from ...search.study import RUNG_FACTOR, Study, StudyRound, rungs, variation

GENERATIONS = 8
# Nominal seconds for all the cases at full size, and for finding one case's threshold; and their bytes.
LARGE_WORK, THRESHOLD_WORK, LARGE_BYTES = 22.0, 2.5, 40_000_000
MOST_CANDIDATES, MOST_BISECTED, FEWEST_AT_FULL_SIZE = 80, 20, 4
# Steps of Python for all the cases together, but so many a cell at least. The first few get several times their share.
LARGE_STEPS, STEPS_PER_CELL, FAVOURED, FAVOUR = 70_000_000, 20, 4, 3
# A case that takes more steps is drawn again, so much smaller.
RETREAT, MOST_RETREATS = 4, 4


@dataclass(frozen=True)
class ObservedCase:
    """One case with what a run of the oracle showed."""

    candidate: Candidate
    case: Batch
    answer: Answer
    retreated: bool = False

    @property
    def is_classic(self) -> bool:
        return self.candidate.design is not None and self.candidate.design.turn is not None


@dataclass(frozen=True)
class LearnedCases:
    # The best first.
    large: Sequence[ObservedCase]
    at_thresholds: Sequence[ObservedCase]
    # The study's own best cases.
    small: Batch


def learn(
    observer: Observer, workers: Workers, seed: int, wanted: int, bytes_per_cell: float, effort: float
) -> LearnedCases:
    """The workers' context is the observer. `effort` is the share of the usual budgets that it may spend."""
    setup, study, rng = observer.setup, Study(observer.setup, seed), keyed_rng(seed, "pack learned")
    fmt = setup.problem.format
    for study_rounds in study.generations(round(GENERATIONS * effort**0.5)):
        for found in workers.map(_study, study_rounds):
            study.take(found)
    probe, full = rungs(fmt.layout)[0], rungs(fmt.layout)[-1]
    affordable = effort * min(LARGE_WORK / setup.costs.work_at(full), MOST_CANDIDATES)
    count = max(int(affordable), min(wanted + 2, MOST_CANDIDATES))
    at_full_size = max(int(min(affordable, LARGE_BYTES / bytes_per_cell / full)), FEWEST_AT_FULL_SIZE)

    candidates = [each.design for each in covering(study.designs.each(), count) if each.design]
    designs = candidates + [variation(candidates, rng, 0.6) for _ in range(count - len(candidates))]
    sketches = [Sketch(each, full if n < at_full_size else full // RUNG_FACTOR) for n, each in enumerate(designs)]
    sketches += [Sketch(each, full) for each in classics(fmt.layout, rng)]
    sketches += [Sketch(designs[0], full, shape) for shape in range(1, len(largest_shapes(fmt.layout)))]
    steps = [
        int(effort * LARGE_STEPS) // count * (FAVOUR if number < FAVOURED else 1) for number in range(len(sketches))
    ]
    drawn = [each for each in workers.map(_observed_case, sketches, steps) if each]

    drawn = [replace(each, case=each.case.under(fmt)) for each in drawn]
    # The oracle's work says nothing of a hash that collides, so the classics have every other place.
    large = in_turn(*(_best_first([each for each in drawn if each.is_classic == kind]) for kind in (False, True)))
    small = Batch.join([Batch.of(fmt, []), *(Sketch(each, probe).drawn(fmt) for each in candidates)])
    return LearnedCases(
        large[:wanted], _thresholds(observer, workers, seed, large, max(wanted // 4, 2), min(steps)), small
    )


def _study(observer: Observer, study_round: StudyRound) -> list[Candidate]:
    return study_round(observer, Budget()).archive.each()


def _observed_case(observer: Observer, sketch: Sketch, steps: int) -> ObservedCase | None:
    for retreats in range(MOST_RETREATS):
        case = observer.setup.families.sketched(sketch)
        if found := _observed_cases(observer, case, steps):
            candidate = replace(found[0].candidate, design=sketch.design)
            return replace(found[0], candidate=candidate, retreated=retreats > 0)
        sketch = sketch._replace(cells=sketch.cells // RETREAT)
    return None


def _observed_cases(observer: Observer, cases: Batch, steps: int) -> list[ObservedCase]:
    """Traces the oracle on the cases. Those that it does not answer are left out."""
    observed = observer.observe(cases, Budget(), np.maximum(STEPS_PER_CELL * cases.bulks, steps))
    return [
        ObservedCase(Candidate(seen.traits), cases[index].cropped(), seen.answer)
        for index, seen in enumerate(observed)
        if seen.answer.known
    ]


def _best_first(observed_cases: Sequence[ObservedCase]) -> list[ObservedCase]:
    """Orders the cases by what each adds. Those that add nothing are ranked again, among themselves."""
    left = {id(each.candidate): each for each in {each.case.keys()[0]: each for each in observed_cases}.values()}
    ranked: list[ObservedCase] = []
    while left:
        ranked += [left.pop(id(best)) for best in covering([each.candidate for each in left.values()], len(left))]
    return ranked


def _thresholds(
    observer: Observer, workers: Workers, seed: int, large: Sequence[ObservedCase], wanted: int, steps: int
) -> list[ObservedCase]:
    """Pairs that differ by one in a parameter, and in their answers. Those that cost the oracle most come first."""
    costs, fmt = observer.setup.costs, observer.setup.problem.format
    if not thresholds.parameters(fmt.layout):
        return []
    cells = next(
        (each for each in rungs(fmt.layout)[::-1] if costs.work_at(each) * 2 * thresholds.EFFORT <= THRESHOLD_WORK), 1
    )
    sketches = [Sketch(each.candidate.design, cells) for each in large if each.candidate.design]
    del sketches[min(3 * wanted, MOST_BISECTED) :]
    pairs = workers.map(
        _at_threshold,
        sketches,
        [keyed_rng(seed, "pack threshold", n) for n in range(len(sketches))],
        [steps // 2] * len(sketches),
    )
    found = [replace(each, case=each.case.under(fmt)) for pair in pairs for each in pair]
    return _best_first(found)[:wanted]


def _at_threshold(observer: Observer, sketch: Sketch, rng: np.random.Generator, steps: int) -> list[ObservedCase]:
    problem = observer.setup.problem
    case = observer.setup.families.sketched(sketch)
    return (
        _observed_cases(observer, thresholds.at_thresholds(problem, partial(_ask, observer, steps), case, rng), steps)
        if len(case)
        else []
    )


def _ask(observer: Observer, steps: int, cases: Batch) -> Answers:
    said = observer.ask(cases, np.maximum(STEPS_PER_CELL * cases.bulks, steps)) if len(cases) else []
    return Answers.listed(cases.format, (each.answer for each in said))
