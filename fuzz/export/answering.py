"""The oracle's answers to judge data, on all cores."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from ..hunt.options import Options
from ..judging.kit import ProblemKit
from ..judging.oracle import required
from ..model.answers import Answers
from ..model.batch import Batch
from ..model.errors import DisagreementError, ProblemError
from ..model.rules import Batched, on_this_case
from ..programs.run.workers import Workers
from .data import DataFile

T = TypeVar("T")


@dataclass
class Answering:
    kit: ProblemKit
    options: Options
    _known: set[bytes] = field(default_factory=set)

    def prepare(self, files: Sequence[DataFile]) -> None:
        """So that no later worker has to ask again. A Batched solver is quick, and remembers nothing."""
        new = [file for file in files if file.key not in self._known]
        if new and not isinstance(self.kit.problem.solver, Batched):
            for file, answers in zip(new, self._each(_asked, new, "asking the oracle"), strict=True):
                self.kit.oracle.remember(file.cases, answers)
                self._known.add(file.key)

    def confirmed(self, files: Sequence[DataFile]) -> list[bytes]:
        return list(self._each(confirmed, files, "confirming every answer with the oracle"))

    def _each(self, job: Callable[[ProblemKit, Batch], T], files: Sequence[DataFile], doing: str) -> Iterator[T]:
        with Workers(self.options.jobs, (job, self.kit, files)) as workers:
            for done, result in enumerate(workers.map(_on_file, range(len(files)))):
                self.options.progress(f"{doing}: {done} of {len(files)} files")
                yield result


def _on_file(context: tuple[Callable[[ProblemKit, Batch], T], ProblemKit, Sequence[DataFile]], place: int) -> T:
    job, kit, files = context
    return job(kit, files[place].cases)


def _asked(kit: ProblemKit, cases: Batch) -> Answers:
    return kit.oracle.answers(cases)


def confirmed(kit: ProblemKit, cases: Batch) -> bytes:
    if not (legal := kit.problem.legal_mask(cases)).all():
        raise ProblemError(f"a family made an illegal case{on_this_case(cases[int(legal.argmin())])}")
    answers = kit.oracle.answers(cases)
    ruling = kit.oracle.confirm_all(cases, answers)
    if ruling.contradiction:
        case = cases[ruling.case]
        raise DisagreementError(f"{kit.oracle.who_disagrees}, so nothing was written{on_this_case(case)}")
    kit.oracle.require_accepted(cases, required(cases, ruling.answers))
    return ruling.answers.output
