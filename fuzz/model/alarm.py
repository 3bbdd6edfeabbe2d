"""A time limit on Python code that belongs to the user."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager


class OutOfTime(BaseException):
    """Not an Exception, so that the code being timed does not swallow it."""


def _ring(*_: object) -> None:
    raise OutOfTime


@contextmanager
def alarm(seconds: float, wall_clock: bool = False) -> Iterator[Callable[..., object]]:
    """Raises OutOfTime after so much CPU time, or real time. Yields a function that winds it up again, or anew."""
    if threading.current_thread() is not threading.main_thread():
        yield lambda *_: None  # Only the main thread receives signals.
        return
    timer, ring = (signal.ITIMER_REAL, signal.SIGALRM) if wall_clock else (signal.ITIMER_PROF, signal.SIGPROF)
    outer_handler = signal.signal(ring, _ring)
    outer_timer = signal.setitimer(timer, seconds)
    try:
        yield lambda anew=seconds: signal.setitimer(timer, anew)
    finally:
        signal.setitimer(timer, *outer_timer)
        signal.signal(ring, outer_handler)
