"""Tempter boards with one idea each."""

from itertools import product

import numpy as np
from numpy.random import Generator

from ...core.arrays import Array
from ...core.chances import Shapes, below, chance, extremes
from ...generators.boards import build, extreme_shapes, finish, scattered, shapes, side_bounds
from ...model.batch import Batch
from ...model.problem import OwnFamily
from .format import DOOR, FLOOR, FORMAT, START, WALL

SECONDS: tuple[int, int] = FORMAT.header["T"]
SIDE = side_bounds(FORMAT)[0][1]


def distance(batch: Batch) -> Array:
    (start_row, start_col), (door_row, door_col) = batch.locate(START), batch.locate(DOOR)
    return np.asarray(abs(start_row - door_row) + abs(start_col - door_col))


def planted_path(rng: Generator, count: int) -> Batch:
    rows, cols = shapes(FORMAT, rng, count)
    return planted(rng, (rows, cols), 1 + below(rng, rows * cols - 1), rng.uniform(0.2, 1, count))


def hamiltonian_path(rng: Generator, count: int) -> Batch:
    rows, cols = shapes(FORMAT, rng, count)
    return planted(rng, (rows, cols), np.minimum(rows * cols, 24), 1.0, hugging=1.0)


def near_miss(rng: Generator, count: int) -> Batch:
    batch = planted_path(rng, count)
    return _timed(batch, batch.field("T") + rng.choice([-2, -2, -1, 1, 2, 2], count))


def one_cell_short(rng: Generator, count: int) -> Batch:
    rows, cols = shapes(FORMAT, rng, count)
    batch = planted(rng, (rows, cols), 2 + below(rng, rows * cols), 1.0)
    floor = (batch.grid == FLOOR) & batch.inside()
    victim = (floor * rng.integers(1, 256, floor.shape, np.uint8)).reshape(count, -1).argmax(axis=1)
    some = np.flatnonzero(floor.any(axis=(1, 2)))
    batch.grid.reshape(count, -1)[some, victim[some]] = WALL
    return batch


def random_walls(rng: Generator, count: int) -> Batch:
    return _plausibly_timed(rng, scattered(FORMAT, rng, shapes(FORMAT, rng, count), rng.uniform(0.1, 0.5, count)))


def straight_run(rng: Generator, count: int) -> Batch:
    batch = scattered(FORMAT, rng, shapes(FORMAT, rng, count), rng.uniform(0, 0.5, count))
    return _timed(batch, distance(batch) + rng.choice([-2, 0, 0, 0, 2], count))


def parity_trap(rng: Generator, count: int) -> Batch:
    batch = _plausibly_timed(rng, scattered(FORMAT, rng, shapes(FORMAT, rng, count), rng.uniform(0, 0.3, count)))
    seconds = batch.field("T")
    return _timed(batch, np.where(seconds > 1, seconds - 1, 2))


def walled_in_door(rng: Generator, count: int) -> Batch:
    batch = scattered(FORMAT, rng, shapes(FORMAT, rng, count), rng.uniform(0.1, 0.4, count))
    batch.grid[_beside(batch.grid == DOOR).astype(bool) & (batch.grid == FLOOR)] = WALL
    return _plausibly_timed(rng, batch)


