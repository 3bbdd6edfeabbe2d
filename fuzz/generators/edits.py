"""The cases that are one move from a case: a cell or a number changed, a marker moved, a line dropped or added."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from ..core.arrays import Array, among
from ..model.batch import Batch
from .resizing import COPY, resized

# Every value of an alphabet up to this size is tried. Of a larger one, the near ones and the extremes are.
WHOLE_ALPHABET = 32


def edits(case: Batch, rng: Generator, most: int) -> list[Batch]:
    """One batch for each kind of move, the least disturbing kind first. Each has up to `most` cases that conform."""
    case = case.cropped()
    kinds = [
        *_with_other_fields(case, rng),
        *(repaints(case, index, rng, most)[0] for index, table in enumerate(case.layout.tables) if table.name),
        *_with_a_marker_moved(case, rng, most),
        *_resized(case, rng, most, -1),
        *(kind for fill in (0, 1, COPY) for kind in _resized(case, rng, most, 1, fill)),
    ]
    return [kind for kind in (each[each.conforms()][:most] for each in kinds) if len(kind)]


def repaints(case: Batch, index: int, rng: Generator, most: int) -> tuple[Batch, Array]:
    """Copies of the case with one cell of this table changed, and the flat place of that cell in each.

    They need not conform.
    """
    table, array = case.layout.tables[index], case.arrays[index][0]
    places = _some(np.flatnonzero(case.inside(index)), rng, most)
    ranges = [slot.alphabet.codes for slot in table.slots]
    pairs = [np.zeros((0, 2), np.int64)]
    for column, codes in enumerate(ranges):
        own = places[places % len(ranges) == column]
        pairs.append(_other_values(own, array.flat[own].astype(np.int64), codes, rng))
    places, values = _some(np.concatenate(pairs), rng, most).T
    changed = case.repeated(len(places))
    changed.arrays[index].reshape(len(places), array.size)[np.arange(len(places)), places] = values
    return changed, places


def _other_values(places: Array, old: Array, codes: range, rng: Generator) -> Array:
    """Rows of a place and a new value for it, the nearest values first."""
    if len(codes) <= WHOLE_ALPHABET:
        new = np.broadcast_to(np.array(codes)[:, None], (len(codes), len(old)))
    else:
        far = [0 * old + codes[0], 0 * old + codes[-1], old // 2, 2 * old, rng.permutation(old)]
        new = np.clip([old - 1, old + 1, old - 2, old + 2, *far], codes[0], codes[-1])
    rows = np.column_stack([np.tile(places, len(new)), new.ravel(), np.abs(new - old).ravel()])
    rows = np.unique(rows[rows[:, 2] > 0], axis=0)
    return np.asarray(rows[np.argsort(rows[:, 2], kind="stable"), :2])


def _with_other_fields(case: Batch, rng: Generator) -> Iterator[Batch]:
    for slot in case.layout.extras:
        values = _other_values(np.zeros(1, np.int64), case.values[slot.name], slot.alphabet.codes, rng)[:, 1]
        yield case.repeated(len(values)).with_field(slot.name, values)


def _with_a_marker_moved(case: Batch, rng: Generator, most: int) -> Iterator[Batch]:
    """Copies in which a marker has changed places with another cell. The nearest cells come first."""
    if not (board := case.layout.board):
        return
    grid = case.board()
    marked = _some(np.flatnonzero(among(grid, board.markers)), rng, max(int(most**0.5), 1))
    rows, cols = np.indices(grid.shape).reshape(2, -1)
    distances = np.min([np.abs(rows - rows[at]) + np.abs(cols - cols[at]) for at in marked[:4]] or [rows], axis=0)
    for place in marked.tolist():
        others = np.flatnonzero(grid != grid.flat[place])
        others = others[np.argsort(distances[others], kind="stable")][: max(most // len(marked), 1)]
        moved = case.repeated(len(others))
        flat = moved.grid.reshape(len(others), grid.size)
        flat[:, place], flat[np.arange(len(others)), others] = grid.flat[others], grid.flat[place]
        yield moved


def _resized(case: Batch, rng: Generator, most: int, change: int, fill: int = COPY) -> Iterator[Batch]:
    """The last line is always among those at which it is cut or stretched."""
    for name in case.layout.axes:
        last = max(int(case.values[name][0]) - 1, 0)
        places = np.concatenate([[last], _some(np.arange(last), rng, most - 1)])
        changed = resized(case.repeated(len(places)), name, places, change, fill=fill)
        yield changed[changed.values[name] != case.values[name]]


def _some(items: Array, rng: Generator, most: int) -> Array:
    """A random choice of up to so many of the items, in their order."""
    return items if len(items) <= most else items[np.sort(rng.choice(len(items), most, replace=False))]
