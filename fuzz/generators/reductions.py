"""The moves that shrink a case, and the one ordering that says what is simpler.

A move takes a batch of one case and proposes others. They need be neither legal nor simpler. Where a case is too
costly to try every row or cell, `spots` says in how many places a move may try each size of change.
"""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice, product
from typing import NamedTuple

import numpy as np

from ..core.arrays import Array, among, simplest, toward
from ..model.batch import Batch
from ..parts.table import PAIRED_CELLS
from .repair import repaired
from .resizing import resized
from .symmetry import SYMMETRIES, turned

# One that is costly to make comes as a function, since a search that goes on from a later place skips it.
Proposal = Batch | Callable[[], Batch]
Move = Callable[[Batch, int], Iterator[Proposal]]
EVERY_SPOT = 2000


class Complexity(NamedTuple):
    cases: int
    cells: int
    # The cells that are not plain.
    marked: int
    # How far the fields that are no sizes, and then the cells, lie from their simplest values.
    numbers: int
    distance: int
    # Fewer rows, and earlier markers.
    order: tuple[list[int], bytes, bytes]


def complexity(file: Batch) -> Complexity:
    layout = file.layout
    distances = (
        _distances(piece, index)[piece.inside(index)] for index in range(len(layout.tables)) for piece in file.pieces
    )
    cells = np.concatenate(list(distances))
    others = [slot.alphabet.codes for slot in layout.slots], file.header.T.tolist(), layout.columns
    numbers = sum(
        abs(value - int(simplest(codes[0], codes[-1])))
        for codes, values, name in zip(*others, strict=True)
        if name not in layout.sizes
        for value in values
    )
    marked = np.flatnonzero(cells)
    # As bytes, these compare as the lists would.
    order = (file.rows.tolist(), marked.astype(">u4").tobytes(), cells[marked].astype(">u8").tobytes())
    size = len(cells) + sum(int(np.sum(count(file.values))) for count in layout.unlisted_vertices)
    return Complexity(len(file), size, len(marked), numbers, sum(cells[marked].tolist()), order)


def proposals(move: Move, case: Batch, start: int = 0, spots: int = EVERY_SPOT) -> Iterator[tuple[int, Batch]]:
    """What the move proposes that conforms, or can be made to, each with its place among all that it proposes."""
    rng = np.random.default_rng(0)
    for place, proposal in islice(enumerate(move(case.cropped(), spots)), start, None):
        mended, conforming = repaired(proposal if isinstance(proposal, Batch) else proposal(), rng)
        if conforming[0]:
            yield place, mended


def cut(case: Batch, spots: int) -> Iterator[Proposal]:
    """Drops runs of rows, columns, layers or lines, long runs first."""
    return _without_spans(case, halvings, spots)


def clear_cells(case: Batch, spots: int) -> Iterator[Proposal]:
    """Makes runs of cells plain, long runs first."""
    for index, table in enumerate(case.layout.tables):
        places, plain = np.flatnonzero((_distances(case, index) != 0) & table.clearable(case)), _plain(case, index)
        for run in (run for run in halvings(len(places)) if run * spots >= len(places)):
            for start in range(0, len(places), run):
                yield partial(
                    _with_cells, case, places[start : start + run], plain.flat[places[start : start + run]], index
                )


def simplify_pattern(case: Batch, _: int) -> Iterator[Proposal]:
    for table in case.layout.tables:
        if case.arrays[table.index].size > PAIRED_CELLS:
            yield from (partial(_with_cells, case, *edit, table.index) for edit in table.simpler_patterns(case))


def lower_header(case: Batch, _: int) -> Iterator[Batch]:
    return _with_lower_header(case, EVERY_SPOT)


def lower_cells(case: Batch, spots: int) -> Iterator[Proposal]:
    for table in case.layout.tables:
        yield from (partial(_with_cells, case, *edit, table.index) for edit in table.lowerings(case, spots))


def cut_and_lower_header(case: Batch, spots: int) -> Iterator[Batch]:
    """A dropped line shortens routes, so a number in the header may have to follow."""
    if case.layout.extras:
        for smaller in _without_spans(case, lambda spare: [1, 2][:spare], spots):
            yield from _with_lower_header(smaller(), spots)


def cut_and_move_markers(case: Batch, spots: int) -> Iterator[Batch]:
    """Drops a line that holds a marker, which steps onto the line beside it."""
    board = case.layout.board
    for place in _marker_places(case)[:spots] if board and len(board.axes) == 2 else ():
        for other in _beside(case.board(), place):
            at, to = (divmod(each, case.grid.shape[2]) for each in (place, other))
            axis = int(at[0] == to[0])
            if board and (name := board.axes[axis].name):
                smaller = resized(_swapped(case, place, other), name, at[axis], -1)
                yield smaller
                yield from _with_lower_header(smaller, spots)


