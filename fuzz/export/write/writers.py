"""One writer per judge."""

from collections.abc import Callable
from functools import partial

from .icpc import icpc
from .package import Package, Written, as_yaml


def flat(package: Package) -> Written:
    """HUSTOJ and Luogu. Luogu allows no other file, and one run of digits in a name."""
    return package.data([str(number) for number in range(1, len(package.files) + 1)], ".out")


def dmoj(package: Package) -> Written:
    """Every file has points, because failing one that has none would skip the rest."""
    tree, inputs = package.data(package.stems, ".out")
    cases = [{"in": f"{stem}.in", "out": f"{stem}.out"} for stem in package.stems]
    points = [100 // len(cases) + (number < 100 % len(cases)) for number in range(len(cases))]
    listed = [{**case, "points": max(share, 1)} for case, share in zip(cases, points, strict=True)]
    return {"init.yml": as_yaml({"test_cases": listed}), **tree}, inputs


def hydro(package: Package) -> Written:
    tree, inputs = package.data(package.stems, ".out")
    milliseconds = round(1000 * package.problem.time_limit)
    cases = [{"input": f"{stem}.in", "output": f"{stem}.out"} for stem in package.stems]
    config = {
        "type": "default",
        "time": f"{milliseconds}ms" if milliseconds % 1000 else f"{milliseconds // 1000}s",
        "memory": f"{package.memory_limit}m",
        "subtasks": [{"score": 100, "type": "min", "cases": cases}],
    }
    return {"config.yaml": as_yaml(config), **tree}, inputs


WRITERS: dict[str, Callable[[Package], Written]] = {
    "flat": flat,
    "icpc": partial(icpc, legacy=False),
    "icpc-legacy": partial(icpc, legacy=True),
    "dmoj": dmoj,
    "hydro": hydro,
}
