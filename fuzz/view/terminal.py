"""Boards and routes as rich text."""

from collections.abc import Sequence
from itertools import pairwise

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from ..model.batch import Batch
from ..model.case import Cell, Step
from ..model.problem import Problem
from .roles import role
from .text import printable

STYLES = {"start": "bold green", "goal": "bold red", "item": "bold yellow", "floor": "dim", "other": "magenta"}
GLYPHS = {"floor": "·", "wall": "█"}
ARROWS = {(-1, 0): "↑", (1, 0): "↓", (0, -1): "←", (0, 1): "→"}
LARGEST_DRAWN = 60


def plain(text: object, style: str = "") -> Text:
    return Text(printable(str(text)), style)


def table(*headings: str, numeric: int = 0) -> Table:
    """The last `numeric` columns are aligned to the right."""
    made = Table(box=None, pad_edge=False, header_style="bold")
    for number, heading in enumerate(headings):
        made.add_column(
            plain(heading), justify="right" if number >= len(headings) - numeric else "left", overflow="fold"
        )
    return made


def draw_case(problem: Problem, case: Batch, caption: str = "", width: int = 80) -> RenderableType:
    """The board, and beside or below it the right route if there is one."""
    one = next(case.cases())
    title = plain("  ".join([*([caption] if caption else []), *(f"{k}={v}" for k, v in one.header.items())]), "bold")
    if max(one.height, one.width) > LARGEST_DRAWN:
        return Group(title, plain("(too large to draw)", "dim"))
    steps = problem.steps(one)
    board = _draw(case, [])
    if not steps:
        return Group(title, board)
    route = _draw(case, steps)
    both = Table.grid(padding=(0, 4))
    both.add_row(board, route)
    fits = 2 * max(len(line) for line in route.plain.splitlines()) + 4 <= width
    moves = [step.says for step in steps[1:] if step.says and not step.crumbles]
    told = f"route: {', '.join(moves)}" if moves else f"route: {len(steps) - 1} steps"
    return Group(title, both if fits else Group(board, Text(), route), plain(told, "cyan"))


def _draw(case: Batch, steps: Sequence[Step]) -> Text:
    fmt, board = case.format, case.board().tolist()
    marks = _marks(steps)
    width = max(2, *(len(str(fmt.symbol(code))) for line in board for code in line), len(str(len(steps))))
    text = Text(no_wrap=True, overflow="ignore")
    for row, line in enumerate(board):
        for col, code in enumerate(line):
            kind = role(fmt, code)
            letter = {"start": "S", "goal": "G", "item": "*"}.get(kind) if isinstance(fmt.cells, range) else None
            glyph, style = letter or GLYPHS.get(kind) or str(fmt.symbol(code)), STYLES.get(kind, "")
            if (row, col) in marks and kind not in ("start", "goal"):
                glyph, style = marks[row, col], "bold cyan"
            text.append(glyph * width if glyph == "█" else glyph.rjust(width), style)
            text.append(" ")
        text.append("\n")
    text.rstrip()
    return text


def _marks(steps: Sequence[Step]) -> dict[Cell, str]:
    """An x where a block broke, arrows along slides, and the number of the move at each stop."""
    marks = {cell: "x" for step in steps for cell in step.clears}
    for before, step in pairwise(steps):
        (row, col), (to_row, to_col) = before.to, step.to
        down, right = (to_row > row) - (to_row < row), (to_col > col) - (to_col < col)
        for distance in range(1, abs(to_row - row) + abs(to_col - col)) if (down, right) in ARROWS else ():
            marks[row + down * distance, col + right * distance] = ARROWS[down, right]
    return marks | {step.to: str(number) for number, step in enumerate(steps)}
