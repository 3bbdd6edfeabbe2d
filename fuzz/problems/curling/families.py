"""Curling boards with one idea each."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.random import Generator

from ...core.arrays import Array
from ...core.chances import Shapes, below, chance
from ...generators.boards import build, extreme_shapes, finish, scattered, shapes, side_bounds
from ...generators.symmetry import turned_at_random
from ...model.batch import Batch
from ...model.problem import OwnFamily
from .format import BLOCK, EMPTY, FORMAT, GOAL, MOST_THROWS, START
from .searches import count as count_textbook
from .searches import solve

SIDE = side_bounds(FORMAT)[0][1]
# Labels go one throw past the limit, and the label after that means "never".
ONE_TOO_MANY, NEVER = MOST_THROWS + 1, MOST_THROWS + 2
# Boards whose search is larger belong among the hard boards.
MOST_NODES = 3000


def small_boards(rng: Generator, count: int) -> Batch:
    return scattered(FORMAT, rng, shapes(FORMAT, rng, count, 2, 7), rng.uniform(0.1, 0.6, count))


def random_blocks(rng: Generator, count: int) -> Batch:
    return scattered(FORMAT, rng, shapes(FORMAT, rng, count), rng.uniform(0, 0.6, count))


def planted_throws(rng: Generator, count: int) -> Batch:
    return _with_answers(rng, count, range(1, ONE_TOO_MANY + 1))


def at_the_limit(rng: Generator, count: int) -> Batch:
    return _with_answers(rng, count, range(MOST_THROWS - 1, ONE_TOO_MANY + 1))


def needs_broken_block(rng: Generator, count: int) -> Batch:
    return _unlike(rng, count, "BLOCKS_STAY")


def crosses_start(rng: Generator, count: int) -> Batch:
    return _unlike(rng, count, "START_BARS")


def goal_in_mid_slide(rng: Generator, count: int) -> Batch:
    return _unlike(rng, count, "ONLY_STOPS")


def dense_no_route(rng: Generator, count: int) -> Batch:
    return _with_answers(rng, count, [NEVER])


def boxed_in_start(rng: Generator, count: int) -> Batch:
    batch = scattered(FORMAT, rng, shapes(FORMAT, rng, count, longest=8), rng.uniform(0, 0.4, count))
    row, col = batch.locate(START)
    down, right = np.ogrid[: batch.grid.shape[1], : batch.grid.shape[2]]
    beside = abs(down - row[:, None, None]) + abs(right - col[:, None, None]) == 1
    gaps = chance(rng, batch.rows, batch.cols, rng.choice([0, 0, 0.25], count))
    batch.grid[beside & ~gaps & (batch.grid == EMPTY)] = BLOCK
    return batch


def one_row(rng: Generator, count: int) -> Batch:
    return scattered(FORMAT, rng, (np.ones(count, int), rng.integers(2, SIDE + 1, count)), rng.random(count))


def narrow(rng: Generator, count: int) -> Batch:
    shape = rng.integers(2, 4, count), rng.integers(4, SIDE + 1, count)
    return turned_at_random(scattered(FORMAT, rng, shape, rng.uniform(0.05, 0.6, count)), rng)


def tunnel(rng: Generator, count: int) -> Batch:
    """The stone digs along one line, a block a throw, in any direction and at any place."""
    rows, cols = rng.choice([1, 2, 3, SIDE], count), rng.integers(4, SIDE + 1, count)
    grid = chance(rng, rows, cols, rng.choice([0, 0.1, 1], count)).astype(np.uint8)
    case, row = np.arange(count), below(rng, rows)
    grid[case, row] = rng.random(grid.shape[::2]) < rng.random((count, 1)) ** 0.5
    grid[case, row, 0], grid[case, row, 1], grid[case, row, cols - 1] = START, EMPTY, GOAL
    return turned_at_random(build(FORMAT, grid, rows, cols), rng)


def full_size(rng: Generator, count: int) -> Batch:
    return scattered(FORMAT, rng, shapes(FORMAT, rng, count, shortest=SIDE), rng.uniform(0.03, 0.5, count))


def extreme_sizes(rng: Generator, count: int) -> Batch:
    rows, cols = extreme_shapes(FORMAT, rng, count)
    blocks = chance(rng, rows, cols, rng.choice([0, 0.05, 0.15, 0.3, 1], count))
    return finish(FORMAT, rng, blocks, rows, cols, rim=True)


def rim_of_blocks(rng: Generator, count: int) -> Batch:
    """Blocks mostly on the rim, so that slides are long and stop at the last row and column."""
    rows, cols = (np.where(rng.random(count) < 0.6, SIDE, side) for side in shapes(FORMAT, rng, count, 4))
    row, col = np.ogrid[: rows.max(), : cols.max()]
    rim = (row == 0) | (col == 0) | (row == rows[:, None, None] - 1) | (col == cols[:, None, None] - 1)
    blocks = (rim & chance(rng, rows, cols, rng.uniform(0.3, 0.9, count))) | chance(rng, rows, cols, 0.02)
    return finish(FORMAT, rng, blocks, rows, cols, rim=bool(rng.integers(2)))


def wide_search(rng: Generator, count: int) -> Batch:
    """The widest trees among many random boards."""
    tries = 200 * min(count, 20)
    batch = scattered(FORMAT, rng, shapes(FORMAT, rng, tries, shortest=SIDE), rng.uniform(0.15, 0.3, tries))
    return batch[np.argsort(-count_textbook("nodes", batch, depth=6), kind="stable")[:count]]


@cache
def timing() -> dict[str, Batch]:
    """Boards with no route whose search is small to depth 10, and goes on growing below it."""
    rng = np.random.default_rng(0)
    batch = scattered(FORMAT, rng, shapes(FORMAT, rng, 5600, shortest=SIDE), 0.3)
    row, col = batch.locate(GOAL)
    down, right = np.ogrid[:SIDE, :SIDE]
    moat = abs(down - row[:, None, None]) + abs(right - col[:, None, None]) <= 3
    batch.grid[moat & (batch.grid == EMPTY)] = BLOCK
    shallow = count_textbook("nodes", batch, depth=5)
    batch = batch[(shallow > 20) & (shallow < 80)]
    nodes = count_textbook("nodes", batch)
    modest = batch[(nodes > 600) & (nodes < 4000) & (solve(batch) == -1)]
    return {"limit of 10 throws": modest[: FORMAT.cases_per_file()]}


def carved(rng: Generator, shape: Shapes, throws: int, sparsest: float = 0.35) -> Batch:
    """Boards with a start and no goal yet."""
    from .planting import carve

    rows, cols = shape
    grid = chance(rng, rows, cols, rng.uniform(sparsest, 0.95, len(rows))).astype(np.uint8)
    carve(grid, rows, cols, throws, rng)
    return build(FORMAT, grid, rows, cols)


def labelled(batch: Batch, most: int, rules: str = "TRUE_RULES", most_nodes: int = MOST_NODES) -> Array:
    from . import planting

    found = planting.labels(batch.grid, batch.rows, batch.cols, most, getattr(planting, rules), most_nodes)
    return np.asarray(found).reshape(len(batch), -1)


def with_goals(batch: Batch, places: Array) -> Batch:
    """One case for each place in the batch's flattened grid."""
    case, cell = np.divmod(places, batch.grid[0].size)
    chosen = batch[case]
    chosen.grid.reshape(len(places), batch.grid[0].size)[np.arange(len(places)), cell] = GOAL
    return chosen


