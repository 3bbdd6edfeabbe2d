"""The extremes that a Format allows, and which cases touch them."""

from ...model.batch import Batch
from ...model.format import SMALL_ALPHABET, Array


def touched_bounds(cases: Batch) -> dict[str, Array]:
    """For each extreme, a mask of the cases that have it."""
    fmt = cases.format
    bounds: dict[str, Array] = {}
    for name, (low, high) in fmt.header.items():
        if name == fmt.rows:
            low = next(rows for rows in range(low, high + 1) if rows * _widest(cases, rows) >= fmt.fewest_cells)
        elif name == fmt.cols:
            low = max(low, -(-fmt.fewest_cells // fmt.row_bounds[1]))
        for bound in (low, high):
            bounds[f"{name} = {bound}"] = cases.field(name) == bound
    for rows in fmt.row_bounds:
        for cols in fmt.col_bounds:
            if fmt.fits(rows, cols):
                bounds[f"a board of {rows}x{cols}"] = (cases.rows == rows) & (cases.cols == cols)
    if len(fmt.terrain) >= SMALL_ALPHABET:
        for code in (fmt.terrain[0], fmt.terrain[-1]):
            bounds[f"a cell of {fmt.symbol(code)}"] = cases.count(code) > 0
    for code, low, high in fmt.markers:
        if low < high <= SMALL_ALPHABET:
            for number in (low, high):
                bounds[f"{number} of the symbol {fmt.symbol(code)}"] = cases.count(code) == number
    return bounds


def _widest(cases: Batch, rows: int) -> int:
    return rows if cases.format.square else cases.format.col_bounds[1]
