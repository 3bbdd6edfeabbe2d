"""Picks from a pool the cases that add most to what has been picked already."""

import zlib
from collections import Counter
from collections.abc import Sequence

import numpy as np

from ...core.arrays import Array
from ...judging.setup import ProblemSetup
from ...model.batch import Batch
from ...model.files import within_totals
from .bounds import touched_bounds

TRAIT_SLOTS = 1 << 18
BOUND_WEIGHT = 6.0


class Picker:
    """A case's traits are its size, its answer, its markers' places and pairs of these.

    A trait is worth less each time it is picked, and the answer picked least so far always goes next.
    """

    def __init__(self, setup: ProblemSetup, file_seconds: float, file_cells: int) -> None:
        self.setup, self.file_seconds, self.file_cells = setup, file_seconds, file_cells
        self.answers: Counter[str] = Counter()
        self._seen = np.zeros(TRAIT_SLOTS)
        self._taken: set[bytes] = set()

    def note(self, cases: Batch) -> Batch:
        """Counts cases that were chosen in another way."""
        answers = self._keys(cases)
        self.answers.update(answers.tolist())
        np.add.at(self._seen, self._traits(cases, answers)[0], 1)
        self._taken.update(cases.keys())
        return cases

    def affordable(self, cases: Batch) -> Batch:
        """The first cases, in their order, that fit in a file without any one of them filling it."""
        seconds = self.setup.costs.worst_seconds(cases)
        light = seconds <= self.file_seconds / 10
        fits = (np.cumsum(seconds * light) <= self.file_seconds) & (np.cumsum(cases.sizes * light) <= self.file_cells)
        return cases[light & fits]

    def pick(self, pool: Batch, count: int, extra: Sequence[Array] = ()) -> Batch:
        """`extra` holds masks of further traits that matter as much as bounds do."""
        answers, seconds = self._keys(pool), self.setup.costs.worst_seconds(pool)
        traits, weights = self._traits(pool, answers, extra)
        keys, sizes = pool.keys(), pool.sizes
        texts, answer_of = np.unique(answers.astype(str), return_inverse=True)
        open_ = np.array([key not in self._taken for key in keys], bool)
        open_ &= self.setup.oracle.answers_for_data(pool).known if self.setup.problem.policy.oracle_may_refuse else True
        # The cheaper of two equally good cases leaves more room.
        thrift = 1 / (1 + count * seconds / self.file_seconds / 8 + count * sizes / self.file_cells / 8)
        chosen: list[int] = []
        while len(chosen) < count:
            open_ &= seconds <= self.file_seconds - seconds[chosen].sum()
            open_ &= (sizes <= self.file_cells - sizes[chosen].sum()) | (not chosen)
            if not open_.any():
                break
            # However common an answer is elsewhere, it gets a few cases here, where it has this pool's reason.
            here = np.bincount(answer_of[chosen], minlength=len(texts))
            used = np.where(here < count // (3 * len(texts)), -1, [self.answers[text] for text in texts])[answer_of]
            gain = (weights / (1 + self._seen[traits]) ** 2).sum(axis=1) * thrift
            untouched = ((weights == BOUND_WEIGHT) & (self._seen[traits] == 0)).any(axis=1) & open_
            eligible = untouched if untouched.any() else open_ & (used == used[open_].min())
            best = int(np.where(eligible, gain, -1).argmax())
            open_[best] = False
            if keys[best] not in self._taken:
                chosen.append(best)
                self._taken.add(keys[best])
                self._seen[traits[best]] += 1
                self.answers[answers[best]] += 1
        return within_totals(pool[chosen].cropped())

    def _keys(self, cases: Batch) -> Array:
        return self.setup.problem.answer_keys(self.setup.oracle.answers_for_data(cases))

    def _traits(self, cases: Batch, answers: Array, extra: Sequence[Array] = ()) -> tuple[Array, Array]:
        """Each case's traits as hashed slots, and their weights."""
        layout, first = cases.layout, cases.layout.tables[0]
        answer = np.array([zlib.crc32(text.encode()) for text in answers], np.int64)
        traits = [[answer], [cases.rows, cases.cols], [answer, cases.rows], [answer, cases.cols]]
        traits += [
            [answer, cases.field(slot.name)]
            for slot in layout.slots
            if slot.name not in first.height.names + first.width.names
        ]
        places = [cases.locate(code) for code in first.markers[:2]]
        for row, col in places:
            edges = [row == 0, col == 0, row == cases.rows - 1, col == cases.cols - 1]
            traits += [[answer, row], [answer, col], [answer, *edges], [row, col]]
        if len(places) == 2:
            down, right = np.subtract(places[1], places[0])
            traits += [[answer, np.sign(down), np.sign(right)], [answer, down], [answer, right]]
        flags = [*touched_bounds(cases).values(), *extra]
        slots = np.zeros((len(cases), len(traits) + len(flags)), np.int64)
        weights = np.ones(slots.shape)
        for column, parts in enumerate([*traits, *([flag] for flag in flags)]):
            slot = np.full(len(cases), column + 1)
            for part in parts:
                slot = (slot * 1_000_003 + part) % 2_147_483_647
            slots[:, column] = slot * 48_271 % 2_147_483_647 % TRAIT_SLOTS
            if column >= len(traits):
                weights[:, column] = BOUND_WEIGHT * parts[0]
        return slots, weights
