"""Keeps, for each trait, the case that has most of it (the idea of PerfFuzz), and ranks those cases."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice

import numpy as np

from ..core.arrays import Array
from ..core.covering import cover
from ..draws.recipe import Printed
from ..model.batch import Batch
from ..parts.designs.design import Design
from .traits import GROUPS, TRAITS, Traits

# A case that adds less to those before it is not worth a place.
LEAST_GAIN = 0.002


@dataclass(frozen=True)
class Candidate:
    """It has its case, or the design that draws it, or both; or it is what a generator printed."""

    traits: Traits
    case: Batch | None = None
    design: Design | None = None
    printed: Printed | None = None


@dataclass
class Archive:
    records: Array = field(default_factory=lambda: np.zeros(TRAITS))
    holders: dict[int, Candidate] = field(default_factory=dict)
    # How much each record has grown of late, which says where effort pays.
    growth: Array = field(default_factory=lambda: np.zeros(TRAITS))

    def offer(self, candidate: Candidate) -> bool:
        keys, values = candidate.traits.only(candidate.traits.values > self.records[candidate.traits.keys])
        self.growth[keys] += np.log1p(values) - np.log1p(self.records[keys])
        self.records[keys] = values
        self.holders.update(dict.fromkeys(keys.tolist(), candidate))
        return bool(len(keys))

    def each(self) -> list[Candidate]:
        return list({id(candidate): candidate for candidate in self.holders.values()}.values())


def covering(candidates: Sequence[Candidate], count: int, extra: dict[int, float] | None = None) -> list[Candidate]:
    """Up to so many, each the one that adds most to those before it. `extra` gives some traits more weight."""
    if not candidates:
        return []
    keys = np.unique(np.concatenate([candidate.traits.keys for candidate in candidates]))
    merit = np.zeros((len(candidates), len(keys)))
    for row, candidate in zip(merit, candidates, strict=True):
        row[keys.searchsorted(candidate.traits.keys)] = candidate.traits.values
    # Half of a record overflows nothing that the record would, so it counts for far less than half.
    merit = (merit / np.maximum(merit.max(axis=0), 1e-300)) ** 3
    group, telling = np.searchsorted(list(GROUPS), keys, side="right") - 1, merit.min(axis=0) < 1
    weights = np.array(list(GROUPS.values()))[group] * telling / np.maximum(np.bincount(group, telling), 1)[group]
    weights += [(extra or {}).get(key, 0) for key in keys.tolist()]
    return [candidates[place] for place in islice(cover(merit, weights, least_gain=LEAST_GAIN), count)]
