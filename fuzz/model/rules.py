"""Calling a problem's own functions, so that a mistake in one is reported with its line and its case."""

import sys
import traceback
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..core.arrays import Array
from ..core.errors import FormatError, GridfuzzError, ProblemError, users_frame
from .alarm import OutOfTime, alarm
from .batch import Batch
from .case import Case
from .writing import render_cases

# CPU time for a function of one case, and for one of a whole batch, which may have to be compiled first.
CASE_SECONDS, BATCH_SECONDS = 60.0, 300.0
SHOWN_CASE_LINES = 25
SHOWN_CASE_BYTES = 2000


@dataclass(frozen=True)
class Batched:
    """Marks a function that takes a whole Batch and returns one value per case."""

    function: Callable[[Batch], Iterable[Any]]

    def values(self, batch: Batch) -> Array | list[Any]:
        parts = [self._values(piece) for piece in batch.pieces]
        if all(isinstance(part, np.ndarray) and part.ndim == 1 for part in parts):
            return np.concatenate(parts)
        return [value for part in parts for value in part]

    def _values(self, batch: Batch) -> Array | list[Any]:
        result = self.function(batch)
        values = result if isinstance(result, np.ndarray) else list(result)
        if len(values) != len(batch):
            raise ValueError(f"{len(values)} values for {len(batch)} cases")
        return values


Rule = Callable[[Case], object] | Batched


def apply(rule: Rule, batch: Batch, who: str) -> Array | list[Any]:
    """A rule's value on each case. Raises ProblemError."""
    if not len(batch):
        return np.zeros(0, np.int64)
    if isinstance(rule, Batched):
        with blamed(who, lambda: batch if len(batch) == 1 else None, BATCH_SECONDS):
            return rule.values(batch)
    values: list[Any] = []
    with blamed(who, lambda: batch[len(values)]) as wind_up:
        for case in batch.cases():
            wind_up()
            values.append(value_of(rule, case, None in batch.format.words))
    return values


def value_of(rule: Callable[[Case], object], case: Case, none_is_an_answer: bool) -> object:
    value = rule(case)
    if value is None and not none_is_an_answer:
        raise ValueError("it returned None; is a return missing?")
    return value


@contextmanager
def blamed(
    who: str, culprit: Callable[[], Batch | None] = lambda: None, seconds: float = CASE_SECONDS
) -> Iterator[Callable[[], object]]:
    """Runs a problem's own code, with its prints on standard error. Yields a function that restarts the clock."""
    try:
        with redirect_stdout(sys.stderr), alarm(seconds) as wind_up:
            yield wind_up
    except GridfuzzError:
        raise
    except (Exception, OutOfTime, SystemExit) as error:
        case = culprit()
        raise ProblemError(cause_of(error, who, seconds) + (on_this_case(case) if case else "")) from error


def cause_of(error: BaseException, who: str, seconds: float) -> str:
    """Raises instead where the machine is at fault, and not the problem."""
    if isinstance(error, RuntimeError) and "cannot cache function" in str(error):
        raise GridfuzzError(
            "numba has nowhere to keep compiled code: set NUMBA_CACHE_DIR to a folder that you can write"
        )
    if isinstance(error, OutOfTime):
        return f"{users_line(error)}{who} ran out of time ({seconds:.2g} s)"
    return f"{users_line(error)}{who} failed with {type(error).__name__}: {error}"


def on_this_case(case: Batch) -> str:
    lines = render_cases(case)[:SHOWN_CASE_BYTES].decode(errors="replace").rstrip("\n").split("\n")
    return "\n".join(
        ["\non this case:", *lines[:SHOWN_CASE_LINES], *(["..."] if len(lines) > SHOWN_CASE_LINES else [])]
    )


def users_line(error: BaseException) -> str:
    """The innermost "file:line: " of a traceback that lies in no library."""
    place = error.place if isinstance(error, FormatError) else ""
    return place or users_frame(reversed(traceback.extract_tb(error.__traceback__)))
