"""A kind of part that only this file knows gets all that gridfuzz does."""

import inspect
import subprocess
import sys
from io import StringIO
from pathlib import Path

import numpy as np
import pytest
from helpers import write
from hypothesis import given
from rich.console import Console

import gridfuzz
from gridfuzz import Format, Line, Problem
from gridfuzz.core.alphabet import Alphabet, decimal
from gridfuzz.core.expressions import Expression
from gridfuzz.core.slots import Slot
from gridfuzz.generators.mutation import mutate
from gridfuzz.hunt.options import Options
from gridfuzz.judging.setup import ProblemSetup
from gridfuzz.pack.packing import Order, pack
from gridfuzz.packages.carried.standalone import oracle_submission
from gridfuzz.packages.writers import WRITERS
from gridfuzz.parts.table import Table
from gridfuzz.view.pages import boards_page
from gridfuzz.view.terminal import draw_case


class Spans(Table):
    """Lines such as `3..7`, in which the first number is never the larger."""

    def __init__(self, name, count, most):
        super().__init__()
        self.name, self.count, self.most = name, count, most

    def join(self, schema):
        self.measure(schema, {"count": self.count}, least=0)
        self.height, self.width = self.axes[0], Expression.number(2)
        self.slots = [Slot(end, Alphabet.of((0, self.most), schema.scope, end)) for end in ("start", "end")]

    def read(self, source, parsed, schema):
        parsed.rows[self.index] = [list(map(int, line.split(".."))) for line in self.more_lines(source, parsed, schema)]

    def text(self, batch):
        start, end = decimal(batch.arrays[self.index]).transpose(2, 0, 1, 3)
        dots, newline = (np.full((*start.shape[:2], len(text)), list(text), np.uint8) for text in (b"..", b"\n"))
        lines = np.concatenate([start, dots, end, newline], axis=2) * batch.present(self.index)[:, :, None]
        return lines.reshape(len(batch), -1)

    def entries(self, batch):
        return {self.name: [batch.board(case, self.index).tolist() for case in range(len(batch))]}

    def encoded(self, entry):
        return [len(entry)], entry

    def breaches(self, batch):
        yield from super().breaches(batch)
        start, end = batch.arrays[self.index].transpose(2, 0, 1)
        yield self.breach((start > end) & batch.present(self.index), "this span ends before it starts")

    def repair(self, batch, rng):
        super().repair(batch, rng)
        batch.arrays[self.index].sort(axis=2)

    def description(self):
        return f"The {self.name}: {self.height} lines, each with a start, two dots and an end."

    def python(self):
        count = f"values[{self.count!r}]"
        yield f"values[{self.name!r}] = [list(map(int, next_line().split('..'))) for _ in range({count})]"

    def cpp(self, variables):
        yield f"for (int line = 0; line < {self.height.cpp(variables)}; line++) {{"
        yield "    long long start = atoll(token().c_str());"
        yield '    std::string head = std::to_string(start) + "..";'
        yield '    require(start >= 0 && text.compare(at, head.size(), head) == 0, "expected a start");'
        yield f"    at += head.size(), number(start, {self.most}), end_of_line();"
        yield "}"


def covered(case):
    return len({place for start, end in case["spans"] for place in range(start, end + 1)})


FORMAT = Format(parts=[Line(N=(1, 40)), Spans("spans", "N", 99)], cases="count", max_cases=20)
PROBLEM = Problem(name="spans", format=FORMAT, oracle=covered)
SKIPS_SEVEN = """#include <stdio.h>
int main() {
    int t, n, a, b;
    for (scanf("%d", &t); t--;) {
        int seen[100] = {}, count = 0;
        for (scanf("%d", &n); n--;)
            for (scanf("%d..%d", &a, &b); a <= b; a++)
                count += a != 7 && !seen[a]++;
        printf("%d\\n", count);
    }
}
"""


def is_legal(cases):
    return all(0 <= start <= end <= 99 for case in cases.cases() for start, end in case["spans"])


def test_it_is_read_and_a_broken_rule_names_its_line():
    assert gridfuzz.solve(PROBLEM, "1\n2\n1..3\n2..9\n") == "9\n"
    with pytest.raises(gridfuzz.GridfuzzError, match="<input>:4: this span ends before it starts"):
        gridfuzz.solve(PROBLEM, "1\n2\n1..3\n9..2\n")


def test_every_family_draws_it_and_mutation_keeps_its_rule():
    families, rng = ProblemSetup(PROBLEM, sandbox=False).families, np.random.default_rng(1)
    for name in families.by_name:
        cases = families.draw(name, rng, 20)
        mutants = mutate(PROBLEM, cases, rng, 3)
        assert len(cases) == 20 and is_legal(cases) and is_legal(mutants)
        assert mutants.keys() != cases.keys()
    smallest = families.legal_ones(families.enumeration.boards(0, 16))
    assert [case["spans"] for case in smallest.cases()][:3] == [[[0, 0]], [[0, 1]], [[1, 1]]]


@given(gridfuzz.case_strategy(PROBLEM))
def test_hypothesis_draws_it(case):
    assert len(case["spans"]) == case["N"] and all(start <= end for start, end in case["spans"])


def test_a_failure_is_shrunk_explained_and_pictured():
    report = gridfuzz.check(PROBLEM, write("skips.c", SKIPS_SEVEN), cases=500, seed=1, sanitize=False, jobs=1)
    assert (report.input, report.expected, report.got) == ("1\n1\n0..7\n", "8\n", "7\n")
    assert "when the smallest start is at most 7" in report.why.only_when[0]
    case = PROBLEM.reader(report.input.encode(), "").whole()
    Console(file=(picture := StringIO())).print(draw_case(PROBLEM, case))
    assert picture.getvalue().split() == ["N=1", "spans", "1:", "0..7"]
    assert b"spans 1: 0..7" in boards_page(PROBLEM, case, ["8"])


def test_it_is_packed_with_a_validator_and_the_data_rejects_a_fault():
    order = Order(Path("out"), WRITERS["icpc"], solutions=write("mine/skips.c", SKIPS_SEVEN).parent)
    rating = pack(ProblemSetup(PROBLEM, sandbox=False), order, Options(seed=1))
    assert rating.as_dict()["solutions"]["mine/skips.c"] and not rating.untouched_bounds
    subprocess.run(["g++", "out/input_validators/format/validate.cpp", "-o", "validate"], check=True)
    packed = [path.read_bytes() for path in Path("out/data/secret").glob("*.in")]
    assert {subprocess.run("./validate", input=data).returncode for data in packed} == {42}
    assert subprocess.run("./validate", input=b"1\n1\n9..2\n").returncode == 43


def test_a_script_for_a_judge_reads_it():
    source = write(
        "spans.py", f"from gridfuzz import Problem\n{inspect.getsource(covered)}\np = Problem(oracle=covered)"
    )
    script = write("oracle.py", oracle_submission(ProblemSetup(PROBLEM, sandbox=False), source))
    assert subprocess.check_output([sys.executable, "-I", script], input=b"1\n2\n1..3\n2..9\n") == b"9\n"
