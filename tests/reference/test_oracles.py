from itertools import combinations

import numpy as np
import pytest
from helpers import answers

from gridfuzz.reference import curling, tempter


def paths(side, start, door, steps):
    board = np.zeros((side, side), np.uint8)
    board.flat[start], board.flat[door] = tempter.START, tempter.DOOR
    return tempter.walk(board, steps, -1, np.zeros((side * side, 3), np.int64))


@pytest.mark.parametrize(("side", "known"), [(2, 2), (3, 12), (4, 184), (5, 8_512), (6, 1_262_816)])
def test_paths_between_opposite_corners_match_oeis_a007764(side, known):
    assert sum(paths(side, 0, side * side - 1, steps) for steps in range(2, side * side, 2)) == known


@pytest.mark.parametrize(("side", "known"), [(2, 4), (3, 20), (4, 276), (5, 4_324)])
def test_hamiltonian_paths_match_oeis_a120443(side, known):
    assert sum(paths(side, *ends, side * side - 1) for ends in combinations(range(side * side), 2)) == known


@pytest.mark.parametrize("oracle", [True, False])
@pytest.mark.parametrize(
    ("problem", "text", "right"),
    [
        pytest.param("tempter", "2 2 3/SD/..", "YES", id="a detour counts"),
        pytest.param("tempter", "2 2 2/SD/XX", "NO", id="the dog cannot wait"),
        pytest.param("tempter", "3 3 3/.../..D/XXS", "NO", id="no route passes through the door"),
        pytest.param("tempter", "2 3 3/.SD/XXX", "NO", id="the start is not entered again"),
        pytest.param("tempter", "2 2 49/SD/..", "NO", id="T beyond the board"),
        pytest.param("curling", "4 1/2 0 3 0", "1", id="a goal in mid-slide wins"),
        pytest.param("curling", "3 1/2 1 3", "-1", id="no throw at an adjacent block"),
        pytest.param("curling", "4 1/2 0 1 3", "2", id="a block stops the stone and vanishes"),
        pytest.param("curling", "2 2/2 0/0 3", "-1", id="the edge is no wall"),
        pytest.param("curling", "2 3/2 1/3 0/0 0", "1", id="the width comes first"),
        pytest.param("curling", "12 1/2 0 " + "1 " * 9 + "3", "10", id="ten throws are allowed"),
        pytest.param("curling", "13 1/2 0 " + "1 " * 10 + "3", "-1", id="eleven are not"),
        pytest.param("curling-tnt", "4 3/2 4 0 1/0 0 1 0/0 0 3 0", "3", id="a blast is a move"),
        pytest.param("curling-tnt", "5 3/1 0 4 2 1/3 0 1 1 0/1 0 0 1 0", "-1", id="a stick is picked up once"),
    ],
)
def test_rules(problem, text, right, oracle):
    assert answers(problem, text, oracle) == [right]


def test_routes_list_every_stop():
    assert tempter.route(np.array([[2, 3], [0, 0]], np.uint8), 3) == [(0, 0), (1, 0), (1, 1), (0, 1)]
    assert curling.route([[2, 0, 1, 3]]) == [((0, 0), ()), ((0, 1), ((0, 2),)), ((0, 3), ((0, 2),))]
