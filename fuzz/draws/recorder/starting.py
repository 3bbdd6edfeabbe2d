"""Runs the generator on each recipe that standard input holds."""

import atexit
import io
import marshal
import os
import sys
import time
from itertools import count
from types import CodeType, ModuleType
from typing import Any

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
    with open(path, "rb") as file:  # noqa: PTH123
        return compile(file.read(), path, "exec")


def run(code: CodeType) -> None:
    """A lone run ends as any program does. Several share this process, which saves a fork for each."""
    recipes, output, stdout = marshal.loads(sys.stdin.buffer.read()), os.dup(1), sys.stdout
    loaded = set(sys.modules)
    for recipe in recipes:
        tape, sys.modules["__main__"] = _started(*recipe), ModuleType("__main__")
        names = vars(sys.modules["__main__"])
        names["__file__"] = code.co_filename
        if len(recipes) == 1:
            atexit.register(_hand_over, output, tape, True)
            exec(code, names)
            return
        ended_well = True
        try:
            exec(code, names)
        except BaseException as error:
            ended_well = isinstance(error, SystemExit) and not error.code
        names.clear()
        sys.stdout.flush()
        sys.stdout = stdout
        for name in sys.modules.keys() - loaded if len(sys.modules) > len(loaded) else ():
            del sys.modules[name]
        _hand_over(output, tape, ended_well)


def _started(seed: int, *steering: Any) -> Tape | None:
    sys.argv[1:], sys.stdin = [str(seed)], io.TextIOWrapper(io.BytesIO(b"%d\n" % seed))
    ticks = count((EPOCH + seed) * 10**9, 10**5)
    time.time_ns, time.time = ticks.__next__, lambda: next(ticks) / 1e9
    tape = Tape(*steering) if steering else None
    standard.start(seed, tape)
    if with_numpy := sys.modules.get(f"{__package__}.with_numpy"):
        with_numpy.start(tape)
    return tape


def _hand_over(output: int, tape: Tape | None, ended_well: bool) -> None:
    """Between two zero bytes, since a lone run may flush its own text later."""
    ending = marshal.dumps((ended_well, tape.count if tape else 0, tape.draws if tape else []))
    os.lseek(output, 0, os.SEEK_END)
    os.write(output, b"\0%s\0" % ending.hex().encode())
