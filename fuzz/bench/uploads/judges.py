"""What the judges' own tools, found on PATH, say of untouched packs."""

import json
import re
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..rows import GRIDFUZZ, Bench, Figure, command_json
from ..unseen.fault import PROBLEMS
from .graded import graded_copy

# A plain problem, one with a checker, one with queries and one with subtasks.
UPLOADS = ("poj1979", "hdu1026", "hdu1175", str(PROBLEMS / "walls.py"))
# The statement is left out, as checking it takes a whole TeX installation.
VERIFIED_PARTS = ("config", "data", "graders", "submissions", "validators")
DMOJ_LOADER = Path(__file__).parent / "templates" / "dmoj_loader.py.txt"


def judges(bench: Bench) -> Iterator[Figure]:
    graded = graded_copy(bench.name, bench.scratch)
    problem = (graded.problem, "--solutions", graded.programs) if graded else (bench.name,)
    for tool, flags, asked in (
        ("verifyproblem", ["--format", "icpc-legacy"], _verifyproblem),
        ("bt", ["--format", "icpc", "--pass-fail"], _bapctools),
        ("dmoj", ["--format", "dmoj", "--zip"], _dmoj),
    ):
        if found := shutil.which(tool):
            rating, _ = command_json(GRIDFUZZ, bench, "pack", *problem, "--out", folder := bench.scratch / tool, *flags)
            yield from asked(Path(found), folder, rating)
        else:
            yield Figure(tool, "not installed")


def _verifyproblem(tool: Path, folder: Path, rating: Any) -> Iterator[Figure]:
    run, filed = _run([tool, ".", "-p", *VERIFIED_PARTS], folder), _submissions(folder)
    fine = re.findall(r"/(\S+) \(.*\) OK: \w+(?: \(([\d.]+)\))?", run.stdout)
    scores = {Path(path).stem: points for path, points in rating["scores"].items()}
    right = [name for name, got in fine if not scores or float(got or 0) == scores[name.rpartition("_")[0]]]
    said = f"{run.stdout.splitlines()[-1].partition(': ')[2]}; {len(right)} of {filed} as filed"
    yield Figure("verifyproblem", said, "", "no errors", not run.returncode and len(right) == filed)


def _bapctools(tool: Path, folder: Path, _: Any) -> Iterator[Figure]:
    """It exits with 1 on a warning too, and on a verdict that is not the expected one."""
    for command in ("validate", "run"):
        run = _run([tool, command, "--jobs", "0", "--no-bar"], folder)
        said = f"exit {run.returncode}" + (f", {_submissions(folder)} submissions" if command == "run" else "")
        yield Figure(f"bt {command}", said, "", "exit 0", not run.returncode)


def _dmoj(tool: Path, folder: Path, rating: Any) -> Iterator[Figure]:
    run = _run([tool.resolve().with_name("python"), DMOJ_LOADER], folder)
    if run.returncode:
        yield Figure("DMOJ's loader", run.stdout.splitlines()[-1], "", "loads", False)
        return
    loaded, batches = json.loads(run.stdout), [[each["points"], each["files"]] for each in rating["subtasks"]]
    files, points = {name for _, names in loaded for name in names}, sum(worth for worth, _ in loaded)
    met = files == set(rating["files"]) and (loaded == batches if batches else points == 100)
    yield Figure("DMOJ's loader", f"{len(files)} files, {len(batches)} batches, {points} points", "", "as packed", met)


def _submissions(folder: Path) -> int:
    return len(list(folder.glob("submissions/*/*")))


def _run(command: list[Any], folder: Path) -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False)
