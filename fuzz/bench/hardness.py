"""`harden` by goal, beside random sampling with the same time and cores."""

import time
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate
from pathlib import Path

import numpy as np

from ..generators.boards import scattered, shapes, side_bounds
from ..generators.families import keyed_rng
from ..hunt.harden.by_goal import harden_goal
from ..hunt.harden.result import HARDEN_SECONDS
from ..judging.setup import ProblemSetup
from ..programs.run.workers import Workers
from ..search.annealing import score
from ..store.atomic import write_atomically
from ..view.pages import fill
from .rows import Bench, Figure

TARGETS = {("curling", "nodes"): 950_000, ("curling", "wins"): 40_000, ("tempter", "nodes"): 9_510_921}
Curve = list[tuple[float, float]]


def harden(bench: Bench) -> Iterator[Figure]:
    for index, goal in enumerate(bench.problem.goals):
        if target := TARGETS.get((bench.problem.name, goal.name)):
            searched = harden_goal(bench.setup, goal.name, replace(bench.options, seconds=HARDEN_SECONDS), 1, [])
            with Workers(bench.options.jobs, bench.setup) as workers:
                futures = [workers.submit(_sample, index, job) for job in range(bench.options.jobs)]
                points = sorted(point for future in futures for point in future.result())
            sampled = list(accumulate(points, lambda best, point: (point[0], max(best[1], point[1]))))
            if bench.charts:
                _chart(bench.charts / f"{bench.problem.name}-{goal.name}.svg", goal.name, searched.history, sampled)
            baseline = f"random {sampled[-1][1]:,}"
            what = f"harden --goal {goal.name}, {HARDEN_SECONDS:g} s"
            yield Figure(what, f"{searched.score:,}", baseline, f"≥ {target:,}", searched.score >= target)


def _sample(setup: ProblemSetup, goal: int, job: int) -> Curve:
    """Full-size boards at every density up to a half."""
    fmt, rng, started = setup.problem.format, keyed_rng(0, "sampling", job), time.monotonic()
    curve: Curve = []
    while (elapsed := time.monotonic() - started) < HARDEN_SECONDS:
        boards = scattered(fmt, rng, shapes(fmt, rng, 100, shortest=side_bounds(fmt)[0][1]), rng.uniform(0, 0.5, 100))
        best = score(setup.problem.goals[goal], boards).max().item()
        if not curve or best > curve[-1][1]:
            curve.append((elapsed, best))
    return curve


def _chart(path: Path, goal: str, searched: Curve, sampled: Curve) -> None:
    top = max(value for _, value in searched + sampled)
    curves = []
    for label, points in (("harden", searched), ("random boards", sampled)):
        rises = [point for point, before in zip(points, [(0, -np.inf), *points], strict=False) if point[1] > before[1]]
        curves.append((label, [(min(at / HARDEN_SECONDS, 1), value / top) for at, value in rises], points[-1][1]))
    title = f"{path.stem.removesuffix(f'-{goal}')}: best {goal}"
    write_atomically(path, fill("chart.svg", __package__, title=title, curves=curves, seconds=HARDEN_SECONDS))
