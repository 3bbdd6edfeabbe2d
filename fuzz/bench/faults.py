"""How soon the zoo's faults are found, and whether its right programs pass."""

import time
from collections.abc import Iterator
from dataclasses import replace
from itertools import count

from ..generators.families import keyed_rng
from ..hunt.check import check
from ..hunt.plan import make_plan
from ..judging.entrant import enter
from ..judging.judges import Judge
from ..judging.verdict import Verdict
from ..programs.build import sanitizers
from ..store.corpus import Corpus
from ..store.zoo import Specimen, zoo
from .rows import Bench, Row, duration

UNIFORM_SECONDS = 2.0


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


def accusations(bench: Bench) -> Iterator[Row]:
    """Each right program, in a check with every default."""
    for specimen in zoo(bench.problem):
        if specimen.verdict == Verdict.PASS:
            report = check(bench.kit, specimen.path, bench.options)
            if report.verdict is not Verdict.BUILD_ERROR:
                yield Row(specimen.path.name, f"{report.verdict}, {report.cases:,} cases", "", "pass", report.passed)


def _uniform(bench: Bench, specimen: Specimen) -> str:
    entrant = enter(bench.kit, specimen.path, bench.options.terms)
    judge, built = entrant.judge, entrant.built
    if specimen.verdict == Verdict.UNDEFINED_BEHAVIOUR and built.native:
        judge = judge.under_sanitizers(sanitizers.build_sanitized(built.native))
    return uniform_hunt(bench, judge, UNIFORM_SECONDS)


def uniform_hunt(bench: Bench, judge: Judge, budget: float) -> str:
    """The same batching and the same judge, with uniform boards in place of the plan."""
    started, cases = time.monotonic(), 0
    for index in count():
        size = min(
            judge.cases_per_file << index,
            bench.kit.families.cases_per_batch,
            int(0.3 / judge.time.slowdown / bench.kit.families.mean_work("uniform")) + 1,
        )
        size = size if judge.batching else 1
        trial = judge.trial(bench.kit.families.draw("uniform", keyed_rng(bench.options.seed, "uniform", index), size))
        seconds = time.monotonic() - started
        if trial.failed or (trial.timed_out and size <= judge.cases_per_file):
            return f"{cases + trial.suspect + 1:,} cases, {duration(seconds)}"
        cases += size
        if seconds > budget:
            break
    return f"not in {cases:,} cases, {duration(seconds)}"
