"""What is tried when a plain build of C or C++ fails, and the note on what it needed."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from ..languages import C
from ..run.runner import Run
from . import dialects
from .compiler import C_FILES, WHOLE_LIBRARY, Compiler

_STREAMS = "#include <iostream>\n#include <iomanip>\n#include <fstream>\n"
_STREAMS += "".join(f"using std::{name};\n" for name in ("cin", "cout", "cerr", "endl", "ios", "setw"))
OLD_HEADERS = {
    **dict.fromkeys(("iostream.h", "iomanip.h", "fstream.h"), _STREAMS),
    **dict.fromkeys(("stdafx.h", "StdAfx.h", "pch.h", "conio.h", "windows.h", "Windows.h", "tchar.h"), ""),
    **dict.fromkeys(("process.h", "io.h", "mem.h"), ""),
    "old_judge.h": (C_FILES / "old_judge.h").read_text(),
}
# Warnings in older compilers, and errors since GCC 14.
OLD_C = (
    "-Wno-implicit-int",
    "-Wno-implicit-function-declaration",
    "-Wno-int-conversion",
    "-Wno-incompatible-pointer-types",
    "-Wno-return-mismatch",
    "-Wno-declaration-missing-parameter-type",
)
OLD_CPP = ("-fpermissive", "-Wno-narrowing")
C_STANDARDS, CPP_STANDARDS = ("gnu17", "gnu2x"), ("gnu++17", "gnu++14", "gnu++20", "gnu++2b", "gnu++98")
# Older libraries brought many more headers in with each one.
_MISSED_NAME = re.compile(
    r"was not declared|undeclared identifier|is not a member of .std|no member named|does not name a|incomplete type"
)

# Compiles the copy with these flags.
Compile = Callable[[list[str]], Run]


class Aid(NamedTuple):
    flags: tuple[str, ...]
    name: str = ""

    def __str__(self) -> str:
        return self.name or " ".join(self.flags)


@dataclass(frozen=True)
class Attempt:
    run: Run
    flags: list[str]
    notes: list[str]


OLD_JUDGE = Aid(("-idirafter", ".", "-include", "old_judge.h"), "the headers and functions that old judges provided")
EVERY_HEADER = Aid(("-include", WHOLE_LIBRARY), "a header that it does not include")


def first_that_compiles(compiler: Compiler, folder: Path, text: str, compile_with: Compile) -> Attempt:
    """If none does, the attempt that shows the real mistake, rather than a missing header or a newer standard."""
    copy = folder / compiler.file_name
    copy.write_text(text, encoding="utf-8")
    failures = [Attempt(compile_with([]), [], [])]
    if not failures[0].run.status:
        return failures[0]
    for name, content in OLD_HEADERS.items():
        (folder / name).write_text(content)
    for aids, clashes in _attempts(compiler, failures):
        if failures[-1].run.stopped:
            break
        copy.write_text(dialects.renamed(text, {name: f"{name}_" for name in clashes}), encoding="utf-8")
        attempt = Attempt(compile_with(_flags(aids)), _flags(aids), [])
        if not attempt.run.status:
            # The program that runs has every aid, since a C source may build without a header that it needs.
            built = (folder / "solution").rename(folder / "with every aid")
            needs = [*map(str, _needed(aids, compile_with)), *(f"{name} renamed" for name in clashes)]
            built.replace(folder / "solution")
            objection = next((line for line in failures[0].run.errors.splitlines() if "error" in line), "it fails")
            plain = f"plain {Path(compiler.path).name} rejects it ({objection[:200]})"
            return replace(attempt, notes=[f"{plain}, and so may your judge; it needed {', '.join(needs)}"])
        failures.append(attempt)
    return min(failures, key=lambda each: each.run.errors.count("error:") + 99 * ("fatal error" in each.run.errors))


def _attempts(compiler: Compiler, failures: list[Attempt]) -> Iterator[tuple[list[Aid], list[str]]]:
    """The aids for each further try, and the names to change. `failures` grows as the tries fail."""
    in_c = compiler.language is C
    if not in_c and _MISSED_NAME.search(failures[0].run.errors):
        yield [EVERY_HEADER], []
    old = [*(Aid((flag,)) for flag in (OLD_C if in_c else OLD_CPP)), OLD_JUDGE]
    standards = [Aid((f"-std={name}",)) for name in (C_STANDARDS if in_c else CPP_STANDARDS)]
    yield [standards[0], *old], []
    errors = failures[-1].run.errors
    missed = [EVERY_HEADER] if not in_c and _MISSED_NAME.search(errors) else []
    old, clashes = old + missed, sorted(dialects.clashing_names(errors))
    # A newer standard only declares more names.
    others = [each for each in standards[0 if missed else 1 :] if not (clashes and "gnu++2" in str(each))]
    for standard in others:
        yield [standard, *old, *([Aid(("-include", "stdbool.h"))] if in_c else [])], []
    for standard in standards[:3] if clashes else ():
        yield [standard, *old], clashes
    if in_c and "undefined reference" in errors:
        yield [standards[0], *old, Aid(("-fgnu89-inline",))], []


def _needed(aids: list[Aid], compile_with: Compile) -> list[Aid]:
    needed = aids
    for aid in aids:
        fewer = [other for other in needed if other is not aid]
        if fewer and not compile_with(_flags(fewer)).status:
            needed = fewer
    return needed


def _flags(aids: Sequence[Aid]) -> list[str]:
    return [flag for aid in aids for flag in aid.flags]
