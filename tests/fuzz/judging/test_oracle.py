"""Whatever an oracle does, no solution is blamed for it and nothing found is lost."""

import ctypes
import json
import random
import signal
import time
from dataclasses import replace
from pathlib import Path

import pytest
from helpers import MAZE_SOLVER, checked, gridfuzz, maze, maze_program, write

import gridfuzz as api
from gridfuzz import Batched, Format, Problem
from gridfuzz.judging.budget import Budget
from gridfuzz.judging.oracle import Oracle
from gridfuzz.model.answers import AnswerKind

ROWS = "1 2\nSG\n1 3\nS.G\n1 4\nS..G\n0 0\n"


def spin():
    while True:
        pass


def block_unreachably():
    signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGALRM})
    time.sleep(999)


@pytest.mark.parametrize("batched", [False, True])
@pytest.mark.parametrize(
    ("misbehave", "kind", "cause"),
    [
        (spin, AnswerKind.TIMED_OUT, "the oracle ran out of time"),
        (lambda: time.sleep(999), AnswerKind.TIMED_OUT, "test_oracle.py:"),
        (block_unreachably, AnswerKind.TIMED_OUT, "the oracle ran out of time"),
        (lambda: 1 // 0, AnswerKind.FAILED, "the oracle failed with ZeroDivisionError"),
        (lambda: ctypes.memset(0, 0, 1), AnswerKind.FAILED, "died of signal 11"),
        (input, AnswerKind.FAILED, "the oracle failed with"),
    ],
)
def test_a_case_with_no_answer_is_a_value_and_the_others_keep_theirs(misbehave, kind, cause, batched):
    problem = maze(lambda steps, _: misbehave() if steps == 2 else steps)
    if batched:
        one = problem.oracle
        problem = replace(problem, oracle=Batched(lambda batch: [one(case) for case in batch.cases()]))
    oracle = Oracle(problem, sandbox=False)
    first, second, third = oracle.ask(problem.reader(ROWS.encode(), "").whole(), Budget(patience=1)).each()
    assert (first.text, second.kind, third.text) == ("1", kind, "3") and cause in second.text


@pytest.mark.long
def test_an_oracle_program_that_hangs_on_one_case_answers_the_others():
    problem = replace(maze(), oracle=maze_program("oracle.c", "steps == 2 ? pause() : steps"))
    oracle = Oracle(problem, sandbox=False)
    answers = oracle.ask(problem.reader(ROWS.encode(), "").whole(), Budget(patience=1))
    assert answers.known.tolist() == [True, False, True]


def test_skipped_cases_are_counted_and_a_fault_among_the_rest_is_still_found():
    fragile = maze(lambda steps, case: 1 // 0 if case.height == 1 else steps)
    report = checked(MAZE_SOLVER, fragile, cases=500)
    assert report.passed and report.cases + report.coverage.unanswered == 500 and report.coverage.unanswered
    assert not report.coverage.exhausted and "ZeroDivisionError" in report.notes[0] and "\n1 " in report.notes[0]
    report = checked(maze_program("wrong.c", "steps == 1 ? 0 : steps"), fragile)
    assert (report.verdict, report.input) == ("wrong-answer", "2 1\nS\nG\n0 0\n")


@pytest.mark.parametrize(
    ("oracle", "fields", "cause"),
    [
        (lambda steps, case: 1 // (case.grid[0] != "S#G"), {}, "ZeroDivisionError"),
        (lambda steps, case: steps if case.height == 1 else None, {"sample": ""}, "it returned None"),
        (lambda steps, case: time.sleep(999), {"sample": ""}, "ran out of time"),
    ],
    ids=["on the sample", "on most cases", "on every case"],
)
def test_an_oracle_that_is_too_broken_to_go_by_is_an_error_and_no_pass(oracle, fields, cause):
    with pytest.raises(api.GridfuzzError, match=f"(?s){cause}.*on this case"):
        api.check(maze(oracle, **fields), MAZE_SOLVER, seconds=0.5, sanitize=False, seed=1)


@pytest.mark.long
def test_a_slow_oracle_is_asked_no_more_often_than_the_budget_allows():
    def slow(steps, _):
        with Path("asked").open("a") as log:
            log.write(".")
        time.sleep(0.05)
        return steps

    report = api.check(maze(slow), MAZE_SOLVER, seconds=1, jobs=1, seed=1)
    # A busy machine can only lower this count.
    assert report.passed and report.cases > 0 and len(Path("asked").read_text()) <= (1 + 3) / 0.05


def counting():
    seen = []
    return lambda steps, case: seen.append(case) or steps + (len(seen) > 3)


@pytest.mark.parametrize(
    "problem",
    [
        lambda: maze(counting()),
        lambda: maze(lambda steps, _: steps + random.randint(0, 1)),
        lambda: replace(maze(), oracle=maze_program("oracle.c", "steps + (number > 1)")),
    ],
    ids=["a function with state", "a function that draws on chance", "a program with state"],
)
def test_an_oracle_that_gives_two_answers_is_blamed_by_every_command(problem):
    for solution in (MAZE_SOLVER, None):
        report = api.check(problem(), solution, cases=2000, seed=1, sanitize=False)
        assert (report.verdict, report.findings) == ("disagreement", [])
        assert "the oracle gave two answers" in report.hint and "solver" not in report.hint


@pytest.mark.long
def test_pack_writes_nothing_from_an_oracle_that_wavers():
    gridfuzz("new", "maze")
    write("maze.py", Path("maze.py").read_text().replace("=oracle,", "=lambda _: __import__('random').randint(0, 1),"))
    run = gridfuzz("pack", "maze.py", "--out", "data", "--max-cases", 5)
    assert run.returncode == 3 and "the oracle gave two answers" in run.err and not Path("data").exists()


@pytest.mark.long
def test_what_a_problem_file_prints_goes_to_standard_error():
    gridfuzz("new", "maze")
    text = Path("maze.py").read_text().replace("    start = case", "    print('asked')\n    start = case")
    text = text.replace("    oracle=oracle,", "    legal=lambda case: not print('allowed'),\n    oracle=oracle,")
    write("maze.py", f"{text}print('loaded')\n\x1a")
    made = gridfuzz("gen", "maze.py", "--family", "rare_answers")
    assert gridfuzz("validate", "maze.py", "--strict", stdin=made.stdout).returncode == 0
    run = gridfuzz("check", "maze.py", MAZE_SOLVER, "--cases", 20, "--json", "--no-sanitize")
    assert json.loads(run.out)["verdict"] == "pass"
    assert all(word in each.err for word in ("asked", "allowed", "loaded") for each in (made, run))


@pytest.mark.parametrize(
    ("words", "values", "spelled"),
    [
        ({False: "IMPOSSIBLE"}, [False, 0, 5], "IMPOSSIBLE 0 5"),
        ({False: "IMPOSSIBLE"}, [False, 0, 1], "IMPOSSIBLE 0 1"),
        ({False: "IMPOSSIBLE"}, [0, 1, 1], "IMPOSSIBLE 1 1"),
        ({False: "NO", True: "YES"}, [0, 1, 1], "NO YES YES"),
        ({False: "NO", True: "YES"}, [0, True, False], "NO YES NO"),
        ({False: "NEVER", True: "ALWAYS"}, [False, 1, 2], "NEVER 1 2"),
        ({0: "NO", 1: "YES"}, [False, True, True], "NO YES YES"),
    ],
)
def test_a_count_of_zero_is_not_false_unless_the_oracle_means_it_so(words, values, spelled):
    fmt = Format(header={"N": (1, 3)}, rows=1, cols="N", cells=".", cases="eof", words=words)
    problem = Problem(name="p", format=fmt, oracle=lambda case: values[case.width - 1])
    assert api.solve(problem, "1\n.\n2\n..\n3\n...\n").split() == spelled.split()
    assert [api.solve(problem, f"{n}\n{'.' * n}\n").strip() for n in (1, 2, 3)] == spelled.split()


def test_an_unwritable_numba_cache_is_not_blamed_on_the_problem():
    nowhere = {"NUMBA_CACHE_LOCATOR_CLASSES": "UserProvidedCacheLocator", "NUMBA_CACHE_DIR": "/proc/nowhere"}
    run = gridfuzz("solve", "tempter", stdin=b"2 2 1\nSD\n..\n0 0 0\n", **nowhere)
    assert run.returncode == 2 and "set NUMBA_CACHE_DIR" in run.err and "solver" not in run.err
