"""Trees, graphs, words, reals, queries and rows with a rule. networkx is the reference for graphs."""

import re
from collections import Counter
from decimal import Decimal
from io import StringIO
from itertools import product

import networkx as nx
import numpy as np
import pytest
from rich.console import Console

import gridfuzz
from gridfuzz import (
    Counted,
    Format,
    Graph,
    GridfuzzError,
    Line,
    Lines,
    Problem,
    Queries,
    Real,
    Row,
    Subtask,
    Tree,
    Vertex,
    Word,
)
from gridfuzz.core.alphabet import decimal
from gridfuzz.core.arrays import unpadded
from gridfuzz.generators.mutation import mutate
from gridfuzz.generators.resizing import resized
from gridfuzz.judging.setup import ProblemSetup
from gridfuzz.model.reading import Reader
from gridfuzz.model.writing import render
from gridfuzz.view.pages import boards_page
from gridfuzz.view.terminal import draw_case

TREE = Format(parts=[Line(N=(1, 50)), Tree("edges", "N")])
ROOTED = Format(parts=[Line(N=(1, 50)), Tree("edges", "N", directed=True, base=0)])
PARENTS = Format(parts=[Line(N=(1, 50)), Tree("boss", "N", parents="row")])
ASKED = Format(parts=[Line(N=(1, 50), s=Vertex("N")), Row("a", "N", (0, 99)), Tree("edges", "N", w=(1, 9))])
WORDS = Format(parts=[Line(N=(1, 9)), Lines("words", "N", s=Word("ab", (1, 6), total=10), distinct=True)])
COUNTED = Format(parts=[Line(N=(1, 9)), Lines("lists", "N", p=Real(-1, 1, 2), a=Counted((1, 9), (0, 3)))])
QUERIES = Format(
    parts=[Line(Q=(1, 9)), Queries("q", "Q", {"add": {"x": (1, 9)}, 2: {"i": (1, 3), "x": (1, 9)}, "undo": {}})]
)
RULED = Format(parts=[Line(N=(1, 9), K=(0, 99)), Row("a", "N", (1, 9), sorted=True, sum="K")])


def graph(**rules):
    return Format(parts=[Line(N=(1, 12), M=(0, 40)), Graph("edges", "N", "M", **rules)])


def read(fmt, text):
    return Reader(fmt, text.replace("/", "\n").encode(), "f").whole()


def written(cases):
    return render(cases).decode().rstrip("\n").replace("\n", "/")


def families(fmt):
    return ProblemSetup(Problem(name="p", format=fmt, oracle=lambda case: 0), forked=False, sandbox=False).families


def drawn(fmt, family):
    return next(families(fmt).draw(family, np.random.default_rng(1), 1).cases())


@pytest.mark.parametrize(
    ("fmt", "text", "name", "entry"),
    [
        (ASKED, "2 2/5 6/2 1 7", "edges", [(2, 1, 7)]),
        (PARENTS, "3/3 1", "boss", [3, 1]),
        (WORDS, "2/ab/b", "words", ["ab", "b"]),
        (COUNTED, "2/-0.5 2 4 4/1 0", "lists", [(Decimal("-0.5"), [4, 4]), (1, [])]),
        (QUERIES, "3/2 1 5/undo/add 4", "q", [(2, 1, 5), ("undo",), ("add", 4)]),
    ],
)
def test_the_oracle_gets_each_line_as_it_is_written(fmt, text, name, entry):
    assert next(read(fmt, text).cases())[name] == entry


