"""Runs the accepted submissions on the data: who is quickest, who is outvoted there, and what time limit follows."""

from collections import defaultdict
from collections.abc import Sequence
from math import ceil
from pathlib import Path
from typing import NamedTuple

from ...judging.answerers import oracle_caps
from ...model.errors import BuildError, GridfuzzError
from ...model.inferred import Submission
from ...model.reading import read_bytes, tidied
from ...programs.build.solution import build
from ...programs.build.tools import BuildOptions
from ...programs.run.workers import Workers, all_cores
from ..diff.brute_force import FileComparer
from .folder import Case, Folder

# For one submission: in all, and for one file.
AUDITION_SECONDS, FILE_SECONDS = 10.0, 20.0


class Heard(NamedTuple):
    submission: Submission
    # By an input's path: the CPU time, and whether the output was right, or else what it was.
    seconds: dict[Path, float]
    wrong: dict[Path, int]
    crashed: set[Path]


class Audition(NamedTuple):
    jury: list[Path]
    slowest_seconds: float
    doubt: str | None


def audition(
    folder: Folder,
    accepted: Sequence[Submission],
    cases: Sequence[Case],
    comparer: FileComparer,
    sandbox: bool,
    notes: list[str],
) -> Audition:
    # The samples, and then the largest, which decide the time limit.
    cases = sorted(cases, key=lambda case: (case.path.parent.name != "sample", -case.path.stat().st_size))
    with Workers(min(all_cores(), len(accepted)), (accepted, cases, comparer, sandbox)) as workers:
        results = list(workers.map(_hear, range(len(accepted))))
    notes += [each for each in results if isinstance(each, str)]
    if not (heard := [each for each in results if isinstance(each, Heard)]):
        raise GridfuzzError(f"{folder.path}: no accepted submission can be built: {results[0]}")
    outvoted, doubt = set[Path](), None
    for case in cases:
        sides = defaultdict(list)
        for each in (each for each in heard if case.path in each.wrong):
            sides[each.wrong[case.path]].append(each.submission)
        # The answer file has a vote too.
        agreeing = 1 + sum(case.path in each.seconds.keys() - each.wrong.keys() - each.crashed for each in heard)
        against = max(sides.values(), key=len, default=[])
        names = " and ".join(each.path.name for each in against)
        if len(against) > agreeing:
            notes.append(f"{case.answer} is wrong: {names} agree on another answer")
        elif len(against) == agreeing:
            doubt = doubt or f"{case.answer} and the accepted {names} differ, and neither has most votes"
        else:
            outvoted.update(each.submission.source for each in heard if case.path in {*each.wrong, *each.crashed})
    common = set.intersection(*(set(each.seconds) for each in heard))
    ranked = sorted(heard, key=lambda each: sum(each.seconds[path] for path in common))
    jury = [each.submission.source for each in ranked]
    slowest = max(
        (seconds for each in heard for path, seconds in each.seconds.items() if path not in each.crashed), default=0
    )
    return Audition([source for source in jury if source not in outvoted] or jury, slowest, doubt)


def time_limit(folder: Folder, slowest_seconds: float) -> float:
    """As the specification derives it."""
    multiplier = (
        folder.limit("time_multiplier", default=5)
        if folder.legacy
        else folder.limit("time_multipliers", "ac_to_time_limit", default=2)
    )
    step = folder.limit("time_resolution") or 1.0
    return max(ceil(slowest_seconds * (multiplier or 1) / step), 1) * step


def _hear(context: tuple[Sequence[Submission], Sequence[Case], FileComparer, bool], index: int) -> Heard | str:
    accepted, cases, comparer, sandbox = context
    heard = Heard(accepted[index], {}, {}, set())
    try:
        program = build(heard.submission.source, BuildOptions(sandbox=sandbox)).runnable
    except BuildError as error:
        return f"an accepted submission is left out of the oracle: {error}"
    for case in cases:
        if sum(heard.seconds.values()) > AUDITION_SECONDS:
            break
        run = program.run(data := read_bytes(case.path), oracle_caps(FILE_SECONDS))
        heard.seconds[case.path] = run.seconds
        if run.status or run.stopped:
            heard.crashed.add(case.path)
        elif case.answer.is_file() and comparer.of_files(data, tidied(read_bytes(case.answer)), run.output):
            heard.wrong[case.path] = hash(tuple(run.output.split()))
    return heard
