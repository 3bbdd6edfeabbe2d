"""Everything that derives from the parts, on random Formats. GRIDFUZZ_TEST_FORMATS says how many."""

import os
import pickle
import random
import subprocess
import sys
import zlib

import numpy as np
import pytest
from helpers import write
from hypothesis import given, settings
from random_formats import random_format
from rich.console import Console

import gridfuzz
from gridfuzz import Batch, Problem
from gridfuzz.core.errors import InputError
from gridfuzz.failure.shrinking import Shrinker
from gridfuzz.failure.why.facts import Facts
from gridfuzz.failure.why.input_features import input_features
from gridfuzz.generators.edits import edits
from gridfuzz.generators.families import keyed_rng
from gridfuzz.generators.mutation import mutate
from gridfuzz.generators.reductions import complexity
from gridfuzz.generators.relatives import relatives
from gridfuzz.judging.judges import SolverJudge
from gridfuzz.judging.setup import ProblemSetup
from gridfuzz.judging.time_limit import TimePolicy
from gridfuzz.model.files import legal_files
from gridfuzz.model.reading import Reader
from gridfuzz.model.writing import render
from gridfuzz.pack.select.bounds import touched_bounds
from gridfuzz.packages.carried.standalone import oracle_submission, validator
from gridfuzz.packages.statement import markdown_statement
from gridfuzz.view.contrast import contrasts, in_words
from gridfuzz.view.pages import board_data
from gridfuzz.view.terminal import draw_case

SEEDS = range(int(os.environ.get("GRIDFUZZ_TEST_FORMATS", 24)))
VALIDATORS_AT_ONCE = 12


def setup_for(seed, **more):
    return ProblemSetup(
        Problem(name="p", format=random_format(seed), oracle=lambda case: False, **more), forked=False, sandbox=False
    )


def files_of(cases):
    return [cases[file] for file in legal_files(cases, cases.format.cases_per_file())]


def is_legal(fmt, text):
    """By the reader, which holds a file to the rules that `conforms` holds arrays to."""
    try:
        Reader(fmt, text, "f").validate(strict=True, max_cases=6)
    except InputError:
        return False
    return True


def drawn_and_mutated(setup, count):
    drawn = [setup.families.draw(name, keyed_rng(1, name), count) for name in setup.families.by_name]
    assert [len(each) for each in drawn] == [count] * len(drawn)
    return Batch.join([*drawn, mutate(setup.problem, Batch.join(drawn), keyed_rng(1, ""), 6)])


@pytest.mark.parametrize("seed", SEEDS)
def test_generated_and_mutated_cases_are_legal_and_their_text_round_trips(seed):
    setup = setup_for(seed)
    fmt, cases = setup.problem.format, drawn_and_mutated(setup, 4)
    assert cases.conforms().all() and len(cases.distinct()) > 1
    assert Batch.of(fmt, cases.cases()).keys() == pickle.loads(pickle.dumps(cases)).keys() == cases.keys()
    for file in files_of(cases):
        text = render(file)
        assert is_legal(fmt, text), text
        as_saved = b"\xef\xbb\xbf" + text.replace(b"\n", b" \r\n" if b" " not in text else b"\r\n").removesuffix(
            b"\r\n"
        )
        assert Reader(fmt, text, "f").whole().keys() == Reader(fmt, as_saved, "f").whole().keys() == file.keys()
    console = Console(record=True, quiet=True)
    for case in cases[:3].chunks(1):
        console.print(draw_case(setup.problem, case))
        assert len({len(row) for row in board_data(setup.problem, case)["cells"]}) <= 1
    assert all(len(mask) == len(cases) for mask in touched_bounds(cases).values())
    statement = markdown_statement(setup.problem, 6).decode()
    assert all(name in statement for name in fmt.layout.scope.declared)


@pytest.mark.parametrize("seed", SEEDS)
def test_relatives_conform_and_have_every_feature_and_a_contrast(seed):
    setup, rng = setup_for(seed), keyed_rng(2, "")
    cases = setup.families.draw("densities", rng, 12)
    changed = relatives(setup.problem, cases, rng)
    assert changed.conforms().all() and changed.keys() != cases.keys()
    facts = Facts(setup.problem, [changed])
    for feature in pickle.loads(pickle.dumps(list(input_features(cases.layout)))):
        assert facts[feature.measure].shape == (12,)
    for other in (each[0] for each in edits(cases[0], rng, 3)):
        found = contrasts(cases[0], other, {})
        assert bool(in_words(cases[0], other, found)) == (other.keys() != cases[0].keys())
        assert all(board_data(setup.problem, other, (), each.tints[1]) for each in found)


