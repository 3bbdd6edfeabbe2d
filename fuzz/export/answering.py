"""The oracle's answers to judge data, on all cores."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import TypeVar

from ..hunt.options import Options
from ..judging.kit import ProblemKit
from ..judging.oracle import first_silence, required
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
    # By the files' keys: why a package's submissions or its checker leave one with no answer.
    doubtful: dict[bytes, str] = field(default_factory=dict)
    _known: set[bytes] = field(default_factory=set)
    _confirmed: dict[bytes, bytes] = field(default_factory=dict)

    def prepare(self, files: Sequence[DataFile]) -> None:
        """So that no later worker has to ask again. A Batched solver is quick, and remembers nothing."""
        new = [file for file in files if file.key not in self._known]
        if new and not isinstance(self.kit.problem.solver, Batched):
            for file, answers in zip(new, self._each(_asked, new, "asking the oracle"), strict=True):
                self.kit.oracle.remember(file.cases, answers)
                self._known.add(file.key)
                if not answers.known.all():
                    self.doubtful[file.key] = first_silence(file.cases, answers) or "the oracle was not asked"

    def confirmed(self, files: Sequence[DataFile], agreed: Collection[bytes] = ()) -> list[bytes]:
        """Of those that are not found doubtful. Every accepted submission has passed the `agreed` ones."""
        new = [file for file in files if file.key not in self._confirmed]
        answers = self._each(partial(_confirmed, agreed), new, "confirming every answer with the oracle")
        for file, answer in zip(new, answers, strict=True):
            if isinstance(answer, str):
                self.doubtful[file.key] = answer
            else:
                self._confirmed[file.key] = answer
        return [self._confirmed[file.key] for file in files if file.key not in self.doubtful]

    def _each(self, job: Callable[[ProblemKit, DataFile], T], files: Sequence[DataFile], doing: str) -> Iterator[T]:
        with Workers(self.options.jobs, (job, self.kit, files)) as workers:
            for done, result in enumerate(workers.map(_on_file, range(len(files)))):
                self.options.progress(f"{doing}: {done} of {len(files)} files")
                yield result


def _on_file(context: tuple[Callable[[ProblemKit, DataFile], T], ProblemKit, Sequence[DataFile]], place: int) -> T:
    job, kit, files = context
    return job(kit, files[place])


def _asked(kit: ProblemKit, file: DataFile) -> Answers:
    return kit.oracle.answers_for_data(file.cases)


def _confirmed(agreed: Collection[bytes], kit: ProblemKit, file: DataFile) -> bytes | str:
    try:
        return confirmed(kit, file.cases, file.key in agreed)
    except (ProblemError, DisagreementError) as error:
        if kit.problem.inferred and kit.problem.inferred.package:
            return str(error)
        raise


def confirmed(kit: ProblemKit, cases: Batch, agreed: bool = False) -> bytes:
    if not (legal := kit.problem.legal_mask(cases)).all():
        raise ProblemError(f"a family made an illegal case{on_this_case(cases[int(legal.argmin())])}")
    answers = kit.oracle.answers(cases)
    ruling = kit.oracle.confirm_all(cases, answers, agreed)
    if ruling.contradiction:
        case = cases[ruling.case]
        raise DisagreementError(f"{ruling.contradiction}, so nothing was written for it{on_this_case(case)}")
    kit.oracle.require_accepted(cases, required(cases, ruling.answers))
    return ruling.answers.output
