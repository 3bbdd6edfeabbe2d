"""Chooses a pack's cases from the problem alone, by counts and never by timings."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from math import ceil

import numpy as np

from ...core.errors import GridfuzzError
from ...draws.generator import Generator
from ...generators.costs import Costs
from ...generators.families import Families, keyed_rng
from ...generators.generic import densities, extreme_boards
from ...generators.symmetry import SYMMETRIES, turned
from ...judging.setup import ProblemSetup
from ...judging.timing_file import timing_file, timing_parts
from ...model.batch import Batch
from ...model.files import within_totals
from ...model.problem import Problem
from ...model.writing import render
from ..data import DataFile, Role
from .bounds import fewest_touching, touched_bounds
from .picking import Picker
from .routes import costly_boards, narrow_boards
from .strengthening import Strengthening
from .trimming import MOST_FILES
from .witnesses import Witnesses

MOST_BYTES = 5_000_000
# Left free for the cases that particular programs need.
SPARE_FILES = 3
# Shares of the time limit, in nominal seconds. A file stays within the fifth that the textbook is promised.
ORDINARY_SHARE, HARD_SHARE, NARROW_SHARE = 0.03, 0.11, 0.08
HARD_FILES, BOUNDS_CASES = 4, 4
CASES_PER_MISREADING = 3
POOL_FACTOR = 12
# Of the user's generator: the files in a pack, and the nominal seconds for those that they are picked from.
GENERATED_FILES, GENERATING_WORK = 3, 0.3


def sample_files(problem: Problem, cases_per_file: int) -> list[DataFile]:
    about = "a sample" if problem.samples[1:] else "the sample"
    return [DataFile("sample", cases[:cases_per_file], about, Role.SAMPLE) for cases in problem.sample_files]


@dataclass(frozen=True)
class Chooser:
    setup: ProblemSetup
    seed: int
    cases_per_file: int
    # From the corpus: the hardest boards, and small cases that have exposed faults.
    hard: Sequence[Batch]
    known: Sequence[Batch]
    # For a problem that brings no hard boards of its own.
    strengthening: Strengthening | None = None
    generator: Generator | None = None

    @property
    def problem(self) -> Problem:
        return self.setup.problem

    @property
    def families(self) -> Families:
        return self.setup.families

    @property
    def costs(self) -> Costs:
        return self.setup.costs

    def files(self, strong: bool) -> list[DataFile]:
        problem, fmt = self.problem, self.problem.format
        count = min(40, self.families.cases_per_batch_of(self._cells) + 3)
        typical = densities(fmt, keyed_rng(0, "bytes"), count, self._cells)
        bytes_per_cell = len(render(typical)) / max(int(typical.sizes.sum()), 1)
        cells = int(0.9 * MOST_BYTES / MOST_FILES / bytes_per_cell)
        picker = Picker(self.setup, ORDINARY_SHARE * problem.time_limit, cells)
        samples, strengthening = list(self._samples()), self.strengthening
        heavy = [
            *self._with_routes(list(self._hard_files())),
            *self._timing(),
            *(self._strong_files() if strong else ()),
        ]
        heavy = [*strengthening.large_files(bytes_per_cell, cells), *heavy] if strengthening else heavy
        for file in (*samples, *heavy):
            picker.note(file.cases)
        themed = [*self._smallest(picker), *self._bounds(picker), *self._generated(picker)]
        orderings = list(self._orderings(picker))
        room = MOST_FILES - len(samples) - len(heavy) - len(themed) - len(orderings) - bool(problem.misreadings) - 1
        room -= strengthening.files_for_mutants if strengthening else SPARE_FILES
        files = [*samples, *themed, *self._families(picker, max(room, 1)), *orderings]
        files += self._misreadings(picker, files)
        files += self._answers(picker)
        if strengthening:
            room = MOST_FILES - sum(bool(len(file.cases)) for file in (*files, *heavy))
            files += (killers := strengthening.mutants_files(picker, files, room))
            files += (
                self._middling(picker, room - len(killers)) if self.cases_per_file == 1 and room > len(killers) else []
            )
        return [replace(file, cases=within_totals(file.cases)) for file in (*files, *heavy) if len(file.cases)]

    @property
    def _cells(self) -> int:
        """The most cells in a case from a family. Larger cases come from the study."""
        return self.families.size_classes[:3][-1]

    def single_file(self, files: Sequence[DataFile]) -> DataFile:
        """The best of a whole pack in one file: enough of the timing file, then what exposes most."""
        problem = self.problem
        timing = [
            part[: self.cases_per_file * 22 // 100] for part in timing_parts(problem, self.cases_per_file).values()
        ]
        # A board with very many wins overruns lists, and is cheap enough to share a file.
        hard = [cases for cases in self.hard if self.costs.worst_seconds(cases)[0] <= 0.04 * problem.time_limit][:1]
        picker = Picker(self.setup, 2 * ORDINARY_SHARE * problem.time_limit, MOST_BYTES // 8)
        hard += [file.cases[: self.cases_per_file // 4 + 1] for file in files if file.role is Role.LEARNED][:1]
        fixed = [picker.note(cases) for cases in (*hard, *timing)] if self.cases_per_file > 2 else []
        pool = Batch.join([file.cases for file in files if not file.heavy])
        right = self.setup.oracle.answers(pool).array()
        by_name = {misreading.name: misreading for misreading in reversed(problem.misreadings)}
        exposed = [self.setup.oracle.misread(misreading, pool, right) for misreading in by_name.values()]
        picked = picker.pick(pool, self.cases_per_file - sum(map(len, fixed)), exposed)
        return DataFile("all", within_totals(Batch.join([*fixed, picked])), "the strongest single file")

    def _pool(self, name: str, cases: int) -> Batch:
        size = min(
            max(POOL_FACTOR * cases, 60),
            self.families.cases_per_batch_of(self._cells),
            max(int(0.6 / self.families.mean_work(name, self._cells)), cases),
        )
        return self.families.draw(name, keyed_rng(self.seed, f"pack {name}"), size, self._cells)

    def _samples(self) -> Iterator[DataFile]:
        for file in sample_files(self.problem.whole, self.cases_per_file):
            if self.problem.wants(file.cases).all():
                yield replace(file, cases=file.cases.under(self.problem.format))

    def _smallest(self, picker: Picker) -> Iterator[DataFile]:
        if boards := min(len(self.families.enumeration), 4000 if self.problem.solver else 500):
            pool = self.families.enumeration.boards(0, boards)
            pool = pool[self.problem.legal_mask(pool)]
            if self.cases_per_file == 1 and len(pool):
                yield DataFile("least", picker.pick(pool[:1], 1), "the smallest input of all")
            pool = Batch.join([*self.known, pool])
            known = np.arange(len(pool)) < sum(map(len, self.known))
            yield DataFile("smallest", picker.pick(pool, self.cases_per_file, [known]), "the smallest boards")

    def _bounds(self, picker: Picker) -> Iterator[DataFile]:
        problem = self.problem
        size = min(max(4 * self.cases_per_file, 80), max(self.families.cases_per_batch_of(self._cells), 16))
        pool = extreme_boards(problem.format, keyed_rng(self.seed, "pack bounds"), size, self._cells)
        if self.strengthening and self._cells < problem.format.layout.most_bulk:
            pool = Batch.join([pool, self._beyond_learned()])
        pool = self.families.admitted(pool, keyed_rng(self.seed, "pack bounds", 1))
        for _ in range(ceil(BOUNDS_CASES / self.cases_per_file)):
            yield DataFile("bounds", picker.pick(pool, self.cases_per_file), "every extreme of the sizes and numbers")

    def _generated(self, picker: Picker) -> Iterator[DataFile]:
        """The user's generator is taken to know what is hard, so its largest case goes in whatever it costs."""
        if generator := self.generator:
            recipes = generator.seeds(self.seed, 0, max(int(GENERATING_WORK / generator.work), GENERATED_FILES))
            pool, about = generator.cases(self.problem, list(generator.print(recipes))), "from the given generator"
            if len(pool):
                yield DataFile("generated", picker.note(pool[int(pool.bulks.argmax())].cropped()), about)
                for _ in range(GENERATED_FILES - 1):
                    yield DataFile("generated", picker.pick(pool, self.cases_per_file), about)

    def _beyond_learned(self) -> Batch:
        """The few cases, of any size, for the bounds that the large cases have not touched."""
        assert self.strengthening
        fmt = self.problem.format
        pool = extreme_boards(fmt, keyed_rng(self.seed, "pack far bounds"), max(self.families.cases_per_batch, 16))
        touched = [touched_bounds(each.case) for each in self.strengthening.large]
        return pool[
            fewest_touching(
                pool, [bound for bound in touched_bounds(pool) if not any(each[bound][0] for each in touched)]
            )
        ]

    def _families(self, picker: Picker, room: int) -> list[DataFile]:
        """Families with a single answer pick first, so that the others can even out the answers."""
        names = self.families.productive
        parts = np.array_split(np.resize(names, max(room, len(names))), room)
        groups = [part.tolist()[: self.cases_per_file] for part in parts]
        used = dict.fromkeys(name for group in groups for name in group)
        pools = {name: self._pool(name, self.cases_per_file * ceil(room / len(names))) for name in used}
        variety = {
            name: len(self.problem.answer_counts(self.setup.oracle.answers_for_data(pool)))
            for name, pool in pools.items()
        }
        files = {}
        for index in sorted(range(room), key=lambda index: min(variety[name] for name in groups[index])):
            group = groups[index]
            cases = Batch.join([picker.pick(pools[name], self.cases_per_file // len(group)) for name in group])
            about = "; ".join(self.families.by_name[name].about or name for name in group)
            files[index] = DataFile(
                "-and-".join(group), picker.affordable(cases) if len(group) > 1 else cases, about, Role.FAMILY
            )
        return [files[index] for index in range(room)]

    def _orderings(self, picker: Picker) -> Iterator[DataFile]:
        if self.cases_per_file > 1:
            names = self.families.orderings
            share = max(self.cases_per_file // len(names) // 2 * 2, 2)
            cases = Batch.join([self._pool(name, share)[:share] for name in names])
            about = "orders of cases that expose state left over from the case before"
            yield DataFile("orderings", picker.note(picker.affordable(cases)[: self.cases_per_file]), about)

    def _misreadings(self, picker: Picker, files: Sequence[DataFile]) -> list[DataFile]:
        witnesses = Witnesses(self.setup, self.seed, self.known)
        wanted = CASES_PER_MISREADING if self.cases_per_file > 1 else 1
        found = [more for _, _, more in witnesses.missing([file.cases for file in files], wanted) if len(more)]
        chunks = picker.note(Batch.join(found)).chunks(self.cases_per_file) if found else ()
        return [DataFile("misreadings", cases, "cases for the subtlest mistakes in the rules") for cases in chunks]

    def _answers(self, picker: Picker) -> list[DataFile]:
        count = min(20 * self.cases_per_file + 40, self.families.cases_per_batch_of(self._cells))
        pool = self.families.sample(keyed_rng(self.seed, "pack answers"), count, cells=self._cells)
        return [
            DataFile("answers", picker.pick(pool, self.cases_per_file), "the answers that the other files have least")
        ]

    def _middling(self, picker: Picker, room: int) -> list[DataFile]:
        """Patterns are too regular for some mistakes in the rules, and the smallest boards too small."""
        pool = self._pool("densities" if "densities" in self.families.productive else self.families.productive[0], 10)
        pool, about = pool[np.argsort(pool.bulks, kind="stable")[len(pool) // 2 :]], "a random case of middling size"
        return [DataFile("middling", picker.pick(pool, 1), about, Role.FAMILY) for _ in range(room)]

    def _hardest(self, strong: bool = False) -> Batch | None:
        """The stored boards, or fresh ones, with the heaviest of the fresh first."""
        # Learned cases are better than those of our hard family.
        names = self.families.hard_beside_learned if self.strengthening and not strong else self.families.hard
        fresh = [self.families.draw(name, keyed_rng(self.seed, "pack hard"), 12) for name in names]
        fresh = [cases[np.argsort(-self.costs.worst_seconds(cases), kind="stable")] for cases in fresh]
        return Batch.join([*self.hard, *fresh]).distinct() if self.hard or fresh else None

    def _hard_files(self) -> Iterator[DataFile]:
        boards = self._hardest()
        if boards is not None:
            fitting = boards[self.costs.worst_seconds(boards) <= HARD_SHARE * self.problem.time_limit]
            most = HARD_FILES // 2 if self.strengthening else HARD_FILES
            count = int(np.clip(MOST_BYTES // 20 // fitting.sizes.max(initial=1), 1, most))
            for board in fitting[:count].chunks(1):
                yield DataFile(
                    "hard", board.cropped(), "one of the hardest boards that the textbook passes easily", Role.HEAVY
                )

    def _with_routes(self, hard: list[DataFile]) -> list[DataFile]:
        """Files of costly boards join the hard ones, and the room that all these have left goes to narrow routes."""
        setup, limit, textbook = self.setup, self.problem.time_limit, self.problem.textbook
        if not (routes := textbook and textbook.routes):
            return hard
        known = Batch.join([Batch.of(self.problem.format, []), *self.hard])
        costly = costly_boards(setup, routes, self.seed, known, HARD_SHARE * limit)
        about = "a route that takes a long search to find"
        files = [*hard, *(DataFile("costly", boards[: self.cases_per_file], about, Role.HEAVY) for boards in costly)]
        if not any(room := [self.cases_per_file - len(file.cases) for file in files]):
            return files
        narrow = narrow_boards(setup, routes, self.seed, room, NARROW_SHARE * limit)
        more = ", and long routes with few rivals"
        pairs = zip(files, narrow, strict=True)
        return [replace(file, cases=Batch.join([file.cases, each]), about=file.about + more) for file, each in pairs]

    def _timing(self) -> Iterator[DataFile]:
        if (cases := timing_file(self.problem, self.cases_per_file)) is not None:
            needs = " and the ".join(timing_parts(self.problem, self.cases_per_file))
            yield DataFile("timing", cases, f"too slow without the {needs}", Role.HEAVY)

    def _strong_files(self) -> Iterator[DataFile]:
        boards = self._hardest(strong=True)
        if boards is None or not len(boards):
            raise GridfuzzError("--strong needs hard boards: run `gridfuzz harden` first")
        if self.problem.symmetric:
            boards = Batch.join([turned(boards, turn) for turn in range(SYMMETRIES)]).distinct()
            boards = boards[self.problem.legal_mask(boards)]
        heaviest = boards[
            np.argsort(-self.costs.search_seconds(boards), kind="stable")[: max(self.cases_per_file // 2, 1)]
        ]
        full = heaviest[np.resize(np.arange(len(heaviest)), self.cases_per_file)]
        yield DataFile(
            "strong", full, "a full file of the hardest boards, too slow for the textbook search", Role.STRONG
        )
