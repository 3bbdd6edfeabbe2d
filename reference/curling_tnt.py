"""Curling with TNT, by breadth-first search over (position, cleared cells, sticks held) states."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from .states import shortest_win

Cell = tuple[int, int]
EMPTY, BLOCK, START, GOAL, TNT = range(5)
DIRECTIONS = ((-1, 0), (1, 0), (0, -1), (0, 1))
MOST_MOVES = 10


class State(NamedTuple):
    stone: Cell
    # The blocks destroyed and the sticks picked up, sorted.
    cleared: tuple[Cell, ...] = ()
    sticks: int = 0


def route(board: Sequence[Sequence[int]]) -> list[State] | None:
    """The state at the start and after each move of a shortest win."""
    cells = {(row, col): cell for row, line in enumerate(board) for col, cell in enumerate(line)}

    def moves(state: State) -> Iterator[State]:
        def holds(place: Cell, thing: int) -> bool:
            return cells.get(place) == thing and place not in state.cleared

        def after(stone: Cell, cleared: list[Cell], gained: int) -> State:
            return State(stone, tuple(sorted((*state.cleared, *cleared))), state.sticks + gained)

        for down, right in DIRECTIONS:
            here = state.stone
            picked: list[Cell] = []
            while (ahead := (here[0] + down, here[1] + right)) in cells:
                if holds(ahead, GOAL):
                    yield after(ahead, picked, len(picked))
                    break
                if holds(ahead, BLOCK):
                    if here != state.stone:
                        yield after(here, [*picked, ahead], len(picked))
                    break
                if holds(ahead, TNT):
                    picked.append(ahead)
                here = ahead
        if state.sticks:
            beside = [(state.stone[0] + down, state.stone[1] + right) for down, right in DIRECTIONS]
            yield after(state.stone, [place for place in beside if holds(place, BLOCK)], -1)

    start = next(place for place, cell in cells.items() if cell == START)
    return shortest_win(State(start), moves, lambda state: cells[state.stone] == GOAL, MOST_MOVES)


def fewest_moves(board: Sequence[Sequence[int]]) -> int:
    states = route(board)
    return len(states) - 1 if states else -1
