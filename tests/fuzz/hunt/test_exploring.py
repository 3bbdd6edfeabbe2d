"""A problem with only bounds and an oracle: faults that show on large or special boards alone."""

from dataclasses import replace
from itertools import islice

import pytest
from helpers import MAZE_SOLVER, checked, maze, maze_program, write

from gridfuzz import Format, Problem
from gridfuzz.hunt.options import Options
from gridfuzz.hunt.plan import make_plan
from gridfuzz.judging.setup import ProblemSetup

LARGE = Format(header={"R": (1, 600), "C": (1, 600)}, rows="R", cols="C", cells="#.")
COUNTING = Problem(name="floor", format=LARGE, oracle=lambda case: "".join(case.grid).count("."))
FLOOR = """#include <stdio.h>
int main(void) {
    short floor = 0;
    for (int cell; (cell = getchar()) != EOF;) floor += cell == '.';
    printf("%d\\n", floor);
}
"""


@pytest.mark.long
def test_a_route_far_longer_than_random_boards_have_is_found_and_shrunk_to_its_threshold():
    problem = maze(format=replace(maze().format, cases="one", terminator=""), sample="")
    report = checked(maze_program("mine.c", "steps < 190 ? steps : -1"), problem, cases=20_000, shrink_seconds=3)
    assert report.verdict == "wrong-answer" and 190 <= int(report.expected) <= 195


@pytest.mark.long
def test_a_count_in_a_narrow_type_is_shrunk_to_near_where_it_overflows():
    report = checked(write("mine.c", FLOOR), COUNTING, cases=20_000)
    assert report.verdict == "wrong-answer" and "#" not in report.input
    assert 2**15 <= int(report.expected) <= 1.02 * 2**15


def test_with_one_case_a_file_a_program_that_is_slow_to_start_gets_short_tasks():
    plan = make_plan(ProblemSetup(COUNTING, sandbox=False), Options(seed=1), print)
    quick, slow = (max(sum(b.count for b in task.blocks) for task in islice(plan.tasks(w), 200)) for w in (0, 0.02))
    assert slow <= 4 and quick > 50


@pytest.mark.long
def test_feedback_repeats_on_any_number_of_workers():
    one, two = (checked(MAZE_SOLVER, maze(), cases=6000, jobs=jobs).coverage for jobs in (1, 2))
    assert one.families == two.families and one.answers == two.answers and one.families["feedback"]
