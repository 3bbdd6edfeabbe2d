"""What release f64a4b2 added keeps working. It wrote `from_package.py`, `corpus` and `meanspack`: leave them so."""

import hashlib
import inspect
import json
import shutil
from pathlib import Path

import pytest
from helpers import gridfuzz, write

import gridfuzz as api
from gridfuzz.cli import main

STORED = Path(__file__).with_name("f64a4b2")
EVERY_PART, WALLS = STORED / "every_part.py", STORED / "walls"
FLAGS = json.loads((STORED / "flags.json").read_text())
# What may be given by position, in order; and after the star, what is given by name.
SIGNATURES = {
    "At": "rows cols * on base col_first",
    "Blank": "*",
    "Grid": "rows cols cells * name",
    "Layers": "layers rows cols cells * name gap",
    "Line": "*",
    "Lines": "name count * where distinct",
    "Row": "name length cells *",
    "Subtask": "name points where legal *",
    "Unstated": "*",
    "Wrong": "why route *",
    "generate": "problem * where subtask",
    "Report": "problem solution seed verdict cases seconds coverage notes input expected got hint saved interrupted "
    "findings why subtasks *",
    "Format": "* parts where total gap tolerance ignore_case",
    "Problem": "* checker tally subtasks",
}
CHOICES = {
    ("pack", "judge"): "flat icpc icpc-legacy dmoj hydro",
    ("bench", "parts"): "solver prunings check startup zoo right shrink memory shapes folder budget verdicts mutants "
    "harden agreement caught rejected slowest rates why layout strict cold repacked packages points scoring judges all",
}
PROBLEMS = (
    "tempter curling curling-tnt hdu1010 poj3009 rescue red-and-black skiing cses1193 cses1194 hdu1026 hdu1175 hdu1241 "
    "hdu1242 hdu2612 poj1088 poj1321 poj1979 poj2251 poj3083 poj3279 poj3669 poj3984"
)
FAMILIES = "small_boards densities mazes corridors extremes rare_answers largest_boards uniform"
WRONG_ON_ONE_ROW = 'input()\nrow = input()\nprint(row.count("#") + (row == "#..#.#"))\n'


def objects(status, *words):
    run = gridfuzz(*words, "--json")
    assert run.returncode == status, run.err
    return [json.loads(line) for line in run.out.splitlines()]


def has(found, keys):
    return set(keys.split()) <= set(found)


@pytest.mark.parametrize("name", SIGNATURES)
def test_arguments_keep_their_names_and_places(name):
    by_position, by_name = (words.split() for words in SIGNATURES[name].split("*"))
    parameters = inspect.signature(getattr(api, name)).parameters
    assert name in api.__all__ and list(parameters)[: len(by_position)] == by_position
    assert set(by_name) <= set(parameters)


def test_a_checker_keeps_its_tools():
    words = api.Tokens("a 5 0.5 the end b")
    assert (words.peek(), words.word(), words.number(0, 9), words.real()) == ("a", "a", 5, 0.5)
    words.expect("the end")
    assert list(words) == ["b"] and issubclass(api.Better, Exception)
    with pytest.raises(api.Wrong):
        words.word()


@pytest.mark.parametrize("name", FLAGS)
def test_every_flag_stays(name):
    command = main
    for word in name.split():
        command = command.commands[word]
    assert set(FLAGS[name].split()) <= {flag for parameter in command.params for flag in parameter.opts}


@pytest.mark.parametrize(("command", "option"), CHOICES)
def test_every_choice_stays(command, option):
    [parameter] = [each for each in main.commands[command].params if each.name == option]
    assert set(CHOICES[command, option].split()) <= set(parameter.type.choices)


def test_the_names_of_problems_and_families_stay():
    listed = objects(0, "problems")
    assert has(listed[0], "name title also file")
    assert has([name for each in listed for name in (each["name"], *each["also"])], PROBLEMS)
    assert has([line.split()[0] for line in gridfuzz("gen", EVERY_PART, "--list").out.splitlines()], FAMILIES)


