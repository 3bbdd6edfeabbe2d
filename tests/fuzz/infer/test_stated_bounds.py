"""The statement's bounds in `diff`: how they are written, and that the solution is run there."""

import re
import shlex

import pytest
from helpers import MAZE_SOLVER, checked, diffed, gridfuzz, maze, write

from gridfuzz import GridfuzzError
from gridfuzz.infer.diff.stated_bounds import where_line, with_where
from gridfuzz.infer.guessing.guess import guesses
from gridfuzz.infer.guessing.samples import Sample

QUERIES = "5 3\n31 12 45 17 26\n11 30\n22 25\n14 44\n"
SUM = """#include <stdio.h>
volatile char few[4];
int main(void) {
    long long n, x, sum = 0;
    scanf("%lld", &n);
    for (int i = 0; scanf("%lld", &x) == 1; i++) { sum += x; FAULT; }
    printf("%lld\\n", sum);
}
"""
SLOW = "n = int(input())\na = list(map(int, input().split()))\nwhile n > 5000: pass\nprint(sum(a))"


def guess(text):
    return next(guesses([Sample.of(text.encode(), "sample")]))


@pytest.mark.parametrize("sample", [QUERIES, "2 3\n#.#\n..#\n", "2\n3\n10 20 30\n2\n15 40\n"])
def test_the_printed_line_can_be_given_back_and_bounds_every_size(sample):
    line = where_line(guess(sample))
    stated = with_where(guess(sample), shlex.split(line)[1])
    assert stated.every_size and stated.guess.allows(sample.encode()) and where_line(stated.guess) == line


def test_every_name_of_the_guess_can_be_used():
    first = guess(QUERIES)
    size, count, _, low, high = re.findall(r"<= (\w+) <=", where_line(first))
    stated = with_where(first, f"{size}, {count} ≤ 10^5, 0 ≤ a_i ≤ {size}, 1 ≤ {low} < {high} ≤ {size}").guess
    assert stated.allows(b"3 1\n0 3 3\n2 3\n")
    assert not any(map(stated.allows, [b"3 1\n0 3 4\n2 3\n", b"3 1\n0 3 3\n3 3\n", b"3 1\n0 3 3\n2 4\n"]))
    with pytest.raises(GridfuzzError, match="own bounds are --where"):
        with_where(first, "Z <= 5")


def test_the_cases_and_their_sum_are_bounded_too():
    stated = with_where(guess("2\n3\n10 20 30\n2\n15 40\n"), "1 ≤ t ≤ 3, sum(N) ≤ 4")
    assert stated.every_size and stated.guess.allows(b"3\n2\n10 10\n1\n10\n1\n10\n")
    assert not any(map(stated.guess.allows, [b"2\n2\n10 10\n3\n10 10 10\n", b"4\n" + b"1\n10\n" * 4]))


def at_the_bounds(fault, oracle=SLOW, sanitize=False):
    write("brute.py", oracle), write("sample.in", "3\n14 25 36\n")
    given = {"samples": ["sample.in"], "where": "1 ≤ N ≤ 2·10^5", "time_limit": 0.3, "sanitize": sanitize}
    return diffed(write("mine.c", SUM.replace("FAULT", fault)), seconds=1, shrink_seconds=0.1, **given).as_dict()


@pytest.mark.long
@pytest.mark.parametrize(
    ("fault", "verdict"),
    [
        ("if (n > 50000) for (int j = 0; j < i; j++) few[0]", "time-limit"),
        ("if (i == 100000) *(volatile int *)0 = 1", "runtime-error"),
        ("if (i == 100000) few[i / 25000]", "undefined-behaviour"),
    ],
)
def test_the_solution_is_run_at_the_bounds_where_the_oracle_is_too_slow(fault, verdict):
    report = at_the_bounds(fault, sanitize=verdict == "undefined-behaviour")
    assert report["verdict"] == verdict and int(report["input"].split()[0]) > 50_000


@pytest.mark.long
def test_a_pass_says_how_far_it_compared_and_how_far_it_ran():
    report = at_the_bounds("")
    assert report["verdict"] == "pass" and report["coverage"]["largest_run"] == "N=200,000"
    compared = report["coverage"]["largest_compared"]
    assert f"the stated N=200,000 was run, but answers were compared only up to {compared}" in report["doubts"]


@pytest.mark.long
@pytest.mark.parametrize("fault", ["if (i == 100000) *(volatile int *)0 = 1", "while (i == 100000) few[0]"])
def test_with_no_answer_nobody_is_accused_where_the_oracle_knows_a_guarantee(fault):
    report = at_the_bounds(fault, SLOW.replace("print", "assert sum(a) % 4\nprint"))
    assert report["verdict"] == "pass" and [doubt for doubt in report["doubts"] if doubt.startswith("it ")]


def test_an_oracles_own_assertion_gets_one_line():
    (
        write("mine.py", "print(1)"),
        write("brute.py", "input()\nassert not input(), 'no row'"),
        write("sample.in", "1\n5\n"),
    )
    error = gridfuzz("diff", "mine.py", "--oracle", "brute.py", "--sample", "sample.in").err
    assert (
        error.endswith("brute.py exited with status 1 at line 2: AssertionError: no row\n") and error.count("\n") == 1
    )


def test_a_hunt_that_may_go_on_does_so_until_it_has_enough_cases():
    report = checked(
        MAZE_SOLVER, maze(lambda answer, _: sum(range(50_000)) * 0 + answer), cases=None, seconds=0.01, longest=100
    )
    assert report.cases >= 1000 and report.seconds < 100
