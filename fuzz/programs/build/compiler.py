"""One run of the C or C++ compiler: the user's flags, the precompiled header, and the files that it read."""

import os
import re
import shlex
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from ..languages import C, Language
from ..run.runner import Run
from .cache import already_cached, cached
from .tools import BuildOptions, compile_error, find_tool, run_tool

C_FILES = Path(__file__).with_name("c_files")
WHOLE_LIBRARY = "bits/stdc++.h"
# Parsing that header is most of a build. A precompiled copy serves only a source that begins with it.
_BEGINS_WITH_WHOLE_LIBRARY = re.compile(r"(?:\s|//[^\n]*|/\*.*?\*/)*+#\s*include\s*<bits/stdc\+\+\.h>", re.DOTALL)
_PATH_FLAG = re.compile(r"(-[ILB]|-isystem|-iquote|-idirafter|-include|-imacros|@|)(.*)", re.DOTALL)
_SEARCH_PATHS = ("CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH")


def gains_by_precompiling(text: str) -> bool:
    return bool(_BEGINS_WITH_WHOLE_LIBRARY.match(text))


@dataclass(frozen=True)
class Compiler:
    """Its fields are all that a build depends on, besides files."""

    words: Sequence[str]
    language: Language
    options: BuildOptions
    # The user's flags with their paths made absolute, since builds happen in a scratch folder; and those paths.
    cflags: Sequence[str]
    named: Sequence[Path]
    search_paths: Sequence[str | None]

    @staticmethod
    def find(language: Language, options: BuildOptions) -> "Compiler":
        variable, usual = ("CC", ("gcc", "clang", "cc")) if language is C else ("CXX", ("g++", "clang++", "c++"))
        chosen = shlex.split(os.environ.get(variable, ""))
        words = [find_tool(chosen[:1] or usual, f"building {language.name}"), *chosen[1:]]
        anchored = list(_anchored(options.cflags))
        cflags, named = [flag for flag, _ in anchored], [path for _, path in anchored if path]
        return Compiler(words, language, options, cflags, named, [os.environ.get(name) for name in _SEARCH_PATHS])

    @property
    def path(self) -> str:
        return self.words[0]

    @property
    def file_name(self) -> str:
        """What the copy of the source is called."""
        return f"solution{self.language.suffixes[0]}"

    @property
    def plain_flags(self) -> list[str]:
        """All others come after these, and so overrule them."""
        judges = ["-std=gnu++20"] if self.language is not C else []
        return ["-O2", "-Wreturn-type", *(judges if self.options.icpc else ["-DONLINE_JUDGE"])]

    def run(self, arguments: Sequence[str], folder: Path, visible: Iterable[Path] = ()) -> Run:
        return run_tool([*self.words, *arguments], folder, self.options, [*self.named, *visible])

    def compile(
        self, folder: Path, flags: Sequence[str], variant: Sequence[str], more: Sequence[str], visible: Sequence[Path]
    ) -> Run:
        """Builds `solution` from the copy in the folder. The run's output lists the files that were read."""
        if not flags and gains_by_precompiling((folder / self.file_name).read_text(encoding="utf-8")):
            header = already_cached(self.path, (self, variant, WHOLE_LIBRARY))
            flags, visible = (["-I", str(header)], [*visible, header]) if header else (flags, visible)
        # Of two flags for one warning the later wins, and an old source needs its own to.
        lenient = [flag for flag in flags if flag.startswith("-Wno-")]
        arguments = [
            *self.plain_flags,
            *flags,
            "-o",
            "solution",
            self.file_name,
            *self.cflags,
            *lenient,
            *variant,
            *more,
        ]
        return self.run([*arguments, "-MD", "-MF", "-", "-lm"], folder, visible)

    def files_read(self, run: Run) -> list[Path]:
        """The headers, as the compiler lists them for make; and what the user's flags link in."""
        words = re.findall(r"(?:\\[ #]|\S)+", os.fsdecode(run.output).replace("\\\n", " "))
        headers = (Path(re.sub(r"\\([ #])", r"\1", word).replace("$$", "$")) for word in words if word[-1] != ":")
        libraries = (library for path in self.named if path.is_dir() for library in path.glob("lib*"))
        return [path for path in (*headers, *self.named, *libraries) if path.is_absolute() and path.is_file()]

    def precompile(self, variant: Sequence[str]) -> None:
        """Later builds with the same flags find the header in the cache. Raises BuildError."""

        def make(folder: Path) -> list[Path]:
            (folder / WHOLE_LIBRARY).parent.mkdir()
            # A compiler that cannot use the precompiled copy reads this instead.
            (folder / WHOLE_LIBRARY).write_text(f"#include_next <{WHOLE_LIBRARY}>\n")
            (folder / "all.h").write_text(f"#include <{WHOLE_LIBRARY}>\n")
            source = ["-x", "c++-header", "-c", "all.h", "-o", f"{WHOLE_LIBRARY}.gch", "-MD", "-MF", "-"]
            run = self.run([*self.plain_flags, *self.cflags, *variant, *source], folder)
            if run.status:
                raise compile_error(run, "all.h", Path(WHOLE_LIBRARY))
            return self.files_read(run)

        # A header of that name in the user's own folders has to stay among the files that a build reads.
        if not any((path / WHOLE_LIBRARY).exists() for path in self.named):
            cached(self.path, (self, variant, WHOLE_LIBRARY), make)


def _anchored(flags: Sequence[str]) -> Iterator[tuple[str, Path | None]]:
    for before, flag in zip(["", *flags], flags, strict=False):
        option, rest = _PATH_FLAG.findall(flag)[0]
        if rest and not rest.startswith("-") and before not in ("-D", "-U", "-x", "-l") and os.path.lexists(rest):
            yield f"{option}{Path(rest).absolute()}", Path(rest).absolute()
        else:
            yield flag, None
