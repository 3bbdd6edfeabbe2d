"""Subtasks in pack, score and check: every program gets the points that it deserves."""

import json
import re
from pathlib import Path

import pytest
from browser import opened
from graded import PROGRAMS, graded_file, programs, verified
from helpers import gridfuzz, write

import gridfuzz as api
from gridfuzz import Format, Problem, Subtask
from gridfuzz.generators.families import keyed_rng
from gridfuzz.generators.sketch import Sketch
from gridfuzz.hunt.options import Options
from gridfuzz.judging.setup import ProblemSetup
from gridfuzz.model.batch import Batch
from gridfuzz.pack.packing import Order, pack
from gridfuzz.pack.rate.reporting import as_page
from gridfuzz.pack.scoring import score
from gridfuzz.packages.stored import read_data
from gridfuzz.packages.writers import WRITERS
from gridfuzz.parts.designs.design import Design
from gridfuzz.problems import load

DESERVED = {f"mine/{name}.c": points for name, (_, points) in PROGRAMS.items()}
QUICK = {"cases": 300, "seed": 1, "jobs": 1, "sanitize": False}


@pytest.mark.long
def test_a_pack_gives_each_program_its_points_and_verifyproblem_agrees(monkeypatch):
    # Fewer files and shorter hunts do for boards of 5 by 5.
    monkeypatch.setattr("gridfuzz.pack.select.choosing.MOST_FILES", 10)
    monkeypatch.setattr("gridfuzz.pack.rate.rater.EXPLORING_WORK", 2)
    problem, _ = load(graded_file()), programs()
    rating = pack(
        ProblemSetup(problem, sandbox=False),
        Order(Path("maze"), WRITERS["icpc-legacy"], solutions=Path("mine")),
        Options(seed=1),
    )
    result = rating.as_dict()
    assert rating.sound and result["scores"] == DESERVED and not result["untouched_bounds"]
    row, no_walls, everything = (set(each["files"]) for each in result["subtasks"])
    assert row | no_walls < everything and len(everything - row - no_walls) <= 30
    for subtask, files in zip(problem.subtasks, (row, no_walls, everything), strict=True):
        for path in files:
            assert problem.within(subtask).wants(problem.reader(Path("maze", path).read_bytes(), path).whole()).all()
    assert len(list(Path("maze/data/sample").glob("*.in"))) == 2
    with opened(write("report.html", as_page(rating))) as page:
        assert page.locator(".points tr", has_text="row.c").locator("td").all_inner_texts() == ["20", "W", "W", "20"]
    scores = re.findall(r"accepted/(\w+)_\d\.c \(C\) OK: AC \((\d+)", verified("maze"))
    assert {f"mine/{name}.c": int(points) for name, points in scores} == DESERVED


def data(folder, **texts):
    for name, text in texts.items():
        write(f"{folder}/{name}.in", text := text.replace("/", "\n") + "\n0 0\n")
        write(f"{folder}/{name}.ans", api.solve("maze.py", text))


@pytest.fixture
def scored(monkeypatch):
    monkeypatch.setattr("gridfuzz.pack.scoring.HUNTING_SECONDS", 2)

    def rating():
        setup, options = ProblemSetup(load("maze.py"), sandbox=False), Options(seed=1)
        return score(setup, read_data(setup, Path("data"), options), Path("mine"), options).as_dict()

    return rating


@pytest.mark.long
def test_score_puts_each_file_in_the_subtasks_that_it_lies_in_and_hunts_inside_them(scored):
    graded_file(), programs("open"), data("data", a="1 2/SG", b="2 2/S#/.G")
    result = scored()
    assert [each["files"] for each in result["subtasks"]] == [["a.in"], ["a.in"], ["a.in", "b.in"]]
    assert result["scores"] == {"mine/open.c": 50} and result["surviving_solutions"] == ["mine/open.c"]
    assert any(re.match(r"1 \d\n.*#", text) for text in result["add"])
    assert "C = 5 in the subtask 'one row'" in result["untouched_bounds"]


