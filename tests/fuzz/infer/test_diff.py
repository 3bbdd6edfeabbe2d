"""`diff`: who is accused, and what is only a note."""

import json
import shlex
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from helpers import gridfuzz, write

import gridfuzz as api
from gridfuzz.hunt.report import Finding
from gridfuzz.infer.diff.weighing import Weigher
from gridfuzz.infer.guessing.guess import guesses
from gridfuzz.infer.guessing.samples import read_samples
from gridfuzz.infer.probing import Settled
from gridfuzz.judging.setup import ProblemSetup
from gridfuzz.judging.solution import Terms, prepare
from gridfuzz.judging.verdict import Verdict
from gridfuzz.model.inferred import GUESSED, Inferred
from gridfuzz.problems import load
from gridfuzz.programs.build.sanitizers import build_sanitized

WALLS = """#include <assert.h>
#include <stdio.h>
char grid[999][999], few[4];
int main(void) {
    for (int rows, cols, walls = 0; scanf("%d %d", &rows, &cols) == 2; walls = 0) {
        for (int r = 0; r < rows; r++) {
            scanf("%s", grid[r]);
            for (int c = 0; c < cols; c++) walls += grid[r][c] == '#';
        }
        MORE;
        printf("%d\\n", walls);
    }
}
"""


def program(name, more=""):
    return write(name, WALLS.replace("MORE", more))


@pytest.fixture(autouse=True)
def sample():
    write("sample.in", "2 3\n#.#\n..#\n2 3\n.##\n#..\n"), write("sample.ans", "3\r\n3"), program("brute.c")


def diff(*words, sanitize=False):
    flags = ["--json", "--seed", 1, "--cases", 120, "--jobs", 1, *["--no-sanitize"] * (not sanitize)]
    run = gridfuzz("diff", "--oracle", "brute.c", "--sample", "sample.in", *flags, *words)
    run.reports = list(map(json.loads, run.out.splitlines()))
    run.report = run.reports[0] if run.reports else None
    return run


def test_a_fault_is_reported_with_the_guess_and_what_it_leans_on():
    program("class/right.c"), program("class/thin.c", "walls += rows == 1 && cols == 1")
    run = diff("class")
    thin, right = run.reports
    assert run.returncode == 1 and (thin["verdict"], thin["input"], right["verdict"]) == (
        "wrong-answer",
        "1 1\n.\n",
        "pass",
    )
    assert "R lines of C characters" in thin["format"] == right["format"]
    assert "R below 2; C below 3. No failure was seen without that" in run.err and "R >= 2 and C >= 3" in run.err
    assert diff("class/thin.c", "--where", "R >= 2 and C >= 3 and R*C <= 20").returncode == 0


@pytest.mark.long
def test_a_failure_past_twice_the_sample_is_a_note_until_the_user_vouches_for_it():
    run = diff(program("mine.c", "walls += cols > 9"), "--cases", 3000)
    [note] = [text for text in run.report["notes"] if "do not vouch" in text]
    assert run.returncode == 0 and run.report["input"] is None and "\n    1 10\n" in note and '"C <= BOUND"' in note
    assert diff("mine.c", "--where", "C <= 50", "--cases", 3000).report["input"] == "1 10\n..........\n"


@pytest.mark.long
def test_a_program_that_checks_its_bounds_is_not_accused_but_is_still_hunted():
    bounds = "assert(rows >= 2 && cols >= 2 && cols <= 4);"
    run = diff(program("strict.c", bounds))
    assert run.returncode == 0 and "taken for a check of the input" in run.err
    assert diff(program("wrong.c", bounds + "walls -= walls == 5")).report["verdict"] == "wrong-answer"


@pytest.mark.parametrize(("limit", "bounded", "counts"), [(None, False, False), (2, False, True), (None, True, True)])
def test_time_counts_only_with_a_limit_or_bounds(limit, bounded, counts):
    guess = next(guesses(read_samples([Path("sample.in")])))
    scales = Weigher(Settled(guess), [], Terms(time_limit=limit), bounded, has_checker=False)
    assert (scales.excuse(Finding(Verdict.TIME_LIMIT, "1 1\n#\n", "1", ""), guess) is None) == counts


