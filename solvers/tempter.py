"""Tempter of the Bone: depth-first search on a 64-bit board, with eight bits to a row.

Each pruning is sound because a route is a simple path on a chequered grid:

parity      every step changes the colour underfoot, so T and the distance have the same parity;
distance    a step shortens the Manhattan distance by at most one;
free-cells  every step but the last uses up a floor cell;
flood       the route can use only cells connected to the dog, and no fewer steps than the flood takes;
peel        a cell with one open side cannot be both entered and left;
colour      the route alternates colours, so it needs enough cells of each;
corridor    with no cell to spare, the dog must take a neighbour that has only one other open side.
"""

from typing import Any

import numpy as np
from numba import njit
from numpy.typing import NDArray

Array = NDArray[Any]
FLOOR, WALL, START, DOOR = range(4)
PARITY, DISTANCE, FREE_CELLS, FLOOD, PEEL, COLOUR, CORRIDOR = (1 << bit for bit in range(7))
PRUNINGS = {
    "parity": PARITY,
    "distance": DISTANCE,
    "free-cells": FREE_CELLS,
    "flood": FLOOD,
    "peel": PEEL,
    "colour": COLOUR,
    "corridor": CORRIDOR,
}
ALL = sum(PRUNINGS.values())
DARK = 0xAA55AA55AA55


@njit(cache=True)
def load(board: Array, rows: int, cols: int) -> tuple[int, int, int]:
    """The bitboards of the start, the door and the floor."""
    dog = door = floor = 0
    for row in range(rows):
        for col in range(cols):
            cell, place = board[row, col], 8 * row + col
            floor |= int(cell == FLOOR) << place
            dog |= int(cell == START) << place
            door |= int(cell == DOOR) << place
    return dog, door, floor


@njit(cache=True)
def count_cells(cells: int) -> int:
    count = 0
    while cells:  # LLVM turns this loop into one instruction.
        cells &= cells - 1
        count += 1
    return count


@njit(cache=True)
def around(cells: int) -> int:
    return (cells << 1) | (cells >> 1) | (cells << 8) | (cells >> 8)


@njit(cache=True)
def flooded(cells: int, floor: int) -> int:
    """`cells` and all the floor connected to them."""
    while True:
        grown = cells | (around(cells) & floor)
        if grown == cells:
            return cells
        cells = grown


@njit(cache=True)
def _open_sides(cells: int) -> tuple[int, int]:
    """The places with at least two, and at least three, neighbours among `cells`."""
    a, b, c, d = cells << 1, cells >> 1, cells << 8, cells >> 8
    return (a & b) | (c & d) | ((a | b) & (c | d)), (a & b & (c | d)) | (c & d & (a | b))


@njit(cache=True)
def _options(dog: int, door: int, floor: int, left: int, prunings: int) -> tuple[int, int]:
    """The cells worth stepping on with `left` seconds to go (at least 2), and the floor still of use."""
    if prunings & PEEL:
        while True:
            kept = floor & _open_sides(floor | dog | door)[0]
            if kept == floor:
                break
            floor = kept
    if prunings & FLOOD:
        reached, steps, arrival = dog, 0, 0
        while True:
            wave = around(reached)
            steps += 1
            if arrival == 0 and wave & door:
                arrival = steps
            grown = reached | (wave & floor)
            if grown == reached:
                break
            reached = grown
        if arrival == 0 or arrival > left:
            return 0, 0
        floor &= reached
    spare = count_cells(floor) - (left - 1)
    if prunings & FREE_CELLS and spare < 0:
        return 0, 0
    same = floor & DARK if dog & DARK else floor & ~DARK
    spare_other = count_cells(floor & ~same) - left // 2
    if prunings & COLOUR and (spare_other < 0 or count_cells(same) < (left - 1) // 2):
        return 0, 0
    options = around(dog) & floor
    if prunings & CORRIDOR and spare_other == 0:
        forced = options & ~_open_sides(floor | door)[0]
        if forced:
            options = 0 if forced & (forced - 1) else forced
    return options, floor


@njit(cache=True)
def _tightest(options: int, floor: int) -> int:
    """The option with the fewest ways on: hugging walls finds long routes early."""
    two, three = _open_sides(floor)
    best = (options & ~two) or (options & ~three) or options
    return best & -best


@njit(cache=True)
def _search(dog: int, door: int, floor: int, seconds: int, prunings: int, stack: Array) -> tuple[int, int]:
    near = stack[2]  # near[k]: the cells within k steps of the door, walls aside
    near[0] = door
    for reach in range(1, 11):
        near[reach] = (near[reach - 1] | around(near[reach - 1])) & 0x3F3F3F3F3F3F
    if prunings & PARITY and (((dog & DARK) == 0) != ((door & DARK) == 0)) != (seconds % 2 == 1):
        return 0, 1
    if prunings & FREE_CELLS and seconds > count_cells(floor) + 1:
        return 0, 1
    untried, floors = stack[0], stack[1]
    now = nodes = 0
    while True:
        nodes += 1
        left = seconds - now
        untried[now] = 0
        if left == 1:
            if around(dog) & door:
                return 1, nodes
        elif not prunings & DISTANCE or near[min(left, 10)] & dog:
            untried[now], floors[now] = _options(dog, door, floor, left, prunings)
        while untried[now] == 0:
            now -= 1
            if now < 0:
                return 0, nodes
        dog = _tightest(untried[now], floors[now])
        untried[now] ^= dog
        floor = floors[now] ^ dog
        now += 1


@njit(cache=True)
def solve(boards: Array, rows: Array, cols: Array, seconds: Array, prunings: int) -> tuple[Array, Array]:
    """For each board: 1 if the dog can escape, else 0; and the nodes searched."""
    answers = np.zeros(len(boards), np.int64)
    nodes = np.zeros(len(boards), np.int64)
    stack = np.zeros((3, 64), np.int64)
    for case in range(len(boards)):
        dog, door, floor = load(boards[case], rows[case], cols[case])
        answers[case], nodes[case] = _search(dog, door, floor, seconds[case], prunings, stack)
    return answers, nodes
