"""One input as plain Python values, and a route across it."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

# A row and a column, after a layer if there are layers.
Cell = tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Case:
    """`grid[row][col]` is a character or a number. `case["T"]` is a field, or a part that has a name."""

    grid: list[Any]
    header: dict[str, Any] = field(default_factory=dict)

    def __getitem__(self, name: str) -> Any:
        return self.header[name]

    @property
    def height(self) -> int:
        return len(self.grid)

    @property
    def width(self) -> int:
        return len(self.grid[0])

    def find(self, symbol: str | int) -> Cell:
        """The first cell that holds `symbol`."""
        for row, line in enumerate(self.grid):
            if symbol in line:
                return row, line.index(symbol)
        raise ValueError(f"the board has no {symbol!r}")

    def neighbours(self, row: int, col: int, *_: int) -> list[Cell]:
        """The cells above, below and beside this one that are on the board."""
        height, width = len(self.grid), len(self.grid[0])
        around = ((row - 1, col), (row, col + 1), (row + 1, col), (row, col - 1))
        return [(r, c) for r, c in around if 0 <= r < height and 0 <= c < width]


class LayeredCase(Case):
    """`grid[layer][row][col]`. A cell has three coordinates, and up to six neighbours."""

    @property
    def height(self) -> int:
        return len(self.grid[0])

    @property
    def width(self) -> int:
        return len(self.grid[0][0])

    def find(self, symbol: str | int) -> Cell:
        for layer, lines in enumerate(self.grid):
            if any(symbol in line for line in lines):
                return layer, *Case(lines).find(symbol)
        raise ValueError(f"the board has no {symbol!r}")

    def neighbours(self, *cell: int) -> list[Cell]:
        layer, row, col = cell
        beside = [(layer, *other) for other in Case(self.grid[layer]).neighbours(row, col)]
        return beside + [(other, row, col) for other in (layer - 1, layer + 1) if 0 <= other < len(self.grid)]


class Step(NamedTuple):
    """One move of a route. The first step only says where the route starts."""

    to: Cell
    says: str = ""
    clears: tuple[Cell, ...] = ()
    crumbles: tuple[Cell, ...] = ()
