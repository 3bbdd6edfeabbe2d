import pytest
from helpers import BUILT_IN, cases, setup_of

from gridfuzz.generators.families import keyed_rng
from gridfuzz.judging.timing_file import timing_file
from gridfuzz.model.answers import Answers
from gridfuzz.pack.select.witnesses import Witnesses
from gridfuzz.problems import load
from gridfuzz.search.annealing import score
from gridfuzz.store.corpus import Corpus


def drawn(name, family, count=600):
    return setup_of(name).families.draw(family, keyed_rng(7, family), count)


@pytest.mark.parametrize(
    ("name", "family", "answer", "share"),
    [
        ("tempter", "planted_path", "YES", 1),
        ("tempter", "hamiltonian_path", "YES", 1),
        ("tempter", "longest_routes", "YES", 1),
        ("tempter", "parity_trap", "NO", 1),
        ("tempter", "one_cell_short", "NO", 0.99),
        ("tempter", "walled_in_door", "NO", 0.85),
        ("tempter", "near_miss", "YES", 0.25),
        ("tempter", "near_miss", "NO", 0.5),
        ("curling", "dense_no_route", "-1", 1),
        ("curling", "boxed_in_start", "-1", 0.6),
    ],
)
def test_a_family_has_its_answer(name, family, answer, share):
    assert (setup_of(name).oracle.answers(drawn(name, family)).array() == answer).mean() >= share


@pytest.mark.parametrize(
    ("name", "family", "misreading", "share"),
    [
        ("tempter", "hamiltonian_path", "free-cells-short", 1),
        ("tempter", "door_in_corridor", "through-the-door", 0.1),
        ("tempter", "dead_end_pockets", "prunings-only", 0.2),
        ("curling", "needs_broken_block", "blocks-stay", 1),
        ("curling", "crosses_start", "start-bars", 1),
        ("curling", "goal_in_mid_slide", "must-stop-on-goal", 1),
        ("curling", "at_the_limit", "limit-11", 0.15),
        ("curling-tnt", "needs_blast", "sticks-ignored", 1),
    ],
)
def test_a_family_exposes_its_victim(name, family, misreading, share):
    victim = next(each for each in load(name).misreadings if each.name == misreading)
    batch = drawn(name, family)
    assert setup_of(name).oracle.misread(victim, batch, setup_of(name).oracle.answers(batch).array()).mean() >= share


def test_planted_throws_have_every_length_from_one_to_eleven():
    problem, batch = load("curling"), drawn("curling", "planted_throws", 1100)
    eleven = next(each for each in problem.misreadings if each.name == "limit-11")
    lengths = problem.answer_counts(Answers.of(batch.format, eleven.solver.function(batch)))
    assert set(lengths) == {str(throws) for throws in range(1, 12)} and min(lengths.values()) >= 40


def test_planted_paths_reach_the_longest_route():
    assert drawn("tempter", "longest_routes").field("T").max() == 35


@pytest.mark.parametrize("name", BUILT_IN)
def test_every_misreading_is_a_real_mistake(name):
    setup = setup_of(name)
    stored = [cases for entry, cases in Corpus(None).load(setup.problem, print) if not entry.hard]
    witnesses = Witnesses(setup, 0, stored)
    for misreading in {each.name: each for each in setup.problem.misreadings}.values():
        assert len(witnesses.find(misreading, 1)), misreading.name


@pytest.mark.parametrize("name", BUILT_IN)
def test_the_timing_file_is_full_legal_and_easy_for_the_textbook(name):
    setup = setup_of(name)
    file = timing_file(setup.problem, 100)
    assert len(file.distinct()) == 100 and file.conforms().all()
    assert setup.costs.worst_seconds(file).sum() < setup.problem.time_limit / 40


def test_textbook_counts_match_known_figures():
    goals = {goal.name: goal for goal in load("tempter").goals}
    assert score(goals["nodes"], cases("tempter", "6 6 35/.S..../" + "....../" * 4 + ".....D"))[0] == 9_510_921
    assert sum(score(goals["wins"], cases("tempter", f"4 4 {t}/S.../..../..../...D"))[0] for t in range(1, 16)) == 184
    # The start, and the stop before the block. From there the goal is in reach.
    board = cases("curling", "4 1/2 0 1 3")
    assert [score(goal, board)[0] for goal in load("curling").goals[:4]] == [2, 0, 1, 2]


def test_the_fast_curling_count_agrees_with_the_plain_one():
    from gridfuzz.problems.curling.misreadings import explore

    batch = setup_of("curling").families.light_sample(keyed_rng(0, ""), 1000)
    _, nodes, wins = explore(batch, prune=False)
    goals = {goal.name: goal for goal in load("curling").goals}
    assert (score(goals["nodes"], batch) == nodes).all() and (score(goals["wins"], batch) == wins).all()
