"""What each part reads and writes, and what is said of a mistake."""

import re

import numpy as np
import pytest
from helpers import gridfuzz, write

import gridfuzz as api
from gridfuzz import At, Batch, Blank, Format, Grid, GridfuzzError, Layers, Line, Lines, Problem, Row, Unstated
from gridfuzz.core.expressions import Scope
from gridfuzz.generators.resizing import resized
from gridfuzz.generators.symmetry import turned
from gridfuzz.judging.setup import ProblemSetup
from gridfuzz.model.reading import Reader
from gridfuzz.model.writing import render

QUERIES = Format(
    parts=[
        Line(R=(1, 10**6), C=(1, 10**6), Q=(1, "R*C")),
        Grid("R", "C", cells=".#S", counts={"S": 1}, border="#"),
        Lines("queries", "Q", to=At(on=".", base=1), cost=(0, 10**9)),
        Line(M=(1, 100)),
        Row("moves", "M", cells="UDLR"),
    ],
    where="R*C <= 10**6",
    total={"R*C": 10**6},
    cases="count",
)
QUERIES_TEXT = "1/3 5 2/#####/#S..#/#####/2 3 7/2 4 0/3/UDL"
POINTS = Format(parts=[Line(R=(1, 9), C=(1, 9), K=(0, 9)), Lines("walls", "K", at=At("R", "C"), distinct=True)])
STACK = Format(parts=[Line(L=(1, 3), R=(1, 3), C=(1, 3), start=At(base=0)), Layers("L", "R", "C", ".#", gap=True)])
SPACES = Format(parts=[Line(R=(1, 3)), Grid("R", 3, " #")])
PORTALS = Format(parts=[Grid(3, 4, ".#Sab", counts={"S": 1}, pairs="ab", border="#", doors="S")])
WORDS = Format(parts=[Line(N=(1, 3), way=["up", "down"]), Row("cells", "2*N", [".", range(1, 99)])])
UNSTATED = Format(parts=[Unstated(R=(1, 3), C=(1, 4)), Grid("R", "C", ".#")], cases="eof", gap=True)


def read(fmt, text):
    return Reader(fmt, text.replace("/", "\n").encode(), "f").whole()


def text_of(cases):
    return render(cases).decode().replace("\n", "/").removesuffix("/")


@pytest.mark.parametrize(
    ("fmt", "text", "grid", "entries"),
    [
        (QUERIES, QUERIES_TEXT, ["#####", "#S..#", "#####"], {"queries": [((1, 2), 7), ((1, 3), 0)], "moves": "UDL"}),
        (POINTS, "2 3 2/1 3/2 1", [], {"walls": [(0, 2), (1, 0)], "C": 3}),
        (STACK, "2 1 2 1 0 1/.#//#.", [[".#"], ["#."]], {"start": (1, 0, 1)}),
        (SPACES, "2/ # /   ", [" # ", "   "], {}),
        (WORDS, "1 down/. 42", [], {"way": "down", "cells": [".", 42]}),
        (UNSTATED, "..#/#..//#", ["..#", "#.."], {"R": 2, "C": 3}),
    ],
)
def test_a_file_is_read_into_plain_values_and_written_back(fmt, text, grid, entries):
    case = next(read(fmt, text).cases())
    assert case.grid == grid and entries.items() <= case.header.items() and text_of(read(fmt, text)) == text


def test_a_cell_in_layers_has_six_neighbours():
    case = next(read(STACK, "3 3 3 0 0 0" + "/..." * 4 + "/.#." + "/..." * 4).cases())
    assert (
        case.find("#") == (1, 1, 1) and len(set(case.neighbours(1, 1, 1))) == 6 and len(case.neighbours(0, 0, 0)) == 3
    )


def test_a_row_whose_last_spaces_an_editor_dropped_reads_the_same():
    assert text_of(read(SPACES, "2/ #/#     ")) == "2/ # /#  "


