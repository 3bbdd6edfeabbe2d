"""How long a teacher waits for a folder of programs, through the real command."""

import json
import os
import subprocess
import time
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path

from ..judging.verdict import Verdict
from ..programs.languages import CPP, language_of
from ..store.zoo import ZooProgram, zoo
from .rows import GRIDFUZZ, Bench, Figure, duration

RIGHT_PROGRAMS, FAULTY_PROGRAMS = 40, 10


def write_class(bench: Bench, folder: Path) -> dict[str, str]:
    """The zoo's C++ programs, all different, and each one's verdict. The faulty ones come last by name."""
    programs = [each for each in zoo(bench.problem) if language_of(each.path) is CPP]
    right = [each for each in programs if each.verdict == Verdict.PASS]
    # The rarer kinds of fault first, since they cost the most.
    faulty = sorted((each for each in programs if each not in right), key=lambda each: Verdict(each.verdict).severity)
    chosen: list[ZooProgram] = [*islice(cycle(right), RIGHT_PROGRAMS), *islice(cycle(faulty), FAULTY_PROGRAMS)]
    verdicts = {}
    for number, zoo_program in enumerate(chosen):
        path = folder / f"{number:02}_{zoo_program.path.name}"
        path.write_text(f"#include <bits/stdc++.h>\n{zoo_program.path.read_text()}// {number}\n")
        verdicts[str(path)] = zoo_program.verdict
    return verdicts


def folder(bench: Bench) -> Iterator[Figure]:
    """With an empty build cache, so that precompiling counts."""
    (programs := bench.scratch / "class").mkdir()
    if not (verdicts := write_class(bench, programs)):
        return
    command = [*GRIDFUZZ, "check", bench.name, str(programs), "--seconds", "2", "--json"]
    command += ["--jobs", str(bench.options.jobs), "--corpus", str(bench.scratch / "corpus")]
    environment = os.environ | {"GRIDFUZZ_CACHE": str(bench.scratch / "cache")}
    started, moments, right = time.monotonic(), [], 0
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, env=environment) as process:
        for report in map(json.loads, process.stdout or ()):
            moments.append(time.monotonic() - started)
            right += report["verdict"] == verdicts[report["solution"]]
    seconds, first = time.monotonic() - started, min(moments, default=float("inf"))
    yield Figure(f"a folder of {len(verdicts)}, --seconds 2", duration(seconds), "", "≤ 120 s", seconds <= 120)
    yield Figure("its first result", duration(first), "", "≤ 30 s", first <= 30)
    yield Figure("its right verdicts", f"{right} of {len(verdicts)}", "", "all", right == len(verdicts))
