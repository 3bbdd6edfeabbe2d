import json
from pathlib import Path

import pytest
from helpers import gridfuzz, write

import gridfuzz as api


@pytest.fixture
def maze():
    assert gridfuzz("new", "maze").returncode == 0
    return Path("maze.py")


def changed(path, old, new):
    assert old in path.read_text()
    return write(path, path.read_text().replace(old, new))


def test_new_writes_a_short_working_file_and_never_overwrites(maze):
    assert len(maze.read_text().splitlines()) <= 40
    assert api.solve(maze, "2 3\nS#G\n...\n0 0\n") == "4\n"
    assert gridfuzz("new", "maze").returncode == 2


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ('rows="R"', 'rows="Q"', "maze.py:7: Format: rows='Q' is not a header field"),
        ("def oracle(case: Case) -> int:", "def oracle(case", "maze.py:17: "),
        ("problem = Problem(", "problem = dict(", "must set `problem = Problem(...)`"),
        ("S#G", "S#?", "maze.py: sample:2: unknown symbol '?'"),
        ("    return -1", "    return 1 // 0", "maze.py:29: the oracle failed with ZeroDivisionError"),
        ("    return -1", "    pass", "it returned None"),
        ("time_limit=1.0", 'time_limit="1"', "maze.py:32: Problem: time_limit must be a positive number of seconds"),
        ("time_limit=1.0", "legal=3", "legal must be a function"),
        ('counts={"S": 1, "G": 1}', 'counts="SG"', "maze.py:7: Format: counts must be a dict"),
        ('rows="R"', 'rows="R", words={-1: None}', "each of the words must be a string"),
        ("oracle=oracle", 'oracle="gone.cpp"', "gone.cpp: No such file"),
    ],
)
def test_a_mistake_in_a_problem_file_gets_its_line(maze, old, new, complaint):
    with pytest.raises(api.GridfuzzError) as raised:
        api.solve(changed(maze, old, new), "1 3\nS#G\n0 0\n")
    assert complaint in str(raised.value)
    assert "oracle failed" not in str(raised.value) or str(raised.value).endswith("1 3\nS#G")


@pytest.mark.long
def test_a_stored_answer_is_derived_again_when_the_problem_file_changes(maze):
    report = api.check(maze, lambda text: "0", cases=100, seed=1, corpus="kept")
    answer, record = Path(report.saved).with_suffix(".ans"), Path(report.saved).with_suffix(".json")
    before = json.loads(record.read_text())["oracle"]
    assert answer.read_text() == "1\n"
    api.check(changed(maze, "{start: 0}", "{start: 5}"), lambda text: "0", cases=100, seed=1, corpus="kept")
    assert answer.read_text() == "6\n" and json.loads(record.read_text())["oracle"] != before
