import json
import shlex
import shutil
import signal
import subprocess
import sys
import uuid
from pathlib import Path

import pytest
from helpers import ZOO, eventually, gridfuzz, processes_with, started, write

KEYS = {"problem", "solution", "seed", "verdict", "cases", "seconds", "coverage", "notes", "input", "expected", "got"}


def test_check_prints_the_smallest_failure_and_a_command_that_replays_it():
    shutil.copy(ZOO / "curling/limit_nine.c", "my sol.c")
    run = gridfuzz("check", "poj3009", "my sol.c", "--cases", 100_000, "--no-sanitize")
    assert run.returncode == 1 and "expected  10\ngot       -1\n" in run.out and "W=12  H=1" in run.out
    replay = shlex.split(next(line for line in run.out.splitlines() if line.startswith("replay")))
    assert replay[:5] == ["replay", "gridfuzz", "shrink", "poj3009", "my sol.c"]
    again = json.loads(gridfuzz(*replay[2:], "--json", "--no-sanitize").out)
    assert set(again) >= KEYS | {"hint", "saved"}
    assert (again["problem"], again["verdict"], again["saved"]) == ("curling", "wrong-answer", replay[-1])


@pytest.mark.long
def test_a_folder_is_checked_whole_and_one_broken_file_stops_nothing():
    Path("class").mkdir()
    for source in ("textbook.cpp", "within_t.cpp"):
        shutil.copy(ZOO / "tempter" / source, "class")
    write("class/broken.c", "int main( {"), write("class/notes.txt", "not a solution")
    flags = ("--cases", 3000, "--no-sanitize", "--fresh")
    run = gridfuzz("check", "tempter", "class", "--json", *flags)
    verdicts = [json.loads(line)["verdict"] for line in run.out.splitlines()]
    assert (run.returncode, sorted(verdicts[:2]), verdicts[2]) == (1, ["build-error", "wrong-answer"], "pass")
    Path("class/within_t.cpp").unlink()
    run = gridfuzz("check", "tempter", "class", *flags)
    assert run.returncode == 2 and "1 of 2 passed" in run.out


@pytest.mark.long
def test_one_solutions_counterexample_is_tried_on_the_rest():
    gridfuzz("new", "maze")
    # Both pass every case that the short hunt runs, but the first also trips over the sample.
    write("class/first.py", "print(9)")
    write("class/second.py", "import sys\nprint(4 if '#' in sys.stdin.read() else 9)")
    run = gridfuzz("check", "maze.py", "class", "--cases", 1, "--json")
    reports = {report["solution"]: report for report in map(json.loads, run.out.splitlines())}
    assert [report["verdict"] for report in reports.values()] == ["wrong-answer"] * 2
    assert "found with another solution's counterexample" in reports["class/second.py"]["notes"]


def test_gen_validate_and_solve_form_a_pipeline():
    made = gridfuzz("gen", "hdu1010", "--family", "planted_path", "--cases", 100)
    seed = made.err.split("seed ")[1].strip()
    assert gridfuzz("gen", "tempter", "--family", "planted_path", "--cases", 100, "--seed", seed).out == made.out
    assert gridfuzz("validate", "tempter", "-", "--strict", stdin=made.stdout).returncode == 0
    assert gridfuzz("solve", "tempter", stdin=made.stdout).out == "YES\n" * 100


def test_too_many_cases_and_no_terminator_are_only_notes_for_solve():
    run = gridfuzz("solve", "curling", "--oracle", stdin=b"2 1\n2 3\n" * 101)
    assert (run.returncode, run.out, run.err.count("note: <stdin>")) == (0, "1\n" * 101, 2)


@pytest.mark.parametrize(
    ("words", "status", "complaint"),
    [
        ("validate tempter bad.in", 1, "bad.in:3: row 2"),
        ("solve tempter bad.in", 2, "bad.in:3: row 2"),
        ("solve tempter gone.in", 2, "gone.in: No such file"),
        ("solve chess", 2, "no problem 'chess'"),
        ("gen curling --cases 101 --max-cases 500", 2, "from 1 to 100 cases"),
        ("gen tempter --out bad.in", 2, "bad.in exists"),
        ("gen tempter --family nope", 2, "no family 'nope'"),
        ("harden tempter --goal nope", 2, "no goal 'nope'"),
        ("check tempter gone.cpp", 2, "gone.cpp: No such file"),
        ("check tempter a.cpp --run b", 2, "not both"),
        ("play tempter", 2, "can be played"),
    ],
)
def test_bad_usage_and_bad_input_get_a_message_and_a_status(words, status, complaint):
    write("bad.in", "2 2 1\nSD\n.\n")
    run = gridfuzz(*words.split())
    assert run.returncode == status and complaint in run.err and complaint not in run.out
    assert Path("bad.in").read_text() == "2 2 1\nSD\n.\n"


@pytest.mark.long
def test_a_disagreement_exits_with_3():
    gridfuzz("new", "maze")
    write("maze.py", Path("maze.py").read_text().replace("oracle=oracle,", "oracle=oracle, solver=lambda case: 4,"))
    assert gridfuzz("check", "maze.py", "--cases", 100).returncode == 3


@pytest.mark.parametrize(("how", "status"), [(signal.SIGINT, 130), (signal.SIGKILL, -signal.SIGKILL)])
def test_nothing_keeps_running_when_a_check_is_stopped(how, status):
    gridfuzz("new", "maze")
    mark = str(uuid.uuid4().int)[:12]
    script = write("waits.sh", f"sleep {mark}")
    with started("check", "maze.py", "--run", f"sh {script}", "--time-limit", 99) as process:
        assert eventually(lambda: processes_with(mark))
        process.send_signal(how)
        process.wait(60)
    assert process.returncode == status and eventually(lambda: not processes_with(mark), 10)


def test_help_and_validate_load_no_heavy_library():
    script = (
        "import sys\nfrom gridfuzz.cli import main\n"
        "main(['--help'], standalone_mode=False)\nassert 'numpy' not in sys.modules\n"
        "main(['validate', 'curling'], standalone_mode=False)\n"
        "assert not {'numba', 'networkx', 'hypothesis'} & set(sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], input=b"2 1\n2 3\n0 0\n").returncode == 0


@pytest.mark.parametrize(
    "entry", ["from gridfuzz import check", "from gridfuzz.cli import main; main(['solve', 'tempter'])"]
)
def test_windows_is_told_what_to_do(entry):
    script = f"import sys, click\nsys.platform = 'win32'\nsys.modules['fcntl'] = None\n{entry}"
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert run.returncode and "inside WSL" in run.stderr.splitlines()[-1]
