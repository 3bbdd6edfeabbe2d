"""What has been found is on disk, however the run ends."""

import json
import signal
from dataclasses import replace
from pathlib import Path

import pytest
from helpers import MAZE_SOLVER, checked, eventually, gridfuzz, maze, maze_program, started, write

from gridfuzz import GridfuzzError
from gridfuzz.store.corpus import Corpus

LARGE = "4 5\nS....\n.....\n.....\n....G\n0 0\n"
EVERY_FIELD = Path(__file__).parents[2] / "released/stored/every_field.py"


def stored():
    return sorted(path.read_text() for path in Path("gridfuzz-corpus").glob("*/*.in"))


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGKILL])
def test_a_kill_while_shrinking_leaves_the_best_so_far(how):
    maze()
    # It is wrong on three rows or more, and stalls the shrinker once that has got so far.
    stall = 'rows == 3 && cols < 5 ? ({ fclose(fopen("%s", "w")); pause(); }) : steps + (rows >= 3)'
    solution = maze_program("wrong.c", stall % Path("stalled").absolute())
    with started("shrink", "maze.py", solution, write("large.in", LARGE), "--no-sanitize") as process:
        assert eventually(Path("stalled").exists)
        process.send_signal(how)
        process.wait(60)
    (text,) = stored()
    assert len(text) <= len(LARGE) and int(text[0]) >= 3
    assert gridfuzz("corpus", "verify", "maze.py").returncode == 0


def test_only_the_minimal_failure_stays_and_its_answer_is_confirmed():
    solution = maze_program("wrong.c", "steps + (rows >= 3)")
    report = checked(solution, maze(sample=LARGE), corpus=Corpus(fresh=True))
    assert stored() == [report.input] == ["3 1\nS\nG\n.\n0 0\n"] and len(list(Path(report.saved).parent.iterdir())) == 3
    record = json.loads(Path(report.saved).with_suffix(".json").read_text())
    assert record["oracle"] and set(record) == {"version", "problem", "verdict", "origin", "seed", "oracle"}


def test_an_interrupt_while_the_oracle_is_asked_keeps_the_case_and_accuses_nobody():
    def interrupt(stage):
        if stage == "asking the oracle":
            raise KeyboardInterrupt

    report = checked(maze_program("wrong.c", "0"), maze(), corpus=Corpus(fresh=True), progress=interrupt)
    assert report.interrupted and not report.findings and stored() == ["1 2\nSG\n0 0\n"]
    assert "gridfuzz-corpus/maze/" in report.notes[-1]


def test_a_legal_that_raises_on_a_shrink_candidate_costs_only_the_shrinking():
    stages = []
    problem = maze(sample=LARGE, legal=lambda case: 1 // (stages[-1:] != ["shrinking"] or case.width > 1))
    report = checked(maze_program("wrong.c", "0"), problem, corpus=Corpus(fresh=True), progress=stages.append)
    assert report.verdict == "wrong-answer" and stored() == [report.input]
    assert "legal() failed with ZeroDivisionError" in report.notes[0]


def test_a_wrong_answer_that_only_the_solver_can_see_accuses_nobody_and_is_kept():
    problem = replace(maze(lambda steps, case: 1 // 0), solver=maze().oracle)
    with pytest.raises(GridfuzzError, match="cannot confirm a wrong answer, which is kept in gridfuzz-corpus/maze/"):
        checked(maze_program("wrong.c", "0"), problem, corpus=Corpus(fresh=True))
    assert len(stored()) == 1


def test_a_killed_harden_leaves_its_best_board():
    with started("harden", EVERY_FIELD, "--seconds", 600, "--jobs", 1) as process:
        assert eventually(stored)
        process.kill()
    records = [json.loads(line) for line in gridfuzz("corpus", "list", EVERY_FIELD, "--json").out.splitlines()]
    assert records and all(record["goal"] == "length" and record["score"] > 0 for record in records)


@pytest.mark.long
def test_an_unwritable_corpus_costs_only_the_saving():
    run = gridfuzz("harden", EVERY_FIELD, "--seconds", 0.2, "--corpus", "/proc/corpus", "--out", "best.in")
    assert run.returncode == 0 and "was not saved: cannot write /proc/corpus" in run.err
    assert gridfuzz("validate", EVERY_FIELD, "best.in").returncode == 0
    run = gridfuzz("check", EVERY_FIELD, "--run", "echo 0", "--corpus", "/proc/corpus", "--json")
    report = json.loads(run.out)
    assert (report["verdict"], report["saved"]) == ("wrong-answer", None) and "cannot write /proc/corpus" in run.err


@pytest.mark.parametrize("words", [("harden", "--seconds", 9999, "--out"), ("pack", "--out"), ("check", "--html")])
def test_an_unwritable_destination_is_refused_before_the_work(words):
    maze()
    write("maze.py", Path("maze.py").read_text().replace("=oracle,", "=lambda case: open('asked', 'w').close(),"))
    run = gridfuzz(words[0], "maze.py", *words[1:], "/proc/out")
    assert run.returncode == 2 and "cannot write /proc/out" in run.err and not Path("asked").exists()


def test_an_unwritable_build_cache_is_not_blamed_on_the_solution():
    maze()
    run = gridfuzz("check", "maze.py", MAZE_SOLVER, "--json", GRIDFUZZ_CACHE="/proc/cache")
    assert (run.returncode, run.out) == (2, "") and "cannot write the cache /proc/cache" in run.err


@pytest.mark.long
def test_a_folders_faults_are_printed_while_the_rest_are_still_being_checked():
    maze(), maze_program("class/a_right.c", "steps"), maze_program("class/z_wrong.c", "0")
    with started("check", "maze.py", "class", "--seconds", 9999, "--jobs", 1, "--json", "--no-sanitize") as process:
        first = json.loads(process.stdout.readline())
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 130
    assert (first["solution"], first["verdict"]) == ("class/z_wrong.c", "wrong-answer")
