"""Curling 2.0, by breadth-first search over (position, blocks) states."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from .states import shortest_win

Cell = tuple[int, int]
EMPTY, BLOCK, START, GOAL = range(4)
DIRECTIONS = ((-1, 0), (1, 0), (0, -1), (0, 1))
MOST_THROWS = 10


class State(NamedTuple):
    stone: Cell
    # The blocks that are gone, sorted: far smaller than the set of those that remain.
    broken: tuple[Cell, ...] = ()


def route(board: Sequence[Sequence[int]]) -> list[State] | None:
    """The state at the start and after each throw of a shortest win."""
    cells = {(row, col): cell for row, line in enumerate(board) for col, cell in enumerate(line)}

    def throws(state: State) -> Iterator[State]:
        for down, right in DIRECTIONS:
            here = state.stone
            while (ahead := (here[0] + down, here[1] + right)) in cells:
                if cells[ahead] == GOAL:
                    yield State(ahead, state.broken)
                    break
                if cells[ahead] == BLOCK and ahead not in state.broken:
                    if here != state.stone:
                        yield State(here, tuple(sorted((*state.broken, ahead))))
                    break
                here = ahead

    start = next(place for place, cell in cells.items() if cell == START)
    return shortest_win(State(start), throws, lambda state: cells[state.stone] == GOAL, MOST_THROWS)


def fewest_throws(board: Sequence[Sequence[int]]) -> int:
    states = route(board)
    return len(states) - 1 if states else -1
