"""Hypothesis strategies from a Format."""

from hypothesis import strategies as st

from ..model.batch import Batch
from ..model.case import Case
from ..model.format import SMALL_ALPHABET, Format, Symbol
from ..model.problem import Problem


def cases(problem: Problem, max_side: int | None = None) -> st.SearchStrategy[Case]:
    strategy = _cases(problem.format, max_side)
    return (
        strategy.filter(lambda case: problem.legal_mask(Batch.of(problem.format, [case]))[0])
        if problem.legal
        else strategy
    )


@st.composite
def _cases(draw: st.DrawFn, fmt: Format, max_side: int | None) -> Case:
    def side(low: int, high: int, least: int) -> int:
        low = max(low, least)
        return draw(st.integers(low, max(low, min(high, max_side or high))))

    def rows_needed(cols: int) -> int:
        return -(-fmt.fewest_cells // cols)

    if fmt.square:
        rows = cols = side(*fmt.row_bounds, next(n for n in range(1, 2**16) if n * n >= fmt.fewest_cells))
    else:
        rows = side(*fmt.row_bounds, rows_needed(fmt.col_bounds[1]))
        cols = side(*fmt.col_bounds, rows_needed(rows))
    header = {name: draw(st.integers(low, high)) for name, (low, high) in fmt.extras.items()}
    sizes = {fmt.rows: rows, fmt.cols: cols}
    header = {name: sizes[name] if name in sizes else header[name] for name in fmt.header}

    terrain: st.SearchStrategy[int] = st.integers(fmt.codes[0], fmt.codes[-1])
    if fmt.markers or len(fmt.terrain) <= SMALL_ALPHABET:
        terrain = st.sampled_from(sorted(fmt.terrain, key=abs))
    # Naming only the cells that are not plain keeps large boards within Hypothesis's size limit.
    cells: list[Symbol] = [fmt.symbol(fmt.plain)] * (rows * cols)
    places = st.integers(0, len(cells) - 1)
    marks = draw(st.integers(0, min(len(cells), 400)))
    for place, code in draw(st.lists(st.tuples(places, terrain), min_size=marks, max_size=marks)):
        cells[place] = fmt.symbol(code)
    free, room = list(range(len(cells))), len(cells) - fmt.fewest_cells
    for code, low, high in fmt.markers:
        extra = draw(st.integers(0, min(high - low, room, 50)))
        room -= extra
        for _ in range(low + extra):
            cells[free.pop(draw(st.integers(0, len(free) - 1)))] = fmt.symbol(code)
    lines = [cells[start : start + cols] for start in range(0, len(cells), cols)]
    return Case(["".join(map(str, line)) for line in lines] if isinstance(fmt.cells, str) else lines, header)