@pytest.mark.parametrize(
    ("fmt", "text", "complaint"),
    [
        (QUERIES, QUERIES_TEXT.replace("2 4 0", "2 2 0"), "f:7: to must be on a cell that holds '.'"),
        (QUERIES, QUERIES_TEXT.replace("2 4 0", "2 6 0"), "f:7: to.col is 6, outside the range 1 to 5"),
        (QUERIES, QUERIES_TEXT.replace("..#", "..."), "f:4: '.' in column 5 is in the border, which holds '#'"),
        (QUERIES, QUERIES_TEXT.replace("3 5 2", "3 5 16"), "f:2: Q is 16, outside the range 1 to 15"),
        (QUERIES, QUERIES_TEXT.replace("UDL", "UD"), "f:9: row 1 has 2 cells, expected 3"),
        (QUERIES, QUERIES_TEXT.removesuffix("/3/UDL"), "f:7: the file ends before the line 'M' of case 1"),
        (QUERIES, "1/1000000 1000000 1", "f:2: R * C <= 10 ** 6 does not hold with R = 1000000, C = 1000000"),
        (POINTS, "2 3 3/1 3/2 1/1 3", "f:4: an earlier line has the same at"),
        (SPACES, "2/###//###", "f:3: an empty line among rows in which a space is a cell"),
        (PORTALS, "#S##/#a.#/####", "f:2: 'a' in column 2 has no partner"),
        (PORTALS, "####/#S.#/####", "f:2: 'S' in column 2 belongs in the border"),
        (PORTALS, "S###/#..#/####", "f:1: 'S' in column 1 is in a corner"),
        (WORDS, "1 left/. 4", "f:1: way is 'left', expected one of up down"),
        (WORDS, "1 up/. 99", "f:2: unknown symbol '99', expected one of . or a number from 1 to 98"),
        (UNSTATED, "./././.", "f:4: R is 4, outside the range 1 to 3"),
    ],
)
def test_an_illegal_file_gets_its_line_and_cause(fmt, text, complaint):
    with pytest.raises(GridfuzzError, match=re.escape(complaint)):
        read(fmt, text)


def test_a_total_holds_over_a_file_and_gen_keeps_to_it():
    fmt = Format(header={"N": (1, 50)}, rows="N", cols="N", cells=".#", total={"N*N": 2600}, cases="eof")
    with pytest.raises(GridfuzzError, match=r"f:52: with this case N \* N adds up to 5,000, but a file may hold 2,600"):
        Reader(fmt, (b"50\n" + (b"." * 50 + b"\n") * 50) * 2, "f").validate()
    text = api.generate(Problem(name="p", format=fmt, oracle=lambda case: 0), family="uniform", cases=100, seed=1)
    assert 2000 < read(fmt, text).sizes.sum() <= 2600 and len(read(fmt, text)) == 100


@pytest.mark.parametrize(
    ("parts", "more", "complaint"),
    [
        ([Line(K=(1, "N"), N=(1, 5))], {}, "names N, which is not a number that comes earlier"),
        ([Line(N=(1, 5))], {"where": "M > 1"}, "names M, which is not a header field (N)"),
        ([Line(N=(1, 5))], {"where": "N / 2 > 1"}, "may hold only whole numbers"),
        ([Line(N=(1, 5))], {"where": "__import__('os')"}, "may hold only whole numbers"),
        ([Line(N=(1, 5))], {"where": "N > 1 && N < 4"}, "is no expression"),
        ([Line(N=(1, 5))], {"where": "9**9**9 > N"}, "an exponent must lie between 0 and 63"),
        ([Line(N=(1, 10**18))], {"where": "N*N > 1"}, "can pass ±9·10^18"),
        ([Line(N=(1, 5))], {"where": "N > 5"}, "no values of the fields were found for which N > 5"),
        ([Line(N=(1, 5)), Line(N=(1, 2))], {}, "two fields or parts are called N"),
        ([Grid(2, 2, ".#"), Grid(2, 2, ".#")], {}, "a second grid needs name="),
        ([Line(start=At())], {}, "start needs either a grid to lie on"),
        ([Grid(2, 2, ".#S", counts={"S": 1}, border="#")], {}, "no board is large enough"),
        ([Grid(3, 3, ".#", border="#", fixed={(0, 0): "."})], {}, "a fixed cell lies in the border"),
        ([Grid(3, 3, range(8), distinct=True)], {}, "too long to keep its caps, or be distinct"),
        ([Unstated(N=(1, 3)), Lines("a", "N", x=(0, 1))], {"cases": "eof"}, "needs a Blank() after its lines"),
        ([Blank()], {}, "a case must hold at least one line"),
        ([Line(N=(1, 5))], {"cells": ".#"}, "give either parts, or header, rows, cols and cells"),
    ],
)
def test_a_format_that_contradicts_itself_says_how(parts, more, complaint):
    with pytest.raises(GridfuzzError, match=re.escape(complaint)):
        Format(parts=parts, **more)


