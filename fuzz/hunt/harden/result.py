"""What a search for hard inputs ends with. The best so far is always on disk."""

from dataclasses import dataclass, field
from typing import Any

from ...core.errors import DisagreementError
from ...judging.oracle import first_silence
from ...judging.setup import ProblemSetup
from ...model.batch import Batch
from ...model.writing import render
from ...store.corpus import HARD
from ...store.draft import Draft
from ..options import Options
from ..report import Report

HARDEN_SECONDS = 60.0


@dataclass
class Hardest:
    problem: str
    goal: str
    seed: int
    draft: Draft
    # The command that repeats the search.
    origin: str
    # The best distinct cases, the best first.
    cases: Batch | None = None
    score: float = 0
    answer: str | None = None
    saved: str | None = None
    interrupted: bool = False
    notes: list[str] = field(default_factory=list)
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

    def advance(self, cases: Batch, score: float, seconds: float) -> None:
        better = not self.history or score > self.score
        self.cases, self.score = cases, score
        self.history.append((seconds, score))
        if better:
            self.draft.update(cases[0], None, self._record)

    def settle(self, setup: ProblemSetup, options: Options) -> None:
        """Confirms and saves the hardest case.

        After an interrupt it is saved unconfirmed, since the oracle may take long.
        """
        if not self.cases:
            return
        best, contradiction, confirmed = self.cases[0], None, False
        answers = setup.oracle.ask(best)
        try:
            if not self.interrupted and options.corpus.folder:
                options.progress("asking the oracle")
                ruling = setup.oracle.confirm_each(best, answers)
                if silence := first_silence(best, ruling.answers):
                    self.notes.append(f"the hardest case has no confirmed answer: {silence}")
                else:
                    answers, contradiction, confirmed = ruling.answers, ruling.contradiction, True
        except KeyboardInterrupt:
            self.interrupted = True
        self.answer = answers.array()[0] if answers.known.all() else None
        self.draft.finish(best, answers.output if self.answer is not None else None, self._record, confirmed)
        if self.draft.error:
            self.notes.append(f"the hardest case was not saved: {self.draft.error}")
        elif self.draft.path:
            self.saved = str(self.draft.path)
        if contradiction:
            raise DisagreementError(f"{self.saved or render(best).decode()}: {contradiction}")

    @property
    def _record(self) -> dict[str, object]:
        return {"verdict": HARD, "origin": self.origin, "seed": self.seed, "goal": self.goal, "score": self.score}
