"""Which cases tell a misreading from the truth."""

from collections.abc import Iterator, Sequence

import numpy as np

from ...generators.families import Mix, keyed_rng
from ...model.batch import Batch
from ...model.problem import Misreading

POOL_CASES, MOST_POOLS = 2000, 8


class Witnesses:
    """Finds cases for the misreadings that the data at hand exposes too seldom."""

    def __init__(self, mix: Mix, seed: int, stored: Sequence[Batch] = ()) -> None:
        self.mix, self.seed = mix, seed
        self._pools = [(batch, mix.problem.answers(batch).array()) for batch in [Batch.join(stored)]] if stored else []

    def missing(self, data: Sequence[Batch], wanted: int) -> Iterator[tuple[Misreading, int, Batch]]:
        """Each misreading that fewer than `wanted` cases expose, that number, and the cases to add.

        Cases given for one count for those that follow.
        """
        problem = self.mix.problem
        known = [(cases, problem.answers(cases).array()) for cases in data]
        for misreading in problem.misreadings:
            counts = []
            for cases, truth in known:
                counts.append(int(misreading.differs(cases, truth).sum()))
                if sum(counts) >= wanted:
                    break
            if sum(counts[: len(data)]) < wanted:
                more = self.find(misreading, wanted - sum(counts))
                known += [(more, problem.answers(more).array())] if len(more) else []
                if len(more) or sum(counts):
                    yield misreading, sum(counts[: len(data)]), more

    def find(self, misreading: Misreading, count: int) -> Batch:
        """The smallest boards that expose it. One that nothing exposes is no mistake on this problem."""
        problem = self.mix.problem
        found = [Batch.of(problem.format, [])]
        for index in range(MOST_POOLS):
            if sum(map(len, found)) >= count:
                break
            if index == len(self._pools):
                pool = self.mix.light_sample(keyed_rng(self.seed, "witnesses", index), POOL_CASES)
                self._pools.append((pool, problem.answers(pool).array()))
            pool, truth = self._pools[index]
            found.append(pool[misreading.differs(pool, truth)])
        cases = Batch.join(found).distinct()
        return cases[np.argsort(cases.sizes, kind="stable")[: max(count, 0)]].cropped()
