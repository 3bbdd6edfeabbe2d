"""The oracle's answers to judge data, on all cores."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import TypeVar

from ..core.errors import DisagreementError, ProblemError
from ..hunt.options import Options
from ..judging.oracle import first_silence, required
from ..judging.setup import ProblemSetup
from ..model.answers import Answers
from ..model.batch import Batch
from ..model.rules import Batched, on_this_case
from ..programs.run.workers import Workers
from .data import DataFile

T = TypeVar("T")


@dataclass
class Answering:
    setup: ProblemSetup
    options: Options
    # By the files' keys: why a package's submissions or its checker leave one with no answer.
    doubtful: dict[bytes, str] = field(default_factory=dict)
    _known: set[bytes] = field(default_factory=set)
    _confirmed: dict[bytes, bytes] = field(default_factory=dict)

    def prepare(self, files: Sequence[DataFile]) -> None:
        """Asks the oracle now, so that no later worker has to. A Batched solver is quick, and is left out."""
        new = [file for file in files if file.key not in self._known]
        if new and not isinstance(self.setup.problem.solver, Batched):
            for file, answers in zip(new, self._each(_asked, new, "asking the oracle"), strict=True):
                self.setup.oracle.remember(file.cases, answers)
                self._known.add(file.key)
                if not answers.known.all():
                    self.doubtful[file.key] = first_silence(file.cases, answers) or "the oracle was not asked"

    def confirmed(self, files: Sequence[DataFile], agreed: Collection[bytes] = ()) -> list[bytes]:
        """The confirmed answers of the files that are not found doubtful.

        Every accepted submission has passed the `agreed` ones.
        """
        new = [file for file in files if file.key not in self._confirmed]
        answers = self._each(partial(_confirmed, agreed), new, "confirming every answer with the oracle")
        for file, answer in zip(new, answers, strict=True):
            if isinstance(answer, str):
                self.doubtful[file.key] = answer
            else:
                self._confirmed[file.key] = answer
        return [self._confirmed[file.key] for file in files if file.key not in self.doubtful]

    def _each(self, job: Callable[[ProblemSetup, DataFile], T], files: Sequence[DataFile], doing: str) -> Iterator[T]:
        with Workers(self.options.jobs, (job, self.setup, files)) as workers:
            for done, result in enumerate(workers.map(_on_file, range(len(files)))):
                self.options.progress(f"{doing}: {done} of {len(files)} files")
                yield result


def _on_file(context: tuple[Callable[[ProblemSetup, DataFile], T], ProblemSetup, Sequence[DataFile]], place: int) -> T:
    job, setup, files = context
    return job(setup, files[place])


def _asked(setup: ProblemSetup, file: DataFile) -> Answers:
    return setup.oracle.answers_for_data(file.cases)


def _confirmed(agreed: Collection[bytes], setup: ProblemSetup, file: DataFile) -> bytes | str:
    try:
        return confirmed(setup, file.cases, file.key in agreed)
    except (ProblemError, DisagreementError) as error:
        if setup.problem.policy.disputes_are_left_out:
            return str(error)
        raise


def confirmed(setup: ProblemSetup, cases: Batch, agreed: bool = False) -> bytes:
    if not (legal := setup.problem.legal_mask(cases)).all():
        raise ProblemError(f"a family made an illegal case{on_this_case(cases[int(legal.argmin())])}")
    answers = setup.oracle.answers(cases)
    ruling = setup.oracle.confirm_all(cases, answers, agreed)
    if ruling.contradiction:
        case = cases[ruling.case]
        raise DisagreementError(f"{ruling.contradiction}, so nothing was written for it{on_this_case(case)}")
    setup.oracle.require_accepted(cases, required(cases, ruling.answers))
    return ruling.answers.output
