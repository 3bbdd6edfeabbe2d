"""How soon the zoo's faults are found, and how small they are made."""

import time
from collections.abc import Iterator
from dataclasses import replace
from itertools import count

from ..failure.isolation import isolate
from ..generators.families import keyed_rng
from ..hunt.check import check, replay
from ..hunt.plan import make_plan
from ..hunt.report import Report
from ..judging.entrant import enter
from ..judging.judges import Judge
from ..judging.verdict import Verdict
from ..model.batch import Batch
from ..programs.build import sanitizers
from ..store.corpus import Corpus
from ..store.zoo import Specimen, zoo
from .rows import Bench, Row, duration

UNIFORM_SECONDS = 2.0
SHRINK_SEEDS, SHRUNK_FAULTS = 8, 4
ENUMERATED_AT_ONCE = 50_000


def first_failures(bench: Bench) -> Iterator[Row]:
    options = replace(bench.options, explain=False)
    plan = make_plan(bench.kit, options, print)
    for specimen in zoo(bench.problem):
        if specimen.verdict != Verdict.PASS:
            shipped = specimen.needs_searched_board
            chosen = make_plan(bench.kit, replace(options, corpus=Corpus(None)), print) if shipped else plan
            # A program that is only slow or unsafe is hunted to the end of the budget, so that is cut short.
            ends = Verdict(specimen.verdict).ends_hunt or shipped
            report = check(bench.kit, specimen.path, options if ends else replace(options, seconds=1), chosen)
            if report.verdict is not Verdict.BUILD_ERROR:
                found = "not found" if report.passed else f"{report.cases:,} cases, {duration(report.seconds)}"
                baseline = f"uniform: {_uniform(bench, specimen)}"
                yield Row(specimen.path.name, found, baseline, specimen.verdict, report.verdict == specimen.verdict)


def shrinking(bench: Bench) -> Iterator[Row]:
    """From full-size failures of the rule faults in C and C++."""
    faults = [each for each in zoo(bench.problem) if each.misreading and each.path.suffix in (".c", ".cpp")]
    for specimen in faults[:SHRUNK_FAULTS]:
        judge = enter(bench.kit, specimen.path, bench.options.terms).judge
        options = replace(bench.options, sanitize=False)
        moments: dict[str, float] = {}

        def mark(stage: str, moments: dict[str, float] = moments) -> None:
            moments.setdefault("after the build" if moments else "building", time.monotonic())

        check(bench.kit, specimen.path, replace(bench.options, progress=mark))
        seconds = time.monotonic() - moments["after the build"]
        yield Row(f"{specimen.path.name}: build to report", duration(seconds), "", "≤ 3 s", seconds <= 3)
        starts = [case for seed in range(SHRINK_SEEDS) if (case := _full_size_failure(bench, judge, seed))]
        sizes = [_cells(bench, replay(bench.kit, specimen.path, options, [case], "bench")) for case in starts]
        if (smallest := _smallest_failing_size(bench, judge)) is None:
            yield Row(f"{specimen.path.name}: shrink", f"{min(sizes)} to {max(sizes)} cells", "past the enumeration")
            continue
        reached = f"{sizes.count(smallest)} of {len(sizes)} seeds reach it"
        baseline = f"by enumeration {smallest} cells"
        yield Row(f"{specimen.path.name}: shrink", reached, baseline, "every seed", sizes.count(smallest) == len(sizes))


def _smallest_failing_size(bench: Bench, judge: Judge) -> int | None:
    """Every board in turn, smallest first, which owes nothing to the shrinker."""
    boards = bench.kit.families.enumeration
    for start in range(0, len(boards), ENUMERATED_AT_ONCE):
        trial = judge.trial(boards.boards(start, start + ENUMERATED_AT_ONCE), judge.time.ample)
        if trial.failed:
            return int(trial.cases.sizes[trial.suspect])
    return None


def _cells(bench: Bench, report: Report) -> int:
    return int(bench.problem.reader(str(report.input).encode(), "shrunk").whole().sizes.sum())


def _full_size_failure(bench: Bench, judge: Judge, seed: int) -> Batch | None:
    for index in range(20):
        cases = bench.kit.families.light_sample(keyed_rng(seed, "full size", index), 3000)
        cases = cases[cases.sizes >= 0.8 * bench.problem.format.layout.most_cells]
        if len(cases) and (trial := judge.screen(cases)).failed and (alone := isolate(judge, trial)):
            return alone.cases
    return None


def _uniform(bench: Bench, specimen: Specimen) -> str:
    """The same batching and the same judge, with uniform boards in place of the plan."""
    entrant = enter(bench.kit, specimen.path, bench.options.terms)
    judge, built = entrant.judge, entrant.built
    if specimen.verdict == Verdict.UNDEFINED_BEHAVIOUR and built.native:
        judge = judge.under_sanitizers(sanitizers.build_sanitized(built.native))
    started, cases = time.monotonic(), 0
    for index in count():
        size = min(
            judge.cases_per_file << index,
            bench.kit.families.cases_per_batch,
            int(0.3 / judge.time.slowdown / bench.kit.families.mean_work("uniform")) + 1,
        )
        trial = judge.trial(bench.kit.families.draw("uniform", keyed_rng(bench.options.seed, "uniform", index), size))
        seconds = time.monotonic() - started
        if trial.failed or (trial.timed_out and size <= judge.cases_per_file):
            return f"{cases + trial.suspect + 1:,} cases, {duration(seconds)}"
        cases += size
        if seconds > UNIFORM_SECONDS:
            break
    return f"not in {cases:,} cases, {duration(seconds)}"
