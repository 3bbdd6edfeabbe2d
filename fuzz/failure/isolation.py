"""From a failing run of any size to a legal file that fails on its own."""

import time
from collections.abc import Callable

import numpy as np

from ..judging.judges import Judge, Trial
from ..model.batch import Batch

MOST_RERUNS, RERUN_SECONDS = 200, 3.0
MOST_THINNING_RUNS = 40


def isolate(judge: Judge, failed: Trial) -> Trial | None:
    """None if only an oversized file fails, or if nothing fails again."""

    def rerun(cases: Batch) -> Trial | None:
        trial = judge.screen(cases)
        return trial if trial.broke else None

    cases, hint = failed.cases, failed.suspect
    for width in range(1, min(2, judge.most, hint + 1) + 1):
        if trial := rerun(cases[hint + 1 - width : hint + 1]):
            return trial
    whole = rerun(cases)
    if whole is None:
        return failure_rate(judge, cases, 0)[0] if len(cases) <= judge.most else None

    end = _first(1, len(cases), lambda length: bool(rerun(cases[:length])), guess=hint + 1)
    width = _first(1, end, lambda length: bool(rerun(cases[end - length : end])), guess=1)
    window = cases[end - width : end]
    # In a long window the first case and the last are both needed. Often nothing between them is.
    if width > 2 and judge.most > 1 and (trial := rerun(window[[0, width - 1]])):
        return trial
    window = _thinned(window, judge.most, rerun)
    return (rerun(window) if len(window) <= judge.most else None) or (whole if len(cases) <= judge.most else None)


def failure_rate(judge: Judge, cases: Batch, trusted_after: int) -> tuple[Trial | None, int, int]:
    """Reruns a file: a failing run, the failures and the runs. Unbroken failure ends it early."""
    example, failures, runs = None, 0, 0
    deadline = time.monotonic() + RERUN_SECONDS
    while runs < MOST_RERUNS and (runs < 10 or (time.monotonic() < deadline and failures < 20)):
        trial = judge.screen(cases)
        runs += 1
        if trial.broke:
            example, failures = trial, failures + 1
        if failures == runs == trusted_after or (failures and not trusted_after):
            break
    return example, failures, runs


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


def _thinned(cases: Batch, most: int, rerun: Callable[[Batch], Trial | None]) -> Batch:
    """Drops stretches of cases until the file is legal, or until that looks hopeless."""
    pieces, runs = 2, 0
    while len(cases) > most and pieces < len(cases) and runs < MOST_THINNING_RUNS:
        for piece in np.array_split(np.arange(1, len(cases) - 1), pieces):
            runs += 1
            fewer = cases[np.delete(np.arange(len(cases)), piece)]
            if len(piece) and rerun(fewer):
                cases, pieces = fewer, max(pieces - 1, 2)
                break
        else:
            pieces *= 2
    return cases
