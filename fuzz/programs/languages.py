"""The one table of languages, with the allowance that each gets on the judge's limits."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Language:
    name: str
    suffixes: tuple[str, ...] = ()
    # The time limit is multiplied, and then so many seconds are added for starting up.
    time_factor: float = 1.0
    extra_seconds: float = 0.0
    # Likewise the memory limit, with megabytes for the runtime.
    memory_factor: int = 1
    extra_memory: int = 0
    # Roughly how much slower than C++ a search runs. It only sizes the work.
    slowdown: float = 1.0
    # What starting a process is worth, in the nominal seconds of work that it could do meanwhile.
    start_work: float = 0.0
    # The first words of a command line that mean this language.
    commands: tuple[str, ...] = ()


C = Language("C", (".c",))
CPP = Language("C++", (".cpp", ".cc", ".cxx", ".c++", ".C"))
JAVA = Language(
    "Java",
    (".java",),
    time_factor=2,
    extra_seconds=1,
    memory_factor=2,
    extra_memory=200,
    slowdown=5,
    start_work=0.02,
    commands=("java", "kotlin", "scala", "mono", "dotnet"),
)
PYTHON = Language(
    "Python",
    (".py", ".py3", ".py2"),
    time_factor=5,
    memory_factor=2,
    extra_memory=100,
    slowdown=40,
    commands=("python", "pypy", "node", "ruby", "perl", "php", "lua"),
)
NATIVE = Language("a command")
LANGUAGES = (C, CPP, JAVA, PYTHON)


def language_of(path: Path) -> Language | None:
    for suffix in (path.suffix, path.suffix.lower()):
        for language in LANGUAGES:
            if suffix in language.suffixes:
                return language
    return None


def language_of_command(first_word: str) -> Language:
    path = Path(first_word)
    named = (language for language in LANGUAGES if path.name.startswith(language.commands))
    return next(named, PYTHON if path.suffix == ".py" else NATIVE)


def sources_in(folder: Path) -> list[Path]:
    """The solutions in a folder and below it, hidden ones aside."""
    visible = (path for path in folder.rglob("*") if "/." not in f"/{path.relative_to(folder)}")
    return sorted(path for path in visible if language_of(path) and not path.is_dir())
