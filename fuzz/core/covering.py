"""Greedy set cover."""

from collections.abc import Iterator

import numpy as np

from .arrays import Array


def cover(
    merit: Array, weights: Array | float = 1, preference: Array | float = 0, least_gain: float = 1e-9
) -> Iterator[int]:
    """Rows of `merit[candidate, need]`, each the one that adds most to those before it, while that is worth it.

    A merit is from 0 to 1. A preference is added to a row's gain to break ties. There is always a first row.
    """
    covered, weights = np.zeros(merit.shape[1]), np.broadcast_to(weights, merit.shape[1])
    for number in range(len(merit)):
        gains = (np.maximum(merit - covered, 0) @ weights).round(9)
        if number and gains.max() < least_gain:
            return
        yield (best := int((gains + preference).argmax()))
        covered = np.maximum(covered, merit[best])
