"""The benchmark's problems: each right program is right, and each planted fault is one."""

import subprocess

import pytest
from helpers import write

from gridfuzz.bench.unseen.fault import PROBLEMS, FaultKind
from gridfuzz.bench.unseen.measuring import SUITES
from gridfuzz.generators.families import keyed_rng
from gridfuzz.judging.setup import ProblemSetup
from gridfuzz.judging.solution import Terms, prepare
from gridfuzz.problems import load

FAULTS = SUITES["unseen"] | SUITES["aside"]


def built(name, source):
    subprocess.run(["gcc", "-O2", "-w", write(f"{name}.c", source), "-o", name], check=True)
    return f"./{name}"


def output(program, text):
    return subprocess.run([program], input=text, capture_output=True, check=True).stdout


@pytest.mark.long
@pytest.mark.parametrize("name", FAULTS)
def test_the_right_program_agrees_with_the_oracle(name):
    setup = ProblemSetup(load(PROBLEMS / f"{name}.py"), sandbox=False)
    cases = setup.families.draw("small_boards", keyed_rng(1, ""), 30)
    for program in (PROBLEMS / f"{name}.c", *PROBLEMS.with_name("python").glob(f"{name}.py")):
        judge = prepare(setup, program, Terms()).judge
        assert all(judge.trial(file, 10).passed for file in cases.chunks(judge.cases_per_file))


@pytest.mark.long
@pytest.mark.parametrize("name", FAULTS)
def test_each_witness_is_legal_and_shows_its_fault(name):
    problem, source = load(PROBLEMS / f"{name}.py"), PROBLEMS / f"{name}.c"
    right = built("right", source.read_text())
    for fault in FAULTS[name]:
        witness, faulty = fault.witness().encode(), built(fault.name, fault.source(source))
        problem.reader(witness, fault.name).validate(strict=True)
        # The benchmark times the slow ones.
        assert fault.kind is FaultKind.SLOW or output(faulty, witness) != output(right, witness), fault.name
