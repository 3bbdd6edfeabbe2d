"""One legal file of generated cases, in pieces, so that its size does not matter."""

from collections.abc import Iterator
from itertools import chain

import numpy as np

from ..core.errors import GridfuzzError, ProblemError
from ..model.batch import Batch
from ..model.files import most_copies, room_in_totals, shares_of_totals
from ..model.writing import file_pieces
from .families import Families, keyed_rng

DEFAULT_CASES = 10


def legal_file(
    families: Families, family: str | None, cases: int | None, seed: int, max_cases: int | None
) -> Iterator[bytes]:
    """Refuses at once, before the first piece is asked for."""
    fmt = families.problem.format
    cases_per_file = fmt.cases_per_file(max_cases)
    if fmt.total:
        lightest = families.lightest
        filler = lightest[int(shares_of_totals(lightest).sum(axis=1).argmin())]
        cases_per_file = most_copies(filler, cases_per_file)
    count = min(DEFAULT_CASES, cases_per_file) if cases is None else cases
    if not 1 <= count <= cases_per_file:
        unbounded = fmt.max_cases is None and fmt.cases != "one" and cases_per_file == fmt.cases_per_file(max_cases)
        advice = "; --max-cases raises that" if unbounded else ""
        raise GridfuzzError(f"a file holds from 1 to {cases_per_file:,} cases, not {count:,}{advice}")

    def block(index: int, wanted: int) -> Batch:
        rng = keyed_rng(seed, family or "all", index)
        batch = families.draw(family, rng, wanted) if family else families.sample(rng, wanted, evenness=1)
        if len(batch) < wanted:
            batch = families.sample(rng, wanted) if not family else batch
        if len(batch) < wanted or not batch.conforms().all():
            raise ProblemError(f"{family or 'the families'} did not make {wanted:,} legal cases")
        return batch

    size = families.cases_per_batch
    blocks = (block(index, min(size, count - start)) for index, start in enumerate(range(0, count, size)))
    batches: Iterator[Batch] = chain([next(blocks)], blocks)
    return file_pieces(fmt, count, _within_totals(batches, filler, count) if fmt.total else batches)


def _within_totals(batches: Iterator[Batch], filler: Batch, count: int) -> Iterator[Batch]:
    """A case that would leave no room for the rest gives way to the filler."""
    least = shares_of_totals(filler)[0]
    spare = room_in_totals(filler[:0]) - count * least
    for batch in batches:
        too_large = []
        for index, more in enumerate(shares_of_totals(batch) - least):
            if (more <= spare).all():
                spare = spare - more
            else:
                too_large.append(index)
        yield batch.replaced(np.array(too_large, np.int64), filler.repeated(len(too_large)))
