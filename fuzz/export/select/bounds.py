"""The extremes that a Format allows, and which cases touch them."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import product

import numpy as np

from ...model.alphabet import SMALL_ALPHABET
from ...model.arrays import Array
from ...model.batch import Batch
from ...model.parts.grids import Cells
from ...model.parts.lists import Lines


def touched_bounds(cases: Batch) -> dict[str, Array]:
    """For each extreme, a mask of the cases that have it."""
    layout = cases.layout
    bounds = {
        f"{name} = {n}": cases.field(name) == n for name in layout.scope.numbers for n in layout.headers.reach[name]
    }
    bounds |= _corner_boards(cases)
    for table in layout.tables:
        if isinstance(table, Cells):
            bounds |= _of_cells(table, cases)
        elif isinstance(table, Lines):
            bounds |= _of_lines(table, cases)
    return bounds


def fewest_touching(cases: Batch, bounds: Sequence[str]) -> list[int]:
    """The places of a few small cases that touch as many of these bounds as any do."""
    touched, chosen = touched_bounds(cases), []
    missing = np.array([touched[bound] for bound in bounds], bool).reshape(len(bounds), len(cases))
    while missing.any():
        chosen.append(best := int((missing.sum(axis=0) - cases.sizes / (2 * cases.sizes.max())).argmax()))
        missing = missing[~missing[:, best]]
    return chosen


def _corner_boards(cases: Batch) -> Iterator[tuple[str, Array]]:
    layout = cases.layout
    names = list(dict.fromkeys(name for axis in layout.frame for name in axis.names))
    corners = np.array(list(product(*map(layout.headers.reach.__getitem__, names))), np.int64)
    header = layout.headers.least[None].repeat(len(corners), axis=0)
    header[:, [layout.columns[name] for name in names]] = corners
    header = np.concatenate([layout.headers.clipped(header), layout.headers.largest[:1]])
    for each in header[layout.headers.allows(header)] if layout.frame else ():
        sides = [int(axis(layout.headers.values(each))) for axis in layout.frame]
        alike = [axis(cases.values) == side for axis, side in zip(layout.frame, sides, strict=True)]
        yield (
            f"a board of {'x'.join(map(str, sides))}",
            np.all(np.broadcast_arrays(np.ones(len(cases)), *alike), axis=0),
        )


def _of_cells(table: Cells, cases: Batch) -> Iterator[tuple[str, Array]]:
    rules, symbol, where = table.rules, table.alphabet.symbol, f" in {table.name}" * (table.index > 0)
    if len(rules.terrain) >= SMALL_ALPHABET and not table.alphabet.names:
        for code in (rules.terrain[0], rules.terrain[-1]):
            yield f"a cell of {symbol(code)}{where}", cases.count(code, table.index) > 0
    for marker in rules.markers:
        for number in (marker.low, marker.high) if marker.low < marker.high <= SMALL_ALPHABET else ():
            yield (
                f"{number} of the symbol {symbol(marker.code)}{where}",
                cases.count(marker.code, table.index) == number,
            )


def _of_lines(table: Lines, cases: Batch) -> Iterator[tuple[str, Array]]:
    def touching(column: int, end: int, piece: Batch) -> Array:
        values, slot = table.values(piece, piece.arrays[table.index]), table.columns.slots[column]
        return np.asarray(((values[slot.name] == slot.alphabet.limits(values)[end]) & table.present(piece)).any(axis=1))

    for column, slot in enumerate(table.columns.slots):
        for end, word in enumerate(("lowest", "highest")) if slot.alphabet.numbers else ():
            yield f"{slot.name} at its {word} in {table.name}", cases.gathered(partial(touching, column, end))
