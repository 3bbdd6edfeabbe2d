"""`diff --gen`: only the generator's files are used, and a failure is shrunk through its draws."""

import json
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import MAZE_SOLVER, checked, diffed, gridfuzz, maze, maze_program, write

from gridfuzz import GridfuzzError
from gridfuzz.bench.looped.problem import looped_problems
from gridfuzz.draws.generator import Generator
from gridfuzz.infer.diff import generated

ARRAYS = "import random\nn = random.randint(1, 200)\nprint(n)\nprint(*[random.randint(1, 10**9) for _ in range(n)])"
TREES = """import random
n = random.randint(2, 200)
print(n)
for v in range(2, n + 1): print(random.randint(1, v - 1), v)
"""
SUM = """#include <stdio.h>
#include <stdlib.h>
volatile char few[4];
int main(void) {
    long long n, x, sum = 0, last = -1;
    scanf("%lld", &n);
    for (int i = 0; scanf("%lld", &x) == 1; i++, last = x) { sum += x; FAULT; }
    printf("%lld\\n", sum);
}
"""


@pytest.fixture(autouse=True)
def folder():
    write("gen.py", ARRAYS)
    write("brute.py", "import sys\nprint(sum(map(int, sys.stdin.read().split()[1:])))")


def mine(fault=""):
    return write("mine.c", SUM.replace("FAULT", fault))


def diff(*words, cases=60):
    flags = ["--json", "--seed", 1, "--cases", cases, "--no-sanitize"]
    run = gridfuzz("diff", *flags, *words)
    run.report = json.loads(run.out.splitlines()[0]) if run.out else None
    return run


def test_a_tree_shrinks_to_the_smallest_that_fails_and_is_explained_saved_and_drawn():
    write("gen.py", TREES)
    # Wrong where a vertex has three children, unless it is the root.
    mine("static int children[999]; if (i % 2 == 0 && x > 1 && ++children[x] == 3) sum++")
    run = diff("mine.c", "--html", "failure.html")
    assert run.returncode == 1 and run.report["input"] == "5\n1 2\n2 3\n2 4\n2 5\n"
    assert Path(run.report["saved"]).read_text() == run.report["input"] and run.report["format"] is None
    assert run.report["why"]["passes"].count("\n") == 5 and "2 5" in Path("failure.html").read_text()


def test_a_right_program_passes_with_its_doubts_and_sizes():
    run = diff(mine())
    coverage = run.report["coverage"]
    assert run.returncode == 0 and run.report["doubts"] == [f"only {run.report['cases']} cases compared"]
    assert coverage["largest_compared"].endswith(" bytes") and set(coverage["families"]) <= {
        "user_generator",
        "steered_draws",
    }
    assert "but only" in gridfuzz("diff", "mine.c", "--cases", 5, "--no-sanitize").out.splitlines()[0]


def test_steering_finds_what_the_generator_hardly_ever_prints():
    report = diffed(mine("sum += x == last"), gen="gen.py", cases=1500)
    assert report.input == "2\n1 1\n" and "steering" in report.notes[-1]


@pytest.mark.long
def test_a_count_and_a_seed_give_the_same_cases_whatever_the_jobs():
    one, other = (diff(mine(), "--jobs", jobs, cases=1500).report["coverage"] for jobs in (1, 3))
    assert one["families"]["steered_draws"] and (one["families"], one["answers"]) == (
        other["families"],
        other["answers"],
    )


def test_a_compiled_generator_shrinks_to_its_smallest_failing_file():
    body = 'int n = 40 - atoi(v[1]) % 40; printf("%d\\n", n); while (n--) printf("7 ");'
    write("gen.c", f"#include <stdio.h>\n#include <stdlib.h>\nint main(int c, char **v) {{ {body} }}")
    assert diffed(mine("sum += i == 2"), gen="gen.c", cases=9).input == "3\n7 7 7 "


