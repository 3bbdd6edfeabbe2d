"""Chooses a pack's cases from the problem alone, by counts and never by timings."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import ceil

import numpy as np

from ...failure.slowness import timing_file, timing_parts
from ...generators.families import Mix, keyed_rng
from ...generators.generic import extreme_boards
from ...generators.orderings import ORDERINGS
from ...generators.symmetry import SYMMETRIES, turned
from ...model.batch import Batch
from ...model.errors import GridfuzzError
from ..data import SAMPLE, TIMING, DataFile
from .picking import Picker
from .witnesses import Witnesses

MOST_FILES, MOST_BYTES = 30, 5_000_000
# Left free for the cases that particular programs need.
SPARE_FILES = 3
# Shares of the time limit, in nominal seconds. Both lie well within the fifth that the textbook is promised.
ORDINARY_SHARE, HARD_SHARE = 0.03, 0.11
HARD_FILES = 4
CASES_PER_MISREADING = 3
POOL_FACTOR = 12


@dataclass(frozen=True)
class Chooser:
    mix: Mix
    seed: int
    most: int
    # From the corpus: the hardest boards, and small cases that have exposed faults.
    hard: Sequence[Batch]
    known: Sequence[Batch]

    def files(self, strong: bool) -> list[DataFile]:
        problem = self.mix.problem
        bytes_per_cell = len(str(problem.format.symbol(problem.format.codes[-1]))) + problem.format.spaced + 0.2
        cells = int(0.9 * MOST_BYTES / MOST_FILES / bytes_per_cell)
        picker = Picker(self.mix, ORDINARY_SHARE * problem.time_limit, cells)
        samples = list(self._samples())
        heavy = [*self._hard_files(), *self._timing(), *(self._strong_files() if strong else ())]
        for file in (*samples, *heavy):
            picker.note(file.cases)
        themed = [*self._smallest(picker), *self._bounds(picker)]
        orderings = list(self._orderings(picker))
        room = MOST_FILES - SPARE_FILES - len(samples) - len(heavy) - len(themed) - len(orderings)
        room -= bool(problem.misreadings) + 1
        files = [*samples, *themed, *self._families(picker, max(room, 1)), *orderings]
        files += self._misreadings(picker, files)
        files += self._answers(picker)
        return [file for file in (*files, *heavy) if len(file.cases)]

    def single_file(self, files: Sequence[DataFile]) -> DataFile:
        """The best of a whole pack in one file: enough of the timing file, then what exposes most."""
        problem = self.mix.problem
        timing = [part[: self.most * 22 // 100] for part in timing_parts(problem, self.most).values()]
        # A board with very many wins overruns lists, and is cheap enough to share a file.
        hard = [cases for cases in self.hard if self.mix.worst_seconds(cases)[0] <= 0.04 * problem.time_limit][:1]
        picker = Picker(self.mix, 2 * ORDINARY_SHARE * problem.time_limit, MOST_BYTES // 8)
        fixed = [picker.note(cases) for cases in (*hard, *timing)] if self.most > 2 else []
        pool = Batch.join([file.cases for file in files if not file.heavy])
        truth = problem.answers(pool).array()
        by_name = {misreading.name: misreading for misreading in reversed(problem.misreadings)}
        exposed = [misreading.differs(pool, truth) for misreading in by_name.values()]
        picked = picker.pick(pool, self.most - sum(map(len, fixed)), exposed)
        return DataFile("all", Batch.join([*fixed, picked]), "the strongest single file")

    def _pool(self, name: str, cases: int) -> Batch:
        size = min(max(POOL_FACTOR * cases, 60), self.mix.most_cases, max(int(0.6 / self.mix.mean_work(name)), cases))
        return self.mix.draw(name, keyed_rng(self.seed, f"pack {name}"), size)

    def _samples(self) -> Iterator[DataFile]:
        problem = self.mix.problem
        if problem.sample:
            yield DataFile(SAMPLE, problem.reader(problem.sample.encode(), SAMPLE).whole()[: self.most], "the sample")

    def _smallest(self, picker: Picker) -> Iterator[DataFile]:
        if boards := min(len(self.mix.enumeration), 4000 if self.mix.problem.solver else 500):
            pool = self.mix.enumeration.boards(0, boards)
            pool = Batch.join([*self.known, pool[self.mix.problem.legal_mask(pool)]])
            known = np.arange(len(pool)) < sum(map(len, self.known))
            yield DataFile("smallest", picker.pick(pool, self.most, [known]), "the smallest boards")

    def _bounds(self, picker: Picker) -> Iterator[DataFile]:
        problem = self.mix.problem
        size = min(max(4 * self.most, 80), max(self.mix.most_cases, 16))
        pool = extreme_boards(problem.format, keyed_rng(self.seed, "pack bounds"), size)
        pool = pool[problem.legal_mask(pool)]
        for _ in range(ceil(4 / self.most)):
            yield DataFile("bounds", picker.pick(pool, self.most), "every extreme of the sizes and numbers")

    def _families(self, picker: Picker, room: int) -> list[DataFile]:
        """Families with a single answer pick first, so that the others can even out the answers."""
        names = [name for name in self.mix.names() if name not in {how.__name__ for how in ORDERINGS}]
        groups = [part.tolist() for part in np.array_split(np.resize(names, max(room, len(names))), room)]
        pools = {name: self._pool(name, self.most * ceil(room / len(names))) for name in names}
        variety = {name: len(self.mix.problem.answers(pool).texts) for name, pool in pools.items()}
        files = {}
        for index in sorted(range(room), key=lambda index: min(variety[name] for name in groups[index])):
            group = groups[index][: self.most]
            cases = Batch.join([picker.pick(pools[name], self.most // len(group)) for name in group])
            about = "; ".join(self.mix.families[name].about or name for name in group)
            files[index] = DataFile("-and-".join(group), picker.affordable(cases) if len(group) > 1 else cases, about)
        return [files[index] for index in range(room)]

    def _orderings(self, picker: Picker) -> Iterator[DataFile]:
        if self.most > 1:
            names = [how.__name__ for how in ORDERINGS]
            share = max(self.most // len(names) // 2 * 2, 2)
            cases = Batch.join([self._pool(name, share)[:share] for name in names])
            about = "orders of cases that expose state left over from the case before"
            yield DataFile("orderings", picker.note(picker.affordable(cases)[: self.most]), about)

    def _misreadings(self, picker: Picker, files: Sequence[DataFile]) -> list[DataFile]:
        witnesses = Witnesses(self.mix, self.seed, self.known)
        wanted = CASES_PER_MISREADING if self.most > 1 else 1
        found = [more for _, _, more in witnesses.missing([file.cases for file in files], wanted) if len(more)]
        chunks = picker.note(Batch.join(found)).chunks(self.most) if found else ()
        return [DataFile("misreadings", cases, "cases for the subtlest mistakes in the rules") for cases in chunks]

    def _answers(self, picker: Picker) -> list[DataFile]:
        pool = self.mix.sample(keyed_rng(self.seed, "pack answers"), min(20 * self.most + 40, self.mix.most_cases))
        return [DataFile("answers", picker.pick(pool, self.most), "the answers that the other files have least")]

    def _hardest(self) -> Batch | None:
        """The stored boards, or fresh ones, with the heaviest of the fresh first."""
        fresh = [self.mix.draw(name, keyed_rng(self.seed, "pack hard"), 12) for name in self.mix.names(hard=True)]
        fresh = [cases[np.argsort(-self.mix.worst_seconds(cases), kind="stable")] for cases in fresh]
        return Batch.join([*self.hard, *fresh]).distinct() if self.hard or fresh else None

    def _hard_files(self) -> Iterator[DataFile]:
        boards = self._hardest()
        if boards is not None:
            fitting = boards[self.mix.worst_seconds(boards) <= HARD_SHARE * self.mix.problem.time_limit]
            most = int(np.clip(MOST_BYTES // 20 // fitting.sizes.max(initial=1), 1, HARD_FILES))
            for board in fitting[:most].chunks(1):
                yield DataFile(
                    "hard", board.cropped(), "one of the hardest boards that the textbook passes easily", True
                )

    def _timing(self) -> Iterator[DataFile]:
        if (cases := timing_file(self.mix.problem, self.most)) is not None:
            needs = " and the ".join(timing_parts(self.mix.problem, self.most))
            yield DataFile(TIMING, cases, f"too slow without the {needs}", True)

    def _strong_files(self) -> Iterator[DataFile]:
        boards = self._hardest()
        if boards is None or not len(boards):
            raise GridfuzzError("--strong needs hard boards: run `gridfuzz harden` first")
        if self.mix.problem.symmetric:
            boards = Batch.join([turned(boards, turn) for turn in range(SYMMETRIES)]).distinct()
        heaviest = boards[np.argsort(-self.mix.search_seconds(boards), kind="stable")[: max(self.most // 2, 1)]]
        full = heaviest[np.resize(np.arange(len(heaviest)), self.most)]
        yield DataFile("strong", full, "a full file of the hardest boards, too slow for the textbook search", True)
