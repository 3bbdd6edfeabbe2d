"""Runs a solution at the stated bounds with no oracle, for its time, its crashes and its sanitizers."""

from collections.abc import Iterator
from itertools import islice
from math import sqrt

import numpy as np

from ..generators.costs import SECONDS_PER_NUMBER
from ..generators.families import keyed_rng
from ..generators.fields import largest_shapes
from ..generators.sketch import Sketch, classics
from ..judging.budget import Budget
from ..judging.judges import SECONDS_PER_TRIAL, Judge
from ..judging.trial import Trial
from ..parts.designs.design import Design
from ..search.study import variation

# Designs are first timed at this share of the size, where a quadratic step already stands out.
SCOUTED_SHARE, MOST_SCOUTED = 1 / 32, 300
# A design that takes so many times as long as most is tried at once.
STANDS_OUT, LEAST_SCOUTED = 10, 3
# Of the budget: for the scouting; and so many cases of full size follow.
SCOUTING_SHARE, MOST_CASES = 0.5, 12


def full_size_trials(judge: Judge, seed: int, budget: Budget) -> Iterator[Trial]:
    """The slowest designs first, and at least one if any is legal. It ends with the first that does not pass."""
    layout, judge = judge.problem.format.layout, judge.blind()
    ranked, shapes = _slowest_designs(judge, seed, budget), len(largest_shapes(layout))
    # A design may have a short list or a thin board, so every other one is made to fill a largest shape.
    sketches = (
        Sketch(design, layout.most_bulk, None if place % 2 else place // 2 % shapes)
        for place, design in enumerate(ranked)
    )
    for case in islice(filter(len, map(judge.setup.families.sketched, islice(sketches, 2 * MOST_CASES))), MOST_CASES):
        yield (trial := judge.trial(case))
        budget.spend(_work(judge, layout.most_bulk))
        if budget.over or not trial.passed:
            return


def _slowest_designs(judge: Judge, seed: int, budget: Budget) -> list[Design]:
    rng, cells = keyed_rng(seed, "full size"), int(SCOUTED_SHARE * judge.problem.format.layout.most_bulk)
    scouting, timed = budget.share(SCOUTING_SHARE * budget.seconds / budget.slack), list[tuple[float, Design]]()
    first = classics(judge.problem.format.layout, rng)
    for _ in range(MOST_SCOUTED):
        design = first.pop() if first else variation([design for _, design in timed[:4]], rng, 0.3)
        if len(case := judge.setup.families.sketched(Sketch(design, cells))):
            trial = judge.trial(case, judge.time.probe)
            timed.append((trial.run.seconds if trial.passed else trial.allowed, design))
            timed.sort(key=lambda pair: -pair[0])
            usual = max(float(np.median([seconds for seconds, _ in timed])), 1e-3)
            if not trial.passed or (len(timed) >= LEAST_SCOUTED and timed[0][0] > STANDS_OUT * usual):
                break
        scouting.spend(_work(judge, cells))
        if scouting.over:
            break
    budget.spend(scouting.spent)
    return [design for _, design in timed]


def _work(judge: Judge, cells: int) -> float:
    return SECONDS_PER_TRIAL + judge.time.start_work + cells * SECONDS_PER_NUMBER * (1 + sqrt(judge.time.slowdown))