def door_in_corridor(rng: Generator, count: int) -> Batch:
    """The door moves back along the only corridor, so a route of T steps has to pass through it."""
    rows, cols = shapes(FORMAT, rng, count)
    batch = planted(rng, (rows, cols), 3 + below(rng, rows * cols // 2), rng.uniform(0.7, 1, count))
    door = batch.grid == DOOR
    before = _beside(door).astype(bool) & (batch.grid == FLOOR) & batch.inside()
    some = np.flatnonzero(before.any(axis=(1, 2)))
    flat = batch.grid.reshape(count, -1)
    flat[some, door.reshape(count, -1).argmax(axis=1)[some]] = FLOOR
    flat[some, before.reshape(count, -1).argmax(axis=1)[some]] = DOOR
    return _timed(batch, batch.field("T") + rng.choice([1, 1, 3], count))


def dead_end_pockets(rng: Generator, count: int) -> Batch:
    rows, cols = shapes(FORMAT, rng, count, shortest=3)
    batch = planted(rng, (rows, cols), 2 + below(rng, rows * cols // 2), 1.0, hugging=0.0)
    inside = batch.inside()
    pockets = (batch.grid == WALL) & inside & (_beside((batch.grid != WALL) & inside) == 1)
    # Pockets of one colour cannot touch, and so cannot form a detour.
    colour = np.indices(batch.grid.shape[1:]).sum(axis=0) % 2 == rng.integers(2, size=(count, 1, 1))
    batch.grid[pockets & colour] = FLOOR
    return _timed(batch, batch.field("T") + rng.choice([0, 2, 2, 2], count))


def open_large_t(rng: Generator, count: int) -> Batch:
    rows, cols = shapes(FORMAT, rng, count, shortest=3)
    # Room for 27 cells at most: more belongs among the hard boards.
    density = np.maximum(rng.uniform(0, 0.1, count), 1 - 25 / (rows * cols))
    return _nearly_full(rng, scattered(FORMAT, rng, (rows, cols), density))


def longest_routes(rng: Generator, count: int) -> Batch:
    rows, cols = shapes(FORMAT, rng, count, shortest=SIDE - 1)
    return planted(rng, (np.maximum(rows, cols), np.full(count, SIDE)), np.full(count, SIDE**2), 0.7, hugging=0.9)


def extreme_sizes(rng: Generator, count: int) -> Batch:
    rows, cols = extreme_shapes(FORMAT, rng, count)
    walls = chance(rng, rows, cols, rng.choice([0, 0.1, 0.3, 1], count))
    batch = finish(FORMAT, rng, walls, rows, cols, rim=True)
    short = distance(batch) + 2 * rng.integers(3, size=count)
    return _timed(batch, np.where(rng.random(count) < 0.3, extremes(rng, *SECONDS, count), short))


def open_full_size(rng: Generator, count: int) -> Batch:
    batch = scattered(FORMAT, rng, shapes(FORMAT, rng, count, shortest=SIDE), rng.choice([0, 0.03], count))
    return _nearly_full(rng, batch)


def timing() -> dict[str, Batch]:
    """Open full-size boards that one classic pruning refutes at once, and that are huge without it.

    The door is in a corner, where it ends the fewest paths. For the free-cell part T is past even the
    number of cells, so that the weaker forms of that pruning pass too.
    """
    corners = product((0, SIDE - 1), repeat=2)
    ends = [(start, door) for door in corners for start in product(range(SIDE), repeat=2) if start != door]
    grid = np.full((100, SIDE, SIDE), FLOOR)
    for board, index in zip(grid, range(0, 100 * 37, 37), strict=True):
        start, door = ends[index % len(ends)]
        board[start], board[door] = START, DOOR
    batch = build(FORMAT, grid, SIDE, SIDE, T=np.zeros(len(grid)))
    odd = distance(batch) % 2
    return {
        "parity pruning": batch.with_field("T", 33 - odd)[:50],
        "free-cell pruning": batch.with_field("T", 48 + odd - 2 * (np.arange(len(grid)) % 4))[50:],
    }


def planted(rng: Generator, shape: Shapes, lengths: Array, walls: Array | float, hugging: float | None = None) -> Batch:
    from .planting import carve

    rows, cols = shape
    solid = np.broadcast_to(np.greater_equal(walls, 1), len(rows))[:, None, None]
    grid = (chance(rng, rows, cols, walls) | solid).astype(np.uint8)
    hugs = rng.random(len(rows)) if hugging is None else np.full(len(rows), hugging)
    return build(FORMAT, grid, rows, cols, T=carve(grid, rows, cols, lengths, hugs, rng))


def _timed(batch: Batch, seconds: Array) -> Batch:
    return batch.with_field("T", np.clip(seconds, *SECONDS))


def _plausibly_timed(rng: Generator, batch: Batch) -> Batch:
    """A T that both classic prunings let through, wherever there is one."""
    least = distance(batch)
    detours = np.maximum(batch.count(FLOOR) + 1 - least, 0) // 2
    return _timed(batch, least + 2 * below(rng, detours + 1))


def _nearly_full(rng: Generator, batch: Batch) -> Batch:
    most = batch.count(FLOOR) + 1
    return _timed(batch, most - (most - distance(batch)) % 2 - rng.choice([0, 0, 2, 4], len(batch)))


def _beside(mask: Array) -> Array:
    """How many of each cell's four neighbours are in the mask."""
    count = np.zeros(mask.shape, np.uint8)
    count[:, 1:] += mask[:, :-1]
    count[:, :-1] += mask[:, 1:]
    count[:, :, 1:] += mask[:, :, :-1]
    count[:, :, :-1] += mask[:, :, 1:]
    return count


FAMILIES = (
    OwnFamily("planted_path", planted_path, "YES along a planted path of any length"),
    OwnFamily("random_walls", random_walls, "random walls, with a T that the classic prunings let through"),
    OwnFamily("hamiltonian_path", hamiltonian_path, "YES, and the route needs every floor cell"),
    OwnFamily("near_miss", near_miss, "a planted path, with T off by 1 or 2"),
    OwnFamily("one_cell_short", one_cell_short, "a planted path with one of its cells walled up"),
    OwnFamily("straight_run", straight_run, "T at or next to the Manhattan distance"),
    OwnFamily("parity_trap", parity_trap, "T has the wrong parity"),
    OwnFamily("walled_in_door", walled_in_door, "no floor beside the door"),
    OwnFamily("door_in_corridor", door_in_corridor, "the door blocks the corridor that a longer route would need"),
    OwnFamily("dead_end_pockets", dead_end_pockets, "enough floor for T, but some of it in dead ends"),
    OwnFamily("open_large_t", open_large_t, "few walls, and T near the number of cells"),
    OwnFamily("longest_routes", longest_routes, "YES on the largest boards, with T up to 35"),
    OwnFamily("extreme_sizes", extreme_sizes, "sizes and T at their bounds, start and door on the rim"),
    OwnFamily("open_full_size", open_full_size, "open 6×6 boards with T near 35", hard=True),
)
