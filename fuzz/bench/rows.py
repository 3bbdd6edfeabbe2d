"""One measured figure, and the tools that every part of the benchmark shares."""

import json
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..hunt.options import Options
from ..judging.setup import ProblemSetup
from ..model.problem import Problem
from ..store.zoo import textbook_source

GRIDFUZZ = (sys.executable, "-m", "gridfuzz")


@dataclass(frozen=True)
class Figure:
    what: str
    measured: str
    baseline: str = ""
    target: str = ""
    met: bool | None = None


@dataclass(frozen=True)
class Bench:
    setup: ProblemSetup
    # The name or path that the problem was loaded by.
    name: str
    options: Options
    scratch: Path
    # A C++ solution to measure against: the shipped textbook one, or the user's.
    baseline: Path | None = None
    mutants: int = 100
    charts: Path | None = None
    # The command of another install, to measure beside this one.
    earlier: Path | None = None

    @property
    def problem(self) -> Problem:
        return self.setup.problem

    @property
    def textbook(self) -> Path | None:
        return self.baseline or textbook_source(self.problem)


def best_seconds(job: Callable[[], object], repeats: int = 5) -> float:
    """The least disturbed of several runs, after one to warm up."""
    job()
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        job()
        times.append(time.perf_counter() - started)
    return min(times)


def run_quietly(command: Sequence[str | Path], data: bytes = b"") -> None:
    subprocess.run(command, input=data, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)


def command_json(gridfuzz: Sequence[str | Path], bench: Bench, command: str, *words: str | Path) -> tuple[Any, float]:
    """What it prints, or None if it refuses the problem."""
    settings = ["--json", "--jobs", str(bench.options.jobs)]
    if command != "score":
        settings += ["--fresh", "--seed", str(bench.options.seed), "--corpus", str(bench.scratch / "corpus")]
    started = time.monotonic()
    run = subprocess.run([*gridfuzz, command, *words, *settings], capture_output=True, check=False)
    return json.loads(run.stdout or "null"), time.monotonic() - started


def duration(seconds: float) -> str:
    if seconds < 1e-3:
        return f"{seconds * 1e6:.3g} µs"
    return f"{seconds * 1e3:.3g} ms" if seconds < 1 else f"{seconds:.3g} s"
