"""Whether verdicts and budgets hold: on many seeds, on a busy machine, and with a slow oracle."""

import time
from collections.abc import Iterator
from dataclasses import replace
from itertools import product

from ..hunt.check import check
from ..hunt.options import Options, silent
from ..judging.setup import ProblemSetup
from ..judging.solution import prepare
from ..judging.verdict import Verdict
from ..model.batch import Batch
from ..model.case import Case
from ..programs.build.sanitizers import build_sanitized
from ..programs.run.workers import Workers
from ..store.corpus import Corpus
from ..store.zoo import ZooProgram, zoo
from .rows import Bench, Figure, duration

SEEDS, BUDGETS = range(1, 6), (2, 10)
# On a busy machine, so many checks run at once for each core, and each has a worker for every core.
CHECKS_PER_BUSY_CORE = 2
SLOW_ORACLE_SECONDS = 0.05


def verdicts(bench: Bench) -> Iterator[Figure]:
    """With no corpus, which holds the zoo's witnesses, except for a fault that needs a searched board."""
    cores = bench.options.jobs
    for busy, seconds in product((False, True), BUDGETS) if zoo(bench.problem) else ():
        options = replace(bench.options, seconds=seconds, jobs=cores if busy else 1, explain=False, progress=silent)
        runs = list(product(zoo(bench.problem), SEEDS))
        with Workers(CHECKS_PER_BUSY_CORE * cores if busy else cores, (bench.setup, options)) as workers:
            got = [future.result() for future in [workers.submit(_verdict, *run) for run in runs]]
        what = f"{seconds} s, {'busy cores' if busy else 'one core each'}"
        results = [
            (*run, verdict) for run, verdict in zip(runs, got, strict=True) if verdict is not Verdict.BUILD_ERROR
        ]
        for zoo_program, seed, verdict in results:
            if verdict != zoo_program.verdict:
                yield Figure(f"{what}: {zoo_program.path.name}, seed {seed}", verdict, "", zoo_program.verdict, False)
        faults = [verdict == each.verdict for each, _, verdict in results if each.verdict != Verdict.PASS]
        accused = [verdict is not Verdict.PASS for each, _, verdict in results if each.verdict == Verdict.PASS]
        measured = f"{sum(faults)} of {len(faults)} faults; {sum(accused)} of {len(accused)} accused"
        yield Figure(what, measured, "", "every fault, none accused", all(faults) and not any(accused))


def budget(bench: Bench) -> Iterator[Figure]:
    """The problem with nothing but its Format and an oracle that sleeps on each case."""
    if bench.textbook is None:
        return
    problem, quick = bench.problem, ProblemSetup(bench.problem, forked=False, sandbox=False).oracle
    quick.ask(bench.setup.families.lightest)

    def slow(case: Case) -> str:
        time.sleep(SLOW_ORACLE_SECONDS)
        return str(quick.answers(Batch.of(problem.format, [case])).array()[0])

    bare = replace(problem, oracle=slow, solver=None, families=(), textbook=None)
    if native := prepare(bench.setup, bench.textbook, bench.options.terms).built.native:
        build_sanitized(native)
    for seconds in BUDGETS:
        started = time.monotonic()
        report = check(ProblemSetup(bare, sandbox=False), bench.textbook, replace(bench.options, seconds=seconds))
        past = time.monotonic() - started - seconds
        what = f"past --seconds {seconds}, oracle of {duration(SLOW_ORACLE_SECONDS)}"
        yield Figure(what, f"{duration(past)}, {report.cases} cases", "", "≤ 3 s, a pass", past <= 3 and report.passed)


def _verdict(context: tuple[ProblemSetup, Options], zoo_program: ZooProgram, seed: int) -> Verdict:
    """The declared one, if it is among the findings: memory that is used after it is freed may also crash."""
    setup, options = context
    corpus = Corpus(None, fresh=not zoo_program.needs_searched_board)
    report = check(setup, zoo_program.path, replace(options, seed=seed, corpus=corpus))
    return next((each.verdict for each in report.findings if each.verdict == zoo_program.verdict), report.verdict)
