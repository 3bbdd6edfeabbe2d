"""An Executor of forked processes that share a context and can be stopped at any moment.

The standard process pool cannot do the second: a task that is running has to finish.
"""

import os
import queue
from collections.abc import Callable
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from typing import Any

from .child import Child


def all_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Workers(Executor):
    """`submit(function, *arguments)` calls `function(context, *arguments)`. The context is never pickled."""

    def __init__(self, jobs: int, context: object = None) -> None:
        self._children = [Child(context) for _ in range(jobs)]
        self._idle: queue.SimpleQueue[Child] = queue.SimpleQueue()
        self._messengers = ThreadPoolExecutor(jobs)
        for child in self._children:
            self._idle.put(child)

    def submit(self, function: Callable[..., Any], /, *arguments: Any, **_: Any) -> Future[Any]:
        return self._messengers.submit(self._call, function, arguments)

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        """Abandons whatever is still running. The launchers then end their programs."""
        for child in self._children:
            child.kill()
        self._messengers.shutdown(cancel_futures=True)

    def _call(self, function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
        child = self._idle.get()
        try:
            return child.call(function, *arguments)
        finally:
            self._idle.put(child)
