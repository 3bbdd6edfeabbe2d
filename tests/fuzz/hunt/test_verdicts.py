"""Programs that misbehave get their verdict, and programs that do not are never accused."""

import uuid

import pytest
from helpers import ZOO, checked, edited, processes_with, write

from gridfuzz.draws.generator import Generator
from gridfuzz.programs.build.commands import Command

TEXTBOOK = "tempter/textbook.cpp"
ANSWER = "        puts(seconds <="
HEADERS = ("#include <cstdlib>", "#include <cstdlib>\n#include <cstring>\n#include <unistd.h>")


def before_each_answer(code):
    return edited(TEXTBOOK, HEADERS, (ANSWER, f"        {code}\n{ANSWER}"))


@pytest.mark.long
@pytest.mark.parametrize(
    ("code", "verdict", "hint"),
    [
        ("if (seconds > 30) for (volatile int i = 0;;) i = i + 1;", "time-limit", "on this one case"),
        ("pause();", "time-limit", "waits for ever"),
        ("if (seconds == 7) abort();", "runtime-error", "an abort"),
        ("if (seconds == 7) return 3;", "runtime-error", "exits with status 3"),
        ('while (seconds == 7) puts("NO");', "wrong-answer", "prints for ever"),
        ("if (seconds == 7) continue;", "wrong-answer", "prints nothing"),
        ('if (seconds == 7) { puts("\\xff\\x01"); continue; }', "wrong-answer", "not text"),
        ('printf("floor=%d\\n", floor);', "wrong-answer", "debug prints"),
        ('printf("NO\\n");', "wrong-answer", "2 words or numbers where 1"),
        ("if (seconds == 7) for (;;) read(-1, memset(malloc(1 << 20), 1, 1 << 20), 0);", "memory-limit", "MB"),
    ],
)
def test_a_misbehaving_program_gets_its_verdict(code, verdict, hint):
    report = checked(before_each_answer(code), cases=2 if "pause" in code else 300, time_limit=0.2)
    assert (report.verdict, hint in report.hint) == (verdict, True), report.hint
    assert report.input.startswith("2 2 ") or "pause" in code


def test_a_program_that_opens_a_file_of_its_own_is_told():
    report = checked(edited(TEXTBOOK, ("    int seconds;", '    freopen("in.txt", "r", stdin);\n    int seconds;')))
    assert report.verdict == "wrong-answer" and "opens a file of its own" in report.hint


def test_children_left_behind_are_ended():
    mark = str(uuid.uuid4().int)[:12]
    leave = f'if (!fork()) {{ setsid(); execlp("sleep", "sleep", "{mark}", (char *)0); }}'
    assert checked(edited(TEXTBOOK, HEADERS, ("    int seconds;", f"    {leave}\n    int seconds;")), cases=100).passed
    assert not processes_with(mark)


def test_a_missing_return_is_named_even_without_sanitizers():
    report = checked(ZOO / "curling/missing_return.cpp", "curling")
    assert "missing_return.cpp:28: a non-void function ends without a return" in report.hint


def test_a_sanitizer_names_the_line_and_the_report_says_that_the_answers_were_right():
    report = checked(ZOO / "tempter/reads_before_bounds.cpp", cases=100, sanitize=True)
    assert report.verdict == "undefined-behaviour" and report.got == report.expected
    assert "reads_before_bounds.cpp:14: index -1 out of bounds" in report.hint and "answers are right" in report.hint


def test_a_compiler_without_sanitizers_gives_a_note(monkeypatch):
    compiler = write(
        "old-g++", '#!/bin/sh\ncase "$*" in *fsanitize*) echo "error: no" >&2; exit 1;; esac\nexec g++ "$@"\n'
    )
    compiler.chmod(0o755)
    monkeypatch.setenv("CXX", str(compiler.absolute()))
    report = checked(ZOO / TEXTBOOK, cases=100, sanitize=True)
    assert report.passed and not report.coverage.sanitizers and "sanitizers did not run" in report.notes[0]


@pytest.mark.parametrize(
    ("source", "lacks", "has"), [("no_parity.cpp", "parity", "free-cell"), ("no_free_cells.c", "free-cell", "parity")]
)
@pytest.mark.long
def test_a_slow_program_is_told_which_pruning_it_lacks(source, lacks, has):
    report = checked(ZOO / "tempter" / source, cases=10)
    assert report.verdict == "time-limit" and lacks in report.hint and has not in report.hint


@pytest.mark.long
def test_a_wrong_answer_outranks_slowness():
    slow_and_wrong = edited("tempter/no_parity.cpp", ("floor + 1 &&", "floor + 1 && cols != 5 &&"))
    assert checked(slow_and_wrong, cases=100_000).verdict == "wrong-answer"


def test_a_program_that_breaks_only_past_a_legal_file_is_right():
    solution = before_each_answer("static int cases; if (++cases > 10) abort();")
    report = checked(solution, max_cases=10, cases=1000)
    assert report.passed and report.cases == 1000 and "only legal files" in report.notes[0]
    longer = checked(solution, max_cases=11, explain=False)
    assert longer.verdict == "runtime-error" and len(longer.expected.split()) == 11


def test_a_failure_that_comes_and_goes_is_reported_with_its_rate():
    coin = 'char c; FILE *f = fopen("/dev/urandom", "r"); c = fgetc(f); if (c & 1) return 1;'
    report = checked(edited(TEXTBOOK, ("    int seconds;", f"    {coin}\n    int seconds;")), cases=50_000)
    assert report.verdict == "runtime-error" and any("not steady" in note for note in report.notes)


def test_whitespace_and_fragile_reading_are_only_notes():
    fragile = ('scanf("%s", maze[r]);', "getchar();\n for (int c = 0; c < cols; c++) maze[r][c] = getchar();")
    report = checked(edited(TEXTBOOK, fragile, ('"NO"', '"NO "')), cases=200)
    assert report.passed
    assert [any(word in note for note in report.notes) for word in ("whitespace", "trailing spaces", "CRLF")] == [
        True
    ] * 3


def test_a_command_that_does_not_exist_is_a_build_error():
    assert checked(Command("./no-such-program")).verdict == "build-error"


def test_the_same_seed_gives_the_same_cases_whatever_the_jobs():
    one, three, other = (
        checked(ZOO / TEXTBOOK, cases=30_000, jobs=jobs, seed=seed) for jobs, seed in ((1, 5), (3, 5), (1, 6))
    )
    assert one.cases == three.cases == sum(one.coverage.families.values()) == 30_000
    assert (one.coverage.families, one.coverage.answers) == (three.coverage.families, three.coverage.answers)
    assert one.coverage.answers != other.coverage.answers
    assert one.coverage.exhausted == ["2x2"] and one.coverage.slowest_seconds > 0


@pytest.mark.long
def test_a_users_generator_runs_beside_the_families_unless_its_output_is_illegal():
    rare = before_each_answer('if (seconds == 17 && !strcmp(maze[0], "XSXDX.")) return 1;')
    command = Command(r"printf '2 6 17\nXSXDX.\n......\n0 0 0\n'; echo >/dev/null")
    report = checked(rare, generator=Generator(command, sandbox=False))
    assert report.verdict == "runtime-error" and report.coverage.families["user_generator"] == 1
    with pytest.raises(Exception, match="the output of echo 9 9"):
        checked(rare, generator=Generator(Command("echo 9 9"), sandbox=False))
