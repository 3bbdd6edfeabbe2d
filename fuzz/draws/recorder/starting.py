"""Starts the generator on the recipe that standard input holds."""

import atexit
import io
import marshal
import os
import sys
import time
from itertools import count
from pathlib import Path
from types import CodeType

from . import standard
from .tape import Tape

# For a generator that seeds itself by the clock. Each seed gets a second of its own.
EPOCH = 1_700_000_000


def prepared(path: str, libraries: list[str]) -> CodeType:
    """All that can be done ahead of the first fork."""
    standard.pin_seeds()
    for name in libraries:
        try:
            __import__(name)
        except Exception:
            continue
    if "numpy" in sys.modules:
        __import__("with_numpy", globals(), level=1)
    return compile(Path(path).read_bytes(), path, "exec")


def start() -> None:
    seed, *steering = marshal.loads(sys.stdin.buffer.read())
    sys.argv[1:], sys.stdin = [str(seed)], io.TextIOWrapper(io.BytesIO(b"%d\n" % seed))
    ticks = count((EPOCH + seed) * 10**9, 10**5)
    time.time_ns, time.time = ticks.__next__, lambda: next(ticks) / 1e9
    tape = Tape(*steering) if steering else None
    standard.start(seed, tape)
    if with_numpy := sys.modules.get(f"{__package__}.with_numpy"):
        with_numpy.start(tape)
    if tape:
        atexit.register(_hand_over, tape, os.dup(1))


def _hand_over(tape: Tape, output: int) -> None:
    """Between two zero bytes, since the generator may flush its own text later."""
    os.lseek(output, 0, os.SEEK_END)
    os.write(output, b"\0%s\0" % marshal.dumps((tape.count, tape.draws)).hex().encode())
