"""Which cases may share a file: so many, and within the Format's totals."""

from collections.abc import Iterator

import numpy as np

from ..core.arrays import Array, for_each_case
from .batch import Batch


def shares_of_totals(cases: Batch) -> Array:
    """`[case, total]`: what each case adds to each total, as Python's own numbers, which cannot overflow."""
    columns = [for_each_case(each(cases.values), len(cases)) for each, _ in cases.layout.totals]
    return np.array(columns, object).reshape(len(columns), len(cases)).T


def room_in_totals(cases: Batch) -> Array:
    """What each total has left after these cases."""
    return np.asarray(
        np.array([most({}) for _, most in cases.layout.totals], object) - shares_of_totals(cases).sum(axis=0)
    )


def is_legal_file(cases: Batch, cases_per_file: int) -> bool:
    return len(cases) <= cases_per_file and not (cases.layout.totals and (room_in_totals(cases) < 0).any())


def legal_files(cases: Batch, cases_per_file: int) -> Iterator[slice]:
    """Cuts the cases, in their order, into legal files."""
    shares, room, start = shares_of_totals(cases), room_in_totals(cases[:0]), 0
    while start < len(cases):
        fitting = np.asarray((shares[start : start + cases_per_file].cumsum(axis=0) <= room).all(axis=1))
        end = start + max(len(fitting) if fitting.all() else int(fitting.argmin()), 1)
        yield slice(start, end)
        start = end


def most_copies(case: Batch, cases_per_file: int) -> int:
    """How many copies of one case a legal file can hold."""
    pairs = zip(room_in_totals(case[:0]), shares_of_totals(case)[0], strict=True)
    return int(min([cases_per_file, *(room // share for room, share in pairs if share > 0)]))


def within_totals(cases: Batch) -> Batch:
    """The cases without each that would take their file past a total."""
    if not cases.layout.totals:
        return cases
    kept, room = [], room_in_totals(cases[:0])
    for index, share in enumerate(shares_of_totals(cases)):
        if (share <= room).all():
            kept.append(index)
            room = room - share
    return cases[kept]
