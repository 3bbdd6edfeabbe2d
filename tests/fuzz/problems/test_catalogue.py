import json
import re
import shutil
from pathlib import Path

import pytest
from helpers import EXAMPLES, checked, gridfuzz

from gridfuzz.generators.families import keyed_rng
from gridfuzz.judging.setup import ProblemSetup
from gridfuzz.judging.solution import Terms, prepare
from gridfuzz.problems import catalogue, load
from gridfuzz.store.zoo import zoo

NAMES = "cses1131 cses1193 cses1194 cses1648 cses1676 hdu1026 hdu1175 hdu1241 hdu1242 hdu2612 poj1088 poj1321"
NAMES += " poj1979 poj2251 poj3083 poj3279 poj3630 poj3669 poj3984"
# Sides that keep the plain oracles quick. `bench --part zoo --part right` has the whole bounds.
SMALL = {"cses1193": "n*m <= 400", "cses1194": "n*m <= 400", "hdu1175": "n*m <= 400", "poj3669": "M <= 300"}
SMALL |= {"hdu1242": "N*M <= 900", "hdu2612": "n*m <= 900", "poj3279": "N <= 9", "poj2251": "L*R*C <= 900"}
SMALL |= {"cses1131": "n <= 400", "cses1648": "n + q <= 400", "cses1676": "n + m <= 400", "poj3630": "n <= 100"}


def test_the_catalogue_is_listed_and_each_file_is_short_and_public():
    listed = [json.loads(line) for line in gridfuzz("problems", "--json").out.splitlines()]
    assert [each["name"] for each in listed] == ["tempter", "curling", "curling-tnt", *NAMES.split()]
    for each in listed[3:]:
        source = Path(each["file"]).read_text()
        assert len(source.splitlines()) <= 60 and not re.search(r"gridfuzz\.|families", source)


@pytest.mark.long
@pytest.mark.parametrize("name", catalogue())
def test_the_oracle_agrees_with_a_right_program_and_catches_two_wrong_ones(name):
    problem = load(name, SMALL.get(name))
    setup, (right,) = ProblemSetup(problem, sandbox=False), [each for each in zoo(problem) if each.verdict == "pass"]
    judge = prepare(setup, right.path, Terms()).judge
    cases = setup.families.sample(keyed_rng(1, ""), 60, evenness=0.7)
    assert all(judge.trial(file, 10).passed for file in cases.chunks(judge.cases_per_file))
    setup.oracle.require_accepted(cases, setup.oracle.answers(cases))
    routes = [problem.steps(case) for case in cases[:20].cases()]
    assert any(routes) == bool(problem.route)
    wrong = [each for each in zoo(problem) if each is not right and each.verdict == "wrong-answer"]
    assert [checked(each.path, problem, cases=20_000, explain=False).verdict for each in wrong] == ["wrong-answer"] * 2


@pytest.mark.parametrize(
    ("name", "program", "smallest", "hint"),
    [
        ("hdu1242", "one_friend.c", "1 3\nrra\n", "answers as if only the first friend r could set out"),
        (
            "poj3279",
            "lowest_bit_first.c",
            "1 2\n1 1\n",
            "answers as if ties were broken by reading the first row from the right",
        ),
    ],
)
def test_what_weak_judge_data_lets_through_is_explained(name, program, smallest, hint):
    problem = load(name, SMALL[name])
    report = checked(problem.shipped.programs[0] / program, problem)
    assert report.input == smallest and report.hint.startswith(hint)


@pytest.mark.parametrize(
    ("saved_as", "name"), [("rescue", "hdu1242"), ("skiing", "poj1088"), ("red-and-black", "poj1979")]
)
def test_a_corpus_of_a_released_example_opens_under_the_catalogues_name(saved_as, name):
    shutil.copytree(EXAMPLES / "corpus", "gridfuzz-corpus")
    (path,) = Path("gridfuzz-corpus", saved_as).glob("*.in")
    before = path.read_bytes(), path.with_suffix(".ans").read_bytes()
    assert json.loads(gridfuzz("corpus", "verify", name, "--json").out) == {
        "path": str(path),
        "ok": True,
        "error": None,
    }
    assert load(saved_as).file == load(name).file and before == (
        path.read_bytes(),
        path.with_suffix(".ans").read_bytes(),
    )
