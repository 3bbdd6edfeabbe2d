import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from helpers import cases, gridfuzz, setup_of, write

import gridfuzz as api
from gridfuzz.hunt.options import Options
from gridfuzz.pack.packing import pack_plan
from gridfuzz.problems import load
from gridfuzz.problems.shipping import SHIPPED
from gridfuzz.store.atomic import write_atomically
from gridfuzz.store.corpus import Corpus
from gridfuzz.store.draft import Draft


def draft(folder="gridfuzz-corpus"):
    return Draft(Corpus(Path(folder)), load("curling"))


def saving(text, **record):
    batch = cases("curling", text)
    return (
        batch,
        setup_of("curling").oracle.answers(batch).output,
        {"verdict": "wrong-answer", "origin": "test", "seed": 3} | record,
    )


def save(text="2 1/2 3", **record):
    (finished := draft()).finish(*saving(text, **record), confirmed=True)
    return finished.path


def test_many_writers_store_a_case_once_in_the_documented_layout():
    with ThreadPoolExecutor(8) as pool:
        (path,) = set(pool.map(lambda _: save(), range(16)))
    assert sorted(file.suffix for file in path.parent.iterdir()) == [".ans", ".in", ".json"]
    assert (path.read_text(), path.with_suffix(".ans").read_text()) == ("2 1\n2 3\n0 0\n", "1\n")
    assert json.loads(path.with_suffix(".json").read_text()) == {
        "version": 1,
        "problem": "curling",
        "verdict": "wrong-answer",
        "origin": "test",
        "seed": 3,
        "oracle": "curling-1",
    }


def test_a_write_that_is_cut_short_leaves_the_old_file_alone():
    def pieces():
        yield b"new"
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        write_atomically(write("file", "old"), pieces())
    assert [path.read_text() for path in Path().iterdir()] == ["old"]


@pytest.mark.long
def test_the_corpus_is_replayed_first_unless_fresh():
    rare = "7 2\n2 1 1 0 1 0 1\n0 1 0 1 1 0 3\n"
    save(rare)

    def solution(text):
        return "oops" if rare in text else api.solve("curling", text)

    assert api.check("curling", solution, cases=10, corpus="gridfuzz-corpus").input == rare + "0 0\n"
    assert api.check("curling", solution, cases=10, corpus="gridfuzz-corpus", fresh=True).passed


def test_damage_is_reported_and_stops_nothing():
    save().with_suffix(".json").write_text("{")
    write("gridfuzz-corpus/curling/mine.in", "2 1\n2 2\n")
    complaints = []
    stored = Corpus().load(load("curling"), complaints.append)
    assert len([entry for entry, _ in stored if entry.own]) == 1
    assert "record is damaged" in complaints[0] and "mine.in:2: too many 2" in complaints[1]


def test_the_shipped_corpus_is_never_written():
    (refused := draft(SHIPPED)).finish(*saving("2 1/3 2"), confirmed=True)
    assert "never written" in refused.error and refused.path is None


@pytest.mark.long
def test_verify_finds_a_wrong_stored_answer_and_list_names_the_file():
    gridfuzz("new", "maze")
    saved = Path(api.check("maze.py", lambda text: "0", cases=10, corpus="gridfuzz-corpus").saved)
    assert json.loads(gridfuzz("corpus", "list", "maze.py", "--json").out)["path"] == str(saved)
    assert gridfuzz("corpus", "verify", "maze.py").returncode == 0
    saved.with_suffix(".ans").write_text("9\n")
    run = gridfuzz("corpus", "verify", "maze.py")
    assert run.returncode == 1 and "wrong; the oracle says" in run.err


def test_a_failure_that_is_also_shipped_hides_nothing():
    setup, before = setup_of("curling"), Corpus(None).load(load("curling"), pytest.fail)
    for entry, batch in before:
        draft().finish(batch, entry.answer(setup.problem), {"verdict": "runtime-error", "origin": "test"}, True)
    after = {entry.path.name: entry for entry, _ in Corpus().load(setup.problem, pytest.fail)}
    assert all(after[entry.path.name].own and after[entry.path.name].score == entry.score for entry, _ in before)
    plans = [pack_plan(setup, Options(corpus=corpus), []) for corpus in (Corpus(None), Corpus())]
    without, with_own = ([[file.keys() for file in files] for files in (each.shipped, each.hard)] for each in plans)
    assert with_own == without and all(without)


def test_a_stored_failure_that_becomes_a_candidate_gets_its_score_and_stays_a_failure():
    save()
    record = json.loads(save(verdict="hard", goal="wins", score=7).with_suffix(".json").read_text())
    assert (record["verdict"], record["goal"], record["score"]) == ("wrong-answer", "wins", 7)


def test_a_draft_removes_only_what_nobody_else_needs():
    def inputs():
        return {path.read_text()[:3] for path in Path("gridfuzz-corpus").glob("*/*.in")}

    save("5 1/2 3 0 0 0")
    one, other = draft(), draft()
    for text in ("5 1/2 3 0 0 0", "4 1/2 3 0 0"):
        one.update(*saving(text)), other.update(*saving(text))
    one.update(*saving("3 1/2 3 0"))
    assert inputs() == {"5 1", "4 1", "3 1"}
    other.finish(*saving("3 1/2 3 0"), confirmed=True)
    one.finish(*saving("2 1/2 3"), confirmed=True)
    assert inputs() == {"5 1", "3 1", "2 1"}
