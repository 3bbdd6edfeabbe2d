"""The fast solver: against textbook C++, without each pruning, and against its oracle."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from ..generators.families import keyed_rng
from ..generators.symmetry import SYMMETRIES, turned
from ..judging.judges import Judge
from ..judging.setup import ProblemSetup
from ..judging.solution import prepare
from ..model.batch import Batch
from ..problems import solver_switches
from ..programs.run.workers import Workers
from ..store.corpus import Corpus
from .rows import Bench, Figure, best_seconds, duration

SPEEDUP_TARGETS = {"tempter": 500, "curling": 50}
AGREEMENT_CELLS, AGREEMENT_CASES, AGREEMENT_BLOCK = 12, 1_000_000, 5000


def solver(bench: Bench) -> Iterator[Figure]:
    hard, own_worst = _candidates(bench, "nodes", "nodes-unsolvable"), _candidates(bench, "solver-nodes")
    if not (bench.textbook and hard and own_worst):
        return
    judge = prepare(bench.setup, bench.textbook, bench.options.terms).judge
    boards = Batch.join([turned(hard, turn) for turn in range(SYMMETRIES)]).distinct()
    boards = boards[np.argsort(-bench.setup.costs.search_seconds(boards), kind="stable")[:20]]
    ours, theirs = _side_by_side(judge, [boards], [boards])
    target = SPEEDUP_TARGETS.get(bench.problem.name)
    yield Figure(
        f"solver on {len(boards)} hard boards",
        f"{duration(ours)}, {theirs / ours:,.0f}× faster",
        f"C++ {duration(theirs)}",
        f"≥ {target}×" if target else "",
        theirs / ours >= target if target else None,
    )
    ours, theirs = _side_by_side(judge, list(own_worst.chunks(1)), [boards[0]])
    measured = f"{duration(ours)}, {theirs / ours:,.0f}× faster"
    yield Figure("solver's worst board, C++'s worst", measured, f"C++ {duration(theirs)}", "≥ 10×", theirs / ours >= 10)


def prunings(bench: Bench) -> Iterator[Figure]:
    hard = _candidates(bench, "nodes", "nodes-unsolvable", "solver-nodes")
    if not hard:
        return
    switches, search = solver_switches(bench.problem)
    boards = Batch.join([hard, bench.setup.families.sample(keyed_rng(0, "bench"), 2000, evenness=1)])
    for name, bit in {"": 0, **switches}.items():
        seconds = best_seconds(partial(search, boards, bit), repeats=1)
        what = f"without {name}" if name else f"all prunings, {len(boards):,} boards"
        yield Figure(what, f"{int(search(boards, bit)[1].sum()):,} nodes, {duration(seconds)}")


def agreement(bench: Bench) -> Iterator[Figure]:
    if bench.problem.solver is None:
        return
    small = bench.setup.families.enumeration.count_up_to(AGREEMENT_CELLS)
    with Workers(bench.options.jobs, bench.setup) as workers:
        for what, job, total in (
            (f"every board of up to {AGREEMENT_CELLS} cells", _differences_when_small, small),
            ("family cases", _differences_in_families, AGREEMENT_CASES),
        ):
            starts = range(0, total, AGREEMENT_BLOCK)
            futures = [workers.submit(job, start, min(start + AGREEMENT_BLOCK, total)) for start in starts]
            differences = sum(future.result() for future in futures)
            yield Figure(f"solver and oracle, {what}", f"{differences} of {total:,} differ", "", "0", not differences)


def _differences(setup: ProblemSetup, cases: Batch) -> int:
    cases = cases[setup.problem.legal_mask(cases)]
    return int((setup.oracle.answers(cases).array() != setup.oracle.answers(cases, own=True).array()).sum())


def _differences_when_small(setup: ProblemSetup, start: int, stop: int) -> int:
    return _differences(setup, setup.families.enumeration.boards(start, stop))


def _differences_in_families(setup: ProblemSetup, start: int, stop: int) -> int:
    return _differences(setup, setup.families.sample(keyed_rng(0, "agreement", start), stop - start, evenness=0.1))


def _candidates(bench: Bench, *goals: str) -> Batch | None:
    stored = Corpus(None).load(bench.problem, print)
    found = [cases for entry, cases in stored if entry.record.get("goal") in goals]
    return Batch.join(found) if found else None


def _side_by_side(judge: Judge, ours: list[Batch], theirs: list[Batch]) -> tuple[float, float]:
    """Each side's time on its slowest batch, without the start of a process. Turns alternate, as noise drifts."""
    turns = [
        (
            max(best_seconds(partial(judge.setup.oracle.answers, boards), repeats=2) for boards in ours),
            max(judge.trial(boards, 120).run.seconds for boards in theirs) - judge.time.startup,
        )
        for _ in range(4)
    ]
    return min(turn[0] for turn in turns), min(turn[1] for turn in turns)