@pytest.mark.parametrize(
    ("fmt", "text", "message"),
    [
        (TREE, "5/1 2/2 3/3 1/4 5", "f:4: this edge closes a cycle, so the edges make no tree"),
        (TREE, "3/1 2/2 1", "f:3: an earlier line has the same edge"),
        (TREE, "3/1 2/3 3", "f:3: this edge joins a vertex to itself"),
        (TREE, "3/1 2/2 4", "f:3: v is 4, outside the range 1 to 3"),
        (ROOTED, "3/0 1/2 1", "f:3: this edge leads to the root, or to a vertex that has a parent already"),
        (graph(directed=True, one_parent=True), "3 2/1 2/3 2", "f:3: this edge leads to a vertex that has a parent"),
        (PARENTS, "4/3 4 2", "f:2: this edge closes a cycle"),
        (PARENTS, "4/1 1", "f:2: expected the 3 parents of case 1"),
        (graph(), "3 4/1 2", "f:1: M <= N*(N-1)//2, for a graph with no self-loop and no repeated edge, does not hold"),
        (graph(connected=True), "4 3/1 2/2 3/3 1", "f:4: with this last edge, the graph is still not connected"),
        (graph(directed=True, acyclic=True), "3 3/1 2/2 3/3 1", "f:4: this edge closes a directed cycle"),
        (WORDS, "2/ab/ac", "f:3: unknown symbol 'c', expected one of a b"),
        (WORDS, "3/ab/b/ab", "f:4: an earlier line has the same s"),
        (WORDS, "2/aaaaaa/bbbbb", "f:3: sum(len(s)) is 11, outside the range 2 to 10"),
        (COUNTED, "1/0.125 0", "f:2: p is '0.125', which has 3 decimals, but may have at most 2"),
        (COUNTED, "1/1.5 0", "f:2: p is 1.50, outside the range -1.00 to 1.00"),
        (COUNTED, "1/1 2 5", "f:2: this line has 3 values, but by its counts it should have 4"),
        (QUERIES, "2/undo/redo", "f:3: this line begins with 'redo', expected one of add 2 undo"),
        (QUERIES, "1/add 1 2", "f:2: expected the line 'kind x'"),
        (RULED, "2 3/2 1", "f:2: the a must be sorted"),
        (RULED, "2 4/1 2", "f:2: the a must add up to K"),
    ],
)
def test_bad_input_gets_its_line_and_its_cause(fmt, text, message):
    with pytest.raises(GridfuzzError, match=re.escape(message)):
        read(fmt, text)


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        ([Line(N=(1, 3), M=(4, 9)), Graph("e", "N", "M")], "no values"),
        ([Line(N=(1, 3)), Tree("e", "N", base=0), Line(s=Vertex("N"))], "both from 0 and from 1"),
        ([Line(N=(1, 10**9)), Graph("e", "N", 1)], "vertices"),
        ([Line(N=(1, 3)), Tree("e", "N", parents="row", w=(1, 2))], "with no fields"),
        ([Line(N=(5, 9)), Lines("w", "N", s=Word("ab", (3, 4), total=14))], "no values fit"),
        ([Line(x=Real(0, 0.125, 2))], "at most 2 decimals"),
        ([Line(s=Word("ab", (0, 2)))], "at least 1"),
        ([Queries("q", 2, {"a": {"x": (1, 2)}, "b": {"x": (1, 3)}})], "x means two things"),
        ([Queries("q", 2, {"a": {"x": (1, 2)}, "b": {"y": ("x", 3)}})], "x"),
        ([Queries("q", 2, ["a"])], "must be a dict"),
    ],
)
def test_a_format_that_no_case_fits_or_that_is_unclear_is_refused(parts, message):
    with pytest.raises(GridfuzzError, match=message):
        Format(parts=parts)


def keeps(vertices, edges, connected, directed, acyclic, loops, repeats):
    made = (nx.MultiDiGraph if directed else nx.MultiGraph)(edges)
    made.add_nodes_from(range(1, vertices + 1))
    return (
        len(made) == vertices
        and (not connected or nx.is_connected(made.to_undirected()))
        and (not acyclic or (nx.is_directed_acyclic_graph if directed else nx.is_forest)(made))
        and (loops or not nx.number_of_selfloops(made))
        and (repeats or (nx.DiGraph if directed else nx.Graph)(made).number_of_edges() == len(edges))
    )


@pytest.mark.parametrize(
    "rules", [it for it in product((False, True), repeat=5) if not (it[2] and (it[3] or (it[4] and not it[1])))]
)
def test_graphs_keep_their_rules_and_just_those_that_do_conform(rules):
    fmt, rng = (
        graph(**dict(zip(("connected", "directed", "acyclic", "loops", "repeats"), rules, strict=True))),
        np.random.default_rng(1),
    )
    cases = families(fmt).draw("densities", rng, 60)
    for each in (cases, mutate(Problem(name="p", format=fmt, oracle=str), cases, rng, 4)):
        assert len(each) == 60 and all(keeps(case["N"], case["edges"], *rules) for case in each.cases())
    array = cases.grid.copy()
    array[:, 0] = rng.integers(1, cases.field("N")[:, None] + 1, (60, 2))
    changed = cases.with_array(array)
    assert changed.conforms().tolist() == [keeps(case["N"], case["edges"], *rules) for case in changed.cases()]


@pytest.mark.parametrize("rules", [{}, {"loops": True}, {"acyclic": True}, {"earlier": True}, {"connected": True}])
def test_a_forest_or_a_function_gives_no_vertex_two_parents(rules):
    fmt, rng = graph(directed="up", one_parent=True, **rules), np.random.default_rng(1)
    cases = families(fmt).sample(rng, 200)
    assert len(cases) == 200 and max(cases.field("M")) >= 11
    for each in (cases, mutate(Problem(name="p", format=fmt, oracle=str), cases, rng, 4)):
        for case in each.cases():
            edges, forest = case["edges"], "acyclic" in rules or "earlier" in rules
            assert len(dict(edges)) == len(edges) and ("earlier" not in rules or all(a > b for a, b in edges))
            assert keeps(case["N"], edges, "connected" in rules, True, forest, "loops" in rules, False)


