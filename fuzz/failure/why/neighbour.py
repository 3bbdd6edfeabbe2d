"""The nearest legal file on which the program is right, and the cells that play no part in the failure."""

from collections.abc import Sequence

import numpy as np

from ...core.arrays import Array
from ...generators.edits import repaints
from ...generators.families import keyed_rng
from ...judging.trial import Trial
from ...model.batch import Batch
from ..experiments import Evidence, Experimenter, Files

# Nominal seconds and seconds for one move, for two, and for the free cells. One costly file may take more.
NEAR_WORK, FAR_WORK, FREE_WORK, COSTLIEST = 0.25, 0.6, 0.12, 1.1
NEAR_SECONDS, FAR_SECONDS, FREE_SECONDS = 0.4, 0.6, 0.25
MOST_EDITS, MOST_STEPPING_STONES, MOST_CONFIRMED, FEW_JUDGED = 2000, 40, 3, 5
FILLINGS, MOST_THINNINGS = 24, 4
# By the place of a case in its file and the index of a table: flat places in the case's own cells.
FreeCells = dict[tuple[int, int], list[int]]


class Neighbourhood:
    def __init__(self, experimenter: Experimenter) -> None:
        self.experimenter, self._rng = experimenter, keyed_rng(0, "neighbours")
        self._failure = Files([case.cropped() for case in experimenter.failure.cases.chunks(1)])
        self._each = float(experimenter.work(self._failure, alone=True)[0])
        # All that has been run.
        self.evidence: list[Evidence] = [experimenter.known(experimenter.failure)]

    def nearest_pass(self) -> Trial | None:
        """A file one or two edits away that passes, in a fresh process of the ordinary build."""
        most = int(np.clip(NEAR_WORK / self._each, 1, MOST_EDITS))
        near = self._edited(self._failure, most)
        stretch = np.clip(2.5 * self._each / NEAR_WORK, 1, COSTLIEST / NEAR_WORK)
        if found := self._first_pass(near, stretch * NEAR_WORK, stretch * NEAR_SECONDS):
            return found
        # Where hardly a file could be judged in time, making more would only use up the seconds.
        if len(near) and self._each < NEAR_WORK and sum(map(len, self.evidence[1:])) >= min(len(near), FEW_JUDGED):
            stones = self._rng.permutation(len(near))[:MOST_STEPPING_STONES].tolist()
            most = int(np.clip(FAR_WORK / self._each / len(stones) / 4, 1, MOST_EDITS))
            far = Files.join([self._edited(near[place : place + 1], most) for place in stones])
            found = self._first_pass(far[self._rng.permutation(len(far))], FAR_WORK, FAR_SECONDS)
        # A failure of several cases is minimal, so it needs its first.
        return found or (self._confirmed(self.experimenter.failure.cases[1:]) if self.experimenter.width > 1 else None)

    def free_cells(self) -> FreeCells:
        """Those that can take any value, alone and all together, and it still fails. Only of a small failure."""
        free: FreeCells = {}
        tables = [table for table in self._failure.cases.layout.tables if table.has_panels]
        room = int(FREE_WORK / self._each / max(len(tables) * self.experimenter.width, 1))
        for place, case in enumerate(self._failure.columns):
            for table in (table for table in tables if case.arrays[table.index].size <= room):
                changed, cells = repaints(case, table.index, self._rng, room)
                if len(changed) < room and (found := self._free(place, table.index, changed, cells)):
                    free[place, table.index] = found
        return free

    def _edited(self, file: Files, most: int) -> Files:
        """The kinds of move take turns. In a large failure, which is minimal, a dropped line is the likeliest pass."""
        kinds = [
            file.with_column(place, kind)
            for place, case in reversed(list(enumerate(file.columns)))
            for kind in self.experimenter.edits(case, self._rng, most)
        ]
        files = Files.join([file[:0], *kinds])
        turns = np.concatenate([np.zeros(0), *(np.arange(len(kind)) for kind in kinds)])
        if self._each * len(files) > NEAR_WORK:
            files = files[np.lexsort((files.cases.sizes, turns))[: int(3 * COSTLIEST / self._each) + 1]]
        return files[self.experimenter.legal(files)]

    def _first_pass(self, files: Files, work: float, seconds: float) -> Trial | None:
        """One whose right answer is the failure's says most, since only the program then changes its mind."""
        doubts = MOST_CONFIRMED
        for evidence in self.experimenter.running(files, work, seconds, alone=True):
            self.evidence.append(evidence)
            passes = evidence.passes
            pairs = zip(passes.files.columns, self._failure.columns, strict=True)
            reshaped = sum(cases.sizes != own.sizes for cases, own in pairs)
            for index in np.lexsort((passes.right != self.evidence[0].right[0], reshaped))[:doubts].tolist():
                if trial := self._confirmed(passes.files.file(index)):
                    return trial
                doubts -= 1
        return None

    def _confirmed(self, file: Batch) -> Trial | None:
        trial = self.experimenter.judge.trial(file)
        return trial if trial.passed and len(trial.cases) == len(file) else None

    def _free(self, place: int, index: int, changed: Batch, cells: Array) -> list[int]:
        case = self._failure.columns[place]
        values = changed.arrays[index].reshape(len(changed), -1)[np.arange(len(changed)), cells]
        fails = self._fails(place, changed)
        free = np.setdiff1d(cells[fails == 1], cells[fails == 0])
        for _ in range(MOST_THINNINGS):
            if len(free) < 2:
                return list(free.tolist())
            filled = case.repeated(FILLINGS)
            flat, shares = filled.arrays[index].reshape(FILLINGS, -1), np.linspace(0.3, 1, FILLINGS)
            for cell in free.tolist():
                chosen = self._rng.random(FILLINGS) < shares
                flat[chosen, cell] = self._rng.choice(values[(cells == cell) & (fails == 1)], int(chosen.sum()))
            if not len(spoiled := flat[self._fails(place, filled) == 0] != case.arrays[index].reshape(1, -1)):
                return list(free.tolist())
            free = np.setdiff1d(free, np.flatnonzero(spoiled[spoiled.sum(axis=1).argmin()]))
        return []

    def _fails(self, place: int, cases: Batch) -> Array:
        """1 for each that fails, -1 if it is illegal, and 0 if it passes or there is no telling."""
        legal = cases.conforms()
        legal[legal] = self.experimenter.legal(self._failure.with_column(place, cases[legal]))
        files = self._failure.with_column(place, cases[legal])
        known = _outcomes(self.evidence)
        new = np.array([key not in known for key in files.keys()], bool)
        self.evidence.append(self.experimenter.run(files[new], 2 * FREE_WORK, FREE_SECONDS, alone=True))
        known = _outcomes(self.evidence)
        fails = np.full(len(cases), -1)
        fails[legal] = [known.get(key, False) for key in files.keys()]
        return fails


def _outcomes(evidence: Sequence[Evidence]) -> dict[int, bool]:
    return {key: wrong for each in evidence for key, wrong in zip(each.files.keys(), each.wrong.tolist(), strict=True)}
