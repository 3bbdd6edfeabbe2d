"""What each format carries, and that what it carries runs without gridfuzz. The data is given, to save choosing it."""

import subprocess
import sys
import zipfile
from dataclasses import replace
from pathlib import Path

import pytest
import yaml
from graded import graded_file, programs, verified
from helpers import MAZE_SOLVER, ZOO, maze_program, tool, write

from gridfuzz.hunt.options import Options
from gridfuzz.judging.setup import ProblemSetup
from gridfuzz.judging.verdict import Verdict
from gridfuzz.pack.answering import confirmed
from gridfuzz.pack.data import DataFile
from gridfuzz.pack.destination import write_tree
from gridfuzz.pack.group import Group
from gridfuzz.pack.package import FinishedPack
from gridfuzz.pack.rate.programs import RatedProgram, Result
from gridfuzz.pack.rate.rater import Rater
from gridfuzz.pack.select.choosing import sample_files
from gridfuzz.packages.icpc.submissions import submissions
from gridfuzz.packages.writers import WRITERS
from gridfuzz.problems import load

TEXTS = ("1 3/S#G/0 0", "2 2/S./.G/0 0", "2 3/S.#/#.G/1 2/GS/0 0")
ANY_MORE = "checker=lambda case, output, answer: output.number() >= answer.number(),"
TESTLIB = """#include "lib/more.h"
int main(int count, char **words) {
    FILE *output = fopen(words[2], "r"), *answer = fopen(words[3], "r");
    for (int fewest, said; fscanf(answer, "%d", &fewest) == 1;)
        if (fscanf(output, "%d", &said) != 1 || said < fewest) return 1;
    return fscanf(output, " %*c") != EOF || fputs("ok fine", stderr) < 0;
}
"""


def package(problem, texts=TEXTS, solutions=(), **fields):
    setup = ProblemSetup(problem := load(problem), sandbox=False)
    cases = [problem.reader(f"{text}\n".replace("/", "\n").encode(), "").whole() for text in texts]
    files = [*sample_files(problem, 100), *(DataFile("own", each) for each in cases)]
    groups = [
        Group([file for file in files if problem.within(each).wants(file.cases).all()], None, each.name, each.points)
        for each in problem.subtasks
    ]
    rater = Rater(setup, Options(seed=1, jobs=1), files, groups or [Group(files, None)])
    everyone = rater.run([RatedProgram(Path(each)) for each in solutions])
    return FinishedPack(rater, [confirmed(setup, file.cases) for file in files], everyone, [], **fields)


def written(judge, given):
    tree, _, beside = WRITERS[judge].write(given)
    write_tree(tree, Path(judge), given.archive and Path(judge, given.archive), beside)
    return " ".join(given.notes)


def settings(path):
    return yaml.safe_load(Path(path).read_text())


def status(*command, text=""):
    return subprocess.run(command, input=text.replace("/", "\n").encode(), capture_output=True).returncode


@pytest.mark.long
def test_the_validators_hold_an_input_to_legal_and_to_each_subtask():
    written("icpc", package(graded_file(), solutions=programs("right", "row")))
    subprocess.run(["g++", "icpc/input_validators/format/validate.cpp", "-o", "format"], check=True)

    def accepted(folder, text):
        arguments = settings(f"icpc/data/{folder}/test_group.yaml").get("input_validator_args", [])
        validators = ("./format", "icpc/input_validators/legal/run")
        return {status(each, *arguments, text=f"{text}/0 0/") for each in validators} == {42}

    folders, texts = ("1-one-row", "2-no-walls", "3-all"), ("1 3/S#G", "2 1/S/G", "1 4/S#G#")
    assert [[accepted(f"secret/{folder}", text) for text in texts] for folder in folders] == [
        [True, False, False],
        [False, True, False],
        [True, True, False],
    ]
    assert settings("icpc/problem.yaml")["type"] == "scoring"
    assert settings("icpc/data/secret/2-no-walls/test_group.yaml")["max_score"] == 30
    expected = settings("icpc/submissions/submissions.yaml")["wrong_answer/row_1.c"]
    assert expected["score"] == 20 and expected["secret/1-one-row"] == {"permitted": ["AC"]}


def test_with_no_points_every_folder_of_the_secret_data_is_still_a_group():
    written("icpc", package(graded_file(), solutions=programs("right"), pass_fail=True))
    groups = [folder / "test_group.yaml" for folder in Path("icpc/data/secret").iterdir() if folder.is_dir()]
    assert settings("icpc/problem.yaml")["type"] == "pass-fail" and len(groups) == 3
    assert not any("max_score" in settings(each) for each in groups)


