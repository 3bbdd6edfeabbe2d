"""The result of a check."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from enum import StrEnum
from typing import Any


class Verdict(StrEnum):
    """From worst to best."""

    DISAGREEMENT = "disagreement"
    BUILD_ERROR = "build-error"
    WRONG_ANSWER = "wrong-answer"
    RUNTIME_ERROR = "runtime-error"
    MEMORY_LIMIT = "memory-limit"
    TIME_LIMIT = "time-limit"
    UNDEFINED_BEHAVIOUR = "undefined-behaviour"
    PASS = "pass"

    @property
    def severity(self) -> int:
        return len(Verdict) - 1 - list(Verdict).index(self)

    @property
    def is_fault(self) -> bool:
        """Whether the solution is to blame."""
        return self not in (Verdict.PASS, Verdict.BUILD_ERROR, Verdict.DISAGREEMENT)


@dataclass
class Coverage:
    families: dict[str, int] = field(default_factory=dict)
    answers: dict[str, int] = field(default_factory=dict)
    # Each is "ROWSxCOLS".
    exhausted: list[str] = field(default_factory=list)
    sanitizers: bool = False
    slowest_seconds: float | None = None
    slowest_input: str | None = None
    slowest_to_break_limit: int | None = None
    solution_seconds: float = 0.0


@dataclass
class Report:
    """The fields are the keys of `check --json`; see docs/commands.md."""

    problem: str
    solution: str | None
    seed: int
    verdict: Verdict = Verdict.PASS
    cases: int = 0
    seconds: float = 0.0
    coverage: Coverage = field(default_factory=Coverage)
    notes: list[str] = field(default_factory=list)
    input: str | None = None
    expected: str | None = None
    got: str | None = None
    hint: str | None = None
    saved: str | None = None
    interrupted: bool = False

    @property
    def passed(self) -> bool:
        return self.verdict is Verdict.PASS

    def note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)

    def as_dict(self) -> dict[str, Any]:
        return asdict(self)


def exit_status(reports: Iterable[Report]) -> int:
    reports = list(reports)
    verdicts = {report.verdict for report in reports}
    if any(report.interrupted for report in reports):
        return 130
    if Verdict.DISAGREEMENT in verdicts:
        return 3
    if any(verdict.is_fault for verdict in verdicts):
        return 1
    return 2 if Verdict.BUILD_ERROR in verdicts else 0
