import json

from helpers import gridfuzz, write

from gridfuzz.bench.mutants import mutants_of


def test_bench_prints_a_row_for_the_solver_and_for_each_pruning():
    run = gridfuzz("bench", "curling", "--part", "prunings", "--json")
    rows = [json.loads(line)["what"] for line in run.out.splitlines()]
    assert rows[1:] == ["without deepening", "without ghost", "without rings", "without arms"]


def test_each_mutant_has_one_change_and_comments_have_none():
    source = write("a.c", "// 1 < 2\nvoid f() {\n    x = a < 5;\n}\n")
    assert [mutant.text.splitlines()[2].strip() for mutant in mutants_of(source)] == [
        ";",
        "x = a <= 5;",
        "x = a < 4;",
        "x = a < 6;",
    ]