@pytest.mark.long
def test_a_package_that_is_read_again_keeps_its_subtasks_and_its_validators():
    written("icpc-legacy", package(graded_file(), solutions=programs("right")))
    problem = load("icpc-legacy")
    assert [(each.name, each.points) for each in problem.subtasks] == [
        ("1-one-row", 20),
        ("2-no-walls", 30),
        ("3-all", 50),
    ]
    written("icpc", package(problem, solutions=programs("right")))
    assert settings("icpc/data/secret/2-2-no-walls/test_group.yaml")["input_validator_args"]["legal"] == [
        "--subtask",
        "2",
    ]
    assert status("icpc/input_validators/legal/run", "--subtask", "2", text="1 3/S#G/0 0/") == 43


def test_limits_and_the_rule_of_comparing_are_written_as_each_version_wants():
    problem = load(graded_file("oracle=oracle,"))
    problem = replace(problem, time_limit=1.5, memory_limit=64, format=replace(problem.format, tolerance=1e-4))
    assert "do not read the time limit or a tolerance" in written("icpc", package(problem, solutions=[MAZE_SOLVER]))
    assert settings("icpc/problem.yaml")["limits"] == {"memory": 64, "time_limit": 1.5, "time_resolution": 0.5}
    arguments = settings("icpc/data/secret/test_group.yaml")["output_validator_args"]
    assert arguments == ["case_sensitive", "float_tolerance", "0.0001"]
    assert [path.name for path in Path("icpc/statement").iterdir()] == ["problem.en.tex"]
    assert "Java cannot start within 64 MB" in written("icpc-legacy", package(problem, solutions=[MAZE_SOLVER]))
    assert settings("icpc-legacy/problem.yaml")["validator_flags"] == " ".join(arguments)
    assert Path("icpc-legacy/.timelimit").read_text() == "1.5\n"
    assert "Sample input 2\n\n1 2\nSG" in Path("icpc-legacy/problem.txt").read_text()
    notes = written("flat", package(problem))
    assert "needs a tolerance of 0.0001" in notes and "1.5 s and 64 MB" in notes
    written("hydro", package(problem)), write("answer", "2\n")
    checked = [
        status(sys.executable, "-S", "hydro/checker.py", "answer", write("out", text), "answer")
        for text in ("2.0001", "2.01")
    ]
    assert checked == [0, 1] and settings("hydro/config.yaml")["time"] == "1500ms"


def test_dmoj_gets_batches_beside_its_zip_and_hydro_a_problem_with_subtasks():
    written("dmoj", package(graded_file(), archive="maze.zip"))
    config, names = settings("dmoj/init.yml"), zipfile.ZipFile("dmoj/maze.zip").namelist()
    batches = [(each["points"], [case["in"][:2] for case in each["batched"]]) for each in config["test_cases"]]
    assert batches == [(20, ["02", "03"]), (30, ["02", "04"]), (50, ["01", "02", "03", "04", "05"])]
    assert config["archive"] == "maze.zip" and "05-own.out" in names
    notes = written("hydro", package(replace(load("maze.py"), time_limit=20, memory_limit=600), archive="maze.zip"))
    assert "total_time_limit to 120" in notes and "memoryMax to 600m" in notes
    with zipfile.ZipFile("hydro/maze.zip") as archive:
        assert "maze/problem.yaml" in archive.namelist() and b"```input2\n1 2\n" in archive.read("maze/problem.md")
        subtasks = yaml.safe_load(archive.read("maze/testdata/config.yaml"))["subtasks"]
    assert [(each["score"], each.get("if"), len(each["cases"])) for each in subtasks] == [
        (20, None, 2),
        (30, None, 2),
        (50, [1, 2], 2),
    ]


@pytest.mark.long
def test_a_checker_function_passes_verifyproblem_with_answers_of_many_lines():
    solutions = [ZOO / "hdu1026/right.c", ZOO / "hdu1026/no_last_fight.c"]
    written("icpc-legacy", package("hdu1026", ["2 2/../.3/2 2/../../2 2/.X/X."], solutions))
    assert "no_last_fight_1.c (C) OK: WA" in verified(Path("icpc-legacy").rename("legacy"))


