"""HDU 1241, Oil Deposits. The statement ends the input at m = 0; its sample has the line `0 0`."""

from itertools import product

from gridfuzz import Case, Format, Problem

FORMAT = Format(header={"m": (1, 100), "n": (1, 100)}, rows="m", cols="n", cells="*@", terminator="0 0")


def deposits(case: Case) -> list[int]:
    """The number of pockets in each."""
    pockets = {(row, col) for row, line in enumerate(case.grid) for col, cell in enumerate(line) if cell == "@"}
    sizes = []
    while pockets:
        deposit = [pockets.pop()]
        for row, col in deposit:
            touching = pockets.intersection(product((row - 1, row, row + 1), (col - 1, col, col + 1)))
            pockets -= touching
            deposit += touching
        sizes.append(len(deposit))
    return sizes


problem = Problem(
    name="hdu1241",
    title="Oil Deposits",
    statement="Pockets @ that touch, even at a corner, lie in one deposit, which has at most 100. Count the deposits.",
    format=FORMAT,
    legal=lambda case: max(deposits(case), default=0) <= 100,
    oracle=lambda case: len(deposits(case)),
    sample="2 4\n@**@\n*@*@\n1 1\n*\n0 0\n",
    memory_limit=32,
)
