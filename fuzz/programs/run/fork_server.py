"""A program that was started once and forks for each input. Its runs only screen: a fresh process confirms."""

import mmap
import os
import select
import signal
import socket
import struct
from dataclasses import replace
from math import inf
from pathlib import Path

import numpy as np

from .counters import TABLE_BYTES
from .program import Program
from .runner import MB, Caps, Run, Runner

# After input, output and errors a server is given its channel, its table, and this library.
LIBRARY = "/proc/self/fd/5"
# One that keeps dying or hanging is not worth starting again.
MOST_STARTS = 3
POLL_SECONDS, STARTING_SECONDS = 0.05, 5.0
_REQUEST, _REPLY = struct.Struct("q"), struct.Struct("3q")


class ForkServer:
    """A launcher of its own watches its memory, and ends whatever it leaves behind."""

    def __init__(self, program: Program, library: Path | None, caps: Caps) -> None:
        self._program, self._library = program, library
        self._caps = replace(caps, seconds=inf, idle_seconds=inf, output=128 * MB)
        self._runner: Runner | None = None
        self._starts = 0
        self._table_file = open(os.memfd_create("table"), "r+b")  # noqa: SIM115, PTH123
        self._table_file.truncate(TABLE_BYTES)
        # What a traced program counts in.
        self.table = np.frombuffer(mmap.mmap(self._table_file.fileno(), 0), np.int64)

    def run(self, data: bytes, seconds: float, output: int = 16 * MB) -> Run | None:
        """None if the server cannot tell, as when the program sleeps or its memory is past the cap."""
        patience = 3 * seconds + 1
        if self._runner is None:
            if self._starts >= MOST_STARTS:
                return None
            self._runner, patience = self._started(), patience + STARTING_SECONDS
        self._runner.feed(data)
        try:
            self._channel.send(_REQUEST.pack(int(1e6 * seconds) + 1))
            answered = [file for file, _ in self._replies.poll(1000 * patience)] == [self._channel.fileno()]
        except BaseException:
            self.stop()
            raise
        # Files that one run leaves would be there for the next.
        if not answered or os.listdir(self._scratch):  # noqa: PTH208
            self.stop()
            return None
        status, microseconds, kilobytes = _REPLY.unpack(self._channel.recv(_REPLY.size))
        status = os.waitstatus_to_exitcode(status)
        return self._runner.ended(
            status, "time" * (status == -signal.SIGPROF), microseconds / 1e6, 1024 * kilobytes, output
        )

    def stop(self) -> None:
        if self._runner:
            self._runner.close()
            self._channel.close()
        self._runner = None

    def close(self) -> None:
        self.stop()
        self._table_file.close()

    def _started(self) -> Runner:
        self._starts += 1
        self._channel, theirs = socket.socketpair()
        with theirs, Path(self._library or os.devnull).open("rb") as library:
            runner = Runner([theirs.fileno(), self._table_file.fileno(), library.fileno()])
        self._scratch = runner.scratch()
        command, environment = self._program.launch(self._scratch)
        runner.start(command, self._caps, self._scratch, environment, POLL_SECONDS)
        self._replies = select.poll()
        for file in (self._channel.fileno(), runner.replies):
            self._replies.register(file, select.POLLIN)
        return runner
