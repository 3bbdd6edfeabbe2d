"""`diff` on programs and samples as people write them: the oracle's bytes decide, and nobody is accused on a guess."""

import json
from pathlib import Path

import pytest
from helpers import gridfuzz, write
from packages import COUNTING

import gridfuzz as api
from gridfuzz.infer.guessing.guess import guesses
from gridfuzz.infer.guessing.samples import Sample, read_samples

WALLS = """#include <bits/stdc++.h>
using namespace std;
#define rep(i, n) for (int i = 0; i < (n); i++)
int main() {
    ios::sync_with_stdio(false), cin.tie(nullptr);
    int r, c, w = 0;
    cin >> r >> c;
    rep(i, r * c) { char x; cin >> x; w += x == '#'; }
    cout << w << endl;
    MORE;
}
"""
PICTURE = (
    "h, w = map(int, input().split())\ng = [input() for _ in range(h)]\nMORE\nprint('\\n'.join(g).replace('.', ' '))\n"
)
WORDS = "w = [input() for _ in range(int(input()))]\nprint(''.join(sorted(w, key=KEY)))\n"
GRID, BOARD = "3 5\n..#..\n.##.#\n#...#\n", "4 5 1\nS.#..\n.##.#\n..#..\n.#..G\n"


def diff(solution, oracle, sample, *words, cases=150):
    flags = ["--json", "--seed", 1, "--cases", cases, "--jobs", 1, "--no-sanitize", *words]
    run = gridfuzz("diff", solution, "--oracle", oracle, "--sample", write("sample.in", sample), *flags)
    run.report = json.loads(run.out) if run.out else None
    return run


@pytest.mark.long
def test_what_an_unsynced_stream_still_holds_at_the_end_is_output():
    oracle = write("brute.cpp", WALLS.replace("MORE", 'rep(i, 3000) cout << "more\\n"'))
    stray = write("stray.cpp", oracle.read_text().replace("3000", "3000 + (r == 1 && c == 4 && w == 3)"))
    run = diff(stray, oracle, GRID, cases=600)
    assert (run.report["verdict"], run.report["input"][:4]) == ("wrong-answer", "1 4\n")
    assert "keeps state" not in run.err and "every random input" not in str(run.report) and "forked" not in run.err


@pytest.mark.long
def test_a_blank_answer_is_an_answer():
    wrong = write("wrong.py", PICTURE.replace("MORE", "if '#' not in ''.join(g): g[0] = '#' + g[0][1:]"))
    report = diff(wrong, write("brute.py", PICTURE.replace("MORE", "")), GRID).report
    assert (report["verdict"], report["input"], report["expected"]) == ("wrong-answer", "1 1\n.\n", " \n")
    assert Path(report["saved"]).with_suffix(".ans").read_text() == " \n"


@pytest.mark.long
def test_an_oracle_that_never_prints_is_broken():
    run = diff(write("mine.py", "print(1)"), write("brute.py", "input()"), GRID)
    assert run.returncode == 2 and "brute.py: the oracle prints nothing" in run.err


@pytest.mark.long
def test_words_are_not_held_against_a_program_as_cases_and_every_sample_runs_as_it_is():
    right, sample = write("right.py", WORDS.replace("KEY", "lambda s: s * 20")), "5\nabba\nba\nbcd\ner\nb\n"
    assert diff(right, right, sample, cases=40).returncode == 0
    wrong = write("wrong.py", WORDS.replace("KEY", "None"))
    run = diff(wrong, right, "2\nabba\ner\n", "--sample", write("fails.in", sample), cases=40)
    assert (run.report["verdict"], run.report["input"]) == ("wrong-answer", "2\nb\nba\n")
    # No drawn case has two spaces in a row.
    spaced, counting = "2  3\n", "print(sum(map(int, input().split({}))))"
    run = diff(write("strict.py", counting.format("' '")), write("lenient.py", counting.format("")), spaced, cases=40)
    assert (run.report["verdict"], run.report["input"]) == ("runtime-error", spaced)


