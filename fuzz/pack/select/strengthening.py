"""The files that a pack owes to the oracle's own source and answers: learned cases, and those that kill its mutants."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field

from ...generators.families import keyed_rng
from ...generators.generic import THRESHOLDS
from ...hunt.options import Options
from ...judging.setup import ProblemSetup
from ...model.answers import Answers
from ...model.batch import Batch
from ...model.files import is_legal_file, legal_files
from ...programs.run.workers import Workers
from ...search.observer import Observer
from ..data import DataFile, Role
from .killing import Killing, kill_mutants, recount
from .learned import LearnedCases, ObservedCase, learn
from .picking import Picker

LARGE_FILES, MOST_LARGE_CASES = 16, 60
# With one case a file, and with many.
FILES_FOR_MUTANTS = 4, 1
# The narrow subtasks share the effort of so many whole studies, but each gets this much of one.
NARROW_STUDIES, LEAST_EFFORT = 2, 0.4
POOL_CASES, MIDDLING_IN_POOL = 2000, 100


@dataclass
class Strengthening:
    setup: ProblemSetup
    options: Options
    cases_per_file: int
    large: list[ObservedCase] = field(default_factory=list)
    killing: Killing | None = None
    _learned: LearnedCases | None = None

    @property
    def files_for_mutants(self) -> int:
        return FILES_FOR_MUTANTS[self.cases_per_file > 1]

    @property
    def _effort(self) -> float:
        problem = self.setup.problem
        if not problem.subtask or not problem.subtask.narrows:
            return 1
        return min(max(NARROW_STUDIES / sum(each.narrows for each in problem.whole.subtasks), LEAST_EFFORT), 1)

    def large_files(self, bytes_per_cell: float, file_cells: int) -> list[DataFile]:
        setup, options, fmt = self.setup, self.options, self.setup.problem.format
        sharing = max(min(self.cases_per_file, file_cells // fmt.layout.most_bulk), 1)
        wanted = round(self._effort * min(LARGE_FILES * sharing, MOST_LARGE_CASES))
        options.progress("studying the oracle")
        with closing(observer := Observer(setup)), Workers(options.jobs, observer) as workers:
            learned = self._learned = learn(observer, workers, options.seed, wanted, bytes_per_cell, self._effort)
        known = {each.case.keys()[0] for each in learned.at_thresholds}
        others = [each for each in learned.large if each.case.keys()[0] not in known]
        self.large = [*others[: wanted - len(learned.at_thresholds)], *learned.at_thresholds]
        for each in self.large:
            setup.oracle.remember(each.case, Answers.listed(fmt, [each.answer]))
        about = "large patterns with the largest and rarest answers, the most work, or a number that just binds"
        groups = list(self._grouped(sharing))
        self.large = self.large[: sum(map(len, groups[:LARGE_FILES]))]
        return [DataFile("learned", cases, about, Role.LEARNED) for cases in groups[:LARGE_FILES]]

    def mutants_files(self, picker: Picker, files: Sequence[DataFile], room: int) -> list[DataFile]:
        """`files` are the pack's others, but for the large ones."""
        room = min(room, 1) * min(self.cases_per_file, MOST_LARGE_CASES) if self.cases_per_file > 1 else room
        options, light = self.options, Batch.join([file.cases for file in files])
        with closing(observer := Observer(self.setup)):
            self.killing = kill_mutants(
                observer, options.seed, options.jobs, light, self.large, self._pool(), room, options.progress
            )
        if not self.killing or not self.killing.cases:
            return []
        cases, about = picker.note(Batch.join(self.killing.cases)), "cases that only subtle changes of the oracle fail"
        return [DataFile("mutants", cases[file], about) for file in legal_files(cases, self.cases_per_file)]

    def recount(self, files: Sequence[DataFile]) -> None:
        """Counts the killed mutants again, since the pack has lost files that may have killed some."""
        held = {key for file in files if file.role is Role.LEARNED for key in file.cases.keys()}
        self.large = [each for each in self.large if each.case.keys()[0] in held]
        if self.killing:
            light = Batch.join([file.cases for file in files if not file.heavy])
            with closing(observer := Observer(self.setup)):
                self.killing = recount(observer, self.options.jobs, self.killing, light, self.large)

    @property
    def notes(self) -> list[str]:
        if retreated := sum(each.retreated for each in self.large):
            return [
                f"{retreated} of the large cases are below full size, where the oracle was too slow or had no answer"
            ]
        return []

    def _grouped(self, most: int) -> Iterator[Batch]:
        group: list[Batch] = []
        for each in self.large:
            if group and not is_legal_file(Batch.join([*group, each.case]), most):
                yield Batch.join(group)
                group = []
            group.append(each.case)
        if group:
            yield Batch.join(group)

    def _pool(self) -> Batch:
        """Shuffled cases that may kill a mutant. Only the first are used, as many as a budget of steps pays for."""
        assert self._learned
        families, rng = self.setup.families, keyed_rng(self.options.seed, "pack mutants")
        small = families.size_classes[0]
        count = min(
            POOL_CASES,
            families.cases_per_batch_of(small),
            int(3 / families.mean_work(families.productive[0], small)) + 1,
        )
        parts = [
            families.sample(rng, count, cells=small),
            families.sample(rng, min(count, MIDDLING_IN_POOL), cells=families.middling),
        ]
        if THRESHOLDS in families.productive:
            parts.append(families.draw(THRESHOLDS, rng, count // 2, small))
        pool = Batch.join([*parts, families.made_legal(self._learned.small)]).distinct()
        return pool[rng.permutation(len(pool))]
