"""Builds C and C++: plainly if possible, and otherwise as an old judge would have."""

import json
import os
import re
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from ..languages import C, Language
from ..run.program import Program
from ..run.runner import Run
from . import dialects
from .tools import BuildOptions, cached, compile_error, find_tool, run_tool

NATIVE_FILES = Path(__file__).with_name("c_files")
_STREAMS = "#include <iostream>\n#include <iomanip>\n#include <fstream>\n"
_STREAMS += "".join(f"using std::{name};\n" for name in ("cin", "cout", "cerr", "endl", "ios", "setw"))
OLD_HEADERS = {
    **dict.fromkeys(("iostream.h", "iomanip.h", "fstream.h"), _STREAMS),
    **dict.fromkeys(("stdafx.h", "StdAfx.h", "pch.h", "conio.h", "windows.h", "Windows.h", "tchar.h"), ""),
    **dict.fromkeys(("process.h", "io.h", "mem.h"), ""),
}
OLD_C = ("-Wno-implicit-int", "-Wno-implicit-function-declaration", "-Wno-int-conversion")
OLD_CPP = ("-fpermissive", "-Wno-narrowing")
# Headers that an old <iostream> or <algorithm> brought in, added only when a name from them is missed.
IMPLIED_HEADERS = {"algorithm": "sort|fill|reverse|min_element", "cmath": "fabs|sqrt|pow|ceil|floor"}
_MISSING_RETURN = re.compile(
    r"^solution\.c\w*:(\d+):\d+: warning: (?:no return statement|control reaches end|non-void function)", re.M
)


@dataclass(frozen=True)
class NativeBuild:
    """A source that compiles, with the flags that it needs, from which other builds can be made."""

    source: Path
    language: Language
    compiler: Sequence[str]
    options: BuildOptions
    folder: Path

    @property
    def file_name(self) -> str:
        return f"solution{self.language.suffixes[0]}"

    @property
    def program(self) -> Program:
        return self._program(self.folder)

    @property
    def flags(self) -> list[str]:
        """What the source needed beyond a plain build."""
        return list(json.loads((self.folder / "recipe.json").read_text())["flags"])

    @property
    def unedited(self) -> bool:
        """Whether the copy that was compiled is the source itself, and needs no other file."""
        return (self.folder / self.file_name).read_bytes() == self.source.read_bytes() and not _own_headers(self.source)

    @property
    def missing_returns(self) -> list[int]:
        """The lines at which the compiler saw a non-void function end without a return."""
        return list(json.loads((self.folder / "recipe.json").read_text())["missing_returns"])

    def variant(self, flags: Sequence[str], runtime: str | None = None) -> Program:
        """The same source with more flags, and linked with one of our own C files."""

        def make(folder: Path) -> None:
            for name in (self.file_name, *OLD_HEADERS, "old_judge.h"):
                if (self.folder / name).exists():
                    (folder / name).write_bytes((self.folder / name).read_bytes())
            objects = []
            if runtime:
                (folder / runtime).write_bytes((NATIVE_FILES / runtime).read_bytes())
                command = [*self.compiler, "-O2", "-x", "c", "-c", runtime, "-o", "runtime.o"]
                self.require(run_tool(command, folder, self.options))
                objects.append("runtime.o")
            self.require(self.compile(folder, self.flags, [*flags, *objects]))

        runtime_text = (NATIVE_FILES / runtime).read_bytes() if runtime else b""
        return self._program(cached(self.compiler[0], (self.folder.name, flags, runtime_text), make))

    def compile(self, folder: Path, flags: Sequence[str], last: Sequence[str] = ()) -> Run:
        command = [*self.compiler, "-O2", "-DONLINE_JUDGE", "-Wreturn-type", *flags]
        command += ["-iquote", str(self.source.absolute().parent), self.file_name, *self.options.cflags, *last]
        headers = [path for path in _own_headers(self.source) if path.is_relative_to(self.source.resolve().parent)]
        return run_tool([*command, "-o", "solution", "-lm"], folder, self.options, headers)

    def require(self, run: Run) -> None:
        if run.status:
            raise compile_error(run, self.file_name, self.source)

    def _program(self, folder: Path) -> Program:
        return Program([str(folder / "solution")], self.language, self.options.sandbox, [folder])