def move_markers(case: Batch, spots: int) -> Iterator[Batch]:
    """Moves a marker, leaving behind a plain cell or the cell that it displaces."""
    board, plain = case.board(), _plain(case, 0)
    for place in _marker_places(case)[:spots]:
        for other in range(board.size) if board.size <= PAIRED_CELLS else _beside(board, place):
            if other != place:
                moved = _swapped(case, place, other)
                if board.flat[other] != plain.flat[place]:
                    yield _with_cells(moved, place, plain.flat[place])
                yield moved
                if other in _beside(board, place):
                    yield from _with_lower_header(moved, spots)


def clear_cell_and_lower_header(case: Batch, spots: int) -> Iterator[Batch]:
    if case.layout.extras and case.sizes[0] <= PAIRED_CELLS:
        plain = _plain(case, 0)
        for place in np.flatnonzero((case.grid != plain) & case.inside()).tolist():
            yield from _with_lower_header(_with_cells(case, place, plain.flat[place]), spots)


def rearrange(case: Batch, _: int) -> Iterator[Proposal]:
    def changed(change: Callable[[Batch], None]) -> Batch:
        change(copy := case.copy())
        return copy

    return (partial(changed, change) for table in case.layout.tables for change in table.rearrangements(case))


def turn(case: Batch, _: int) -> Iterator[Batch]:
    return (turned(case, symmetry) for symmetry in range(1, SYMMETRIES))


MOVES: tuple[Move, ...] = (
    cut,
    cut_and_lower_header,
    simplify_pattern,
    clear_cells,
    lower_header,
    lower_cells,
    cut_and_move_markers,
    move_markers,
    clear_cell_and_lower_header,
    rearrange,
    turn,
)
# For a costly case: those that can change much of it at once.
COARSE_MOVES: tuple[Move, ...] = (cut, simplify_pattern, clear_cells, lower_header, lower_cells)


def sparser(case: Batch) -> Iterator[Batch]:
    case = case.cropped()
    return (case.repeated(len(array)).with_array(array) for array in case.layout.tables[0].sparser(case))


def halvings(length: int) -> list[int]:
    return [length >> shift for shift in range(length.bit_length())]


def _with_lower_header(case: Batch, nearest: int) -> Iterator[Batch]:
    for slot in case.layout.extras:
        target = int(np.max(slot.alphabet.plainest(case.values)))
        for value in toward(target, int(case.values[slot.name][0]))[-nearest:]:
            yield case.with_field(slot.name, value)


def _without_spans(case: Batch, runs: Callable[[int], list[int]], spots: int) -> Iterator[Callable[[], Batch]]:
    """`runs` gives the lengths to try, from how far a field can be lowered at all."""
    layout = case.layout
    sizes = {name: int(case.values[name][0]) for name in layout.axes}
    cuts = [(run, name) for name, size in sizes.items() for run in runs(size - layout.headers.reach[name][0])]
    for run, name in sorted(cuts, key=lambda each: -each[0] / max(sizes[each[1]], 1)):
        last = max(sizes[name] - run, 0)
        starts = range(0, last + 1, run if run > 2 else 1)
        places = [*starts[:: -(-len(starts) // spots)], last]
        square = sum(name in axis.names for axis in layout.frame) > 1 and sizes[name] <= 12
        if resized(case, name, 0, -run) is not case:
            each = sorted(set(places))
            pairs = product(each, each) if square else zip(each, each, strict=True)
            yield from (partial(resized, case, name, at, -run, across) for at, across in pairs)


def _plain(case: Batch, index: int) -> Array:
    return np.broadcast_to(case.layout.tables[index].plainest(case), case.arrays[index].shape)


def _distances(cases: Batch, index: int) -> Array:
    return np.asarray(np.abs(cases.arrays[index].astype(np.int64) - cases.layout.tables[index].plainest(cases)))


def _marker_places(case: Batch) -> list[int]:
    return list(np.flatnonzero(among(case.board(), case.layout.tables[0].markers)).tolist())


def _beside(board: Array, place: int) -> list[int]:
    rows, cols = board.shape
    row, col = divmod(place, cols)
    around = ((row - 1, col), (row, col - 1), (row, col + 1), (row + 1, col))
    return [r * cols + c for r, c in around if 0 <= r < rows and 0 <= c < cols]


def _with_cells(case: Batch, places: Array | list[int] | int, codes: Array | int, index: int = 0) -> Batch:
    array = case.arrays[index].copy()
    array.flat[places] = codes
    return case.with_array(array, index)


def _swapped(case: Batch, place: int, other: int) -> Batch:
    return _with_cells(case, [place, other], case.grid.flat[[other, place]])
