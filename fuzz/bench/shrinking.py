"""How small the zoo's faults are made, and how soon."""

import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from ..core.arrays import Array
from ..failure.isolation import isolate
from ..generators import fields
from ..generators.drawing import Style
from ..generators.families import keyed_rng
from ..generators.reductions import complexity
from ..hunt.check import check, replay
from ..judging.judges import CHECKED_OUTPUT, Judge, ProgramJudge
from ..judging.solution import prepare
from ..judging.verdict import Verdict
from ..model.batch import Batch
from ..model.layout import Layout
from ..model.writing import render
from ..store.corpus import Corpus
from ..store.zoo import ZooProgram, zoo
from .rows import Bench, Figure, duration

SHRINK_SEEDS, SHRUNK_FAULTS = 8, 4
ENUMERATED_AT_ONCE = 50_000
# A failure is full-size with this share of the most cells. So many draws are spent on finding one for each seed.
FULL_SIZE, DRAWS = 0.8, 300


def shrinking(bench: Bench) -> Iterator[Figure]:
    """From full-size failures of the wrong answers in C and C++; where there are many, of the faults in the rules."""
    wrong = [each for each in zoo(bench.problem) if each.verdict == Verdict.WRONG_ANSWER and ".c" in each.path.suffix]
    faults = [each for each in wrong if each.misreading] if len(wrong) > SHRUNK_FAULTS else wrong
    for zoo_program in faults[:SHRUNK_FAULTS]:
        yield _time_to_report(bench, zoo_program)
        yield _from_full_size(bench, zoo_program)


def seconds_to_report(bench: Bench, program: Path) -> dict[str, float]:
    """From the start of each stage of a check, in their order. The first is the build. `why` is measured apart."""
    moments: dict[str, float] = {}

    def mark(doing: str) -> None:
        moments.setdefault(doing, time.monotonic())

    check(bench.setup, program, replace(bench.options, progress=mark, why=False, corpus=Corpus(None, fresh=True)))
    ended = time.monotonic()
    return {stage: ended - moment for stage, moment in moments.items()}


def _time_to_report(bench: Bench, zoo_program: ZooProgram) -> Figure:
    seconds, target = [*seconds_to_report(bench, zoo_program.path).values()][1], bool(bench.problem.solver)
    return Figure(
        f"{zoo_program.path.name}: build to report",
        duration(seconds),
        "",
        "≤ 3 s" if target else "",
        seconds <= 3 if target else None,
    )


def _from_full_size(bench: Bench, zoo_program: ZooProgram) -> Figure:
    judge = prepare(bench.setup, zoo_program.path, bench.options.terms).judge
    options = replace(bench.options, sanitize=False)
    what, layout = f"{zoo_program.path.name}: shrink", bench.problem.format.layout
    starts = [case for seed in range(SHRINK_SEEDS) if (case := _full_size_failure(bench, judge, seed))]
    if not starts:
        return Figure(what, "no full-size failure was met")
    reports = [replay(bench.setup, zoo_program.path, options, [case], "bench") for case in starts]
    ends = [_size(bench.problem.reader(str(report.input).encode(), "shrunk").whole()) for report in reports]
    unit = "cells" if layout.sizes else "cells that are not plain"
    if (smallest := _smallest_failing_size(bench, judge, min(ends))) is None:
        return Figure(what, f"{min(ends)} to {max(ends)} {unit}", "past the enumeration")
    reached = ends.count(smallest)
    measured = f"{reached} of {len(ends)} seeds reach it"
    return Figure(what, measured, f"by enumeration {smallest} {unit}", "every seed", reached == SHRINK_SEEDS)


def _size(cases: Batch) -> int:
    """Where all cases have one size, what is left to make smaller."""
    return int(cases.sizes.sum()) if cases.layout.sizes else complexity(cases).marked


def _smallest_failing_size(bench: Bench, judge: Judge, known: int) -> int | None:
    """Every case in turn, smallest first, up to the size at which a failure is known."""
    for cases in _in_order(bench):
        for file in bench.setup.families.legal_ones(cases).chunks(len(cases) if judge.batching else 1):
            if _size(file[0]) >= known:
                return known
            if (trial := judge.trial(file, judge.time.ample)).failed:
                return min(_size(trial.cases[trial.suspect]), known)
    return None


def _in_order(bench: Bench) -> Iterator[Batch]:
    boards, layout = bench.setup.families.enumeration, bench.problem.format.layout
    for marked in [None] if layout.sizes else range(layout.most_cells + 1):
        for start in range(0, len(boards), ENUMERATED_AT_ONCE):
            cases = boards.boards(start, start + ENUMERATED_AT_ONCE)
            if marked is not None:
                cases = cases[np.sum(cases.grid != layout.tables[0].plainest(cases), axis=(1, 2)) == marked]
            yield from filter(len, [cases])


def _full_size(bench: Bench, rng: np.random.Generator, largest: bool) -> Batch:
    families, paint = bench.setup.families, ("varied", "mazes", "sparse")[rng.integers(3)]
    style = Style(fields.largest if largest else _nearly_largest, paint)
    return families.admitted(style(bench.problem.format, rng, min(families.cases_per_batch, 20)), rng)


def _nearly_largest(layout: Layout, rng: np.random.Generator, count: int) -> Array:
    """Some faults cannot show at the very largest size."""
    headers = fields.uniform(layout, rng, 200 * count)
    large = headers[layout.cells(headers) >= FULL_SIZE * layout.most_cells]
    return np.concatenate([large, fields.largest(layout, rng, count)])[:count]


def _full_size_failure(bench: Bench, judge: Judge, seed: int) -> Batch | None:
    families, wanted = bench.setup.families, FULL_SIZE * bench.problem.format.layout.most_cells
    right = (
        prepare(bench.setup, bench.textbook, bench.options.terms).judge
        if bench.textbook and not judge.batching
        else None
    )
    for index in range(DRAWS):
        rng = keyed_rng(seed, "full size", index)
        cases = families.light_sample(rng, 3000) if bench.problem.textbook else _full_size(bench, rng, index < 10)
        cases = cases[cases.sizes >= wanted]
        for file in cases.chunks(max(len(cases), 1) if judge.batching else 1):
            # On one large case a right program is far quicker to ask than a plain oracle.
            if right and _output(right, file) == _output(judge, file):
                continue
            if (trial := judge.screen(file)).failed and (alone := isolate(judge, trial)):
                return alone.cases
    return None


def _output(judge: Judge, case: Batch) -> bytes:
    assert isinstance(judge, ProgramJudge)
    return judge.runnable.run(render(case), judge.caps(judge.time.ample, CHECKED_OUTPUT, roomy=True)).output