@pytest.mark.long
def test_a_command_that_runs_a_python_file_shrinks_through_it_too():
    write("gen.py", f"import random, sys\nrandom.seed(sys.argv[1])\n{ARRAYS}\nprint('so, then\\non\\n' * n, end='')")
    write("brute.py", "input()\nprint(sum(map(int, input().split())))")
    mine("sum += i == 2; if (i == n - 1) break")
    run = diff("mine.c", "--oracle", "brute.py", "--gen-run", f"{sys.executable} gen.py", cases=20)
    assert run.report["input"] == "3\n1 1 1\n" + 3 * "so, then\non\n"


@pytest.mark.long
def test_the_sanitizers_see_its_files():
    report = diffed(mine("if (i == 4) few[i]"), gen="gen.py", cases=60, sanitize=True)
    assert (report.verdict, report.input) == ("undefined-behaviour", "5\n1 1 1 1 1\n")


@pytest.mark.long
def test_a_hang_on_a_small_file_counts_without_a_time_limit(monkeypatch):
    monkeypatch.setattr(generated, "HANG_SECONDS", 2)
    report = diffed(mine("while (n < 9) few[0]"), gen="gen.py", cases=40, shrink_seconds=0.1)
    assert report.verdict == "time-limit" and int(report.input.split()[0]) < 9


@pytest.mark.long
def test_steering_finds_a_file_that_is_too_slow():
    write("gen.py", ARRAYS.replace("200)", "20000)"))
    slow = mine("static int run; run = x == last ? run + 1 : 0; for (int k = 0; k < 50 * run; k++) few[0]")
    report = diffed(slow, gen="gen.py", time_limit=0.3, cases=80, shrink_seconds=0.1)
    assert report.verdict == "time-limit" and len(set(report.input.split())) < len(report.input.split()) / 2


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("print(1)\nprint(1 // 0)", "gen.py, given 1, exited with status 1 at line 2: ZeroDivisionError"),
        ("print()", "gen.py, given 1, prints nothing"),
        ("print(", "gen.py:1: '(' was never closed"),
        ("import cyaron_or_so", "install that where gridfuzz is"),
        ("print(1, 'x')", "ValueError: invalid literal for int() with base 10: 'x', on the output of gen.py 1"),
    ],
)
def test_a_broken_generator_gets_one_line_and_nobody_is_blamed(text, cause):
    write("gen.py", text)
    run = diff(mine("sum++"), "--oracle", "brute.py", "--gen", "gen.py")
    assert (run.returncode, run.out) == (2, "") and cause in run.err and run.err.count("\n") == 1


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"{ARRAYS}\nassert n % 5", "at line 5: AssertionError"),
        (f"{ARRAYS}\nprint('x' * (n % 5 == 0))", "'x', on the output of gen.py"),
        ("print(1, 5)", "the generator repeats itself"),
        pytest.param(
            f"import os, random\nrandom.seed(os.urandom(8))\n{ARRAYS}",
            "does not follow its seed",
            marks=pytest.mark.long,
        ),
    ],
)
def test_a_generator_that_fails_at_times_gets_one_note_and_the_hunt_goes_on(text, cause):
    write("gen.py", text)
    run = diff(mine())
    assert run.returncode == 0 and [note for note in run.report["notes"] if cause in note and "\n" not in note]


@pytest.mark.long
def test_a_file_of_an_earlier_generator_is_only_a_doubt():
    saved = diff(mine("sum += x > 1000"), "--gen", "gen.py").report["saved"]
    write("gen.py", ARRAYS.replace("10**9", "1000"))
    run = diff("mine.c")
    assert run.returncode == 0 and "another generator" in run.report["doubts"][-1] and saved in run.err