@pytest.mark.long
def test_score_reads_groups_and_points_from_folders_and_finds_a_file_outside_its_subtask(scored):
    graded_file(), programs("row")
    for name, text, points in (("all", "2 2/S#/.G", 5), ("no-walls", "1 3/S#G", 7), ("one-row", "1 2/SG", 9)):
        (
            data(f"data/secret/{name}", a=text),
            write(f"data/secret/{name}/test_group.yaml", f"\ufeffmax_score: {points}\r\n"),
        )
    result = scored()
    assert {each["name"]: each["points"] for each in result["subtasks"]} == {"all": 5, "no walls": 7, "one row": 9}
    assert result["scores"] == {"mine/row.c": 16}
    assert result["illegal"] == ["secret/no-walls/a.in: it holds a case outside the subtask 'no walls'"]


@pytest.mark.long
def test_score_groups_its_notes_and_says_that_it_tried_no_program():
    graded_file("oracle=oracle, legal=lambda case: case.height < 3 and case.width == 3 or case.grid == ['SG'],")
    for number in range(45):
        write(f"data/{number}.in", "1 2 \nSG\n0 0\n"), write(f"data/{number}.out", "1\n")
    run = gridfuzz("score", "maze.py", "data")
    assert run.returncode in (0, 1) and run.err.count("note:") == 1 and "0.in:1, and 44 more files" in run.err
    assert "nodes" not in run.out and "Nothing known to be wrong" not in run.out


@pytest.mark.long
@pytest.mark.parametrize(("name", "lost"), [("row", [False, True, True]), ("open", [True, False, True])])
def test_check_tells_which_subtasks_are_lost(name, lost):
    report = api.check(graded_file(), programs(name)[0], **QUICK)
    assert [each.lost for each in report.subtasks] == lost


@pytest.mark.long
def test_a_failure_is_found_and_shrunk_inside_the_subtask_that_is_asked_for():
    graded_file(), programs("row")
    words = ("check", "maze.py", "mine/row.c", "--cases", 200, "--no-sanitize", "--subtask")
    assert gridfuzz(*words, "1").returncode == 0
    result = json.loads(gridfuzz(*words, "no walls", "--json").out)
    assert result["input"].startswith("2 1\n") and [each["lost"] for each in result["subtasks"]] == [None, True, True]
    assert "there are: 'one row', 'no walls', 'all'" in gridfuzz(*words, "4").err
    assert "#" not in api.generate("maze.py", subtask="no walls", cases=50, seed=1)


@pytest.mark.parametrize(
    ("subtasks", "cause"),
    [
        ("Subtask('a', 1.5)", r"maze.py:\d+: .*points must be a whole number"),
        ("Subtask('a', 1), Subtask('a', 2)", "two subtasks are called 'a'"),
        ("Subtask('a', 1, where='Z == 1')", "maze.py: the subtask 'a': .*Z"),
        ("Subtask('a', 1, where='R > 20')", "maze.py: the subtask 'a'"),
    ],
)
def test_a_subtask_that_cannot_be_is_refused(subtasks, cause):
    with pytest.raises(api.GridfuzzError, match=cause):
        load(graded_file(f"oracle=oracle, subtasks=[{subtasks}],"))


def test_large_patterns_are_brought_within_what_legal_takes():
    fmt = Format(header={"R": (1, 60), "C": (1, 60)}, rows="R", cols="C", cells=range(10**6))
    low = Subtask("low", 1, legal=lambda case: max(map(max, case.grid)) <= 7)
    setup = ProblemSetup(Problem(name="p", format=fmt, oracle=lambda case: 0, subtasks=[low]), sandbox=False).within(
        low
    )
    drawn = Batch.join([Sketch(Design.any(keyed_rng(0, "", n)), 3600).drawn(fmt) for n in range(10)])
    kept = setup.families.made_legal(drawn)
    assert len(kept) == len(drawn) > setup.problem.legal_mask(drawn).sum()
    assert max(max(map(max, case.grid)) for case in kept.cases()) == 7