def test_a_mistake_in_a_part_gets_the_line_of_that_part():
    write(
        "p.py",
        'from gridfuzz import *\nFormat(parts=[\nLine(R=(1, 5)),\nGrid("R", "C", ".#"),\nLine(C=(1, 5))])',
    )
    run = gridfuzz("gen", "p.py")
    assert run.returncode == 2 and run.err.startswith(
        "gridfuzz: p.py:4: Format: cols='C' names C, which is not a number"
    )


@pytest.mark.parametrize("text", ["a // b - a % b", "-a ** 2 + abs(b) * min(a, b, 1)", "(a < b <= 2 or not a) + 1e1"])
def test_an_expression_means_what_it_means_in_python_and_stays_within_its_bounds(text):
    expression = Scope({"a": (-4, 5), "b": (-3, 3)}).size(text, "")
    pairs = [(a, b) for a in range(-4, 6) for b in range(-3, 4) if b]
    values = expression(dict(zip("ab", np.array(pairs).T, strict=True))).tolist()
    assert values == [eval(text, {"a": a, "b": b}) for a, b in pairs]
    assert expression.bounds[0] <= min(values) and max(values) <= expression.bounds[1]


@pytest.mark.parametrize(
    ("fmt", "text", "name", "at", "expected"),
    [
        (QUERIES, QUERIES_TEXT, "C", 2, "1/3 4 2/####/#S.#/####/2 3 7/2 3 0/3/UDL"),
        (QUERIES, QUERIES_TEXT, "Q", 0, "1/3 5 1/#####/#S..#/#####/2 4 0/3/UDL"),
        (POINTS, "2 3 2/1 3/2 1", "C", 1, "2 2 2/1 2/2 1"),
        (STACK, "2 2 1 1 1 0/./#//#/.", "R", 0, "2 1 1 1 0 0/#//."),
        (WORDS, "2 up/1 2 3 4", "N", 1, "1 up/1 2"),
    ],
)
def test_a_cut_shortens_every_array_of_its_field_and_shifts_each_point(fmt, text, name, at, expected):
    assert text_of(resized(read(fmt, text), name, at, -1)) == expected


def test_turning_a_board_takes_its_points_along():
    assert text_of(turned(read(POINTS, "2 3 1/1 3"), 5)) == "3 2 1/3 2"
    assert text_of(turned(read(QUERIES, QUERIES_TEXT), 2)).startswith("1/3 5 2/#####/#..S#/#####/2 3 7/2 2 0")


def test_long_and_tall_boards_share_a_batch_without_sharing_their_padding():
    fmt = Format(header={"R": (1, 10**6), "C": (1, 10**6)}, rows="R", cols="C", cells=".#", where="R*C <= 10**6")
    problem = Problem(name="p", format=fmt, oracle=lambda case: 0)
    families = ProblemSetup(problem, sandbox=False).families
    cases = families.draw("largest_boards", np.random.default_rng(0), 3)
    assert sorted(cases.header.tolist()) == [[1, 10**6], [1000, 1000], [10**6, 1]]
    mixed = Batch.join([cases, families.draw("small_boards", np.random.default_rng(0), 5)])[[3, 0, 7, 1, 2]]
    assert sum(piece.grid.size for piece in mixed.pieces) < 8 * 10**6 and mixed.keys()[1] == cases.keys()[0]


@pytest.mark.parametrize(
    ("cells", "counts"), [([".", "S", range(1, 10**9 + 1)], {"S": 1}), (range(10**9 + 1), {0: 1, 5: (0, 2)})]
)
def test_a_wide_range_is_drawn_to_its_end_beside_counted_symbols(cells, counts):
    fmt = Format(parts=[Line(R=(2, 9), C=(2, 9)), Grid("R", "C", cells, counts=counts)], cases="eof")
    families = ProblemSetup(Problem(name="wide", format=fmt, oracle=lambda case: 0), sandbox=False).families
    cases = families.light_sample(np.random.default_rng(1), 2000)
    assert cases.conforms().all()
    assert cases.grid.max() == 10**9
    assert len(np.unique(cases.grid // 10**8)) > 10