def test_every_part_the_checker_and_the_subtasks_take_effect():
    north = "1\n3 3 1 N up\n#D#\n#.#\n###\n2 2\n0 1 7\n2 1 3\n. 3\n\n1 wall\n\na b\n"
    assert api.solve(EVERY_PART, north) == "13\n"
    for legal, illegal in (("#D#", "#.#"), ("2 2\n", "1 1\n"), ("0 1 7", "1 1 7"), ("2 1 3", "2 2 3"), (". 3", "1 3")):
        with pytest.raises(api.GridfuzzError):
            api.solve(EVERY_PART, north.replace(legal, illegal))
    settings = {"cases": 20, "seed": 1, "jobs": 1, "max_cases": 1}
    assert api.check(EVERY_PART, lambda _: "99", subtask="north", where="R == 3", **settings).passed
    assert api.generate(EVERY_PART, subtask="no queries", where="R == 4", cases=1).split()[1:4] == ["4", "3", "0"]
    report = api.shrink(EVERY_PART, lambda text: int(api.solve(EVERY_PART, text)) - 1, north, **settings)
    assert report.verdict == "disagreement"


@pytest.mark.long
def test_the_keys_of_a_finding_stay():
    [report] = objects(1, "check", EVERY_PART, "--run", "echo 0", "--cases", 20, "--seed", 1)
    assert has(report["findings"][0], "verdict input expected got hint saved")
    assert has(report["why"], "only_when passes lines") and has(
        report["coverage"], "sanitized_cases unanswered refused"
    )
    assert report["hint"] == "that is too little fuel"
    assert report["subtasks"][0] == {"name": "no queries", "points": 20, "lost": True}


def test_a_package_and_the_problem_file_that_was_written_from_it_open():
    [report] = objects(0, "check", WALLS, "--cases", 10)
    assert (report["filed"], report["as_filed"]) == ("accepted", True)
    assert api.solve(STORED / "from_package.py", "6\n##..##\n") == "4\n"
    with pytest.raises(api.GridfuzzError, match="refuses"):
        api.solve(STORED / "from_package.py", "3\n#.#\n")


def test_a_stored_corpus_is_replayed_and_left_as_it_is():
    oracle = (WALLS / "submissions/accepted/count.py").resolve()
    # The folder of a `diff` is named by where its oracle lies.
    folder = Path(f"gridfuzz-corpus/diff-count-{hashlib.sha256(bytes(oracle)).hexdigest()[:6]}")
    shutil.copytree(next(STORED.glob("corpus/diff-count-*")), folder)
    shutil.copytree(STORED / "corpus/every-part", "gridfuzz-corpus/every-part")
    before = {path: path.read_bytes() for path in Path("gridfuzz-corpus").glob("*/*")}
    words = ("--oracle", oracle, "--sample", WALLS / "data/sample/1.in", "--cases", 5, "--seed", 1)
    [report] = objects(1, "diff", write("mine.py", WRONG_ON_ONE_ROW), *words)
    assert report["input"] == "6\n#..#.#\n" and report["coverage"]["families"]["corpus"] and report["format"]
    assert [each["ok"] for each in objects(0, "corpus", "verify", EVERY_PART)] == [True]
    assert {path: path.read_bytes() for path in Path("gridfuzz-corpus").glob("*/*")} == before


def test_a_pack_with_groups_opens_as_data_and_as_a_package():
    write("mine/one.py", "input()\nprint('MEAN', input().split()[0])\n")
    [rating] = objects(0, "score", STORED / "means.py", STORED / "meanspack", "--solutions", "mine")
    assert has(rating, "mutants surviving_mutants") and rating["scores"] == {"mine/one.py": 40}
    assert [(each["name"], each["points"], len(each["files"])) for each in rating["subtasks"]] == [
        ("one", 40, 2),
        ("all", 60, 6),
    ]
    assert api.solve(STORED / "meanspack", "2\n1 0\n") == "Mean 0.500000\n"
