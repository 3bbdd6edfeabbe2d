"""One input as plain Python values, and a route across it."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

Cell = tuple[int, int]


@dataclass(frozen=True, slots=True)
class Case:
    """A board and its header. `grid[row][col]` is a character or a number; `case["T"]` is a header field."""

    grid: list[Any]
    header: dict[str, int] = field(default_factory=dict)

    def __getitem__(self, name: str) -> int:
        return self.header[name]

    @property
    def height(self) -> int:
        return len(self.grid)

    @property
    def width(self) -> int:
        return len(self.grid[0])

    def find(self, symbol: str | int) -> Cell:
        """The (row, col) of the first cell that holds `symbol`."""
        for row, line in enumerate(self.grid):
            if symbol in line:
                return row, line.index(symbol)
        raise ValueError(f"the board has no {symbol!r}")

    def neighbours(self, row: int, col: int) -> list[Cell]:
        """The cells above, below and beside this one that are on the board."""
        height, width = len(self.grid), len(self.grid[0])
        around = ((row - 1, col), (row, col + 1), (row + 1, col), (row, col - 1))
        return [(r, c) for r, c in around if 0 <= r < height and 0 <= c < width]


class Step(NamedTuple):
    """One move of a route. The first step only says where the route starts."""

    to: Cell
    says: str = ""
    clears: tuple[Cell, ...] = ()
    crumbles: tuple[Cell, ...] = ()
