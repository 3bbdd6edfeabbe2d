"""Which cases tell a misreading from the right rules."""

from collections.abc import Iterator, Sequence

import numpy as np

from ...generators.families import keyed_rng
from ...judging.setup import ProblemSetup
from ...model.batch import Batch
from ...model.problem import Misreading

POOL_CASES, MOST_POOLS = 2000, 8


class Witnesses:
    """Finds cases for the misreadings that the data at hand exposes too seldom."""

    def __init__(self, setup: ProblemSetup, seed: int, stored: Sequence[Batch] = ()) -> None:
        self.setup, self.seed = setup, seed
        self._pools = [(batch, setup.oracle.answers(batch).array()) for batch in [Batch.join(stored)]] if stored else []

    def missing(self, data: Sequence[Batch], wanted: int) -> Iterator[tuple[Misreading, int, Batch]]:
        """Each misreading that fewer than `wanted` cases expose, that number, and the cases to add.

        Cases given for one count for those that follow.
        """
        problem, oracle = self.setup.problem, self.setup.oracle
        known = [(cases, oracle.answers(cases).array()) for cases in data if problem.misreadings]
        for misreading in problem.misreadings:
            counts = []
            for cases, right in known:
                counts.append(int(oracle.misread(misreading, cases, right).sum()))
                if sum(counts) >= wanted:
                    break
            if sum(counts[: len(data)]) < wanted:
                more = self.find(misreading, wanted - sum(counts))
                if len(more):
                    known.append((more, oracle.answers(more).array()))
                if len(more) or sum(counts):
                    yield misreading, sum(counts[: len(data)]), more

    def find(self, misreading: Misreading, count: int) -> Batch:
        """The smallest boards that expose it. One that nothing exposes is no mistake on this problem."""
        problem, oracle = self.setup.problem, self.setup.oracle
        found = [Batch.of(problem.format, [])]
        for index in range(MOST_POOLS):
            if sum(map(len, found)) >= count:
                break
            if index == len(self._pools):
                pool = self.setup.families.light_sample(keyed_rng(self.seed, "witnesses", index), POOL_CASES)
                self._pools.append((pool, oracle.answers(pool).array()))
            pool, right = self._pools[index]
            found.append(pool[oracle.misread(misreading, pool, right)])
        cases = Batch.join(found).distinct()
        return cases[np.argsort(cases.sizes, kind="stable")[: max(count, 0)]].cropped()
