"""An Executor of forked processes that share a context and can be stopped at any moment.

The standard process pool cannot do the second: a task that is running has to finish.
"""

import os
import queue
import signal
import sys
import traceback
import warnings
from collections.abc import Callable
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from multiprocessing import Pipe
from multiprocessing.connection import Connection
from typing import Any, NoReturn

from ...model.errors import GridfuzzError
from .runner import die_with_parent


def all_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Workers(Executor):
    """`submit(function, *arguments)` calls `function(context, *arguments)`. The context is never pickled."""

    def __init__(self, jobs: int, context: object = None) -> None:
        if sys.platform != "linux":
            raise GridfuzzError("this command needs Linux; on Windows, use WSL")
        self._idle: queue.SimpleQueue[Connection] = queue.SimpleQueue()
        self._pids: list[int] = []
        self._messengers = ThreadPoolExecutor(jobs)
        for _ in range(jobs):
            ours, theirs = Pipe()
            # The only other threads are messengers, which hold no lock that a worker needs.
            with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
                pid = os.fork()
            if not pid:
                ours.close()
                _serve(theirs, context)
            theirs.close()
            self._pids.append(pid)
            self._idle.put(ours)

    def submit(self, function: Callable[..., Any], /, *arguments: Any, **_: Any) -> Future[Any]:
        return self._messengers.submit(self._call, function, arguments)

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        """Abandons whatever is still running. The launchers then end their programs."""
        for pid in self._pids:
            os.kill(pid, signal.SIGKILL)
        while self._pids:
            os.waitpid(self._pids.pop(), 0)
        self._messengers.shutdown(cancel_futures=True)
        while not self._idle.empty():
            self._idle.get().close()

    def _call(self, function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
        connection = self._idle.get()
        try:
            connection.send((function, arguments))
            succeeded, result = connection.recv()
        except (EOFError, OSError):
            raise GridfuzzError("a worker died: it ran out of memory, or compiled code crashed") from None
        finally:
            self._idle.put(connection)
        if not succeeded:
            raise result
        return result


def _serve(connection: Connection, context: object) -> NoReturn:
    try:
        die_with_parent()
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        while True:
            function, arguments = connection.recv()
            try:
                connection.send((True, function(context, *arguments)))
            except (GridfuzzError, OSError) as error:
                connection.send((False, error))
            except Exception:
                connection.send((False, RuntimeError(traceback.format_exc())))
    finally:
        os._exit(0)