EDGES = "e = [tuple(map(int, input().split()))[:2] for _ in range(m)]\n"
# A sample, what it looks like, and a program that sets `legal`.
STRUCTURES = {
    "a tree": (
        "5\n1 2\n1 3\n3 4\n3 5\n",
        f"n = int(input()); m = n - 1\n{EDGES}seen = {{1}}\n"
        "for a, b in e * n: seen |= {a, b} if {a, b} & seen else set()\nlegal = len(seen) == n\n",
    ),
    "a graph": (
        "5 6\n1 2 2\n2 5 5\n2 3 4\n1 4 1\n4 3 3\n3 5 4\n",
        f"n, m = map(int, input().split())\n{EDGES}legal = len({{frozenset(x) for x in e if x[0] != x[1]}}) == m\n",
    ),
    "a permutation": (
        "5\n2 1 3 5 4\n",
        "n = int(input())\nlegal = sorted(map(int, input().split())) == list(range(1, n + 1))\n",
    ),
    "a tree's parents": (
        "5\n1 1 2 3\n",
        "n = int(input())\nlegal = all(int(p) < v for v, p in enumerate(input().split() if n > 1 else [], 2))\n",
    ),
}


@pytest.mark.long
@pytest.mark.parametrize("name", STRUCTURES)
def test_a_program_that_relies_on_the_structure_of_the_samples_is_not_accused(name):
    sample, reading = STRUCTURES[name]
    oracle = write("brute.py", reading + "print(n)")
    report = diff(write("right.py", reading + "print(n if legal else -1)"), oracle, sample).report
    assert report["verdict"] == "pass" and "Ruled out, as in every sample" in report["format"]
    wrong = diff(write("wrong.py", reading + "print(n + (n == 4))"), oracle, sample).report
    assert wrong["verdict"] == "wrong-answer" and wrong["input"].split()[0] == "4"


@pytest.mark.long
def test_one_option_undoes_a_structure():
    sample, reading = STRUCTURES["a tree"]
    programs = write("mine.py", reading + "print(n if legal else -1)"), write("brute.py", reading + "print(n)")
    assert diff(*programs, sample, "--no-structure").report["verdict"] == "wrong-answer"


@pytest.mark.long
def test_the_oracle_has_flags_of_its_own_and_a_hint_says_so():
    source = write("a.c", '#include <stdio.h>\nint main() { printf("%d\\n", ANSWER); }')
    run = diff(source, source, GRID, "--cflags=-DANSWER=1")
    assert run.returncode == 2 and "--oracle-cflags" in run.err
    run = diff(source, source, GRID, "--cflags=-DANSWER=1", "--oracle-cflags=-DANSWER=2")
    assert (run.report["expected"], run.report["got"]) == ("2\n", "1\n")
    assert run.report["notes"][-1].endswith("It fails a sample too")


@pytest.mark.long
def test_one_source_is_solution_and_oracle_by_its_flags():
    source = write("a.c", COUNTING.replace("ANSWER", "n + (n == 3 && !BRUTE)"))
    report = diff(source, source, GRID, "--cflags=-DBRUTE=0", "--oracle-cflags=-DBRUTE=1").report
    assert (report["expected"], report["got"]) == ("3\n", "4\n")


@pytest.mark.long
def test_the_comparison_of_real_answers_is_in_the_report():
    mine, oracle = (write(f"{n}.c", f'#include <stdio.h>\nint main() {{ puts("{n}.5"); }}') for n in (1, 2))
    assert "is there a --tolerance to give?" in diff(mine, oracle, GRID).err
    assert "error of 1e+06 allowed" in diff(mine, oracle, GRID, "--tolerance", "1e6").report["format"]


@pytest.mark.long
def test_rows_of_spaces_are_printed():
    write("p.py", HOLLOW), write("mine.py", "print(input() != '2 1')")
    run = gridfuzz("check", "p.py", "mine.py", "--seed", 1, "--cases", 300)
    lines = run.out.splitlines()
    start = lines.index("input     2 1")
    assert [line.strip() for line in lines[start + 1 : start + 4]] == ["", "", "expected  True"]


