"""The board as a program sees it when it takes the width for the height."""

import numpy as np

from ..generators.boards import build
from ..model.batch import Batch


def read_transposed(batch: Batch) -> Batch:
    """The same cells in the same order, broken into rows of the other length."""
    side = max(batch.grid.shape[1:])
    extras = {slot.name: batch.values[slot.name] for slot in batch.layout.extras}
    swapped = build(batch.format, np.zeros((len(batch), side, side)), batch.cols, batch.rows, **extras)
    swapped.grid[swapped.inside()] = batch.grid[batch.inside()]
    return swapped
