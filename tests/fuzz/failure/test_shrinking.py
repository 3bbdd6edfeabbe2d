import time
from dataclasses import replace
from pathlib import Path

import pytest
from helpers import ZOO, maze, maze_program, setup_of

import gridfuzz
from gridfuzz import Batched
from gridfuzz.failure.isolation import isolate
from gridfuzz.failure.shrinking import Shrinker
from gridfuzz.generators.families import keyed_rng
from gridfuzz.generators.reductions import MOVES, complexity, proposals
from gridfuzz.hunt.check import replay
from gridfuzz.hunt.options import Options
from gridfuzz.judging.setup import ProblemSetup
from gridfuzz.judging.solution import Terms, prepare
from gridfuzz.problems import load
from gridfuzz.problems.tempter.families import distance

QUICK = {"cases": 500_000, "seed": 1, "jobs": 1, "sanitize": False, "fresh": True}


@pytest.mark.long
@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize(
    ("source", "cells"),
    [("tempter/through_the_door.cpp", 6), ("tempter/start_unmarked.cpp", 6), ("curling/sizes_swapped.cpp", 6)],
)
def test_a_full_size_failure_shrinks_to_the_smallest_size(source, cells, seed):
    setup, options = setup_of(source.split("/")[0]), Options(sanitize=False)
    judge = prepare(setup, ZOO / source, options.terms).judge
    pool = setup.families.light_sample(keyed_rng(seed, "large"), 5000)
    large = isolate(judge, judge.screen(pool[pool.sizes >= 0.7 * setup.problem.format.layout.most_cells])).cases
    report = replay(setup, ZOO / source, options, [large], "test")
    smallest = setup.problem.reader(report.input.encode(), "shrunk").whole()
    assert smallest.sizes.tolist() == [cells]
    if smaller := setup.families.enumeration.count_up_to(cells - 1):
        assert judge.screen(setup.families.enumeration.boards(0, smaller)).passed
    for candidate in (each for move in MOVES for _, each in proposals(move, smallest)):
        if complexity(candidate) < complexity(smallest):
            assert judge.screen(candidate).passed


@pytest.mark.long
def test_a_fault_that_needs_an_earlier_case_shrinks_to_that_pair():
    report = gridfuzz.check("tempter", ZOO / "tempter/stale_cells.c", **QUICK)
    pair = load("tempter").reader(report.input.encode(), "pair").whole()
    assert pair.sizes.tolist() == [6, 6] and report.hint.startswith("right alone, wrong after this case")


def unsound():
    """Tempter, with a solver that wrongly prunes every detour of four steps or more."""
    right = load("tempter")
    wrong = Batched(lambda batch: right.solver.function(batch) & (batch.field("T") < distance(batch) + 4))
    return replace(right, solver=wrong)


def test_an_unsound_pruning_is_found_minimized_and_saved():
    report = gridfuzz.check(unsound(), cases=200_000, seed=1, jobs=1, fresh=True, corpus="kept")
    assert (report.verdict, report.expected, report.got) == ("disagreement", "YES\n", "NO\n")
    assert Path(report.saved).read_text() == report.input == "2 3 5\nSD.\n...\n0 0 0\n"


def test_a_right_solution_is_not_accused_when_our_solver_is_wrong():
    report = gridfuzz.check(unsound(), ZOO / "tempter/textbook.cpp", **QUICK)
    assert report.verdict == "disagreement" and not report.verdict.is_fault


def test_the_real_solver_passes_with_hypothesis_among_the_sources():
    report = gridfuzz.check("tempter", cases=2000, seed=1, jobs=1, fresh=True)
    assert report.passed and report.coverage.families["hypothesis"] == 100


def test_a_slow_oracle_does_not_keep_the_shrinker_from_small_boards():
    setup = ProblemSetup(maze(lambda steps, case: time.sleep(0.4 * (case.height > 9)) or steps), sandbox=False)
    judge = prepare(setup, maze_program("wrong.c", "steps + (rows * cols == 2 || rows * cols == 400)"), Terms()).judge
    start = setup.problem.reader(("20 20\nSG" + "." * 18 + ("\n" + "." * 20) * 19 + "\n0 0\n").encode(), "f").whole()
    assert Shrinker(judge, judge.trial(start), seconds=8).shrink().cases.sizes.tolist() == [2]
