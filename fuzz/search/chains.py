"""Cases that each make their own way toward a higher score, by the Metropolis rule."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from ..core.arrays import Array
from ..model.batch import Batch


@dataclass(frozen=True)
class Scored:
    """Distinct cases, the best first."""

    cases: Batch
    scores: Array

    @staticmethod
    def best_of(parts: Sequence["Scored"], keep: int) -> "Scored":
        cases, scores = Batch.join([part.cases for part in parts]), np.concatenate([part.scores for part in parts])
        order = np.argsort(-scores, kind="stable")
        first: dict[bytes, int] = {}
        for index, key in zip(order.tolist(), cases[order].keys(), strict=True):
            first.setdefault(key, index)
        chosen = list(first.values())[:keep]
        return Scored(cases[chosen], scores[chosen])


@dataclass
class Chains:
    cases: Batch
    scores: Array
    rng: Generator
    # It applies to the logarithm of the score, so 0.01 accepts a loss of about one per cent.
    temperature: float = 0
    # So many of the best cases that it has met are kept.
    keep: int = 0

    def __post_init__(self) -> None:
        self.best = Scored(self.cases, self.scores)

    def offer(self, candidates: Batch, measured: tuple[Array, Array], /) -> None:
        """The candidates are for each chain in turn, and come with a mask of the usable ones and their scores."""
        (usable, new), count = measured, len(self.cases)
        if self.keep and (better := usable & (new > self.best.scores.min())).any():
            self.best = Scored.best_of([self.best, Scored(candidates[better], new[better])], self.keep)
        # Each chain takes its best candidate after noise, which for a single one is the Metropolis rule.
        gain = np.where(usable, _log(new), -np.inf).reshape(-1, count) - _log(self.scores)
        gain += self.temperature * self.rng.exponential(size=gain.shape)
        chosen = np.where(gain.max(axis=0) >= 0, (gain.argmax(axis=0) + 1) * count, 0) + np.arange(count)
        self.cases = Batch.join([self.cases, candidates])[chosen]
        self.scores = np.concatenate([self.scores, new])[chosen]


def _log(scores: Array) -> Array:
    return np.asarray(np.sign(scores) * np.log1p(np.abs(scores)))
