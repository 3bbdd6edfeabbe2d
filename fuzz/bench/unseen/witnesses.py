"""Boards for the witnesses. They owe nothing to the generators that the benchmark measures."""

from collections.abc import Callable, Iterable, Sequence

Board = Sequence[Sequence[object]]


def text(*lines: Iterable[object]) -> str:
    return "".join((line if isinstance(line, str) else " ".join(map(str, line))) + "\n" for line in lines)


def typed(lines: str) -> Callable[[], str]:
    """A slash is a line break."""
    return lambda: text(*lines.split("/"))


def sized(board: Board, *fields: int) -> str:
    """The line of its rows, columns and further fields, and then the board."""
    return text((len(board), len(board[0]), *fields), *board)


def drawn(rows: int, cols: int, cell: Callable[[int, int], str]) -> list[str]:
    return ["".join(cell(row, col) for col in range(cols)) for row in range(rows)]


def with_ends(board: Sequence[str]) -> list[str]:
    """With S in the first cell and G in the last."""
    cells, cols = "S" + "".join(board)[1:-1] + "G", len(board[0])
    return [cells[start : start + cols] for start in range(0, len(cells), cols)]


def snake(rows: int, cols: int) -> list[str]:
    """One corridor along every other row. It ends in the last cell if `rows` is 4n + 1."""
    return drawn(rows, cols, lambda row, col: "." if row % 2 == 0 or col == (cols - 1) * (row % 4 == 1) else "#")


def stairs(side: int) -> list[str]:
    """One corridor along the diagonal, which turns at every step."""
    return drawn(side, side, lambda row, col: "." if 0 <= col - row <= 1 else "#")


def numbered(board: Iterable[Iterable[str]], floor: int, wall: int) -> list[list[int]]:
    return [[floor if cell == "." else wall for cell in line] for line in board]
