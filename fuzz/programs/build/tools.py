"""Finding compilers, and running them within limits."""

import shutil
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ...core.errors import BuildError
from ...model.inferred import Extras
from ..run import sandbox
from ..run.program import Program
from ..run.runner import MB, Caps, Run

COMPILER_CAPS = Caps(seconds=60, idle_seconds=30, memory=2048 * MB)
SHOWN_ERROR_LINES = 12


@dataclass(frozen=True, kw_only=True)
class BuildOptions:
    sandbox: bool
    cflags: Sequence[str] = ()
    # Whether to build as ICPC judges do: C++20 unless that fails, and no ONLINE_JUDGE.
    icpc: bool = False
    # A folder of files that the program needs beside it.
    home: Path | None = None

    def plus(self, extras: Extras) -> "BuildOptions":
        return replace(self, cflags=(*self.cflags, *extras.cflags), icpc=extras.icpc, home=extras.home)


def find_tool(names: Sequence[str], purpose: str) -> str:
    for name in names:
        if found := shutil.which(name):
            return str(Path(found).absolute())
    raise BuildError(f"{purpose} needs {' or '.join(names)}, which is not installed or not on PATH")


def run_tool(command: Sequence[str], folder: Path, options: BuildOptions, readable: Iterable[Path] = ()) -> Run:
    tool = Program(command, sandboxed=options.sandbox, readable=[*sandbox.installation(command[0]), *readable])
    return tool.run(b"", COMPILER_CAPS, folder)


def compile_error(run: Run, built_as: str, source: Path) -> BuildError:
    if run.stopped:
        return BuildError(f"{source} does not compile: the compiler was stopped at its {run.stopped} limit")
    lines = (run.errors or run.output.decode(errors="replace")).replace(built_as, str(source)).splitlines()
    first = next((number for number, line in enumerate(lines) if "error" in line), 0)
    shown = "\n".join(line[:300] for line in lines[first : first + SHOWN_ERROR_LINES])
    return BuildError(f"{source} does not compile:\n{shown}")
