"""From a run that timed out to the few cases that are too slow, twice, under the real limit."""

import numpy as np

from ..judging.judges import Judge
from ..judging.timing_file import timing_parts
from ..judging.trial import Trial
from ..model.batch import Batch

# Cases that are shown as too slow should be so on a somewhat faster run too.
MARGIN = 1.5
# Nominal seconds, in the program's language, below which a case cannot be what makes a file slow.
LIGHT_CASE_SECONDS = 1e-3


def second_look(judge: Judge, timed_out: Trial) -> Trial | None:
    """The last run of a fair file under the real limit, which timed out only if the one before it did too.

    None if the slow case is not one that can accuse.
    """
    cases = timed_out.cases
    if len(cases) > 1 and not judge.fair_to_time(cases):
        cases = _slow_case(judge, timed_out)
    if not judge.fair_to_time(cases):
        return None
    known = cases is timed_out.cases and timed_out.allowed >= judge.time.limit
    return judge.trial(cases) if known else twice(judge, cases)


def twice(judge: Judge, cases: Batch) -> Trial:
    first = judge.trial(cases)
    return judge.trial(cases) if first.timed_out else first


def cases_that_matter(judge: Judge, cases: Batch) -> Batch:
    """The few of a slow file's cases that are over the limit by themselves, as far as timing each alone shows."""
    limit, startup = judge.time.limit, judge.time.startup
    seconds, budget = np.zeros(len(cases)), judge.budget.stage(4 * limit)
    # From both ends in turn, because a file's slow cases often lie together.
    for index in np.argsort(np.minimum(np.arange(len(cases)), np.arange(len(cases))[::-1]), kind="stable").tolist():
        trial = judge.trial(cases[index], MARGIN * limit)
        if trial.used_up_time:
            return cases[index].cropped()
        seconds[index] = max(trial.run.seconds - startup, 0)
        if startup + seconds.sum() > (MARGIN + 0.1) * limit:
            slowest = np.argsort(-seconds, kind="stable")
            enough = int(np.searchsorted(startup + np.cumsum(seconds[slowest]), MARGIN * limit)) + 1
            return cases[np.sort(slowest[:enough])].cropped()
        if budget.late:
            break
    return cases


def lacking_prunings(judge: Judge) -> list[str]:
    """The names of the timing file's parts that are too slow on their own."""
    parts = timing_parts(judge.problem, judge.cases_per_file)
    return [name for name, part in parts.items() if judge.trial(part, judge.time.limit / len(parts)).used_up_time]


def _slow_case(judge: Judge, timed_out: Trial) -> Batch:
    """Found by halving, with short probes."""
    costs, cases = judge.setup.costs, timed_out.cases[timed_out.mismatch.case if timed_out.mismatch else 0 :]

    def slow(some: Batch) -> bool:
        work = float((costs.reading_seconds(some) + costs.search_seconds(some)).sum())
        return not judge.trial(some, judge.time.probe_for(work / 2)).passed

    # A hang is likelier on a light board than plain slowness is, and light boards keep the probes honest.
    light = cases[costs.search_seconds(cases) * judge.time.slowdown < LIGHT_CASE_SECONDS]
    if 0 < len(light) < len(cases) and slow(light):
        cases = light
    # For the same reason the smaller boards come first.
    cases = cases[np.argsort(cases.sizes, kind="stable")]
    while len(cases) > 1:
        first, second = cases[: len(cases) // 2], cases[len(cases) // 2 :]
        cases = first if slow(first) else second
    return cases.cropped()
