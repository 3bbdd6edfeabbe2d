"""One legal file of generated cases, in pieces, so that its size does not matter."""

from collections.abc import Iterator

from ..model.batch import Batch
from ..model.errors import GridfuzzError, ProblemError
from ..model.writing import ending, opening, render_cases
from .families import Families, keyed_rng

DEFAULT_CASES = 10


def legal_file(
    families: Families, family: str | None, cases: int | None, seed: int, max_cases: int | None
) -> Iterator[bytes]:
    """Refuses at once, before the first piece is asked for."""
    fmt = families.problem.format
    cases_per_file = fmt.cases_per_file(max_cases)
    cases = min(DEFAULT_CASES, cases_per_file) if cases is None else cases
    if not 1 <= cases <= cases_per_file:
        advice = "; --max-cases raises that" if fmt.max_cases is None and fmt.cases != "one" else ""
        raise GridfuzzError(f"a file holds from 1 to {cases_per_file:,} cases, not {cases:,}{advice}")

    def block(index: int, count: int) -> Batch:
        rng = keyed_rng(seed, family or "all", index)
        batch = families.draw(family, rng, count) if family else families.sample(rng, count, evenness=1)
        if len(batch) < count:
            batch = families.sample(rng, count) if not family else batch
        if len(batch) < count or not batch.conforms().all():
            raise ProblemError(f"{family or 'the families'} did not make {count:,} legal cases")
        return batch

    def pieces(first: Batch) -> Iterator[bytes]:
        yield opening(fmt, cases) + render_cases(first)
        for index, start in enumerate(range(len(first), cases, families.cases_per_batch), 1):
            yield render_cases(block(index, min(families.cases_per_batch, cases - start)))
        yield ending(fmt)

    return pieces(block(0, min(cases, families.cases_per_batch)))
