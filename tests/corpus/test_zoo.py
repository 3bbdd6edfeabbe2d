import pytest
from helpers import BUILT_IN, kit_of, tool

from gridfuzz.hunt.check import check
from gridfuzz.hunt.options import Options
from gridfuzz.problems import load
from gridfuzz.store.corpus import Corpus
from gridfuzz.store.zoo import zoo

# Shrinking costs a JVM's start for each step.
SPECIMENS = [
    pytest.param(name, each, id=f"{name}/{each.path.name}", marks=[pytest.mark.long] * (each.path.suffix == ".java"))
    for name in BUILT_IN
    for each in zoo(load(name))
]


@pytest.mark.parametrize(("name", "specimen"), SPECIMENS)
def test_each_program_gets_the_verdict_that_it_declares(name, specimen):
    if specimen.path.suffix == ".java":
        tool("javac")
    searched = specimen.needs_searched_board
    # A wrong answer ends the hunt at once, so a high count costs nothing. Other hunts run to their end.
    count = 2_000_000 if specimen.verdict in ("wrong-answer", "runtime-error") else 1500
    sanitize = specimen.verdict in ("pass", "undefined-behaviour")
    corpus, explain = Corpus(None, fresh=not searched), bool(specimen.misreading)
    options = Options(cases=count, seed=1, jobs=1, sanitize=sanitize, corpus=corpus, explain=explain, why=False)
    kit = kit_of(name)
    report = check(kit, specimen.path, options)
    assert report.verdict == specimen.verdict
    if report.input:
        kit.problem.reader(report.input.encode(), "counterexample").validate(strict=True, max_cases=100)
    said = {f"answers as if {each.says} (" for each in kit.problem.misreadings if each.name == specimen.misreading}
    if specimen.misreading:
        assert report.hint.startswith(tuple(said))
