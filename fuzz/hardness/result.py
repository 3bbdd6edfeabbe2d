"""What a search for hard inputs ends with."""

from dataclasses import dataclass, field
from typing import Any

from ..hunt.confirming import oracle_output
from ..hunt.options import Options
from ..hunt.report import Report
from ..model.batch import Batch
from ..model.errors import DisagreementError
from ..model.problem import Problem
from ..model.writing import render
from ..store.corpus import HARD

HARDEN_SECONDS = 60.0


@dataclass
class Hardest:
    problem: str
    goal: str
    seed: int
    # The best distinct cases, the best first.
    cases: Batch | None = None
    score: float = 0
    saved: str | None = None
    interrupted: bool = False
    # Seconds since the start, and the best score then.
    history: list[tuple[float, float]] = field(default_factory=list)
    # For a program: the check of its answers, and its CPU time on the best case and on a file of copies.
    report: Report | None = None
    case_seconds: float | None = None
    file_seconds: float | None = None
    file_cases: int | None = None
    time_limit: float | None = None

    def as_dict(self) -> dict[str, Any]:
        """A fault's minimal input replaces the hardest one, which is then under `hardest`."""
        best = render(self.cases).decode() if self.cases else None
        keys = {"problem": self.problem, "goal": self.goal, "seed": self.seed, "score": self.score}
        keys |= {"input": best, "saved": self.saved, "interrupted": self.interrupted}
        if report := self.report:
            keys |= {
                name: getattr(report, name) for name in ("solution", "verdict", "expected", "got", "hint", "notes")
            }
            keys |= {name: getattr(self, name) for name in ("case_seconds", "file_seconds", "file_cases", "time_limit")}
            keys |= {"hardest": best} | ({"input": report.input, "saved": report.saved} if report.input else {})
        return keys

    def save(self, problem: Problem, options: Options, command: str) -> None:
        """After an interrupt the solver's answer is stored as such, since the oracle may take long."""
        if not self.cases or options.corpus.folder is None:
            return
        best = self.cases[0]
        answer = truth = problem.answers(best).output(problem.format)
        try:
            if not self.interrupted and problem.solver:
                options.progress("asking the oracle")
                truth = oracle_output(problem, best)
        except KeyboardInterrupt:
            self.interrupted = True
        record = {"verdict": HARD, "origin": command, "seed": self.seed, "goal": self.goal, "score": self.score}
        self.saved = str(options.corpus.save(problem, best, truth, record, by_solver=self.interrupted))
        if truth != answer:
            raise DisagreementError(f"the solver and the oracle disagree on {self.saved}")