@pytest.mark.parametrize("seed", SEEDS)
def test_enumeration_has_no_repeats_and_no_gaps_and_hypothesis_draws_legal_cases(seed):
    setup = setup_for(seed)
    enumeration = setup.families.enumeration
    if count := min(len(enumeration), 3000):
        cases = enumeration.boards(0, count)
        legal = cases[cases.conforms()]
        assert len(legal.distinct()) == len(legal) and (np.diff(cases.sizes) >= 0).all()
        assert len(legal) == count or not enumeration.conforming
        drawn = setup.families.draw("small_boards", keyed_rng(0, ""), 200)
        assert not enumeration.whole or set(drawn[drawn.sizes < cases.sizes[-1]].keys()) <= set(legal.keys())

    @settings(max_examples=5)
    @given(gridfuzz.file_strategy(setup.problem))
    def drawn_file_is_legal(text):
        assert is_legal(setup.problem.format, text.encode())

    drawn_file_is_legal()


@pytest.mark.parametrize("seed", SEEDS)
def test_whatever_the_predicate_every_case_tried_in_shrinking_is_legal(seed):
    def erratic(case):
        tried.append(case)
        return zlib.crc32(str(case).encode()) % 3 == 0

    tried, setup = [], setup_for(seed, solver=erratic)
    fmt, pool = setup.problem.format, setup.families.draw("uniform", keyed_rng(0, ""), 60)
    start = pool[[erratic(case) for case in pool.cases()].index(True)]
    judge = SolverJudge(setup, TimePolicy(1, slowdown=30), 1)
    shrunk = Shrinker(judge, judge.trial(start), seconds=0.7).shrink().cases
    assert is_legal(fmt, render(shrunk)) and erratic(next(shrunk.cases())) and complexity(shrunk) <= complexity(start)
    assert Batch.of(fmt, tried).conforms().all()


def corrupted(text, rng):
    at, lines = rng.randrange(len(text)), text.splitlines(keepends=True)
    line, other = rng.randrange(len(lines)), rng.randrange(len(lines))
    stranger = bytes([rng.choice(text + b"0129- \n\r\t#S.p")])
    return rng.choice(
        [
            *[text[:at] + stranger + text[at + 1 :]] * 4,
            text[:at] + stranger + text[at:],
            text[:at] + text[at + 1 :],
            text[:at],
            text + text,
            b"".join(lines[:line] + lines[line + 1 :]),
            b"".join([*lines[:line], lines[other], *lines[line:]]),
            b"".join([*lines[:line], lines[other], *lines[line + 1 :]]),
        ]
    )


@pytest.mark.long
@pytest.mark.parametrize("first", SEEDS[::VALIDATORS_AT_ONCE])
def test_the_exported_validator_agrees_with_ours_on_legal_files_and_corrupted_copies(first):
    seeds = SEEDS[first : first + VALIDATORS_AT_ONCE]
    sources = [validator(random_format(seed), random_format(seed).cases_per_file()).decode() for seed in seeds]
    # One program holds them all, since each build takes a second.
    source = "".join(line + "\n" for line in sources[0].splitlines() if line.startswith("#include"))
    source += "".join(f"namespace format{seed} {{\n{text}}}\n" for seed, text in zip(seeds, sources, strict=True))
    calls = "".join(f"if (atoi(words[1]) == {seed}) return format{seed}::main(0, words);" for seed in seeds)
    subprocess.run(
        ["g++", "-std=c++11", write("v.cpp", f"{source}int main(int, char **words) {{{calls}}}"), "-o", "v"], check=True
    )
    verdicts = []
    for seed in seeds:
        setup, rng = setup_for(seed), random.Random(seed)
        texts = [render(file) for file in files_of(drawn_and_mutated(setup, 1))]
        for text in [*texts, *(corrupted(rng.choice(texts), rng) for _ in range(100))]:
            verdicts.append(is_legal(setup.problem.format, text))
            run = subprocess.run(["./v", str(seed)], input=text, capture_output=True)
            assert run.returncode == (42 if verdicts[-1] else 43), (seed, text, run.stderr)
    assert 0.1 < np.mean(verdicts) < 0.6


@pytest.mark.parametrize("seed", SEEDS)
def test_the_oracle_that_a_package_carries_is_given_the_same_cases(seed):
    source = "from gridfuzz import Problem\nproblem = Problem(oracle=lambda c: f'{c.grid}{sorted(c.header.items())}')"
    setup = setup_for(seed)
    file = files_of(setup.families.sample(keyed_rng(0, ""), 6))[0]
    submission = write("oracle.py", oracle_submission(setup, write("p.py", source)))
    printed = subprocess.run(
        [sys.executable, "-S", submission], input=render(file), capture_output=True, check=True
    ).stdout
    assert printed.decode().splitlines() == [f"{case.grid}{sorted(case.header.items())}" for case in file.cases()]
