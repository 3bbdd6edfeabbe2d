"""Features of cases, and claims that every failure lies on one side of a feature's value."""

from collections.abc import Sequence
from functools import cached_property, reduce
from math import prod
from typing import NamedTuple

import numpy as np

from ...core.arrays import Array
from ...model.answers import Answers
from ...model.batch import Batch
from ...model.case import Step
from ...model.problem import Problem
from ...parts.features import Feature, Measure, Needs

# A claim with an "or" is harder to read, and easier to fit by chance.
EITHER_WEIGHT = 0.7


class Facts:
    """The last cases of some files, and all that has been measured of them."""

    def __init__(self, problem: Problem, columns: Sequence[Batch], answers: Sequence[Answers] = ()) -> None:
        self.problem, self._columns, self._answers = problem, columns, answers
        self.cases = columns[-1]
        self._measured: dict[Measure, Array] = {}

    def __len__(self) -> int:
        return len(self.cases)

    def __getitem__(self, measure: Measure) -> Array:
        if measure not in self._measured:
            self._measured[measure] = np.asarray(measure(self) if len(self) else (), float)
        return self._measured[measure]

    @property
    def answers(self) -> Answers:
        return self._answers[-1]

    @cached_property
    def before(self) -> "Facts":
        return Facts(self.problem, self._columns[:-1], self._answers[:-1])

    @cached_property
    def routes(self) -> list[list[Step]]:
        return [self.problem.steps(case) for case in self.cases.cases()]


class Bound(NamedTuple):
    feature: Feature
    is_lower: bool
    value: float

    def holds(self, facts: Facts) -> Array:
        values = facts[self.feature.measure]
        return values >= self.value if self.is_lower else values <= self.value

    def __str__(self) -> str:
        usual = self.feature.at_least if self.is_lower else self.feature.at_most
        special = (phrase for *key, phrase in self.feature.special if key == [self.is_lower, self.value])
        return next(special, usual.replace("{}", f"{round(self.value):,}"))


class Claim(NamedTuple):
    """That every failure keeps to a bound, or to one of two."""

    bounds: tuple[Bound, ...]

    @property
    def needs(self) -> Needs:
        return max(bound.feature.needs for bound in self.bounds)

    @property
    def weight(self) -> float:
        return prod(bound.feature.weight for bound in self.bounds) * (EITHER_WEIGHT if self.bounds[1:] else 1)

    def holds(self, facts: Facts) -> Array:
        return np.asarray(reduce(np.logical_or, (bound.holds(facts) for bound in self.bounds)))

    def __str__(self) -> str:
        return " or ".join(map(str, self.bounds))
