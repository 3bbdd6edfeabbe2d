"""A Python program as a fork server. Its text is run with `-c`; it imports nothing of gridfuzz.

The arguments are the server's library, the program, the modules to import before the first fork, and the
program's own arguments.
"""

import atexit
import ctypes
import gc
import mmap
import os
import sys
from types import CodeType, ModuleType

# The module beside a traced program, and the file that it counts in.
COUNTERS, TABLE_FILE = "_gridfuzz_counters", 4
# What comes before this line in a program is run once, ahead of the first fork.
SET_UP_ENDS = "# Nothing above reads the input.\n"


def run(code: CodeType) -> int:
    """The exit status. It ends the program as the interpreter does, but leaves alone what was loaded before."""
    loaded, status = set(sys.modules), 0
    module = sys.modules["__main__"]
    try:
        exec(code, vars(module))
    except SystemExit as ending:
        status = status_of(ending)
    except BaseException as error:
        status = 1
        # The usual one only prints, and nobody reads that here.
        if sys.excepthook is not sys.__excepthook__:
            try:
                sys.excepthook(type(error), error, error.__traceback__)
            except SystemExit as ending:
                status = status_of(ending)
    if "threading" in sys.modules:
        sys.modules["threading"]._shutdown()
    atexit._run_exitfuncs()
    flush()
    # A file that is left open is flushed when it is collected. This first pass puts it ahead of its own buffer.
    gc.collect()
    sys.stdout, sys.stderr = sys.__stdout__, sys.__stderr__
    del module
    for name in sys.modules.keys() - loaded | {"__main__"}:
        del sys.modules[name]
    gc.collect()
    flush()
    return status


def status_of(ending: SystemExit) -> int:
    return ending.code if isinstance(ending.code, int) else int(ending.code is not None)


def flush() -> None:
    if sys.stdout and not getattr(sys.stdout, "closed", False):
        sys.stdout.flush()


def main() -> None:
    library, path, imports, *arguments = sys.argv[1:]
    sys.argv, sys.path[0] = [path, *arguments], path.rpartition("/")[0]
    with open(path, "rb") as file:  # noqa: PTH123
        set_up, _, rest = file.read().rpartition(SET_UP_ENDS.encode())
    code = compile(rest, path, "exec")
    for name in imports.split():
        try:
            __import__(name)
        except Exception:
            continue
    counters, table = sys.modules.get(COUNTERS), memoryview(mmap.mmap(TABLE_FILE, 0)).cast("q")
    serve, after_fork = ctypes.PyDLL(library).gridfuzz_serve, ctypes.pythonapi.PyOS_AfterFork_Child
    # Before the program's globals are made, since nothing that is frozen is collected when it ends.
    gc.freeze()
    sys.modules["_gridfuzz_server"] = sys.modules["__main__"]
    sys.modules["__main__"] = ModuleType("__main__")
    vars(sys.modules["__main__"]).update(__file__=path, __builtins__=sys.modules["builtins"])
    exec(compile(set_up, path, "exec"), vars(sys.modules["__main__"]))
    if set_up:
        gc.freeze()
    ctypes.pythonapi.PyOS_BeforeFork()
    serve()
    after_fork()
    # Python's own generator does this by itself.
    if "numpy.random" in sys.modules:
        sys.modules["numpy.random"].seed()
    if counters:
        counters.install(table)
    status = 120  # As the interpreter's, when its output cannot be flushed.
    try:
        status = run(code)
    finally:
        os._exit(status % 256)


if __name__ == "__main__":
    main()
