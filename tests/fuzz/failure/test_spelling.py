"""A mistake in how a problem file spells its answers points at that file."""

from dataclasses import replace

import pytest
from helpers import MAZE_SOLVER, checked, maze, maze_program, write


def printing(line):
    return write("solution.c", MAZE_SOLVER.read_text().replace('printf("%d\\n", ANSWER)', f"printf({line})"))


def misnamed():
    return maze(format=replace(maze().format, output="Case {n}: {answer}"))


def thirds():
    return maze(lambda steps, _: steps / 3)


@pytest.mark.parametrize(
    ("problem", "line", "cause"),
    [
        (thirds, '"%.2f\\n", steps / 3.0', "maze.py: the oracle returns floats"),
        (lambda: maze(lambda steps, _: float(steps)), '"%d\\n", steps', "maze.py: the oracle returns floats"),
        (lambda: maze(lambda steps, _: [(0, steps)]), '"0 %d\\n", steps', "maze.py: the oracle returns a list"),
        (misnamed, '"Case %d: %d\\n", number, steps', "maze.py: output= holds {n}"),
        (
            lambda: replace(maze(), oracle=maze_program("talks.c", 'printf("rows is %d\\n", rows) * 0 + steps')),
            '"%d\\n", steps',
            "talks.c: the oracle prints 'rows is ",
        ),
    ],
)
def test_a_right_solution_is_not_blamed(problem, line, cause):
    report = checked(printing(line), problem(), cases=50)
    assert (report.verdict, report.findings) == ("disagreement", []) and cause in report.hint


@pytest.mark.parametrize(
    ("problem", "line"),
    [
        (thirds, '"%.2f\\n", steps / 4.0'),
        (lambda: maze(lambda steps, _: [(0, steps)]), '"(0, %d)\\n", steps + 1'),
    ],
)
def test_a_wrong_solution_still_is(problem, line):
    assert checked(printing(line), problem(), cases=50).verdict == "wrong-answer"
