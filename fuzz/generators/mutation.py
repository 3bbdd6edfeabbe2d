"""Small random changes that keep a case within its Format."""

from collections.abc import Sequence

import numpy as np
from numpy.random import Generator

from ..core.arrays import Array
from ..core.chances import below, near_or_anywhere
from ..model.batch import Batch
from ..model.problem import Problem
from .repair import repaired
from .resizing import resized


def mutate(problem: Problem, batch: Batch, rng: Generator, moves: int = 1) -> Batch:
    """Each case after so many random moves."""
    for _ in range(moves if len(batch) else 0):
        batch = batch.under(problem.format).mapped(lambda piece: _one_move(piece, rng, problem.tied_fields))
    return batch


def _one_move(batch: Batch, rng: Generator, tied_fields: Sequence[str]) -> Batch:
    layout = batch.layout
    # The first part, which is the board, is changed as often as all the others.
    others = len(layout.tables) - 1
    table = layout.tables[max(int(rng.integers(1 - others, 1 + others)), 0) if others else 0]
    # A case that is only fields has nothing else to change.
    own = np.multiply(table.move_odds(batch), 1 if table.name else 1e-9)
    odds = np.append(own, [2 * bool(layout.extras), 0.5 * bool(layout.axes)])
    move, changed = rng.choice(len(odds), len(batch), p=odds / odds.sum()), batch.copy()
    table.mutate(changed, rng, move)
    _change_fields(changed, rng, move == len(own), tied_fields)
    if (chosen := move == len(own) + 1).any():
        name = layout.axes[rng.integers(len(layout.axes))]
        at, across = (below(rng, np.maximum(batch.values[name], 1)) for _ in range(2))
        some = np.flatnonzero(chosen)
        change = np.where(rng.random(len(some)) < 0.6, 1, -1)
        changed = changed.replaced(some, resized(batch[some], name, at[some], change, across[some]))
    changed, conforming = repaired(changed, rng)
    return changed.replaced(failed := np.flatnonzero(~conforming), batch[failed])


def _change_fields(batch: Batch, rng: Generator, changing: Array, tied_fields: Sequence[str]) -> None:
    extras, values, count = batch.layout.extras, batch.values, len(batch)
    chosen = rng.integers(len(extras) or 1, size=count)
    for number, slot in enumerate(extras):
        value = values[slot.name]
        if slot.name in tied_fields:
            following = np.clip(value + rng.choice([-1, 1], count), *slot.alphabet.limits(values))
            value[:] = np.where(~changing & (rng.random(count) < 0.35), following, value)
        if (here := changing & (chosen == number)).any():
            value[here] = near_or_anywhere(slot.alphabet, rng, value, values)[here]
