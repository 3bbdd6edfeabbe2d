"""The programs that meet judge data, and how each fared."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from ...judging.verdict import Verdict
from ...model.batch import Batch
from ...model.problem import Problem
from ...programs.languages import sources_in
from ...store.zoo import zoo
from ..data import DataFile
from ..group import Group


class Result(NamedTuple):
    verdict: Verdict
    # At least so many, if it was stopped.
    seconds: float
    memory: int
    # Whether its output made the oracle's first answer doubtful.
    contested: bool = False


@dataclass
class RatedProgram:
    path: Path
    # The verdict that a shipped program declares. The user's programs declare none.
    declared: Verdict | None = None
    # For a package's submission: the source to build, and whether its folder says that it fails.
    source: Path | None = None
    filed_as_wrong: bool = False
    # Whether it is taken to be right unless a file rejects it.
    trusted: bool = False
    build_error: str | None = None
    portable_as: str | None = None
    # By the files' keys. A file that is absent was not run.
    results: dict[bytes, Result] = field(default_factory=dict)
    # For each group that it has been hunted in, by name: legal files on which it fails.
    witnesses: dict[str, list[Batch]] = field(default_factory=dict)
    # Where the files are untidy that it passes when they are written cleanly, and fails as they are.
    tripped_by: list[str] = field(default_factory=list)

    @property
    def name(self) -> str:
        return f"zoo/{self.path.name}" if self.declared else str(self.path)

    @property
    def known_wrong(self) -> bool:
        """Whatever the data says."""
        return any(self.witnesses.values()) or self.declared not in (None, Verdict.PASS)

    def verdict_on(self, file: DataFile) -> Verdict | None:
        return self.results[file.key].verdict if file.key in self.results else None

    def rejected_by(self, files: Iterable[DataFile]) -> list[DataFile]:
        return [file for file in files if self.verdict_on(file) not in (None, Verdict.PASS)]

    def survived(self, groups: Sequence[Group]) -> list[Group]:
        """The groups that it passes, though it fails on a case of theirs."""
        return [group for group in groups if self.witnesses.get(group.name) and not self.rejected_by(group.deciding)]

    def points_in(self, group: Group) -> float:
        if not group.files or self.rejected_by(group.required if group.summed else group.deciding):
            return 0
        failed = len(self.rejected_by(group.files))
        return round(group.points * (1 - failed / len(group.files)), 2) if failed else group.points


def programs_to_rate(problem: Problem, folder: Path | None, right_ones: bool) -> list[RatedProgram]:
    """The user's programs and a package's, then the shipped ones whose fault a judge can see."""
    found = [RatedProgram(path) for path in (sources_in(folder) if folder else ())]
    for each in problem.inferred.submissions:
        if all(other.path.resolve() != each.path.resolve() for other in found):
            wrong = each.should_pass is False
            found.append(RatedProgram(each.path, source=each.source, filed_as_wrong=wrong, trusted=not wrong))
    for zoo_program in zoo(problem):
        verdict = Verdict(zoo_program.verdict)
        if verdict is not Verdict.UNDEFINED_BEHAVIOUR and (right_ones or verdict is not Verdict.PASS):
            found.append(RatedProgram(zoo_program.path, verdict, trusted=verdict is Verdict.PASS))
    return found
