import pytest
from helpers import BUILT_IN, setup_of, tool

from gridfuzz.hunt.check import check
from gridfuzz.hunt.options import Options
from gridfuzz.problems import load
from gridfuzz.store.corpus import Corpus
from gridfuzz.store.zoo import zoo

# The whole zoo is for CI.
QUICK = ("tempter/within_t.cpp", "curling/limit_nine.c")
PROGRAMS = [
    pytest.param(name, each, id=(path := f"{name}/{each.path.name}"), marks=() if path in QUICK else pytest.mark.long)
    for name in BUILT_IN
    for each in zoo(load(name))
]


@pytest.mark.parametrize(("name", "program"), PROGRAMS)
def test_each_program_gets_the_verdict_that_it_declares(name, program):
    if program.path.suffix == ".java":
        tool("javac")
    searched = program.needs_searched_board
    # A wrong answer ends the hunt at once, so a high count costs nothing. Other hunts run to their end.
    count = 2_000_000 if program.verdict in ("wrong-answer", "runtime-error") else 1500
    sanitize = program.verdict in ("pass", "undefined-behaviour")
    corpus, explain = Corpus(None, fresh=not searched), bool(program.misreading)
    options = Options(cases=count, seed=1, jobs=1, sanitize=sanitize, corpus=corpus, explain=explain, why=False)
    setup = setup_of(name)
    report = check(setup, program.path, options)
    assert report.verdict == program.verdict
    if report.input:
        setup.problem.reader(report.input.encode(), "counterexample").validate(strict=True, max_cases=100)
    said = {f"answers as if {each.says} (" for each in setup.problem.misreadings if each.name == program.misreading}
    if program.misreading:
        assert report.hint.startswith(tuple(said))
