"""By count, a seed gives the same cases and the same report, also on a busy machine."""

import json
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest
from helpers import MAZE_SOLVER, gridfuzz, maze, write
from packages import COUNTING, package
from recording import recording, taken_from

from gridfuzz.hunt.options import Options
from gridfuzz.hunt.plan import Block, Origin, Task, make_plan
from gridfuzz.hunt.screening import Job, run_job
from gridfuzz.infer.diff.reach import FAR_SIDE
from gridfuzz.judging.setup import ProblemSetup
from gridfuzz.judging.solution import prepare
from gridfuzz.programs.run.workers import all_cores
from gridfuzz.store.corpus import Corpus

TIMES = ("solution_seconds", "slowest_seconds", "slowest_input", "slowest_to_break_limit")
# It is slow, so how large a board it can take is something to find out.
BRUTE_FORCE = """import sys
words = iter(sys.stdin.read().split())
while rows := int(next(words)):
    next(words)
    cells = {(r, c): each for r in range(rows) for c, each in enumerate(next(words)) if each != "#"}
    steps = {at: 0 if each == "S" else 999 for at, each in cells.items()}
    for _ in cells:
        for r, c in cells:
            for y, x in cells:
                if abs(r - y) + abs(c - x) == 1:
                    steps[r, c] = min(steps[r, c], steps[y, x] + 1)
    print(next(steps[at] if steps[at] < 999 else -1 for at in cells if cells[at] == "G"))
"""


@contextmanager
def busy_cores():
    spinners = [subprocess.Popen([sys.executable, "-S", "-c", "while True: pass"]) for _ in range(all_cores())]
    try:
        yield
    finally:
        for spinner in spinners:
            spinner.kill(), spinner.wait()


def report_of(*words, jobs):
    """Without what may differ: times, and why it fails."""
    shutil.rmtree("gridfuzz-corpus", ignore_errors=True)
    report = json.loads(gridfuzz(*words, "--fresh", "--seed", 3, "--jobs", jobs, "--json").out)
    for key in TIMES:
        del report["coverage"][key]
    report["notes"] = [text for text in report["notes"] if not text.startswith("the experiments")]
    for each in (report, *report["findings"]):
        # With nothing else to say, it repeats why.
        each["hint"] = None if str(each["hint"]).startswith("fails ") else each["hint"]
    del report["seconds"], report["why"]
    return report


def check_words(answer):
    maze()
    return ["check", "maze.py", "--cases", 1500], f"#define ANSWER ({answer})\n{MAZE_SOLVER.read_text()}"


def diff_words(answer):
    write("sample.in", "3 4\nS..#\n.#..\n..#G\n2 2\nG#\n#S\n0 0\n"), write("brute.py", BRUTE_FORCE)
    # It has to be right past the sample's sizes too, since other workers run on while one finds a failure.
    roomy = f"#define SIDE {FAR_SIDE}\n{check_words(answer)[1]}"
    return ["diff", "--oracle", "brute.py", "--sample", "sample.in", "--cases", 100], roomy


def package_words(answer):
    folder = package({"accepted/a": "n", "accepted/b": "n + 0"})
    return ["check", folder, "--cases", 150], COUNTING.replace("ANSWER", answer.replace("steps", "n"))


@pytest.mark.long
@pytest.mark.parametrize("made", [check_words, diff_words, package_words])
@pytest.mark.parametrize(("answer", "verdict"), [("steps", "pass"), ("steps + (steps == 4)", "wrong-answer")])
def test_two_runs_have_the_same_cases_and_the_same_report(made, answer, verdict, monkeypatch):
    words, source = made(answer)
    program, log = recording("mine.c", source)
    first, cases = report_of(*words, program, jobs=1), taken_from(log)
    if made is package_words:
        # What was measured in reading it is not to be remembered.
        monkeypatch.setenv("GRIDFUZZ_CACHE", str(Path("second-cache").absolute()))
    with busy_cores():
        second = report_of(*words, program, jobs=2)
    assert first == second and first["verdict"] == verdict
    # A failure is followed by experiments, which go by the clock.
    assert verdict != "pass" or (cases == taken_from(log) and len(cases) > 10)


def test_the_sanitizers_get_the_same_cases_whatever_their_worker_has_done_before():
    program, log = recording("mine.c", MAZE_SOLVER.read_text())
    setup, options = ProblemSetup(maze(), sandbox=False), Options(cases=100, seed=1, corpus=Corpus(None, fresh=True))
    plan, judge = make_plan(setup, options, print), prepare(setup, program, options.terms).judge
    task = Task((Block(Origin.FAMILY, "rare_answers", 0, 40),), 0)

    def cases_for(sanitized):
        taken_from(log)
        run_job((plan, judge, None), Job(task, options.budget, sanitized))
        return taken_from(log)

    before, plain, after = (cases_for(build) for build in (judge.runnable, None, judge.runnable))
    assert before == plain == after and max(map(len, plain)) > 200


@pytest.mark.long
def test_two_packs_of_a_package_have_the_same_bytes(monkeypatch):
    folder = package({"accepted/a": "n", "accepted/b": "n + 0", "wrong_answer/c": "n - (n > 4)"})
    gridfuzz("pack", folder, "--out", "one", "--seed", 3, "--jobs", 1)
    monkeypatch.setenv("GRIDFUZZ_CACHE", str(Path("second-cache").absolute()))
    with busy_cores():
        gridfuzz("pack", folder, "--out", "two", "--seed", 3)
    one, two = ({path.name: path.read_bytes() for path in Path(out).iterdir()} for out in ("one", "two"))
    assert one == two and len(one) > 20
