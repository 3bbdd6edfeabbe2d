import json
import signal
from pathlib import Path

import numpy as np
import pytest
from helpers import BIN, edited, eventually, gridfuzz, setup_of, started, write

from gridfuzz import Batched, Format, Goal, Problem
from gridfuzz.hunt.harden.by_goal import harden_goal
from gridfuzz.hunt.harden.by_program import harden_program
from gridfuzz.hunt.options import Options
from gridfuzz.judging.setup import ProblemSetup
from gridfuzz.search.annealing import score


@pytest.mark.long
@pytest.mark.parametrize(("name", "goal"), [("curling", "wins"), ("tempter", "nodes-unsolvable")])
def test_the_best_cases_are_legal_distinct_and_truly_scored(name, goal):
    setup = setup_of(name)
    result = harden_goal(setup, goal, Options(seconds=2, seed=1, jobs=1), 3, [])
    scores = score(next(each for each in setup.problem.goals if each.name == goal), result.cases)
    assert len(result.cases.distinct()) == 3 and result.cases.conforms().all()
    assert result.score == scores[0] == scores.max() > 0


@pytest.mark.long
def test_annealing_raises_a_goal_far_above_where_it_starts():
    fmt = Format(header={}, rows=8, cols=8, cells=".#")
    # No family draws a chessboard, and every step toward one is rewarded.
    chessboard = np.indices((8, 8)).sum(axis=0) % 2
    goal = Goal("chess", Batched(lambda batch: (batch.grid == chessboard).sum(axis=(1, 2))))
    setup = ProblemSetup(Problem(name="p", format=fmt, oracle=lambda case: 0, goals=[goal]), sandbox=False)
    result = harden_goal(setup, "chess", Options(seconds=2, seed=1, jobs=1), 1, [])
    assert result.history[0][1] <= 50 and result.score >= 58


@pytest.mark.long
def test_a_later_run_goes_on_from_the_corpus_and_saves_its_best():
    run = gridfuzz("harden", "curling", "--goal", "wins", "--seconds", 0.5, "--out", "best.in", "--json")
    result = json.loads(run.out)
    assert (
        result["score"] >= 40_000
        and result["input"] == Path("best.in").read_text() == Path(result["saved"]).read_text()
    )


def test_an_interrupt_keeps_the_best_so_far():
    with started("harden", "tempter", "--fresh", "--json", "--jobs", 1, "--seconds", 600) as process:
        assert eventually(Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text)
        process.send_signal(signal.SIGINT)
        result = json.loads(process.communicate(timeout=60)[0])
    assert process.returncode == 130 and result["score"] > 0 and Path(result["saved"]).exists()


@pytest.mark.long
def test_a_fault_that_only_a_searched_board_reaches_is_reported():
    solution = edited(
        "curling/path_list_overrun.cpp", ("lengths[wins++] = throws + 1;", "if (++wins > 5000) __builtin_trap();")
    )
    setup = setup_of("curling")
    options = Options(seconds=40, seed=1, sanitize=False, explain=False)
    report = harden_program(setup, solution, options, 1, []).report
    assert report.verdict == "runtime-error"
    assert score(setup.problem.goals[2], setup.problem.reader(report.input.encode(), "").whole())[0] > 5000


@pytest.mark.long
def test_any_language_and_a_bare_problem_file_are_hardened_by_cpu_time():
    gridfuzz("new", "maze")
    script = "import sys, gridfuzz\nprint(gridfuzz.solve(sys.argv[1], sys.stdin.read()))"
    command = f"{BIN / 'python'} {write('solution.py', script)} maze.py"
    result = json.loads(gridfuzz("harden", "maze.py", "--run", command, "--seconds", 1, "--max-cases", 2, "--json").out)
    assert (result["verdict"], result["goal"], result["file_cases"]) == ("pass", "cpu-microseconds", 2)
    assert result["score"] > 0 and result["file_seconds"] > 0
