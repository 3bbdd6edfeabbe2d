"""From a Case that a family has made to the codes that a batch holds."""

from typing import Any

import numpy as np

from ..core.errors import ProblemError
from .case import Case
from .layout import Layout


def encoded(layout: Layout, case: Case) -> tuple[list[int], list[Any]]:
    """Its header, and each table's rows. Raises ProblemError unless its parts have the sizes that they should."""
    values: dict[str, Any] = {}
    for part in layout.parts:
        values |= part.encoded_fields(case.header)
    entries = (case.grid if table is layout.board else table.entry(case.header) for table in layout.tables)
    tables = [table.encoded(entry) for table, entry in zip(layout.tables, entries, strict=True)]
    for table, (lengths, _) in zip(layout.tables, tables, strict=True):
        values |= {axis.name: length for axis, length in zip(table.axes, lengths, strict=True) if axis.name}
    if missing := [name for name in layout.columns if not isinstance(values.get(name), int | np.integer)]:
        raise ProblemError(f"this case has no value, or an unknown one, for {missing[0]}: {case}")
    for table, (lengths, rows) in zip(layout.tables, tables, strict=True):
        if any(None in row or len(row) != len(rows[0]) for row in rows):
            raise ProblemError(f"this board is ragged or holds an unknown symbol: {case}")
        if [axis(values) for axis in table.axes] != list(lengths) or table.height(values) != len(rows):
            raise ProblemError(f"this board has an illegal size: {case}")
    return [values[name] for name in layout.columns], [rows for _, rows in tables]
