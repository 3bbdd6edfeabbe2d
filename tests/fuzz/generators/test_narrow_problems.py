"""Cases for a problem whose `legal` refuses nearly all, and for one that --where has narrowed."""

import json

import numpy as np
import pytest
from helpers import MAZE_SOLVER, ZOO, checked, gridfuzz, maze, maze_program

import gridfuzz as api
from gridfuzz import Format, Problem
from gridfuzz.generators.families import keyed_rng
from gridfuzz.generators.generic import uniform
from gridfuzz.judging.setup import ProblemSetup
from gridfuzz.problems import load

SIDES = {"R": (6, 40), "C": (6, 40)}


def one_winding_cave(case):
    """The floor is connected, and a third of the cells or more are walls."""
    floor = {(row, col) for row, line in enumerate(case.grid) for col, cell in enumerate(line) if cell == "."}
    if not 0 < len(floor) <= 2 / 3 * case.height * case.width:
        return False
    reached = [floor.pop()]
    for cell in reached:
        reached += (found := floor.intersection(case.neighbours(*cell)))
        floor -= found
    return not floor and len(reached) >= case.height + case.width


def test_a_legal_that_refuses_nearly_all_still_gets_varied_cases_of_all_sizes():
    fmt = Format(header=SIDES, rows="R", cols="C", cells=".#", cases="eof")
    problem = Problem(name="p", format=fmt, oracle=lambda case: 0, legal=one_winding_cave)
    assert problem.legal_mask(uniform(fmt, keyed_rng(0, ""), 4000)).mean() <= 0.001
    families = ProblemSetup(problem, sandbox=False).families
    cases = families.draw("uniform", keyed_rng(1, ""), 100)
    assert problem.legal_mask(cases).all() and len(cases.distinct()) >= 98 and families.refused >= 100
    assert np.histogram(cases.sizes, [36, 200, 400, 800, 1601])[0].min() >= 8
    assert families.draw("largest_boards", keyed_rng(1, ""), 4).sizes.max() == 1600


@pytest.mark.long
def test_a_check_says_how_many_cases_were_refused_and_repeats_on_any_number_of_workers():
    problem = maze(legal=lambda case: maze_oracle(case) > 2)
    maze_oracle = maze().oracle
    one, two = (checked(MAZE_SOLVER, problem, cases=300, jobs=jobs, explain=False).coverage for jobs in (1, 2))
    assert one.refused > 100 and (one.refused, one.answers) == (two.refused, two.answers) and "1" not in one.answers


@pytest.mark.parametrize("where", ["R == 17 and C == 3", "R + C == 21", "R * C <= 6", "R % 2 == 1 and C > R"])
def test_where_narrows_every_family(where):
    problem = load(maze(), where)
    cases = ProblemSetup(problem, sandbox=False).families.sample(keyed_rng(0, ""), 200, evenness=1)
    assert len(cases) == 200 and all(eval(where, dict(case.header)) for case in cases.cases())


@pytest.mark.long
def test_where_holds_for_the_sample_the_corpus_and_shrinking():
    solution = maze_program("wrong.c", "rows < 3 ? 0 : steps + (cols > 4)")
    settings = {"cases": 500, "seed": 1, "jobs": 1, "sanitize": False, "corpus": "kept"}
    assert api.check(maze(), solution, **settings).input == "1 2\nSG\n0 0\n"
    assert api.check(maze(), solution, where="R >= 3 and C <= 4", **settings).passed
    assert api.check(maze(), solution, where="R >= 4", **settings).input.startswith("4 5\n")


@pytest.mark.long
def test_where_narrows_a_problem_with_families_of_its_own_in_every_command():
    where = ("--where", "N == 3 and T == 5")
    made = gridfuzz("gen", "tempter", *where, "--family", "planted_path").out
    assert {line[::4] for line in made.splitlines() if " " in line} == {"35", "00"}
    report = json.loads(
        gridfuzz(
            "check", "tempter", ZOO / "tempter/no_parity.cpp", *where, "--cases", 50, "--no-sanitize", "--json"
        ).out
    )
    assert report["verdict"] == "pass"
    assert json.loads(gridfuzz("harden", "tempter", *where, "--seconds", 0.3, "--json").out)["input"][:5:4] == "35"
    run = gridfuzz("gen", "tempter", "--where", "K > 1")
    assert run.returncode == 2 and "names K, which is not a header field (N, M, T)" in run.err