def _with_answers(rng: Generator, count: int, wanted: Sequence[int]) -> Batch:
    """An equal share of boards that need exactly each of these numbers of throws."""
    boards = count // 3 + 24
    batch = carved(rng, shapes(FORMAT, rng, boards, 3, int(rng.choice([9, 13, SIDE]))), ONE_TOO_MANY)
    found = labelled(batch, ONE_TOO_MANY).ravel()
    share = -(-count // len(wanted))
    places = [rng.permutation(np.flatnonzero(found == throws))[:share] for throws in wanted]
    return with_goals(batch, rng.permutation(np.concatenate(places)))


def _unlike(rng: Generator, count: int, rules: str) -> Batch:
    """Solvable boards on which the named mistake gives another answer."""
    most = 7
    batch = carved(rng, shapes(FORMAT, rng, count // 2 + 24, 2, int(rng.choice([6, 9, 14]))), most)
    truth, mistaken = labelled(batch, most), labelled(batch, most, rules)
    differs = (truth > 0) & (truth <= most) & (mistaken > 0) & (mistaken != truth)
    return with_goals(batch, rng.permutation(np.flatnonzero(differs))[:count])


FAMILIES = (
    OwnFamily("small_boards", small_boards, "sides up to 7, at every density"),
    OwnFamily("planted_throws", planted_throws, "routes of exactly k throws, for each k from 1 to 11"),
    OwnFamily("at_the_limit", at_the_limit, "routes of exactly 9, 10 or 11 throws"),
    OwnFamily("random_blocks", random_blocks, "any size and density"),
    OwnFamily("needs_broken_block", needs_broken_block, "the best route crosses where a block stood"),
    OwnFamily("crosses_start", crosses_start, "the best route crosses the start again"),
    OwnFamily("goal_in_mid_slide", goal_in_mid_slide, "the best route does not stop on the goal"),
    OwnFamily("dense_no_route", dense_no_route, "dense boards with many throws and no route"),
    OwnFamily("boxed_in_start", boxed_in_start, "blocks on all or most sides of the start"),
    OwnFamily("one_row", one_row, "boards of one row"),
    OwnFamily("narrow", narrow, "two or three rows, or columns"),
    OwnFamily("tunnel", tunnel, "a line of blocks to dig through"),
    OwnFamily("full_size", full_size, "20×20 boards"),
    OwnFamily("extreme_sizes", extreme_sizes, "sizes at their bounds, start and goal on the rim"),
    OwnFamily("rim_of_blocks", rim_of_blocks, "long slides that stop at the rim"),
    OwnFamily("wide_search", wide_search, "20×20 boards with very many sequences of throws", hard=True),
)
