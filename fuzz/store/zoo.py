"""The shipped right and wrong programs. Each declares its verdict in its first line."""

import re
from dataclasses import dataclass
from pathlib import Path

from ..model.problem import Problem

_FIRST_LINE = re.compile(r"(?://|#) ([a-z-]+): (.*?)(?: \[([a-z0-9-]+)\])?$")


@dataclass(frozen=True)
class ZooProgram:
    path: Path
    verdict: str
    about: str
    # The misreading that the diagnosis should name, for a fault in the rules.
    misreading: str | None

    @property
    def needs_searched_board(self) -> bool:
        """Its fault shows only on a board that `harden` found, such as the shipped ones."""
        return "searched board" in self.about


def zoo(problem: Problem) -> list[ZooProgram]:
    zoo_programs = []
    for path in sorted(path for folder in problem.shipped.programs for path in folder.glob("*.*")):
        declared = _FIRST_LINE.match(path.read_text(encoding="utf-8").partition("\n")[0])
        assert declared, f"{path} does not declare its verdict"
        zoo_programs.append(ZooProgram(path, declared[1], declared[2], declared[3]))
    return zoo_programs


def textbook_source(problem: Problem) -> Path | None:
    return next(
        (zoo_program.path for zoo_program in zoo(problem) if zoo_program.path.stem in problem.shipped.exemplars[:1]),
        None,
    )
