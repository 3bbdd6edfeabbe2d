"""The speed and the memory of `check`, and of the commands around it."""

import json
import mmap
import os
import resource
import shlex
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from functools import wraps
from pathlib import Path

import numpy as np

from ..generators.boards import rules_of
from ..hunt.check import check
from ..hunt.options import CHECK_SECONDS
from ..hunt.plan import make_plan
from ..judging.setup import ProblemSetup
from ..judging.solution import prepare
from ..model.case import Case
from ..programs.run.program import Program
from ..programs.run.runner import MB, Caps
from .rows import GRIDFUZZ, Bench, Figure, best_seconds, duration, run_quietly

RATE_TARGETS = {"tempter": 200_000}
LOOP_SECONDS = 3.0
PROCESS_SLOTS = 4096


def rate(bench: Bench) -> Iterator[Figure]:
    if bench.textbook is None:
        return
    options = replace(bench.options, sanitize=False, hard_boards=False, explain=False, seconds=CHECK_SECONDS)
    plan = make_plan(bench.setup, options, print)
    program = prepare(bench.setup, bench.textbook, options.terms).judge.runnable
    before = _own_cpu_seconds()
    report = check(bench.setup, bench.textbook, options, plan)
    # Programs are reaped by launchers that outlive their workers, so their time is not in this count.
    ours, theirs = _own_cpu_seconds() - before, report.coverage.solution_seconds
    speed, target = report.cases / report.seconds, RATE_TARGETS.get(bench.problem.name)
    loops = ""
    if bench.problem.textbook and isinstance(program, Program):
        batched, classic = _loop_rate(bench, program, 10_000), _loop_rate(bench, program, 1)
        loops = f"shell loop {classic:,.0f}/s; batched {batched:,.0f}/s ({speed / batched:.1f}×)"
    elif callable(bench.problem.oracle) and not bench.problem.solver and bench.problem.format.cases != "one":
        yield _inside_oracle_and_solution(bench)
    wanted = f"≥ {target:,}/s" if target else ""
    yield Figure(
        f"check, {options.jobs} cores", f"{speed:,.0f} cases/s", loops, wanted, speed >= target if target else None
    )
    if bench.problem.textbook:
        share = theirs / (ours + theirs)
        yield Figure("CPU time inside the solution", f"{share:.0%}", "", "≥ 50%", share >= 0.5)


def startup(bench: Bench) -> Iterator[Figure]:
    seconds = best_seconds(lambda: run_quietly([*GRIDFUZZ, "--help"]))
    yield Figure("--help", duration(seconds), "", "≤ 0.3 s", seconds <= 0.3)
    if samples := bench.problem.samples:
        seconds = best_seconds(lambda: run_quietly([*GRIDFUZZ, "solve", bench.name], samples[0].encode()))
        yield Figure("solve on the sample", duration(seconds), "", "≤ 1 s", seconds <= 1)


def memory(bench: Bench) -> Iterator[Figure]:
    commands = {}
    if bench.textbook:
        fixed = ["--no-sanitize", "--fresh", "--seed", "1", "--corpus", str(bench.scratch)]
        commands["check"] = ["check", bench.name, str(bench.textbook.absolute()), *fixed]
    if bench.problem.format.cases_per_file(10**9) == 10**9:
        commands["gen"] = ["gen", bench.name, "--max-cases", str(10**9), "--out", str(bench.scratch / "gen"), "--force"]
    for name, words in commands.items():
        peaks = [peak_megabytes([*GRIDFUZZ, *words, "--cases", str(cases)]) for cases in (200_000, 2_000_000)]
        measured = f"{peaks[0]} MB at 200,000 cases, {peaks[1]} MB at ten times"
        yield Figure(f"peak memory of {name}", measured, "", "≤ 500 MB, flat", peaks[1] <= min(500, 1.5 * peaks[0]))


def _own_cpu_seconds() -> float:
    usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(usage.ru_utime + usage.ru_stime for usage in usages)


def _loop_rate(bench: Bench, program: Program, cases: int) -> float:
    """Generator, brute force, solution and diff, on one core. The solution stands in for the brute force."""
    fmt = bench.problem.format
    alphabet = rules_of(fmt).alphabet
    floor, wall, *markers = (str(alphabet.symbol(code)) for code in alphabet.codes[:4])
    shape: dict[str, object] = {"header": fmt.header, "rows": fmt.rows, "cols": fmt.cols, "floor": floor, "wall": wall}
    shape |= {"markers": markers, "separator": " " if fmt.spaced else "", "terminator": fmt.terminator}
    generator = [sys.executable, str(Path(__file__).with_name("shell_loop.py")), json.dumps(shape), str(cases)]
    solve = shlex.join(program.command)
    started, rounds = time.monotonic(), 0
    while time.monotonic() - started < LOOP_SECONDS:
        line = f"{shlex.join(generator)} {rounds} >in && {solve} <in >right && {solve} <in >got && diff right got"
        subprocess.run(line, shell=True, check=True, cwd=bench.scratch)
        rounds += 1
    return rounds * cases / (time.monotonic() - started)


def _inside_oracle_and_solution(bench: Bench) -> Figure:
    """In a check with no sanitizers. A traced oracle's time counts as the oracle's; making its arguments does not."""
    rule, spent = bench.problem.oracle, np.frombuffer(mmap.mmap(-1, 8 * PROCESS_SLOTS), float)
    assert callable(rule) and bench.textbook

    @wraps(rule)
    def timed(case: Case) -> object:
        started = time.thread_time()
        try:
            return rule(case)
        finally:
            spent[os.getpid() % PROCESS_SLOTS] += time.thread_time() - started

    options = replace(bench.options, sanitize=False, explain=False, seconds=CHECK_SECONDS)
    with closing((setup := ProblemSetup(replace(bench.problem, oracle=timed), sandbox=False)).oracle):
        report = check(setup, bench.textbook, options)
    share = (float(spent.sum()) + report.coverage.solution_seconds) / report.seconds / options.jobs
    measured = f"{share:.0%}, at {report.cases / report.seconds:,.0f} cases/s"
    return Figure("of all cores' time, in oracle and solution", measured, "", "≥ 70%", share >= 0.7)


def peak_megabytes(command: list[str]) -> int:
    """Of the largest one process. A small process starts the command, because a child inherits its parent's peak."""
    script = (
        "import os, subprocess, sys; print(os.wait4(subprocess.Popen(sys.argv[1:], stdout=-3).pid, 0)[2].ru_maxrss)"
    )
    measurer = Program([sys.executable, "-c", script, *command], sandboxed=False, folder=Path.cwd())
    return int(measurer.run(b"", Caps(seconds=600, idle_seconds=60, memory=8192 * MB)).output) // 1024
