"""All that a judge's writer is given."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import yaml

from ...hunt.options import Options
from ...judging.kit import ProblemKit
from ...model.problem import Problem
from ...model.writing import render
from ..data import DataFile
from ..rate.contestants import Contestant

# The files by their paths, and the path of each data file's input.
Written = tuple[dict[str, bytes], list[str]]


@dataclass(frozen=True)
class Package:
    kit: ProblemKit
    files: Sequence[DataFile]
    answers: Sequence[bytes]
    contestants: Sequence[Contestant]
    options: Options
    notes: list[str]

    @property
    def problem(self) -> Problem:
        return self.kit.problem

    @property
    def short_name(self) -> str:
        return re.sub("[^a-z0-9]", "", self.problem.name.lower()) or "problem"

    @property
    def memory_limit(self) -> int:
        return self.options.terms.memory_limit or self.problem.memory_limit

    @property
    def comparing_rule(self) -> str | None:
        """If outputs are not simply compared."""
        fmt = self.problem.format
        rules = [f"a tolerance of {fmt.tolerance}"] * (fmt.tolerance is not None) + ["case ignored"] * fmt.ignore_case
        return "the problem's checker" if self.problem.checker else " and ".join(rules) or None

    @property
    def stems(self) -> list[str]:
        """Each file's number and what it tests, with no other digits, as Hydro wants."""
        names = (re.sub("[^a-z]+", "-", file.name.lower()).strip("-") or "cases" for file in self.files)
        return [f"{number:02}-{name}" for number, name in enumerate(names, 1)]

    def data(self, stems: Sequence[str], answer_suffix: str) -> Written:
        tree: dict[str, bytes] = {}
        for stem, file, answer in zip(stems, self.files, self.answers, strict=True):
            tree |= {f"{stem}.in": render(file.cases), f"{stem}{answer_suffix}": answer}
        return tree, [f"{stem}.in" for stem in stems]


def as_yaml(value: object) -> bytes:
    return yaml.safe_dump(value, sort_keys=False, allow_unicode=True).encode()
