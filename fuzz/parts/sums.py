"""Brings bounded numbers to a sum, for the lengths of words and for a row with a fixed sum."""

from typing import Any

import numpy as np

from ..core.arrays import Array


def summing_to(total: Any, numbers: Array, present: Array, low: Any, high: Any) -> Array:
    """The numbers `[case, item]`, as near to each case's total as their bounds allow. The absent ones become 0."""
    room = np.maximum(high - low, 0) * present
    above, wanted = np.clip(numbers.astype(np.int64) - low, 0, room), total - (low * present).sum(axis=1, keepdims=True)
    had = above.sum(axis=1, keepdims=True)
    # A wide gap is shared out, which keeps the shape. A narrow one is made up at the end, which changes least.
    wide = abs(wanted - had) > np.maximum(present.sum(axis=1, keepdims=True), had // 8)
    weights = np.where(had > 0, above, present)
    shared = (weights / np.maximum(weights.sum(axis=1, keepdims=True), 1) * wanted).astype(np.int64)
    above = np.where(wide, np.clip(shared, 0, room), above)
    gap = wanted - above.sum(axis=1, keepdims=True)
    spare = np.where(gap > 0, room - above, above)
    later = spare.sum(axis=1, keepdims=True) - spare.cumsum(axis=1)
    return np.asarray((low + above + np.sign(gap) * np.clip(abs(gap) - later, 0, spare)) * present)
