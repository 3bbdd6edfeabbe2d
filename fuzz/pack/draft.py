"""One group's own files while a pack is being made: chosen, patched against programs, and trimmed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from ..hunt.options import Options
from ..hunt.plan import Plan
from ..model.batch import Batch
from ..model.files import is_legal_file, within_totals
from ..model.writing import render
from .data import DataFile, Role, distinct
from .group import Group
from .rate.programs import RatedProgram
from .select.bounds import touched_bounds
from .select.choosing import HARD_SHARE, Chooser
from .select.strengthening import Strengthening
from .select.trimming import trimmed
from .select.witnesses import Witnesses


@dataclass
class GroupDraft:
    plan: Plan
    files: list[DataFile]
    strengthening: Strengthening | None
    _holds: dict[bytes, bool] = field(default_factory=dict)

    @staticmethod
    def chosen(plan: Plan, options: Options, strong: bool, single: bool) -> "GroupDraft":
        strengthening = Strengthening(plan.setup, options, plan.cases_per_file) if plan.explores else None
        hard = [cases[0] for cases in plan.hard]
        chooser = Chooser(
            plan.setup, options.seed, plan.cases_per_file, hard, plan.shipped, strengthening, plan.generator
        )
        files = chooser.files(strong)
        if single:
            files = [file for file in files if file.role is Role.STRONG] or [chooser.single_file(files)]
        return GroupDraft(plan, distinct(files), strengthening)

    @property
    def name(self) -> str:
        return subtask.name if (subtask := self.plan.problem.subtask) else ""

    def group(self, drafts: Sequence["GroupDraft"]) -> Group:
        """Its own files, and those of each draft whose files all lie within its subtask."""
        inner = [each for each in drafts if each is self or all(map(self._has_room_for, each.files))]
        subtask, files = self.plan.problem.subtask, distinct(file for each in inner for file in each.files)
        return Group(files, self.plan, self.name, subtask.points if subtask else 0)

    def _has_room_for(self, file: DataFile) -> bool:
        if file.key not in self._holds:
            self._holds[file.key] = bool(self.plan.problem.wants(file.cases).all())
        return self._holds[file.key]

    def patch(self, needy: Sequence[RatedProgram], single: bool, apart: bool) -> None:
        """Witnesses share files at first. One that fails only at the head of a file gets its own in the next round."""
        plan, budget = self.plan, HARD_SHARE * self.plan.problem.time_limit
        found = (cases for each in needy for cases in each.witnesses[self.name][: 1 if apart or single else None])
        witnesses = {render(cases): cases.under(plan.problem.format) for cases in found}.values()
        # With no textbook search, nothing says that a case is too hard to ask for.
        affordable = [cases for cases in witnesses if self._cost(cases) <= budget or not plan.problem.textbook]
        if single:
            cases = Batch.join([*affordable, self.files[0].cases])[: plan.cases_per_file]
            self.files = [replace(self.files[0], cases=within_totals(cases))]
            return
        joined: list[Batch] = []
        for cases in affordable:
            both = Batch.join([joined[-1], cases]) if joined and not apart else None
            if both and is_legal_file(both, plan.cases_per_file) and self._cost(both) <= budget:
                joined[-1] = both
            else:
                joined.append(cases)
        added = (DataFile("faults", cases, "cases on which particular programs fail") for cases in joined)
        self.files = distinct([*self.files, *added])

    def _cost(self, cases: Batch) -> float:
        return float(self.plan.setup.costs.worst_seconds(cases).sum())

    def trim(self, most: int, everyone: Sequence[RatedProgram], wanted: int) -> None:
        bounds = {file.key: list(_touched(file)) for file in self.files} if len(self.files) > most else {}

        def strength(files: Sequence[DataFile]) -> object:
            seldom = [(each.name, n) for each, n, _ in self.witnesses.missing([file.cases for file in files], wanted)]
            touched = {bound for file in files for bound in bounds[file.key]}
            return [bool(each.rejected_by(files)) for each in everyone], seldom, touched

        before, self.files = len(self.files), trimmed(self.files, most, strength)
        if self.strengthening and len(self.files) < before:
            self.strengthening.recount(self.files)

    @cached_property
    def witnesses(self) -> Witnesses:
        return Witnesses(self.plan.setup, self.plan.seed, self.plan.shipped)


def _touched(file: DataFile) -> Iterator[str]:
    return (bound for bound, mask in touched_bounds(file.cases).items() if mask.any())
