"""Finds a brute force, a generator and samples beside a solution, under their usual names."""

import glob
import re
from collections.abc import Collection
from pathlib import Path

from ...core.errors import GridfuzzError
from ...programs.languages import language_of

BRUTE_FORCE = ("brute", "bruteforce", "bf", "naive", "slow", "oracle", "good")
GENERATOR = ("gen", "generator", "generate")
# The first is where `oj download` puts them.
SAMPLE_FOLDERS = ("test", "tests", "sample", "samples")


def program_beside(solution: Path, words: Collection[str], what: str, option: str) -> Path | None:
    """One that bears the solution's name too, such as a_brute.py beside a.cpp, goes before a plain brute.py."""
    sources = [path for path in sorted(solution.parent.iterdir()) if language_of(path) and path != solution]
    own = _letters(solution.stem)
    for names in ({name for word in words for name in (own + word, word + own)}, words):
        if len(fitting := [path for path in sources if _letters(path.stem) in names and path.is_file()]) > 1:
            raise GridfuzzError(f"{' and '.join(map(str, fitting))} could each be {what}: choose with {option}")
        if fitting:
            return fitting[0]
    return None


def samples_beside(solution: Path) -> list[Path]:
    """Those that bear its name if there are any, since the folder may hold a whole contest."""
    folder, stem = solution.parent, glob.escape(solution.stem)
    numbered = re.compile(rf"{re.escape(solution.stem)}(?:[-_.]\d+|(?<!\d)\d+)?")
    own = [path for path in folder.glob(f"{stem}*.in") if numbered.fullmatch(path.stem)]
    own += folder.glob(f".cph/.{glob.escape(solution.name)}_*.prob")
    inside = [path for name in SAMPLE_FOLDERS if any((path := folder / name).glob("*.in"))]
    return sorted(own) or [*sorted(folder.glob("sample*.in")), *inside]


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", name).lower()
