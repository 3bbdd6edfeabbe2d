"""How soon the zoo's faults are found, and how small they are made."""

import time
from collections.abc import Iterator
from dataclasses import replace
from itertools import count

from ..failure.isolation import isolate
from ..generators.families import keyed_rng
from ..hunt.check import check, make_judge, make_plan, replay
from ..hunt.report import Report, Verdict
from ..judging.judges import Judge
from ..model.batch import Batch
from ..programs.build import sanitizers
from ..store.corpus import Corpus
from ..store.zoo import Specimen, zoo
from .rows import Bench, Row, duration

UNIFORM_SECONDS = 2.0
SHRINK_SEEDS, SHRUNK_FAULTS = 8, 4


def first_failures(bench: Bench) -> Iterator[Row]:
    options = replace(bench.options, explain=False)
    plan = make_plan(bench.mix, options, print)
    for specimen in zoo(bench.problem):
        if specimen.verdict != Verdict.PASS:
            shipped = "searched board" in specimen.about
            chosen = make_plan(bench.mix, replace(options, corpus=Corpus(None)), print) if shipped else plan
            # A program that is only slow or unsafe is hunted to the end of the budget, so that is cut short.
            decisive = Verdict(specimen.verdict).severity >= Verdict.RUNTIME_ERROR.severity or shipped
            report = check(bench.mix, specimen.path, options if decisive else replace(options, seconds=1), chosen)
            if report.verdict is not Verdict.BUILD_ERROR:
                found = "not found" if report.passed else f"{report.cases:,} cases, {duration(report.seconds)}"
                baseline = f"uniform: {_uniform(bench, specimen)}"
                yield Row(specimen.path.name, found, baseline, specimen.verdict, report.verdict == specimen.verdict)


def shrinking(bench: Bench) -> Iterator[Row]:
    """From full-size failures of the rule faults in C and C++."""
    faults = [each for each in zoo(bench.problem) if each.misreading and each.path.suffix in (".c", ".cpp")]
    for specimen in faults[:SHRUNK_FAULTS]:
        judge = make_judge(bench.mix, specimen.path, bench.options)[0]
        options = replace(bench.options, sanitize=False)
        moments: dict[str, float] = {}

        def mark(stage: str, moments: dict[str, float] = moments) -> None:
            moments.setdefault("after the build" if moments else "building", time.monotonic())

        hunted = check(bench.mix, specimen.path, replace(bench.options, progress=mark))
        seconds = time.monotonic() - moments["after the build"]
        yield Row(f"{specimen.path.name}: build to report", duration(seconds), "", "≤ 3 s", seconds <= 3)
        starts = [case for seed in range(SHRINK_SEEDS) if (case := _full_size_failure(bench, judge, seed))]
        sizes = [_cells(bench, replay(bench.mix, specimen.path, options, [case], "bench")) for case in starts]
        smallest = min([*sizes, _cells(bench, hunted)])
        reached = f"{sizes.count(smallest)} of {len(sizes)} seeds reach {smallest} cells"
        yield Row(f"{specimen.path.name}: shrink", reached, "", "every seed", sizes.count(smallest) == len(sizes))


def _cells(bench: Bench, report: Report) -> int:
    return int(bench.problem.reader(str(report.input).encode(), "shrunk").whole().sizes.sum())


def _full_size_failure(bench: Bench, judge: Judge, seed: int) -> Batch | None:
    for index in range(20):
        cases = bench.mix.light_sample(keyed_rng(seed, "full size", index), 3000)
        cases = cases[cases.sizes >= 0.8 * bench.problem.format.largest_board]
        if len(cases) and (trial := judge.screen(cases)).broke and (alone := isolate(judge, trial)):
            return alone.cases
    return None


def _uniform(bench: Bench, specimen: Specimen) -> str:
    """The same batching and the same judge, with uniform boards in place of the plan."""
    judge, built = make_judge(bench.mix, specimen.path, bench.options)
    if specimen.verdict == Verdict.UNDEFINED_BEHAVIOUR and built.native:
        judge = replace(judge, runnable=sanitizers.build_sanitized(built.native), sanitized=True)
    started, cases = time.monotonic(), 0
    for index in count():
        size = min(
            judge.most << index, bench.mix.most_cases, int(0.3 / judge.slowdown / bench.mix.mean_work("uniform")) + 1
        )
        trial = judge.trial(bench.mix.draw("uniform", keyed_rng(bench.options.seed, "uniform", index), size))
        seconds = time.monotonic() - started
        if trial.broke or (trial.failed and size <= judge.most):
            return f"{cases + trial.suspect + 1:,} cases, {duration(seconds)}"
        cases += size
        if seconds > UNIFORM_SECONDS:
            break
    return f"not in {cases:,} cases, {duration(seconds)}"
