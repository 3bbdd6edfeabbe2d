import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from helpers import cases, gridfuzz, kit_of, write

import gridfuzz as api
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
        kit_of("curling").oracle.answers(batch).output,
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
    assert len([entry for entry, _ in stored if not entry.shipped]) == 1
    assert "record is damaged" in complaints[0] and "mine.in:2: too many 2" in complaints[1]


def test_the_shipped_corpus_is_never_written():
    (refused := draft(SHIPPED)).finish(*saving("2 1/3 2"), confirmed=True)
    assert "never written" in refused.error and refused.path is None


def test_verify_finds_a_wrong_stored_answer_and_list_names_the_file():
    gridfuzz("new", "maze")
    saved = Path(api.check("maze.py", lambda text: "0", cases=10, corpus="gridfuzz-corpus").saved)
    assert json.loads(gridfuzz("corpus", "list", "maze.py", "--json").out)["path"] == str(saved)
    assert gridfuzz("corpus", "verify", "maze.py").returncode == 0
    saved.with_suffix(".ans").write_text("9\n")
    run = gridfuzz("corpus", "verify", "maze.py")
    assert run.returncode == 1 and "wrong; the oracle says" in run.err
