"""Keeps, for each trait, the case that has most of it (the idea of PerfFuzz), and ranks those cases."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from ..generators.designs.design import Design
from ..model.arrays import Array
from ..model.batch import Batch
from .traits import GROUPS, TRAITS, Traits

# A case that adds less to those before it is not worth a place.
LEAST_GAIN = 0.002


@dataclass(frozen=True)
class Champion:
    """It has its case, or the design that draws it, or both."""

    traits: Traits
    case: Batch | None = None
    design: Design | None = None


@dataclass
class Champions:
    records: Array = field(default_factory=lambda: np.zeros(TRAITS))
    holders: dict[int, Champion] = field(default_factory=dict)
    # How much each record has grown of late, which says where effort pays.
    growth: Array = field(default_factory=lambda: np.zeros(TRAITS))

    def offer(self, champion: Champion) -> bool:
        keys, values = champion.traits.only(champion.traits.values > self.records[champion.traits.keys])
        self.growth[keys] += np.log1p(values) - np.log1p(self.records[keys])
        self.records[keys] = values
        self.holders.update(dict.fromkeys(keys.tolist(), champion))
        return bool(len(keys))

    def each(self) -> list[Champion]:
        return list({id(champion): champion for champion in self.holders.values()}.values())


def covering(champions: Sequence[Champion], count: int, extra: dict[int, float] | None = None) -> list[Champion]:
    """Up to so many, each the one that adds most to those before it. `extra` gives some traits more weight."""
    if not champions:
        return []
    keys = np.unique(np.concatenate([champion.traits.keys for champion in champions]))
    merit = np.zeros((len(champions), len(keys)))
    for row, champion in zip(merit, champions, strict=True):
        row[keys.searchsorted(champion.traits.keys)] = champion.traits.values
    # Half of a record overflows nothing that the record would, so it counts for far less than half.
    merit = (merit / np.maximum(merit.max(axis=0), 1e-300)) ** 3
    group, telling = np.searchsorted(list(GROUPS), keys, side="right") - 1, merit.min(axis=0) < 1
    weights = np.array(list(GROUPS.values()))[group] * telling / np.maximum(np.bincount(group, telling), 1)[group]
    weights += [(extra or {}).get(key, 0) for key in keys.tolist()]
    chosen, covered = list[Champion](), np.zeros(len(keys))
    while len(chosen) < count:
        gains = np.maximum(merit - covered, 0) @ weights
        if chosen and gains.max() < LEAST_GAIN:
            break
        chosen.append(champions[best := int(gains.round(9).argmax())])
        covered = np.maximum(covered, merit[best])
    return chosen
