"""Makes a run of the generator ready for its recipe. It is imported ahead of any library that the generator uses."""

import io
import sys
import time
from collections.abc import Callable
from importlib import import_module
from itertools import count
from typing import Any

from . import standard
from .tape import Tape

# For a generator that seeds itself by the clock. Each seed gets a second of its own.
EPOCH = 1_700_000_000

standard.pin_seeds()


def loaded() -> None:
    """Comes after the generator's libraries, and ahead of the first fork."""
    if "numpy.random" in sys.modules:
        import_module(".with_numpy", __package__)


def begin(recipe: tuple[Any, ...]) -> Callable[[], Any]:
    """The recipe is a seed alone, unless the draws are to be handed back."""
    seed, *steering = recipe
    sys.argv[1:], sys.stdin = [str(seed)], io.TextIOWrapper(io.BytesIO(b"%d\n" % seed))
    ticks = count((EPOCH + seed) * 10**9, 10**5)
    time.time_ns, time.time = ticks.__next__, lambda: next(ticks) / 1e9
    tape = Tape(*steering) if steering else None
    standard.start(seed, tape)
    if with_numpy := sys.modules.get(f"{__package__}.with_numpy"):
        with_numpy.start(tape)
    return lambda: tape and (tape.draws, tape.count)