def test_the_smallest_trees_of_every_shape_are_enumerated_and_uniform_ones_are_uniform():
    boards = families(TREE).enumeration
    trees = [nx.Graph(case["edges"]) for case in boards.boards(1, boards.count_up_to(12)).cases()]
    assert [sum(len(tree) == size for tree in trees) for size in (2, 3, 4, 5)] == [1, 3, 16, 125]
    assert all(any(nx.is_isomorphic(tree, each) for each in trees) for tree in nx.nonisomorphic_trees(7))
    four = families(Format(parts=[Tree("edges", 4)])).draw("uniform", np.random.default_rng(1), 3200)
    counts = Counter(frozenset(map(frozenset, case["edges"])) for case in four.cases())
    assert len(counts) == 16 and 150 < min(counts.values()) <= max(counts.values()) < 250


def test_shapes_are_what_their_names_say():
    trees, graphs = Format(parts=[Tree("e", 63)]), Format(parts=[Graph("e", 40, 45)])
    diameters = {name: nx.diameter(nx.Graph(drawn(trees, name)["e"])) for name in ("paths", "stars", "binary_trees")}
    assert diameters == {"paths": 62, "stars": 2, "binary_trees": 10}
    assert nx.is_isomorphic(nx.Graph(drawn(graphs, "complete_graphs")["e"]), nx.complete_graph(10))
    assert max(dict(nx.Graph(drawn(graphs, "hubs")["e"]).degree).values()) == 39
    words = Format(parts=[Lines("w", 2, s=Word("abc", 8))])
    assert (
        drawn(words, "thue_morse")["w"] == ["abbabaab", "baababba"] and drawn(words, "fibonacci")["w"][0] == "abaababa"
    )
    assert all(word == word[::-1] for word in drawn(words, "palindromes")["w"])
    row = drawn(Format(parts=[Row("a", 50_000, (0, 10**9))]), "bucket_multiples")["a"]
    assert {value % 20_753 for value in row} == {0} and len(set(row)) == 20_753


def test_a_cut_contracts_a_vertex_and_whatever_names_one_follows():
    case = read(ASKED, "4 4/10 20 30 40/1 2 5/2 3 6/3 4 7")
    assert written(resized(case, "N", 1, -1)) == "3 3/10 30 40/1 2 6/2 3 7"
    assert written(resized(read(graph(), "4 4/1 2/2 3/3 1/3 4"), "N", 0, -1)) == "3 2/1 2/2 3"
    words = read(WORDS, "3/ab/bba/b")
    assert (
        written(resized(words, "N", 1, -1)) == "2/ab/b" and written(resized(words, "sum(len(s))", 2, -1)) == "3/ab/ba/b"
    )


def test_many_numbers_are_written_as_python_writes_them():
    numbers = np.random.default_rng(1).integers(-(10**18), 10**18, 500) // 10 ** (np.arange(500) % 19)
    for some in (numbers, abs(numbers) % 1000, abs(numbers) % 40 - 20):
        assert [unpadded(text).decode() for text in decimal(some)] == list(map(str, some.tolist()))


def test_a_failure_on_a_large_tree_shrinks_to_the_smallest_and_is_drawn():
    def most_neighbours(text):
        return f"{max(Counter(text.split()[1:]).values()) // 4}\n"

    fmt = Format(parts=[Line(N=(2, 3000)), Tree("edges", "N")])
    problem = Problem(name="p", format=fmt, oracle=lambda case: 0)
    large = gridfuzz.generate(problem, family="uniform_trees", where="N == 600", seed=1)
    report = gridfuzz.shrink(problem, most_neighbours, large, cases=1)
    assert report.input == "5\n1 2\n1 3\n1 4\n1 5\n" and "the largest degree is at least 4" in report.why.only_when[0]
    case = read(ASKED, "3 1/0 0 0/2 1 7/2 3 5")
    Console(file=(picture := StringIO())).print(draw_case(problem, case))
    assert "1\n└─ 2 (7)\n   └─ 3 (5)" in picture.getvalue()
    assert re.findall(r'class="weight[^>]*>(\d)', boards_page(problem, case, ["1"]).decode()) == ["7", "5"]


def test_a_subtask_of_paths_gets_large_ones():
    path = Subtask("path", 100, legal=lambda case: max(Counter(sum(case["edges"], ())).values(), default=0) <= 2)
    problem = Problem(name="p", format=TREE, oracle=lambda case: case["N"] > 20, subtasks=[path])
    report = gridfuzz.check(problem, lambda text: "False\n", subtask="path", cases=300, seed=1, jobs=1)
    assert report.input.split()[0] == "21" and max(Counter(report.input.split()[1:]).values()) == 2
