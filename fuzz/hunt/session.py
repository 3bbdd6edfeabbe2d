"""What has been found: one failure of each kind, on disk from the moment that it reproduces."""

from dataclasses import dataclass, field

from ..core.errors import ProblemError
from ..draws.recipe import Recipe
from ..generators.sketch import Sketch
from ..judging.budget import Budget
from ..judging.trial import Suspicion, Trial
from ..judging.verdict import Verdict
from ..model.answers import Answers
from ..model.problem import Problem
from ..model.rules import on_this_case
from ..store.corpus import Corpus
from ..store.draft import Draft

# Saving takes at most about this share of the time.
SAVING_SHARE = 0.1


@dataclass
class Kept:
    """A failure: as it first reproduced, and at its smallest so far."""

    first: Trial
    best: Trial
    origin: str
    seed: int
    draft: Draft
    sketch: Sketch | None = None
    recipe: Recipe | None = None
    _saved: Trial | None = None
    _pause: Budget = field(default_factory=lambda: Budget(0))

    def improve(self, trial: Trial) -> None:
        self.best = trial
        if trial is not self._saved and self._pause.over:
            self.save()

    def save(self) -> None:
        trial = self._saved = self.best
        self._pause = Budget()
        self.draft.update(trial.cases, _text(trial.answers), self._record(trial.verdict))
        self._pause.seconds = self._pause.elapsed / SAVING_SHARE

    def settle(self, verdict: Verdict, answers: Answers, confirmed: bool) -> str | None:
        """Stores it for good, and returns where."""
        self.draft.finish(self.best.cases, _text(answers), self._record(verdict), confirmed)
        return None if self.draft.error or not self.draft.path else str(self.draft.path)

    def _record(self, verdict: Verdict) -> dict[str, object]:
        return {"verdict": verdict, "origin": self.origin, "seed": self.seed}


class Session:
    def __init__(self, problem: Problem, corpus: Corpus, seed: int) -> None:
        self.problem, self.corpus, self.seed = problem, corpus, seed
        self.kept: dict[Verdict, Kept] = {}

    @property
    def hunt_is_over(self) -> bool:
        return any(verdict.ends_hunt for verdict in self.kept)

    def wants(self, verdict: Verdict) -> bool:
        return verdict not in self.kept

    def keep(self, failure: Suspicion) -> None:
        trial = failure.trial
        if not (legal := self.problem.legal_mask(trial.cases)).all():
            raise ProblemError(f"the family {failure.origin} made an illegal case{on_this_case(trial.cases[~legal])}")
        if self.wants(trial.verdict):
            draft = Draft(self.corpus, self.problem)
            self.kept[trial.verdict] = Kept(
                trial, trial, failure.origin, self.seed, draft, failure.sketch, failure.recipe
            )
            self.kept[trial.verdict].save()


def _text(answers: Answers) -> bytes | None:
    return answers.output if answers.known.all() else None
