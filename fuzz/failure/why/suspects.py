"""The lines whose branches go one way where the program fails and another where it passes."""

from contextlib import closing
from dataclasses import dataclass, field
from math import sqrt
from typing import NamedTuple

import numpy as np

from ...core.arrays import Array
from ...judging.solution import PreparedSolution
from ...model.writing import render_files
from ...programs.build.branching import Branching, branching_build
from ...programs.build.source_lines import source_lines
from ...programs.run import counters
from ..experiments import Evidence, Experimenter

MOST_TRACED, TRACING_SECONDS, STEPS = 120, 0.5, 3_000_000
MOST_SUSPECTS = 3
# Unless the shares of failures and of passes that take some branch differ by so much, no line is shown.
STANDS_OUT = 0.2


@dataclass(frozen=True)
class Suspect:
    file: str
    line: int
    # Private.
    source: str = field(default="", repr=False, compare=False)


class Traces(NamedTuple):
    # [run, site, outcome]
    taken: Array
    wrong: Array
    # Whether the run was on the minimal failure, or on a neighbour of it.
    is_near: Array


def suspect_lines(solution: PreparedSolution, experimenter: Experimenter, near: Evidence) -> list[Suspect]:
    """A line with more operators and constants has more that can be wrong, so it weighs more."""
    contrasts = contrasts_by_line(solution, experimenter, near)
    if max(contrasts.values(), default=0) < STANDS_OUT:
        return []
    lines = source_lines(solution.built)
    contrasts = dict.fromkeys((number for number, line in lines.items() if line.is_table), 0.0) | contrasts
    scores = {
        number: (1 + contrasts[number]) * sqrt(line.choices) for number, line in lines.items() if number in contrasts
    }
    ranked = sorted(filter(scores.get, scores), key=lambda number: -scores[number])
    return [Suspect(solution.name, number, lines[number].source) for number in ranked[:MOST_SUSPECTS]]


def contrasts_by_line(solution: PreparedSolution, experimenter: Experimenter, near: Evidence) -> dict[int, float]:
    """For each line that failures run: the most by which they and the passes differ in taking a way there."""
    if not (build := branching_build(solution.built)):
        return {}
    with closing(build.server):
        taken, wrong, is_near = _traced(experimenter, build, near)
    if not wrong.any():
        return {}
    failing, ran = taken[wrong].mean(axis=0), taken[wrong].any(axis=2).mean(axis=0)
    passing = [taken[passes].mean(axis=0) for passes in (~wrong & is_near, ~wrong & ~is_near) if passes.any()]
    by_site = np.abs(failing - np.mean(passing or [failing], axis=0)).max(axis=1) * ran
    contrasts: dict[int, float] = {}
    for place in np.flatnonzero(ran).tolist():
        contrasts |= {line: max(contrasts.get(line, 0), by_site[place]) for line in build.sites[place].lines}
    return contrasts


def _traced(experimenter: Experimenter, build: Branching, near: Evidence) -> Traces:
    """A run counts only if this build agrees with the ordinary one on whether it fails."""
    far = experimenter.sample
    groups = [each[:MOST_TRACED] for evidence in (near, far) for each in (evidence.failures, evidence.passes)]
    order = np.argsort(np.concatenate([np.arange(len(group)) for group in groups]), kind="stable")
    is_near, evidence = order < len(groups[0]) + len(groups[1]), Evidence.join(groups)[order]
    slots = np.array([site.slot for site in build.sites], np.int64)[:, None] + np.arange(3)
    table, budget = build.server.table, experimenter.stage(TRACING_SECONDS)
    taken, runs = [], []
    for data in render_files(evidence.files.columns):
        table[slots], table[counters.ALLOWED] = 0, STEPS + 300 * len(data)
        if budget.late or not (run := next(build.server.runs([data], TRACING_SECONDS), None)):
            experimenter.was_cut_short = True
            break
        taken.append(table[slots] > 0)
        runs.append(run)
    agreeing = experimenter.agrees(evidence[: len(runs)], runs)
    every = np.array(taken, bool).reshape(len(runs), len(slots), 3)
    return Traces(every[agreeing], evidence.wrong[: len(runs)][agreeing], is_near[: len(runs)][agreeing])
