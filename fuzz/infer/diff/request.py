"""What `diff` is given."""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ...judging.checkers import ProgramChecker
from ...model.comparer import Comparer, TokenComparer
from ...programs.build.solution import Solution
from ...programs.build.tools import BuildOptions


@dataclass(frozen=True)
class Request:
    solutions: Sequence[Solution]
    oracle: Path
    samples: Sequence[Path] = ()
    where: str | None = None
    checker: Path | None = None
    tolerance: float | None = None
    ignore_case: bool = False
    oracle_cflags: Sequence[str] = ()

    def comparer(self, sandbox: bool) -> Comparer:
        if self.checker:
            return ProgramChecker(self.checker, BuildOptions(sandbox=sandbox))
        return TokenComparer.within(self.tolerance, self.ignore_case)

    @property
    def comparing(self) -> list[str]:
        """How outputs are compared, unless it is just word by word."""
        rules = [f"by {self.checker}"] if self.checker else []
        if self.tolerance:
            rules.append(f"with an absolute or relative error of {self.tolerance:g} allowed")
        if self.ignore_case:
            rules.append("in any case")
        return [f"Outputs are compared {' and '.join(rules)}."] if rules else []

    @property
    def name(self) -> str:
        """The name of its folder in the corpus. It tells apart two problems that both have a brute.py."""
        where = hashlib.sha256(bytes(self.oracle.resolve())).hexdigest()[:6]
        return f"diff-{re.sub(r'[^A-Za-z0-9_]+', '-', self.oracle.stem)[:40]}-{where}"
