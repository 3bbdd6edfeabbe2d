"""A program written against a released API keeps working."""

import inspect
from pathlib import Path

import numpy as np
import pytest

import gridfuzz

EVERY_FIELD = Path(__file__).with_name("stored") / "every_field.py"
# What may be given by position, in order; and after the star, what is given by name.
SIGNATURES = {
    "check": "problem solution *",
    "shrink": "problem solution text name *",
    "generate": "problem * family cases seed max_cases",
    "solve": "problem text * oracle",
    "case_strategy": "problem * max_side",
    "file_strategy": "problem * max_side max_cases",
    "Batch": "format header grid *",
    "Batched": "function *",
    "Case": "grid header *",
    "Command": "line *",
    "Family": "name make about hard *",
    "Goal": "name score about sketches *",
    "Misreading": "name says solver *",
    "Step": "to says clears crumbles *",
    "Report": "problem solution seed verdict cases seconds coverage notes input expected got hint saved interrupted *",
    "Format": "* header rows cols cells counts spaced cases terminator max_cases words output",
    "Problem": "* name format oracle title statement sample time_limit memory_limit legal solver route families goals "
    "misreadings symmetric",
}


@pytest.mark.parametrize("name", SIGNATURES)
def test_arguments_keep_their_names_and_places(name):
    assert name in gridfuzz.__all__
    by_position, by_name = (words.split() for words in SIGNATURES[name].split("*"))
    parameters = inspect.signature(getattr(gridfuzz, name)).parameters
    assert list(parameters)[: len(by_position)] == by_position
    assert set(by_name) <= set(parameters)
    added = [each for key, each in parameters.items() if key not in by_position + by_name]
    assert [each for each in added if each.default is each.empty and each.kind is not each.VAR_KEYWORD] == []


def test_verdicts_keep_their_names_and_values():
    values = "disagreement build-error wrong-answer runtime-error memory-limit time-limit undefined-behaviour pass"
    assert [gridfuzz.Verdict[value.upper().replace("-", "_")] for value in values.split()] == values.split()


def test_check_and_shrink_take_every_setting():
    said = []
    settings = {"seconds": 60, "cases": 200, "seed": 1, "jobs": 1, "time_limit": 1, "memory_limit": 64, "max_cases": 5}
    settings |= {"cflags": [], "sanitize": False, "sandbox": False, "gen_run": None, "corpus": "kept", "fresh": True}
    always_no = gridfuzz.Command("echo Case 1: NO")
    report = gridfuzz.check(EVERY_FIELD, always_no, progress=said.append, **settings)
    shrunk = gridfuzz.shrink(str(EVERY_FIELD), always_no, "2 3 4\nS . .\n# * G\n0 0 0\n", "mine.in", **settings)
    for each in (report, shrunk):
        assert (each.verdict, each.passed, each.problem, each.seed) == ("wrong-answer", False, "every-field", 1)
        assert (each.input, each.expected, each.got) == ("1 2 1\nS G\n0 0 0\n", "Case 1: YES\n", "Case 1: NO\n")
        assert Path(each.saved).read_text() == each.input == each.as_dict()["input"]
    assert said and all(isinstance(line, str) for line in said)


def test_bad_input_raises_the_public_error():
    with pytest.raises(gridfuzz.GridfuzzError):
        gridfuzz.solve("tempter", "nonsense")


def test_cases_and_batches_keep_what_problem_files_use():
    def widest(batch):
        assert np.array_equal(batch.field("C"), batch.cols) and batch.rows.tolist() == [1]
        return batch.grid[:, 0, 1]

    def described(case):
        return [case.grid[0], case.height, case.width, case["C"], *case.find("#"), len(case.neighbours(0, 1))]

    fmt = gridfuzz.Format(header={"C": (1, 3)}, rows=1, cols="C", cells=".#")
    problem = gridfuzz.Problem(name="p", format=fmt, oracle=described, solver=gridfuzz.Batched(widest))
    assert gridfuzz.solve(problem, "3\n.#.\n") == "1\n"
    assert gridfuzz.solve(problem, "3\n.#.\n", oracle=True) == ".#. 1 3 3 0 1 2\n"