HOLLOW = """from gridfuzz import Format, Problem
FORMAT = Format(header={"R": (1, 3), "C": (1, 3)}, rows="R", cols="C", cells=" #", cases="one")
problem = Problem(name="hollow", format=FORMAT, oracle=lambda case: "True")
"""


@pytest.mark.parametrize(
    ("text", "samples"),
    [
        (f"Example 1:\n{BOARD}", [(BOARD, None)]),
        (f"```\n{BOARD}```\n", [(BOARD, None)]),
        (f"入力例 1\n{BOARD}出力例 1\n7\n", [(BOARD, "7\n")]),
        (f"SAMPLE INPUT (file walls.in):\n{BOARD}", [(BOARD, None)]),
        (f"Input\nCopy\n{BOARD}Output\nCopy\n7\nNote\nIn the first test, go down.\n", [(BOARD, "7\n")]),
        (
            f"Sample Input 1\n{BOARD}Sample Output 1\n7\nSample Input 2\n{GRID}Sample Output 2\n3\n",
            [(BOARD, "7\n"), (GRID, "3\n")],
        ),
        ("Sample Input\n3 6\nabcdef\noutput\nghijkl\n", [("3 6\nabcdef\noutput\nghijkl\n", None)]),
        (f"Input\n{GRID}3\nflip\ncopy\nflip\nOutput\n4\n", [(f"{GRID}3\nflip\ncopy\nflip\n", "4\n")]),
        (f"{GRID}3\nflip\ncopy\npaste\n", [(f"{GRID}3\nflip\ncopy\npaste\n", None)]),
    ],
)
def test_a_pasted_page_gives_every_sample_whole(text, samples):
    found = read_samples([write("pasted.in", text)])
    assert [(each.data.decode(), each.answer and each.answer.decode()) for each in found] == samples


@pytest.mark.parametrize(
    ("text", "answer", "message"),
    [
        (f"Here is the first test:\n{BOARD}", b"7\n", "a.in:1: this looks like a heading"),
        (f"```\n{BOARD}```\n```\n7\n```\n", b"7\n", "a.in:8: no heading says"),
        (BOARD, "7\n".encode("utf-16"), "a.ans:1: a zero byte.*UTF-16"),
    ],
)
def test_what_cannot_be_told_from_data_is_refused_with_its_line(text, answer, message):
    write("a.ans", answer)
    with pytest.raises(api.GridfuzzError, match=message):
        read_samples([write("a.in", text)])


@pytest.mark.long
def test_an_answer_files_heading_is_not_held_against_the_oracle():
    oracle = write("brute.py", "print(7)")
    write("sample.ans", "Sample Output 1\n7\n")
    assert diff(oracle, oracle, BOARD, cases=5).returncode == 0
    write("sample.ans", "Ergebnis\n7\n")
    assert "'Ergebnis': is that a heading?" in diff(oracle, oracle, BOARD, cases=5).err


@pytest.mark.long
def test_a_long_sample_is_guessed_from_its_start_and_checked_to_its_end():
    lines = ["30000", *(f"{at * 7919 % 10**6} {at * 104729 % 10**6}" for at in range(30000))]
    guess = next(guesses([Sample.of("\n".join(lines).encode(), "long.in")]))
    assert guess.format.cases == "one" and guess.allows(b"1\n999 999\n")
    with pytest.raises(api.GridfuzzError, match=r"long\.in:29001: "):
        next(guesses([Sample.of("\n".join([*lines[:29000], "1 2 3", *lines[29001:]]).encode(), "long.in")]))
    with pytest.raises(api.GridfuzzError, match=r"wide\.in:2: 4,004,001 cells"):
        next(guesses([Sample.of(b"2001 2001\n" + (b".#" * 1000 + b".\n") * 2001, "wide.in")]))
