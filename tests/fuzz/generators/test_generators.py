import tracemalloc

import numpy as np
import pytest
from formats import FORMATS
from helpers import BUILT_IN, setup_of
from hypothesis import given
from hypothesis import strategies as st

import gridfuzz
from gridfuzz import Batch, Format, Problem
from gridfuzz.generators.exhaustive import Enumeration
from gridfuzz.generators.families import keyed_rng
from gridfuzz.generators.generic import uniform
from gridfuzz.generators.mutation import mutate
from gridfuzz.judging.setup import ProblemSetup
from gridfuzz.model.batch import BATCH_CELLS

each_format = pytest.mark.parametrize("fmt", FORMATS.values(), ids=FORMATS)


def problem_of(fmt, **more):
    return Problem(name="p", format=fmt, oracle=lambda case: case.height, **more)


def all_families_are_legal_and_seeded(setup):
    for name, family in setup.families.by_name.items():
        for count in (1, 3 if family.hard else 60):
            batch = setup.families.draw(name, keyed_rng(5, name), count)
            assert len(batch) == count and batch.conforms().all(), name
        assert batch.keys() == setup.families.draw(name, keyed_rng(5, name), count).keys(), name
        assert batch.keys() != setup.families.draw(name, keyed_rng(6, name), count).keys() or family.hard, name


@pytest.mark.parametrize("name", BUILT_IN)
def test_built_in_families_are_legal_and_seeded(name):
    all_families_are_legal_and_seeded(setup_of(name))


@each_format
def test_generic_families_are_legal_and_seeded(fmt):
    all_families_are_legal_and_seeded(ProblemSetup(problem_of(fmt), sandbox=False))


@each_format
def test_mutation_changes_cases_and_keeps_them_legal(fmt):
    rng = np.random.default_rng(0)
    before = uniform(fmt, rng, 300)
    after = mutate(problem_of(fmt), before, rng, 10)
    assert after.conforms().all()
    assert np.mean([a != b for a, b in zip(before.keys(), after.keys(), strict=True)]) > 0.8


@each_format
@given(data=st.data())
def test_hypothesis_draws_legal_cases(fmt, data):
    assert Batch.of(fmt, [data.draw(gridfuzz.case_strategy(problem_of(fmt)))]).conforms().all()


@pytest.mark.parametrize(
    ("name", "cells", "count"),
    [
        ("tempter", 6, 49 * (4 * 3 * 2**2 + 2 * 6 * 5 * 2**4)),
        ("curling", 4, 2 + 3 * 2 * 2 + 2 * 4 * 3 * 2**2),
        ("curling-tnt", 3, 2 + 3 * 2 * 3),
    ],
)
def test_enumeration_gives_each_small_board_once_smallest_first(name, cells, count):
    enumeration = setup_of(name).families.enumeration
    assert enumeration.count_up_to(cells) == count
    boards = Batch.join([enumeration.boards(start, min(start + 997, count)) for start in range(0, count, 997)])
    assert len(boards.distinct()) == count and boards.conforms().all()
    assert (np.diff(boards.sizes) >= 0).all() and enumeration.boards(count, count + 1).sizes[0] > cells


def test_wide_ranges_and_large_boards_blow_nothing_up():
    fmt = Format(header={"R": (1, 1000), "C": (1, 1000)}, rows="R", cols="C", cells=range(10**9), cases="eof")
    assert not Enumeration(fmt).whole and Enumeration(fmt).count_up_to(2) == 4 + 2 * 4**2
    families = ProblemSetup(problem_of(fmt), sandbox=False).families
    tracemalloc.start()
    sizes = {name: families.draw(name, keyed_rng(0, name), families.cases_per_batch).sizes for name in families.by_name}
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert all(map(len, sizes.values())) and sizes["largest_boards"].min() == 10**6
    assert peak < 25 * 8 * BATCH_CELLS


def test_legal_filters_every_family():
    setup = ProblemSetup(problem_of(FORMATS["terminator"], legal=lambda case: case.height < case.width), sandbox=False)
    batch = setup.families.sample(np.random.default_rng(0), 200)
    assert len(batch) == 200 and (batch.rows < batch.cols).all()


def test_a_legal_that_refuses_everything_is_reported():
    with pytest.raises(gridfuzz.GridfuzzError, match="refuses every generated case"):
        gridfuzz.generate(problem_of(FORMATS["terminator"], legal=lambda case: False))


def test_orderings_put_large_before_small_and_yes_before_no():
    setup = setup_of("tempter")
    sizes = setup.families.draw("large_then_small", keyed_rng(0, ""), 400).sizes
    assert (sizes[::2] >= sizes[1::2]).all() and (sizes[::2] > sizes[1::2]).mean() > 0.8
    answers = setup.oracle.answers(setup.families.draw("answers_alternate", keyed_rng(0, ""), 400)).array()
    assert ((answers[::2] == "YES") & (answers[1::2] == "NO")).mean() > 0.4