@pytest.mark.long
def test_a_saved_failure_is_shown_before_anything_is_guessed():
    write("sample.in", "3\n14 25 36\n")
    words = ["diff", mine("sum += i == 1"), "--sample", "sample.in", "--cases", 50, "--no-sanitize", "--seed", 1]
    assert gridfuzz(*words).out.index("guessed") < 100
    again = gridfuzz(*words)
    assert (
        again.returncode == 1
        and again.out.index("saved") < again.out.index("guessed")
        and again.out.count("saved") == 1
    )
    mine()
    assert gridfuzz(*words).returncode == 0


@pytest.mark.long
def test_a_generator_that_does_not_follow_its_seed_is_shrunk_through_all_the_same():
    write("gen.py", f"import os, random\nrandom.seed(os.urandom(8))\n{ARRAYS}")
    assert diffed(mine("sum += i == 2"), gen="gen.py", cases=20).input == "3\n1 1 1\n"


def test_an_oracle_may_print_nothing_for_the_shortest_files():
    write("brute.py", "n = int(input())\nif n > 150: print(n)")
    assert diffed(write("mine.py", Path("brute.py").read_text()), gen="gen.py", cases=20).passed


@pytest.mark.long
def test_a_folder_of_solutions_shares_the_generator():
    write("class/right.c", mine().read_text()), write("class/wrong.c", mine("sum += i == 2").read_text())
    run = diff("class", "--oracle", "brute.py", "--gen", "gen.py")
    assert [json.loads(line)["input"] for line in run.out.splitlines()] == ["3\n1 1 1\n", None]


def test_samples_are_run_too_and_where_is_refused():
    write("sample.in", "1\n0\n")
    assert diff(mine("sum += !x")).report["input"] == "1\n0\n"
    assert "no --where" in diff("mine.c", "--gen", "gen.py", "--where", "N < 5").err


def test_the_oracle_may_be_built_or_a_command():
    subprocess.run(["gcc", "-w", mine(), "-o", "right"], check=True)
    for words in (["--oracle", "right"], ["--oracle-run", shlex.join([sys.executable, "-S", "brute.py"])]):
        assert diff(mine(), *words, cases=5).report["verdict"] == "pass"
    assert diff(mine("sum++"), "--oracle", "right", cases=5).report["expected"] == "1\n"


def test_check_holds_a_generator_to_the_format():
    write("gen.py", "import random\nprint(1, 9)\nprint('S' + '.' * 7 + random.choice('G' * 30 + '?'))\nprint(0, 0)")
    with pytest.raises(GridfuzzError, match=r"the output of gen\.py \d+:2"):
        checked(MAZE_SOLVER, maze(), generator=Generator(Path("gen.py"), sandbox=False), cases=20_000)


@pytest.mark.long
def test_check_and_pack_take_a_generator_as_one_more_family():
    maze(), write("gen.py", "print(2, 9)\nprint('S.#.#..#.')\nprint('....#.#.G')\nprint(0, 0)")
    report = json.loads(
        gridfuzz(
            "check",
            "maze.py",
            maze_program("a.c", "steps"),
            "--gen",
            "gen.py",
            "--cases",
            900,
            "--json",
            "--no-sanitize",
        ).out
    )
    assert report["coverage"]["families"]["user_generator"] == 1
    assert gridfuzz("pack", "maze.py", "--gen", "gen.py", "--out", "data", "--seed", 1).returncode == 0
    assert [path for path in Path("data").glob("*.in") if "S.#.#..#.\n....#.#.G" in path.read_text()]


@pytest.mark.long
@pytest.mark.parametrize("name", ["dijkstra", "segments", "fenwick", "cycles", "rooms"])
def test_graphs_cases_queries_shuffles_and_grids_shrink_to_the_smallest(name):
    [problem] = [each for each in looped_problems("tuning") if each.name == name]
    folder = problem.write(Path(name), size=200)
    report = diffed(folder / "mine.cpp", folder / "brute.py", gen=folder / "gen.py", cases=300)
    assert len(report.input.split()) == len(problem.smallest.split())