@pytest.mark.long
def test_cases_on_which_the_brute_force_crashes_or_upsets_a_sanitizer_are_skipped():
    program("brute.c", "assert(walls != 1); if (walls > 3) walls += few[walls] + 1")
    run = diff(program("mine.c"), "--cases", 40, sanitize=True)
    assert run.returncode == 0 and run.report["coverage"]["unanswered"] > 5


def guessed_problem():
    fmt = next(guesses(read_samples([Path("sample.in")]))).format
    sample = Path("sample.in").read_text()
    return api.Problem(name="walls", format=fmt, oracle="brute.c", sample=sample, inferred=Inferred(policy=GUESSED))


@pytest.mark.long
def test_a_brute_force_that_hangs_on_the_smallest_boards_still_serves():
    program("brute.c", "while (rows * cols < 2)")
    report = api.check(guessed_problem(), program("mine.c"), cases=5, sanitize=False, jobs=1, seed=1)
    assert report.passed and report.coverage.unanswered


def test_the_sanitizers_do_not_accuse_on_a_case_that_the_brute_force_refuses():
    program("brute.c", "assert(walls != 1)"), program("mine.c", "if (walls == 1) ((volatile char *)few)[5]")
    setup = ProblemSetup(guessed := load(guessed_problem()), sandbox=False)
    case = guessed.reader(b"1 1\n#\n", "").whole()
    for each, accused in ((setup, False), (ProblemSetup(replace(guessed, inferred=Inferred()), sandbox=False), True)):
        prepared = prepare(each, Path("mine.c"), Terms())
        assert prepared.judge.under_sanitizers(build_sanitized(prepared.built.native)).trial(case).failed == accused


@pytest.mark.parametrize(
    ("more", "message"), [("walls++", "prints '4 4', but sample.ans has '3 3'"), ("return 5", "status 5")]
)
def test_an_oracle_that_fails_the_sample_is_refused(more, message):
    run = diff(program("brute.c", more))
    assert run.returncode == 2 and "the oracle fails the sample sample.in" in run.err and message in run.err


@pytest.mark.long
def test_rounding_accuses_nobody_and_a_tolerance_allows_it():
    Path("sample.ans").unlink()
    for name, digits in (("brute.c", 9), ("mine.c", 5)):
        program(name, f'printf("%.{digits}f\\n", walls / 7.0); continue')
    assert "--tolerance" in diff("mine.c").report["hint"]
    assert diff("mine.c", "--tolerance", 1e-4, "--cases", 50).returncode == 0


# No Format fits these lines.
FREE_TEXT = "print(n * 'so, then\\non\\n', end='')"


def generator(more):
    source = f"import sys\nn = int(sys.argv[1]) % 9 + 1\nprint(1, n)\nprint('x' + '#' * (n - 1))\n{more}"
    return shlex.join([sys.executable, "-S", str(write("gen.py", source))])


@pytest.mark.long
def test_a_generators_files_are_samples_too():
    program("mine.c", "walls += grid[0][0] == 'x' && cols > 6")
    assert diff("mine.c", "--gen-run", generator(""), "--cases", 20).report["input"].startswith("1 7\nx")


@pytest.mark.long
def test_with_no_format_the_shortest_failing_file_of_a_generator_is_reported():
    run = diff(program("mine.c", "walls += walls > 4"), "--gen-run", generator(FREE_TEXT), "--cases", 30)
    assert run.returncode == 1 and "no Format fits" in run.err
    assert run.report["input"] == "1 6\nx#####\n" + 6 * "so, then\non\n" == Path(run.report["saved"]).read_text()


@pytest.mark.long
def test_with_no_format_the_sanitizers_and_the_corpus_serve_too():
    unsafe = program("mine.c", "if (walls == 7) ((volatile char *)few)[5]")
    found = diff(unsafe, "--gen-run", generator(FREE_TEXT), "--cases", 60, sanitize=True).report
    assert found["verdict"] == "undefined-behaviour" and found["input"] == "1 8\nx#######\n" + 8 * "so, then\non\n"
    # The generator no longer makes that file, so only the corpus has it.
    narrow = generator(FREE_TEXT)
    write("gen.py", Path("gen.py").read_text().replace("% 9", "% 3"))
    again = diff(program("mine.c", "walls += walls == 7"), "--gen-run", narrow, "--cases", 10).report
    assert (again["verdict"], again["input"]) == ("wrong-answer", found["input"])
