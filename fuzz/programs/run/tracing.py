"""Counts how often a C or C++ program takes each edge of its code, with no process start per input."""

import mmap
import os
import signal
import socket
import struct
import subprocess

import numpy as np

from ...model.arrays import Array
from ...model.errors import GridfuzzError
from .program import Program
from .runner import Run, die_with_parent, runner

EDGES = 8192
# How to build a program for tracing: these flags, and this C file linked in.
TRACING_FLAGS, TRACING_RUNTIME = ("-w", "-fsanitize-coverage=trace-pc"), "edge_counter.c"


class Tracer:
    """The server ends with the process that started it."""

    def __init__(self, program: Program) -> None:
        self._stdin, self._stdout, shared = (os.memfd_create(name) for name in ("stdin", "stdout", "counts"))
        os.ftruncate(shared, 4 * EDGES)
        self._counts = np.frombuffer(mmap.mmap(shared, 4 * EDGES), np.uint32)
        self._channel, theirs = socket.socketpair()
        scratch = runner().scratch("trace")
        command, environment = program.launch(scratch)
        self._server = subprocess.Popen(
            command,
            stdin=self._stdin,
            stdout=self._stdout,
            stderr=subprocess.DEVNULL,
            cwd=scratch,
            env={**environment, "GRIDFUZZ_TRACE": f"{theirs.fileno()} {shared}"},
            pass_fds=(theirs.fileno(), shared),
            start_new_session=True,
            preexec_fn=die_with_parent,
        )
        theirs.close()
        os.close(shared)

    def run(self, data: bytes, seconds: float) -> tuple[Run, Array]:
        for file in (self._stdin, self._stdout):
            os.ftruncate(file, 0)
            os.lseek(file, 0, os.SEEK_SET)
        os.pwrite(self._stdin, data, 0)
        self._counts[:] = 0
        try:
            self._channel.sendall(struct.pack("I", int(1000 * seconds) + 1))
            status = os.waitstatus_to_exitcode(struct.unpack("i", self._channel.recv(4))[0])
        except (OSError, struct.error):
            raise GridfuzzError("the instrumented build of the solution stopped answering") from None
        stopped = "time" if -status in (signal.SIGPROF, signal.SIGALRM) else ""
        output = os.pread(self._stdout, os.fstat(self._stdout).st_size, 0)
        return Run(output, status=status, stopped=stopped), self._counts.copy()
