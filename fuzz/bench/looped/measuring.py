"""The figures of `diff` beside a shell loop's. These parts take no problem."""

import json
import os
import re
import signal
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from ..rows import GRIDFUZZ, Bench, Figure, duration
from .problem import LoopedProblem, looped_problems

TABLES = "tuning", "aside"
MINUTE, RATE_SECONDS, LARGE, HACK_SECONDS = 60, 4, 200, 20
# It prints a line when the builds end, and one after each file on which the programs agree.
LOOP = """{builds} echo
for ((seed = 1; ; seed++)); do
    {gen} $seed > in; {mine} < in > got; {brute} < in > expected
    diff -w got expected > /dev/null || {on_difference}
    echo
done"""


class Shown(NamedTuple):
    at: float
    # Since the command began.
    seconds: float


def loop(bench: Bench) -> Iterator[Figure]:
    """Each problem starts with an empty cache."""
    for table, problem in ((its, each) for its in TABLES for each in looped_problems(its)):
        name, folder = f"{table} {problem.name}", problem.write(bench.scratch / problem.name)
        files, seconds, _ = _shell_loop(problem, folder, MINUTE)
        found = f"loop: {duration(seconds)}, {files + 1} files" if seconds < MINUTE else "loop: not found"
        cold = _until_shown(bench, problem, folder, "cold")
        yield Figure(f"{name}: found, with builds", _said(cold and cold.seconds), found, "found", bool(cold))
        shown = cold and min(cold.at - _end_of_builds(problem, folder, cold.at), cold.seconds)
        again = _until_shown(bench, problem, folder, "cold")
        for what, took, most in (("shown after builds", shown, 2), ("again, when saved", again and again.seconds, 1)):
            yield Figure(f"{name}: {what}", _said(took), "", f"≤ {most} s", took is not None and took <= most)
        problem.write(folder, wrong=False)
        files, _, looping = _shell_loop(problem, folder, RATE_SECONDS, until_wrong=False)
        report = _report(bench, problem, folder)
        said = f"{report['verdict']}, {report['cases']:,} cases, {duration(report['seconds'])}"
        yield Figure(f"{name}: right", said, "", "pass", report["verdict"] == "pass")
        ours, theirs = report["cases"] / report["seconds"], files / looping
        target = "≥ 15×" if {"gen.py", "brute.py"} <= set(problem.files) else ""
        said = f"{ours:,.0f}, {ours / theirs:.1f}×"
        yield Figure(f"{name}: cases a second", said, f"loop: {theirs:,.0f}", target, ours >= 15 * theirs or not target)


def through(bench: Bench) -> Iterator[Figure]:
    """Shrinking through a Python generator whose sizes go up to 200. The time includes starting and finding."""
    for table, problem in ((its, each) for its in TABLES for each in looped_problems(its) if each.smallest):
        folder = problem.write(bench.scratch / problem.name, size=LARGE)
        _report(bench, problem, folder, "--cases", "1")
        seconds = (shown := _until_shown(bench, problem, folder, "shrunk")) and shown.seconds
        saved = [len(path.read_text().split()) for path in folder.glob("shrunk/*/*.in")]
        words, least = min(saved, default=0), len(problem.smallest.split())
        met = seconds is not None and seconds <= 5 and words <= 1.5 * least
        said = f"{words} words, {_said(seconds)}"
        yield Figure(f"{table} {problem.name}", said, f"smallest: {least}", "≤ 1.5×, ≤ 5 s", met)


def steered(bench: Bench) -> Iterator[Figure]:
    for problem in looped_problems("rare"):
        folder = problem.write(bench.scratch / problem.name)
        seconds = (shown := _until_shown(bench, problem, folder, "rare", "--seconds", str(MINUTE))) and shown.seconds
        files, looping, _ = _shell_loop(problem, folder, MINUTE)
        found = f"loop: {'found' if looping < MINUTE else 'not found'} in {files:,} files"
        yield Figure(problem.name, _said(seconds), found, "≤ 60 s", seconds is not None and seconds <= MINUTE)


