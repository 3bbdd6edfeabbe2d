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
def alarm(seconds: float) -> Iterator[Callable[[], object]]:
    """Raises OutOfTime after so much CPU time. Yields a function that winds the alarm up again."""
    if threading.current_thread() is not threading.main_thread():
        yield lambda: None  # Only the main thread receives signals.
        return
    previous = signal.signal(signal.SIGPROF, _ring)
    signal.setitimer(signal.ITIMER_PROF, seconds)
    try:
        yield lambda: signal.setitimer(signal.ITIMER_PROF, seconds)
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, previous)
