"""What `diff` finds beside a solution."""

import json
from pathlib import Path

import pytest
from helpers import write

from gridfuzz import GridfuzzError
from gridfuzz.infer.diff.nearby import BRUTE_FORCE, GENERATOR, program_beside, samples_beside
from gridfuzz.infer.guessing.samples import read_samples


def folder(names):
    for name in names.split():
        write(name, "1\n")


@pytest.mark.parametrize(
    ("names", "brute_force", "generator"),
    [
        ("a.cpp brute.py gen.cpp", "brute.py", "gen.cpp"),
        ("a.cpp brute.py a_brute.cpp b_brute.cpp b_gen.py", "a_brute.cpp", None),
        ("a.cpp a__Good.cpp a__Generator.cpp brute gen.txt", "a__Good.cpp", "a__Generator.cpp"),
        ("a.cpp Naive.java generate.py", "Naive.java", "generate.py"),
    ],
)
def test_programs_are_known_by_their_usual_names(names, brute_force, generator):
    folder(names)
    found = [program_beside(Path("a.cpp"), words, "it", "--it") for words in (BRUTE_FORCE, GENERATOR)]
    assert [path and path.name for path in found] == [brute_force, generator]


def test_two_that_fit_are_refused():
    folder("a.cpp brute.py slow.cpp")
    with pytest.raises(GridfuzzError, match=r"brute\.py and slow\.cpp could each be it: choose with --oracle"):
        program_beside(Path("a.cpp"), BRUTE_FORCE, "it", "--oracle")


@pytest.mark.parametrize(
    ("names", "samples"),
    [
        ("test/sample-1.in sample2.in b.in input.txt", "sample2.in test"),
        ("a.in a1.in a-2.in ab.in sample.in", "a-2.in a.in a1.in"),
        (".cph/.a.cpp_1f.prob .cph/.b.cpp_2e.prob", ".cph/.a.cpp_1f.prob"),
    ],
)
def test_samples_that_bear_the_solutions_name_go_before_the_others(names, samples):
    folder(names)
    assert list(map(str, samples_beside(Path("a.cpp")))) == samples.split()


def test_the_tests_of_cph_are_samples():
    tests = [{"input": "1 2\r\n", "output": "3", "id": 1}, {"input": "", "output": ""}, {"input": "4 5", "output": ""}]
    samples = read_samples([write("A.PROB", "\ufeff" + json.dumps({"name": "A", "tests": tests}))])
    assert [(each.data, each.answer) for each in samples] == [(b"1 2\n", b"3\n"), (b"4 5\n", None)]
    with pytest.raises(GridfuzzError, match=r"a\.prob: not a problem of cph"):
        read_samples([write("a.prob", "{}")])
