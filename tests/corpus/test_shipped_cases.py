import pytest
from helpers import BUILT_IN, setup_of

from gridfuzz.search.annealing import score
from gridfuzz.store.corpus import Corpus, file_name


@pytest.mark.parametrize("name", BUILT_IN)
def test_every_shipped_case_replays_through_solver_and_oracle(name):
    setup = setup_of(name)
    problem, goals = setup.problem, {goal.name: goal for goal in setup.problem.goals}
    stored = Corpus(None).load(problem, pytest.fail)
    assert {entry.record.get("goal") for entry, _ in stored} == {None, *goals}
    for entry, cases in stored:
        text = entry.path.read_bytes()
        problem.reader(text, str(entry.path)).validate(strict=True)
        assert entry.path.name == file_name(text)
        assert setup.oracle.answers(cases).output == entry.answer(problem)
        # The oracles need seconds for a timing file or a hard Curling board; `corpus verify` asks them all.
        some, right = cases[:12], entry.answer(problem).decode().split()[:12]
        if not entry.hard or entry.record["goal"] == "wins" or name == "tempter":
            some = some[:2] if entry.record["verdict"] == "time-limit" else some
            assert setup.oracle.answers(some, own=True).array().tolist() == right[: len(some)]
        if entry.hard:
            assert score(goals[entry.record["goal"]], cases)[0] == entry.score