def build_native(source: Path, text: str, language: Language, options: BuildOptions) -> NativeBuild:
    variable, usual = ("CC", ("gcc", "clang", "cc")) if language is C else ("CXX", ("g++", "clang++", "c++"))
    chosen = shlex.split(os.environ.get(variable, ""))
    compiler = [find_tool(chosen[:1] or usual, f"building {language.name}"), *chosen[1:]]
    text = dialects.modernized(text)

    def make(folder: Path) -> None:
        flags, run = _first_that_compiles(NativeBuild(source, language, compiler, options, folder), text)
        missing_returns = [int(line) for line in _MISSING_RETURN.findall(run.errors)]
        (folder / "recipe.json").write_text(json.dumps({"flags": flags, "missing_returns": missing_returns}))

    headers = [path.read_bytes() for path in _own_headers(source)]
    recipe = (Path(__file__).read_bytes(), (NATIVE_FILES / "old_judge.h").read_bytes())
    folder = cached(compiler[0], (compiler, language.name, options, text, headers, recipe), make)
    return NativeBuild(source, language, compiler, options, folder)


def _first_that_compiles(build: NativeBuild, text: str) -> tuple[list[str], Run]:
    copy = build.folder / build.file_name
    copy.write_text(text, encoding="utf-8")
    plain = build.compile(build.folder, [])
    if not plain.status:
        return [], plain
    for name, content in {**OLD_HEADERS, "old_judge.h": (NATIVE_FILES / "old_judge.h").read_text()}.items():
        (build.folder / name).write_text(content)
    failures = [plain]
    for flags, attempt in _attempts(build.language, text, failures):
        if failures[-1].stopped:
            break
        copy.write_text(attempt, encoding="utf-8")
        run = build.compile(build.folder, flags)
        if not run.status:
            return flags, run
        failures.append(run)
    # The attempt that got furthest shows the real mistake, not a missing header.
    closest = min(failures[:2], key=lambda run: run.errors.count("error:") + 99 * ("fatal error" in run.errors))
    raise compile_error(closest, build.file_name, build.source)


def _attempts(language: Language, text: str, failures: list[Run]) -> Iterator[tuple[list[str], str]]:
    """Flags and source for each further try. `failures` grows as the tries fail."""
    old = ["-idirafter", ".", "-include", "old_judge.h", *(OLD_C if language is C else OLD_CPP)]
    standards = ("gnu17", "gnu2x") if language is C else ("gnu++17", "gnu++14", "gnu++98", "gnu++20")
    yield [*old, f"-std={standards[0]}"], text
    errors = failures[-1].errors
    missed = [
        header
        for header, names in IMPLIED_HEADERS.items()
        if language is not C and re.search(rf"\b({names})\W+was not declared|identifier .({names})\b", errors)
    ]
    old += [f"-include{header}" for header in missed]
    for standard in standards if missed else standards[1:]:
        yield [*old, f"-std={standard}", *(["-include", "stdbool.h"] if language is C else [])], text
    if clashes := dialects.clashing_names(errors):
        for name in sorted(clashes):
            text = dialects.renamed(text, name, f"{name}_")
        for standard in standards[:2]:
            yield [*old, f"-std={standard}"], text


def _own_headers(source: Path) -> list[Path]:
    """The user's own files that the source includes, which belong in the cache's key."""
    found = [source.resolve()]
    for path in found:
        for name in re.findall(rb'^\s*#\s*include\s*"([^"\n\0]+)"', path.read_bytes(), re.M):
            header = (path.parent / os.fsdecode(name)).resolve()
            if header.is_file() and header not in found:
                found.append(header)
    return found[1:]