@pytest.mark.parametrize("checker", [ANY_MORE, 'checker="checker.c",'], ids=["function", "testlib"])
def test_a_checker_is_called_as_each_judge_calls_it(checker):
    write("checker.c", TESTLIB), write("lib/more.h", "#include <stdio.h>\r\n")
    problem = graded_file(f"oracle=oracle, {checker}")
    for judge in ("icpc", "hydro", "dmoj"):
        assert "Set it up" not in written(judge, package(problem, solutions=[MAZE_SOLVER]))
    data, answer, outputs = Path("dmoj/05-own.in"), Path("dmoj/05-own.out"), ("4/1/", "3/0/", "3/", "3/1/1/")
    assert settings("icpc/data/valid_output/test_group.yaml") == {"output_validator_args": ["case_sensitive"]}
    subprocess.run("./build", cwd="icpc/output_validator", check=True)
    assert [status("icpc/output_validator/run", data, answer, ".", text=text) for text in outputs] == [42, 43, 43, 43]
    outputs = [text.replace("/", "\n").encode() for text in outputs]
    if checker == ANY_MORE:
        # DMOJ runs it as a module that it does not register.
        exec(Path("dmoj/checker.py").read_text(), module := {"__name__": "checker"})
        hydro, check = [sys.executable, "-S", "hydro/checker.py"], module["check"]
        verdicts = [check(text, answer.read_bytes(), judge_input=data.read_bytes()) for text in outputs]
        assert verdicts == [True, False, False, False]
    else:
        subprocess.run(["gcc", "hydro/checker.c", "-o", (hydro := ["./checker"])[0]], check=True)
        assert settings("dmoj/init.yml")["checker"]["args"]["files"] == ["checker.c", "more.h"]
    assert [status(*hydro, data, write("out", text), answer) for text in outputs] == [0, 1, 1, 1]


@pytest.mark.parametrize("python", [lambda: [sys.executable, "-S"], lambda: [tool("pypy3")]], ids=["cpython", "pypy"])
def test_an_oracle_that_imports_a_neighbour_stands_in_as_the_accepted_submission(python):
    sys.modules.pop("helper", None)
    write(
        "helper.py",
        "from itertools import pairwise\nfrom gridfuzz import Case\n\nrises = lambda xs: len([*pairwise(xs)])",
    )
    graded_file("oracle=lambda case: oracle(case) + helper.rises('a'),")
    write("maze.py", Path("maze.py").read_text().replace("import deque", "import deque\nimport helper"))
    written("icpc", package("maze.py")), Path("helper.py").unlink()
    data = Path("icpc/data/secret/05-own.in").read_bytes()
    assert subprocess.check_output([*python(), "icpc/submissions/accepted/oracle.py"], input=data) == b"3\n1\n"


@pytest.mark.long
def test_a_batched_oracle_stands_in_with_a_note_that_it_needs_numpy():
    assert "needs a library" in written("icpc", package(graded_file("oracle=Batched(lambda batch: batch.rows),")))
    command, data = [sys.executable, "icpc/submissions/accepted/oracle.py"], b"2 1\nS\nG\n1 2\nSG\n0 0\n"
    assert subprocess.check_output(command, input=data) == b"2\n1\n"


def test_programs_are_filed_by_what_they_are():
    given = package(graded_file("oracle=oracle,"))
    files, passing = given.rater.files, Result(Verdict.PASS, 0.01, 0)

    def program(name, *results, **fields):
        keyed = {file.key: result for file, result in zip(files, [*results, *[passing] * 5], strict=False)}
        return RatedProgram(maze_program(f"{name}.c", "steps"), portable_as=f"{name}.c", results=keyed, **fields)

    slow, wrong = Result(Verdict.TIME_LIMIT, 1.5, 0), Result(Verdict.WRONG_ANSWER, 0.01, 0)
    everyone = [
        program("right"),
        program("hunted", witnesses={"": [files[0].cases]}),
        program("near", passing._replace(seconds=0.9)),
        program("slow", slow),
        program("barely", slow._replace(seconds=1.1)),
        program("both", slow, wrong),
    ]
    tree = submissions(replace(given, programs=everyone), ["secret"], legacy=False)
    assert sorted(tree) == ["accepted/right_1.c", "rejected/both_1.c", "time_limit_exceeded/slow_1.c"]
    assert [text.partition(":")[0] for text in given.notes] == ["hunted.c", "near.c, barely.c"]
