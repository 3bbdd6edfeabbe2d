"""From a failing run of any size to a legal file that fails on its own."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..core.arrays import Array
from ..judging.judges import Judge
from ..judging.trial import Trial

MOST_RERUNS, RERUN_SECONDS = 200, 3.0
MOST_THINNING_RUNS = 40


class Reruns(NamedTuple):
    example: Trial | None
    failures: int
    runs: int


def isolate(judge: Judge, failure: Trial) -> Trial | None:
    """A failing trial on a legal part of the file. None if only an oversized file fails, or nothing fails again."""

    def rerun(chosen: Array) -> Trial | None:
        trial = judge.trial(failure.cases[chosen], judge.time.rerun(failure.allowed), failure.answers[chosen])
        return trial if trial.failed else None

    def rerun_if_legal(chosen: Array) -> Trial | None:
        return rerun(chosen) if judge.is_legal_file(failure.cases[chosen]) else None

    every, hint, legal = np.arange(len(failure.cases)), failure.suspect, judge.is_legal_file(failure.cases)
    for width in range(1, min(2, hint + 1) + 1):
        if trial := rerun_if_legal(every[hint + 1 - width : hint + 1]):
            return trial
    whole = rerun(every)
    if whole is None:
        return rerun_often(judge, failure, enough=0).example if legal else None

    end = _first(1, len(every), lambda length: bool(rerun(every[:length])), guess=hint + 1)
    width = _first(1, end, lambda length: bool(rerun(every[end - length : end])), guess=1)
    window = every[end - width : end]
    # In a long window the first case and the last are both needed. Often nothing between them is.
    if width > 2 and (trial := rerun_if_legal(window[[0, -1]])):
        return trial
    window = _thinned(window, judge.cases_per_file, rerun)
    return rerun_if_legal(window) or (whole if legal else None)


def rerun_often(judge: Judge, failure: Trial, enough: int) -> Reruns:
    """Ends early when the first `enough` runs have all failed; with 0, at the first that fails."""
    example, failures, runs = None, 0, 0
    budget = judge.budget.stage(RERUN_SECONDS)
    while runs < MOST_RERUNS and (runs < 3 or (not budget.over and failures < 20)):
        trial = judge.trial(failure.cases, judge.time.rerun(failure.allowed), failure.answers)
        runs += 1
        budget.spend(judge.work(failure.cases))
        if trial.failed:
            example, failures = trial, failures + 1
        if failures == runs == enough or (failures and not enough):
            break
    return Reruns(example, failures, runs)


def _first(low: int, high: int, holds: Callable[[int], bool], guess: int) -> int:
    """The least number that `holds`, given that `high` does. It gallops up from the guess."""
    step = 1
    while guess < high and not holds(guess):
        low, guess, step = guess + 1, guess + step, step * 4
    high = min(guess, high)
    if step == 1 and high > low and not holds(high - 1):
        return high
    while low < high:
        middle = (low + high) // 2
        low, high = (low, middle) if holds(middle) else (middle + 1, high)
    return high


def _thinned(chosen: Array, wanted: int, rerun: Callable[[Array], Trial | None]) -> Array:
    """Drops stretches of cases until no more than `wanted` are left, or until that looks hopeless."""
    pieces, runs = 2, 0
    while len(chosen) > wanted and pieces < len(chosen) and runs < MOST_THINNING_RUNS:
        for piece in np.array_split(np.arange(1, len(chosen) - 1), pieces):
            runs += 1
            if len(piece) and rerun(fewer := np.delete(chosen, piece)):
                chosen, pieces = fewer, max(pieces - 1, 2)
                break
        else:
            pieces *= 2
    return chosen
