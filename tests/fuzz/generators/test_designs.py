import numpy as np
import pytest
from formats import FORMATS

from gridfuzz import Format, Problem
from gridfuzz.generators.families import keyed_rng
from gridfuzz.generators.sketch import Sketch
from gridfuzz.generators.thresholds import at_thresholds
from gridfuzz.judging.setup import ProblemSetup
from gridfuzz.model.writing import render
from gridfuzz.parts.designs import inks
from gridfuzz.parts.designs.design import Design

LARGE = Format(header={"R": (1, 300), "C": (1, 300)}, rows="R", cols="C", cells=".#SG", counts={"S": 1, "G": 1})


@pytest.mark.parametrize("name", FORMATS)
def test_a_design_draws_a_conforming_case_and_always_the_same(name):
    rng = keyed_rng(1, name)
    sketches = [Sketch(Design.any(rng).mutated(rng), 400) for _ in range(30)]
    drawn = [sketch.drawn(FORMATS[name]) for sketch in sketches]
    assert sum(map(len, drawn)) >= 25 and all(case.conforms().all() for case in drawn)
    assert [case.keys() for case in drawn] == [sketch.drawn(FORMATS[name]).keys() for sketch in sketches]


def test_a_design_fills_the_size_that_it_is_given():
    sizes = [
        [int(Sketch(Design(seed), cells).drawn(LARGE).sizes.sum()) for seed in range(20)] for cells in (400, 10**6)
    ]
    assert np.median(sizes, axis=1).tolist() == [400, 90_000] and max(sizes[0]) == 400


@pytest.mark.parametrize("cells", [range(-1, 2), ".abcdefgh#ABCDEFGH"])
def test_some_designs_are_a_long_corridor_of_the_likeliest_wall(cells):
    fmt = Format(header={}, rows=9, cols=9, cells=cells)
    floor, wall = (0, -1) if cells[0] == -1 else ".#"
    grids = [np.array([*map(list, next(Sketch(Design(n), 81).drawn(fmt).cases()).grid)]) for n in range(600)]
    # A snake and a spiral of this size have 32 walls, and none in a cell of two even coordinates.
    winding = [g for g in grids if (g == wall).sum() == 32 and (g[::2, ::2] != wall).all() and (g == floor).sum() > 46]
    assert len(winding) >= 5 and (floor == "." or any((grid == 1).sum() == 1 for grid in winding))


def test_a_slope_far_longer_than_its_range_is_nowhere_flat_for_long():
    for seed in range(50):
        slope = Design(seed, {"cell ink": 0.99, "cell window": 0})
        values = inks.numbers(slope, "cell", keyed_rng(1, ""), np.arange(1000), 0, 25)
        assert set(values) == set(range(26)) and np.bincount(values).max() <= 50


def test_a_stretched_slope_reaches_both_ends_of_a_range_too_wide_for_a_float():
    slope = Design(1, {"cell ink": 0.99, "cell window": 0, "cell plateau": 0, "cell fold": 0.7})
    values = inks.numbers(slope, "cell", keyed_rng(1, ""), np.arange(4), 1, 10**18)
    assert {values[0], values[-1]} == {1, 10**18}


def test_thresholds_lie_on_both_sides_of_the_value_that_binds():
    fmt = Format(header={"N": (1, 9), "K": (0, 10**9)}, rows=1, cols="N", cells=range(10**6))
    setup = ProblemSetup(
        Problem(name="p", format=fmt, oracle=lambda case: sum(case.grid[0]) <= case["K"]), sandbox=False
    )
    given = setup.problem.reader(b"3 5\n700 20000 1\n", "").whole()
    pair = at_thresholds(setup.problem, setup.oracle.ask, given, keyed_rng(1, ""))
    assert sorted(render(case) for case in pair.chunks(1)) == [b"3 %d\n700 20000 1\n" % k for k in (20700, 20701)]
