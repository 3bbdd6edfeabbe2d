"""What a default `check` catches, and what a default `pack` rejects, of the faults planted for a problem."""

import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from ...hunt.options import CHECK_SECONDS
from ...judging.solution import prepare
from ..faults import uniform_hunt
from ..rows import GRIDFUZZ, Bench, Figure, command_json, duration
from ..shrinking import seconds_to_report
from . import aside, tuning
from .fault import PROBLEMS, Fault, FaultKind, written_faults
from .surviving import survivors

SUITES = {"unseen": tuning.FAULTS, "aside": aside.FAULTS}
LONGEST_CHECK, LONGEST_PACK, MOST_FILES, LEAST_REJECTED = 40, 120, 30, 0.9
LONGEST_HARDEN, LONGEST_REPORTING, SMALL_BYTES = 20, 3, 50


def problem_files(suite: str) -> list[str]:
    """Empty if it is no suite's name."""
    return [str(PROBLEMS / f"{name}.py") for name in SUITES.get(suite, ())]


def caught(bench: Bench) -> Iterator[Figure]:
    """The seconds are those of the whole command, with its builds and its shrinking."""
    if not (programs := written(bench)):
        return
    right, seconds = _check(GRIDFUZZ, bench, Path(bench.name).with_suffix(".c"))
    said = f"{right['verdict']}, {right['cases']:,} cases, {duration(seconds)}"
    yield Figure("the right program", said, "", "pass", right["verdict"] == "pass" and seconds <= LONGEST_CHECK)
    for fault, path in programs:
        report, seconds = _check(GRIDFUZZ, bench, path)
        judge = prepare(bench.setup, path, bench.options.terms).judge
        if judge.trial(bench.problem.reader(fault.witness().encode(), fault.name).whole()).passed:
            yield Figure(fault.name, "it passes its witness here", "", "a fault", False)
            continue
        baselines = []
        if bench.earlier:
            baselines.append(f"uniform: {uniform_hunt(bench, judge, CHECK_SECONDS)}")
            baselines.append(f"earlier: {_outcome(*_check([bench.earlier], bench, path))}")
        met = bool(report["findings"]) and seconds <= LONGEST_CHECK
        what = f"{fault.name} ({fault.kind})"
        yield Figure(what, _outcome(report, seconds), "; ".join(baselines), f"caught in {LONGEST_CHECK} s", met)
        if report["verdict"] == "wrong-answer" and len(fault.witness()) <= SMALL_BYTES:
            yield _reporting(bench, path)


def _reporting(bench: Bench, program: Path) -> Figure:
    """In a check of its own, on a copy that has no builds yet."""
    (copy := bench.scratch / f"{time.time_ns()}.c").write_text(f"{program.read_text()}// {time.time_ns()}\n")
    stages = seconds_to_report(bench, copy)
    if "shrinking" not in stages:
        return Figure("  from finding to the report", "not found this time")
    after, target = stages["shrinking"], LONGEST_REPORTING
    return Figure("  from finding to the report", duration(after), "", f"≤ {target} s", after <= target)


def rejected(bench: Bench) -> Iterator[Figure]:
    """The pack is shown no program."""
    if not (programs := written(bench)):
        return
    ours, seconds, files = _survivors(GRIDFUZZ, bench, "ours", paths := [path for _, path in programs])
    assert ours is not None
    baseline = ""
    if bench.earlier:
        theirs = _survivors([bench.earlier], bench, "earlier", paths)[0]
        baseline = "earlier: " + ("no pack" if theirs is None else f"{len(programs) - len(theirs)} of {len(programs)}")
    share = 1 - len(ours) / len(programs)
    measured = f"{len(programs) - len(ours)} of {len(programs)}" + "".join(f", not {name}" for name in ours)
    yield Figure("rejected", measured, baseline, f"≥ {LEAST_REJECTED:.0%}", share >= LEAST_REJECTED)
    target, met = f"≤ {MOST_FILES} files, ≤ {LONGEST_PACK} s", files <= MOST_FILES and seconds <= LONGEST_PACK
    yield Figure("the pack", f"{files} files, {duration(seconds)}", "", target, met)


def slowest(bench: Bench) -> Iterator[Figure]:
    """`harden` on the programs that are too slow. The seconds are those of the whole command."""
    for fault, path in written(bench):
        if fault.kind is FaultKind.SLOW:
            report, seconds = command_json(GRIDFUZZ, bench, "harden", bench.name, path)
            met = report["verdict"] == "time-limit" and seconds <= LONGEST_HARDEN
            yield Figure(fault.name, _outcome(report, seconds), "", f"time-limit in {LONGEST_HARDEN} s", met)


def written(bench: Bench) -> list[tuple[Fault, Path]]:
    file = Path(bench.name)
    faults = (tuning.FAULTS | aside.FAULTS).get(file.stem, []) if file.parent == PROBLEMS else []
    return written_faults(faults, file.with_suffix(".c"), bench.scratch / "faulty")


def _check(gridfuzz: Sequence[str | Path], bench: Bench, program: Path) -> tuple[Any, float]:
    return command_json(gridfuzz, bench, "check", bench.name, program)


def _outcome(report: Any, seconds: float) -> str:
    if not report:
        return "cannot take the problem"
    return f"{report['verdict']}, {duration(seconds)}" + (
        f", {len(report['input'] or ''):,} bytes" if report["input"] else ""
    )


def _survivors(
    gridfuzz: Sequence[str | Path], bench: Bench, name: str, programs: Sequence[Path]
) -> tuple[list[str] | None, float, int]:
    """With the seconds and the files of the pack. Whoever made it, this install rates it."""
    packed, seconds = command_json(gridfuzz, bench, "pack", bench.name, "--out", folder := bench.scratch / name)
    if not packed:
        return None, seconds, 0
    return survivors(bench, folder, programs), seconds, len(list(folder.glob("*.in")))
