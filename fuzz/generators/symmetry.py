"""Turning and mirroring boards."""

import numpy as np

from ..model.batch import Batch

SYMMETRIES = 8


def turned(batch: Batch, symmetry: int) -> Batch:
    """The boards under one of the eight symmetries. One that may not be transposed is only mirrored."""
    side = max(batch.grid.shape[1:]) if symmetry & 4 else 0
    grid = (batch.padded(side, side) if side else batch).grid
    rows, cols = batch.rows, batch.cols
    if symmetry & 1:
        order = (rows[:, None] - 1 - np.arange(grid.shape[1])) % grid.shape[1]
        grid = np.take_along_axis(grid, order[:, :, None], axis=1)
    if symmetry & 2:
        order = (cols[:, None] - 1 - np.arange(grid.shape[2])) % grid.shape[2]
        grid = np.take_along_axis(grid, order[:, None, :], axis=2)
    if symmetry & 4:
        may = batch.format.fits(cols, rows)
        grid = np.where(may[:, None, None], grid.transpose(0, 2, 1), grid)
        rows, cols = np.where(may, cols, rows), np.where(may, rows, cols)
    return batch.with_boards(grid, rows, cols).cropped()


def turned_at_random(batch: Batch, rng: np.random.Generator) -> Batch:
    """The boards in their order, each eighth of them under its own symmetry."""
    parts = np.array_split(np.arange(len(batch)), SYMMETRIES)
    turns = rng.permutation(SYMMETRIES).tolist()
    return Batch.join([turned(batch[part], turn) for part, turn in zip(parts, turns, strict=True)])
