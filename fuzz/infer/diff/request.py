"""What `diff` is given."""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ...judging.checkers import ProgramChecker
from ...model.comparer import TokenComparer
from ...programs.build.solution import Solution
from .brute_force import FileComparer


@dataclass(frozen=True)
class Request:
    solutions: Sequence[Solution]
    oracle: Path
    samples: Sequence[Path] = ()
    where: str | None = None
    checker: Path | None = None
    tolerance: float | None = None
    ignore_case: bool = False

    def comparer(self, sandbox: bool) -> FileComparer:
        if self.checker:
            return ProgramChecker(self.checker, sandbox)
        return TokenComparer.within(self.tolerance, self.ignore_case)

    @property
    def name(self) -> str:
        """Of its folder in the corpus. Two problems may both have a brute.py."""
        where = hashlib.sha256(bytes(self.oracle.resolve())).hexdigest()[:6]
        return f"diff-{re.sub(r'[^A-Za-z0-9_]+', '-', self.oracle.stem)[:40]}-{where}"
