"""What a sample leaves open is settled by the programs."""

import pytest
from helpers import write

from gridfuzz.bench.inferred.measuring import LAYOUTS, shape_of
from gridfuzz.infer.diff.brute_force import BruteForce
from gridfuzz.infer.diff.reach import within_reach
from gridfuzz.infer.guessing.guess import allows, guesses
from gridfuzz.infer.guessing.samples import Sample
from gridfuzz.infer.probing import settled
from gridfuzz.judging.budget import Budget
from gridfuzz.judging.setup import ProblemSetup
from gridfuzz.packages.carried.standalone import oracle_submission
from gridfuzz.problems import load
from gridfuzz.programs.build.tools import BuildOptions

# The width comes first. It reads word by word, so no input is of the wrong shape for it.
BY_WORDS = """#include <stdio.h>
int main(void) {
    int cols, rows, cells[99][99], found = 0;
    scanf("%d %d", &cols, &rows);
    for (int r = 0; r < rows; r++)
        for (int c = 0; c < cols; c++) scanf("%d", &cells[r][c]), found += COUNTED;
    printf("%d\\n", found);
}
"""
SQUARE = Sample.of(b"3 3\n1 0 1\n0 0 1\n1 1 0\n", "")


def witness(name, source):
    return BruteForce.built(write(name, source), BuildOptions(sandbox=False)).probed


@pytest.mark.long
@pytest.mark.parametrize("name", ["numbered_squares", "pattern", "width_first"])
def test_an_oracle_that_reads_by_lines_tells_the_layout(name):
    problem = load(LAYOUTS / f"{name}.py")
    sample, oracle = (
        Sample.of(problem.sample.encode(), ""),
        oracle_submission(ProblemSetup(problem, sandbox=False), problem.file),
    )
    fmt = settled([sample], sample, witness("oracle.py", oracle), Budget()).guess.format
    assert shape_of(fmt) == shape_of(problem.format) and fmt.output == problem.format.output


def test_mirror_images_tell_it_where_the_oracle_reads_by_words():
    oracle = witness("pairs.c", BY_WORDS.replace("COUNTED", "(c && cells[r][c] != cells[r][c - 1])"))
    assert allows(settled([SQUARE], SQUARE, oracle, Budget()).guess.format, b"2 1\n1 0\n")


def test_the_solution_tells_it_where_the_oracle_cannot():
    oracle = witness("weights.c", BY_WORDS.replace("COUNTED", "cells[r][c] * (r + 2 * c)"))
    by_lines = "w, h = map(int, input().split())\ng = [input().split() for _ in range(h)]\n"
    solution = witness(
        "mine.py", by_lines + "print(sum(int(g[r][c]) * (r + 2 * c) for r in range(h) for c in range(w)))"
    )
    alone, helped = (settled([SQUARE], SQUARE, oracle, Budget(), solutions) for solutions in ([], [solution]))
    assert alone.rivals and not allows(alone.guess.format, b"2 1\n1 0\n")
    assert allows(helped.guess.format, b"2 1\n1 0\n")


def test_sizes_grow_only_as_far_as_the_oracle_keeps_up():
    oracle = witness("slow.c", BY_WORDS.replace("COUNTED", "0").replace("printf", "while (rows * cols > 13);\nprintf"))
    assert within_reach(next(guesses([SQUARE])), oracle).format.layout.most_cells <= 12


READS_TREE = "n = int(input())\nedges = [input().split() for _ in range(n - 1)]\n"
READS_PAIRS = "pairs = [map(int, input().split()) for _ in range(int(input()))]\n"
READS_ROW = "n = int(input())\nrow = list(map(int, input().split()))\n"


@pytest.mark.long
@pytest.mark.parametrize(
    ("text", "source", "probe", "allowed"),
    [
        ("3/ab/c/bca", "print(min(input() for _ in range(int(input()))))", "4/a/a/b/c", True),
        ("4/1 2/1 3/3 4", READS_TREE + "print(sum(edges, []).count('1'))", "3/2 1/3 2", True),
        ("4/1 2/1 3/3 4", READS_TREE + "print(sum(u == '2' for u, v in edges))", "3/2 1/3 2", False),
        ("3/20 -7/-4 15/9 30", READS_PAIRS + "print(max(x * x + y * y for x, y in pairs))", "2/5 5/5 5", False),
        ("3/20 -7/-4 15/9 30", READS_PAIRS + "print(max(x - y for x, y in pairs))", "2/5 5/5 5", True),
        ("3/2 3 1", READS_ROW + "print(row.index(max(row)))", "2/1 1", True),
        ("3/2 3 1", READS_ROW + "print([row.index(v + 1) for v in range(n)])", "2/1 1", False),
    ],
)
def test_the_oracle_tells_a_list_from_cases_and_which_structure_it_needs(text, source, probe, allowed):
    sample = Sample.of(text.replace("/", "\n").encode(), "")
    fmt = settled([sample], sample, witness("oracle.py", source), Budget()).guess.format
    assert fmt.cases == "one" and allows(fmt, probe.replace("/", "\n").encode()) == allowed
