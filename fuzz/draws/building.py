"""Builds a generator so that it takes its seed from standard input, which lets it be forked as a solution is."""

import re
import sys
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from ..core.errors import BuildError, GridfuzzError
from ..programs.build.cache import cached
from ..programs.build.commands import Command
from ..programs.build.compiler import C_FILES
from ..programs.build.serving import libraries_of
from ..programs.build.solution import build, helper_options
from ..programs.build.tools import BuildOptions
from ..programs.build.tracing import python_file
from ..programs.languages import CPP, C, language_of
from ..programs.run.program import Program
from ..programs.run.python_server import SET_UP_ENDS

RECORDER, ITS_NAME = Path(__file__).with_name("recorder"), "_gridfuzz_recorder"
START = f"""from {ITS_NAME} import starting as _gridfuzz
_gridfuzz.code = _gridfuzz.prepared(__file__.rpartition("/")[0] + "/__main__.py", LIBRARIES)
{SET_UP_ENDS}_gridfuzz.run(_gridfuzz.code)
"""
# Holds the place of the seed among a compiled generator's arguments.
NO_SEED = "0"


class BuiltGenerator(NamedTuple):
    program: Program
    # Whether it takes a whole recipe; and whether it can take its seed only as an argument.
    records: bool = False
    needs_argument: bool = False


def build_generator(source: Path | Command, sandbox: bool) -> BuiltGenerator:
    options = BuildOptions(sandbox=sandbox)
    if isinstance(source, Path) and language_of(source) in (C, CPP):
        options = helper_options(source, replace(options, cflags=(str(C_FILES / "seeding.c"),)))
    try:
        built = build(source, options)
    except BuildError as error:
        raise GridfuzzError(f"the generator cannot be built: {error}") from None
    program = built.runnable
    assert isinstance(program, Program)
    if built.native:
        return BuiltGenerator(replace(program, arguments=[NO_SEED]))
    if (original := python_file(built)) is None:
        return BuiltGenerator(program, needs_argument=True)
    own = list(original.parent.rglob("*.py"))

    def make(folder: Path) -> list[Path]:
        copies = {path: path.relative_to(original.parent) for path in own}
        copies |= {path: Path(ITS_NAME, path.name) for path in RECORDER.glob("*.py")}
        for path, place in copies.items():
            (folder / place).parent.mkdir(parents=True, exist_ok=True)
            (folder / place).write_bytes(path.read_bytes())
        libraries = {*libraries_of(original), *("numpy" for path in own if re.search(rb"\bnumpy\b", path.read_bytes()))}
        (folder / "_gridfuzz_start.py").write_text(START.replace("LIBRARIES", repr(sorted(libraries))))
        return [*copies, Path(__file__)]

    folder = cached(sys.executable, (original, RECORDER), make)
    command = [*program.command[:-1], str(folder / "_gridfuzz_start.py")]
    return BuiltGenerator(replace(program, command=command, readable=[*program.readable, folder]), records=True)
