"""The moves that shrink a case, and the one ordering that says what is simpler.

A move takes a batch of one case and proposes simpler cases. It need not keep them legal.
"""

from collections.abc import Callable, Iterator
from itertools import product

import numpy as np

from ..model.batch import Batch
from ..model.format import SMALL_ALPHABET, Array, simplest
from .symmetry import SYMMETRIES, turned

Move = Callable[[Batch], Iterator[Batch]]
# Moves that pair every cell with every other are tried on boards up to this size.
PAIRED_CELLS = 36


def complexity(file: Batch) -> tuple[object, ...]:
    """Fewer cases, then fewer cells, fewer cells that are not plain, lower numbers, earlier markers."""
    fmt = file.format
    cells = np.abs(file.grid[file.inside()].astype(np.int64) - fmt.plain)
    numbers = sum(
        abs(value - simplest(*bounds)) for name, bounds in fmt.extras.items() for value in file.field(name).tolist()
    )
    marked = np.flatnonzero(cells)
    order = (file.rows.tolist(), marked.tolist(), cells[marked].tolist())
    return len(file), len(cells), len(marked), numbers, sum(cells.tolist()), order


def drop_lines(case: Batch) -> Iterator[Batch]:
    """Drops runs of rows or columns, long runs first."""
    for board in _without_lines(case, lambda side: halvings(side - 1)):
        yield _with_board(case, board)


def clear_cells(case: Batch) -> Iterator[Batch]:
    """Makes runs of cells plain, long runs first."""
    fmt, board = case.format, case.board()
    needed = [marker.code for marker in fmt.markers if case.count(marker.code)[0] <= marker.low]
    places = np.flatnonzero((board != fmt.plain) & ~np.isin(board, needed))
    for run in halvings(len(places)):
        for start in range(0, len(places), run):
            yield _with_cells(case, places[start : start + run], fmt.plain)


def lower_header(case: Batch) -> Iterator[Batch]:
    for name, bounds in case.format.extras.items():
        for value in _toward(simplest(*bounds), int(case.field(name)[0])):
            yield case.with_field(name, value)


def lower_cells(case: Batch) -> Iterator[Batch]:
    """Replaces numbers by their ranks, which keeps every comparison; then lowers cells one by one."""
    fmt, board = case.format, case.board()
    if len(fmt.terrain) <= 2:
        return
    if len(fmt.terrain) > SMALL_ALPHABET and not fmt.markers:
        ranks = np.unique(board, return_inverse=True)[1].reshape(board.shape)
        yield _with_board(case, np.minimum(fmt.plain + ranks, fmt.codes[-1]))
    for place in np.flatnonzero(board != fmt.plain).tolist():
        for code in _toward(fmt.plain, int(board.flat[place])):
            yield _with_cells(case, place, code)


def drop_line_and_lower_header(case: Batch) -> Iterator[Batch]:
    """A dropped line shortens routes, so a number in the header may have to follow."""
    if case.format.extras:
        for board in _without_lines(case, lambda side: [1, 2][: side - 1]):
            yield from lower_header(_with_board(case, board))


def drop_line_and_move_markers(case: Batch) -> Iterator[Batch]:
    """Drops a line that holds a marker, which steps onto the line beside it."""
    board = case.board()
    for place in _marker_places(case):
        for other in _beside(board, place):
            moved = _swapped(case, place, other)
            at, to = np.unravel_index(place, board.shape), np.unravel_index(other, board.shape)
            axis = int(at[0] == to[0])
            smaller = _with_board(case, np.delete(moved.board(), at[axis], axis))
            yield smaller
            yield from lower_header(smaller)


def move_markers(case: Batch) -> Iterator[Batch]:
    """Moves a marker, leaving behind a plain cell or the cell that it displaces."""
    board = case.board()
    for place in _marker_places(case):
        for other in range(board.size) if board.size <= PAIRED_CELLS else _beside(board, place):
            if other != place:
                moved = _swapped(case, place, other)
                if board.flat[other] != case.format.plain:
                    yield _with_cells(moved, place, case.format.plain)
                yield moved
                if other in _beside(board, place):
                    yield from lower_header(moved)


def clear_cell_and_lower_header(case: Batch) -> Iterator[Batch]:
    if case.format.extras and case.sizes[0] <= PAIRED_CELLS:
        for place in np.flatnonzero(case.board() != case.format.plain).tolist():
            yield from lower_header(_with_cells(case, place, case.format.plain))


def turn(case: Batch) -> Iterator[Batch]:
    return (turned(case, symmetry) for symmetry in range(1, SYMMETRIES))


MOVES: tuple[Move, ...] = (
    drop_lines,
    drop_line_and_lower_header,
    clear_cells,
    lower_header,
    lower_cells,
    drop_line_and_move_markers,
    move_markers,
    clear_cell_and_lower_header,
    turn,
)


def halvings(length: int) -> list[int]:
    return [length >> shift for shift in range(length.bit_length())]


def _toward(target: int, value: int) -> list[int]:
    """Values from `target` up to just short of `value`: all of them if few, else ever closer ones."""
    gap = abs(value - target)
    steps = range(gap, 0, -1) if gap <= 50 else sorted({*halvings(gap), gap - 1, gap - 2, 2}, reverse=True)
    return [value - step if value > target else value + step for step in steps]


def _without_lines(case: Batch, runs: Callable[[int], list[int]]) -> Iterator[Array]:
    board = case.board()

    def starts(side: int, run: int) -> list[int]:
        return sorted({*range(0, side - run + 1, run if run > 2 else 1), side - run})

    if case.format.square:
        side = len(board)
        for run in runs(side):
            places = starts(side, run)
            pairs = product(places, places) if side <= 12 else zip(places, places, strict=True)
            for row, col in pairs:
                yield np.delete(np.delete(board, slice(row, row + run), 0), slice(col, col + run), 1)
        return
    cuts = [(run, axis) for axis in (0, 1) for run in runs(board.shape[axis])]
    for run, axis in sorted(cuts, key=lambda cut: -cut[0] / board.shape[cut[1]]):
        for start in starts(board.shape[axis], run):
            yield np.delete(board, slice(start, start + run), axis)


def _marker_places(case: Batch) -> list[int]:
    return list(np.flatnonzero(np.isin(case.board(), [marker.code for marker in case.format.markers])).tolist())


def _beside(board: Array, place: int) -> list[int]:
    rows, cols = board.shape
    row, col = divmod(place, cols)
    around = ((row - 1, col), (row, col - 1), (row, col + 1), (row + 1, col))
    return [r * cols + c for r, c in around if 0 <= r < rows and 0 <= c < cols]


def _with_board(case: Batch, board: Array) -> Batch:
    return case.with_boards(board[None], board.shape[0], board.shape[1])


def _with_cells(case: Batch, places: Array | list[int] | int, codes: Array | int) -> Batch:
    board = case.board().copy()
    board.flat[places] = codes
    return Batch(case.format, case.header, board[None])


def _swapped(case: Batch, place: int, other: int) -> Batch:
    return _with_cells(case, [place, other], case.board().flat[[other, place]])
