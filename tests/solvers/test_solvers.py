import numpy as np
import pytest
from helpers import BUILT_IN, cases, setup_of
from hypothesis import given
from hypothesis import strategies as st

import gridfuzz
from gridfuzz.generators.families import keyed_rng
from gridfuzz.generators.symmetry import turned_at_random
from gridfuzz.problems import load, solver_switches


@pytest.mark.parametrize(("name", "cells"), [("tempter", 9), ("curling", 8), ("curling-tnt", 6)])
def test_solver_agrees_with_oracle_on_every_small_board_and_on_the_families(name, cells):
    setup = setup_of(name)
    for batch in (
        setup.families.enumeration.boards(0, setup.families.enumeration.count_up_to(cells)),
        setup.families.light_sample(keyed_rng(1, name), 2000),
    ):
        assert (setup.oracle.answers(batch).array() == setup.oracle.answers(batch, own=True).array()).all()


@pytest.mark.parametrize("name", BUILT_IN)
@given(data=st.data())
def test_solver_agrees_with_oracle_on_what_hypothesis_draws(name, data):
    text = data.draw(gridfuzz.file_strategy(name, max_side=5))
    assert gridfuzz.solve(name, text) == gridfuzz.solve(name, text, oracle=True)


@pytest.mark.parametrize("name", BUILT_IN)
def test_each_pruning_saves_nodes_and_changes_no_answer(name):
    setup = setup_of(name)
    batch = setup.families.light_sample(keyed_rng(2, name), 1500)
    prunings, search = solver_switches(setup.problem)
    right, _ = search(batch, 0)
    everything = sum(prunings.values())
    plain, most_nodes = search(batch[batch.sizes <= 25], everything)
    assert (plain == right[batch.sizes <= 25]).all()
    for pruning, bit in prunings.items():
        assert (search(batch, bit)[0] == right).all(), pruning
        if pruning != "deepening":
            assert search(batch[batch.sizes <= 25], everything - bit)[1].sum() < most_nodes.sum(), pruning


@pytest.mark.parametrize("name", BUILT_IN)
def test_turning_a_board_keeps_its_answer(name):
    setup, rng = setup_of(name), np.random.default_rng(3)
    batch = setup.families.sample(rng, 800)
    assert (setup.oracle.answers(turned_at_random(batch, rng)).array() == setup.oracle.answers(batch).array()).all()


def test_a_board_with_no_tnt_has_its_curling_answer():
    text = gridfuzz.generate("curling", cases=100, seed=4)
    assert gridfuzz.solve("curling-tnt", text) == gridfuzz.solve("curling", text)


def test_the_colour_count_refutes_at_once_what_the_classic_prunings_cannot():
    board = cases("tempter", "6 6 34/S...../....../....../....../....D./.....X")
    answers, nodes = solver_switches(load("tempter"))[1](board, 0)
    assert (answers.tolist(), nodes.tolist()) == ([0], [1])
