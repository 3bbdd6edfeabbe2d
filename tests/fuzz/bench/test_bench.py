import json
from pathlib import Path

from helpers import gridfuzz, setup_of

from gridfuzz import Format, Problem
from gridfuzz.bench.classroom import write_class
from gridfuzz.bench.rows import Bench
from gridfuzz.bench.solvers import agreement
from gridfuzz.hunt.options import Options
from gridfuzz.judging.setup import ProblemSetup


def test_bench_counts_the_nodes_that_each_pruning_saves():
    rows = map(json.loads, gridfuzz("bench", "tempter", "--part", "prunings", "--json").out.splitlines())
    nodes = {row["what"].split(",")[0]: int(row["measured"].split()[0].replace(",", "")) for row in rows}
    assert nodes["without parity"] > 10 * nodes["all prunings"] and nodes["all prunings"] == min(nodes.values())


def test_the_agreement_part_counts_a_wrong_solvers_differences():
    fmt = Format(header={}, rows=2, cols=2, cells=".#", cases="eof")
    problem = Problem(name="p", format=fmt, oracle=lambda case: 0, solver=lambda case: case.grid[0] == "##" or 0)
    row = next(agreement(Bench(ProblemSetup(problem, sandbox=False), "p", Options(jobs=1), Path())))
    assert (row.measured, row.met) == ("4 of 16 differ", False)


def test_the_class_that_is_timed_has_ten_faulty_programs_last_and_no_two_alike():
    verdicts = write_class(Bench(setup_of("tempter"), "tempter", Options(), Path()), Path())
    assert [verdicts[path] == "pass" for path in sorted(verdicts)] == [True] * 40 + [False] * 10
    texts = {Path(path).read_text() for path in verdicts}
    assert len(texts) == 50 and all(text.startswith("#include <bits/stdc++.h>") for text in texts)