def hacks(bench: Bench) -> Iterator[Figure]:
    """With an empty cache. There is no generator for a loop to use."""
    for problem in looped_problems("quadratic"):
        for wrong, wanted in ((True, "time-limit"), (False, "pass")):
            folder, started = problem.write(bench.scratch / problem.name, wrong), time.monotonic()
            report = _report(bench, problem, folder)
            seconds = time.monotonic() - started
            met = report["verdict"] == wanted and (seconds <= HACK_SECONDS or not wrong)
            said = f"{report['verdict']}, {duration(seconds)}"
            yield Figure(f"{problem.name}: {'quadratic' if wrong else 'right'}", said, "", wanted, met)


def _shell_loop(
    problem: LoopedProblem, folder: Path, most: float, until_wrong: bool = True
) -> tuple[int, float, float]:
    """The files that passed; and the seconds, with the builds and without."""
    builds, commands = "", {}
    for stem in ("gen", "mine", "brute"):
        compiled = (name := problem.file(stem)).endswith(".cpp")
        builds += f"g++ -O2 {name} -o {stem}.out;" if compiled else ""
        commands[stem] = f"./{stem}.out" if compiled else f"{sys.executable} {name}"
    # Real numbers differ in their last digits, so such a loop compares them in a little script.
    script = LOOP.format(builds=builds, on_difference="break" if until_wrong else ":", **commands)
    if "--tolerance" in problem.flags:
        script = script.replace("diff -w got expected", "paste got expected | awk '{exit ($1-$2)^2 > 1e-12}'")
    started, built, files = time.monotonic(), 0.0, -1
    with subprocess.Popen(["bash", "-c", script], cwd=folder, stdout=subprocess.PIPE, start_new_session=True) as shell:
        for _ in shell.stdout or ():
            built, files = built or time.monotonic(), files + 1
            if time.monotonic() - built > most:
                os.killpg(shell.pid, signal.SIGKILL)
                break
    return files, time.monotonic() - started, time.monotonic() - built


def _diff(bench: Bench, problem: LoopedProblem, folder: Path, *words: str) -> "subprocess.Popen[str]":
    """The brute force, the generator and the sample are found beside the solution."""
    settings = ["--seed", str(bench.options.seed), "--jobs", str(bench.options.jobs)]
    command = [*GRIDFUZZ, "diff", problem.file("mine"), *problem.flags, *settings, *words]
    environment = os.environ | {"GRIDFUZZ_CACHE": str(folder / "cache")}
    return subprocess.Popen(
        command, cwd=folder, env=environment, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    )


def _report(bench: Bench, problem: LoopedProblem, folder: Path, *words: str) -> Any:
    return json.loads(_diff(bench, problem, folder, "--json", "--fresh", *words).communicate()[0])


def _until_shown(bench: Bench, problem: LoopedProblem, folder: Path, corpus: str, *words: str) -> Shown | None:
    """When a counterexample is on the screen, if one comes. It is then interrupted."""
    started = time.time()
    with _diff(bench, problem, folder, "--corpus", corpus, *words) as process:
        shown = any(re.match(r"saved\s", line) for line in process.stdout or ())
        at = time.time()
        process.send_signal(signal.SIGINT)
        process.communicate()
    return Shown(at, at - started) if shown else None


def _end_of_builds(problem: LoopedProblem, folder: Path, before: float) -> float:
    """Those that the hunt waits for. The sanitizers' are among them only beside an oracle in C++."""
    builds = [path.parent for path in folder.glob("cache/builds/*/solution")]
    awaited = (each for each in builds if (each / "recipe.json").exists() or "brute.cpp" in problem.files)
    return max((at for each in awaited if (at := (each / "stamps.json").stat().st_mtime) < before), default=0)


def _said(seconds: float | None) -> str:
    return "not found" if seconds is None else duration(seconds)
