"""Programs that write down what they are given."""

from pathlib import Path

from helpers import write

_RECORDER = """#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>
int solve(void);
int main(void) {
    static char text[1 << 24];
    size_t size = fread(text, 1, sizeof text - 1, stdin);
    if (write(open("LOG", O_WRONLY | O_APPEND | O_CREAT, 0600), text, size + 1) < 0) return 1;
    stdin = fmemopen(text, size, "r");
    solve();
}
#define main solve
"""


def recording(name, source):
    """The C program, which now appends each input to a log. Returns its path and that of the log."""
    log = write("inputs.log", b"").absolute()
    return write(name, _RECORDER.replace("LOG", str(log)) + source), log


def taken_from(log):
    """The different inputs in it. It is then empty again."""
    inputs = set(log.read_bytes().split(b"\0"))
    log.write_bytes(b"")
    return inputs


def bytes_as_seconds(log: Path, rate):
    """A clock by which reading its input is all that takes a program time."""
    return log.stat().st_size / rate
