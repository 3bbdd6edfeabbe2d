import os
import shutil
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from pathlib import Path

import pytest

from gridfuzz.draws.generator import Generator
from gridfuzz.hunt.check import check
from gridfuzz.hunt.options import Options
from gridfuzz.infer.diff.preparing import diff
from gridfuzz.infer.diff.request import Request
from gridfuzz.judging.setup import ProblemSetup
from gridfuzz.judging.solution import Terms
from gridfuzz.problems import load
from gridfuzz.problems.shipping import SHIPPED
from gridfuzz.programs.build.tools import BuildOptions
from gridfuzz.store.corpus import Corpus

ROOT = Path(__file__).parents[2]
# The problem files that a release had for examples.
EXAMPLES = ROOT / "tests/released/stored"
ZOO = SHIPPED / "solutions"
BIN = Path(sys.executable).parent
# Solves the problem that `gridfuzz new` writes. `maze_program` changes what it prints.
MAZE_SOLVER = ROOT / "tests/support/maze.c"
BUILT_IN = ("tempter", "curling", "curling-tnt")


def tool(name):
    """The path of an optional tool. Without it the test is skipped, unless all tools are promised."""
    found = shutil.which(name, path=f"{BIN}{os.pathsep}{os.environ['PATH']}")
    if not found:
        (pytest.fail if os.environ.get("GRIDFUZZ_TEST_ALL_TOOLS") else pytest.skip)(f"{name} is not installed")
    return found


@cache
def setup_of(name):
    return ProblemSetup(load(name), sandbox=False)


def cases(name, text):
    """Cases from text in which / is a line break."""
    return load(name).reader(text.replace("/", "\n").encode(), "test").whole()


def answers(name, text, oracle=False):
    return setup_of(name).oracle.answers(cases(name, text), own=oracle).array().tolist()


def checked(solution, problem="tempter", time_limit=None, max_cases=None, cflags=(), **options):
    """A quick check that repeats exactly."""
    options = {"cases": 3000, "seed": 1, "jobs": 1, "sanitize": False, "why": False, **options}
    options.setdefault("corpus", Corpus(None, fresh=True))
    terms = Terms(time_limit, None, max_cases, BuildOptions(sandbox=False, cflags=cflags))
    setup = setup_of(problem) if problem in BUILT_IN else ProblemSetup(load(problem), sandbox=False)
    return check(setup, solution, Options(terms=terms, **options))


def diffed(solution, oracle="brute.py", samples=(), where=None, gen=None, time_limit=None, **options):
    """A quick `diff`, with no experiments."""
    gen, terms = gen and Path(gen), Terms(time_limit)
    options = {"seed": 1, "sanitize": False, "why": False, "corpus": Corpus(None), **options}
    request = Request([solution], Path(oracle), list(map(Path, samples)), where, generator=gen)
    return next(diff(request, Options(terms=terms, generator=gen and Generator(gen, False), **options)).reports)


def maze(oracle=None, **fields):
    """The problem that `gridfuzz new` writes, with other fields. `oracle` is given the right answer and the case."""
    blank = load(write("maze.py", (ROOT / "fuzz/problems/templates/blank.py.txt").read_text().replace("NAME", "maze")))
    changed = {"oracle": lambda case: oracle(blank.oracle(case), case)} if oracle else {}
    return replace(blank, **changed | fields)


def maze_program(name, answer):
    return write(name, f"#define ANSWER ({answer})\n{MAZE_SOLVER.read_text()}")


def write(name, text):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return path


def edited(source, *changes, name=None):
    """A copy of a zoo program with each (old, new) pair replaced."""
    text = (ZOO / source).read_text()
    for old, new in changes:
        assert old in text
        text = text.replace(old, new)
    return write(name or Path(source).name, text)


def gridfuzz(*words, stdin=b"", **environment):
    run = subprocess.run(
        [BIN / "gridfuzz", *map(str, words)], input=stdin, capture_output=True, env=os.environ | environment
    )
    run.out, run.err = run.stdout.decode(), run.stderr.decode()
    assert "Traceback" not in run.err
    return run


@contextmanager
def started(*words):
    """gridfuzz in the background. Ctrl-C reaches it even if the tests' own shell ignores that signal."""
    process = subprocess.Popen(
        [BIN / "gridfuzz", *map(str, words)],
        stdout=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    with process:
        try:
            yield process
        finally:
            process.kill()


def processes_with(word):
    found = []
    for path in Path("/proc").glob("[0-9]*/cmdline"):
        try:
            found += [path] if word.encode() in path.read_bytes() else []
        except OSError:
            continue
    return found


def eventually(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.05)
    return condition()
