"""Runs programs on judge data, and hunts by count for what a survivor gets wrong."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from ...failure.isolation import isolate
from ...failure.slowness import timing_file
from ...hunt.check import make_judge
from ...hunt.options import Options, silent
from ...hunt.plan import Plan
from ...hunt.report import Verdict
from ...hunt.screening import Job, screen
from ...judging.judges import Judge
from ...model.batch import Batch
from ...model.errors import BuildError
from ...model.writing import render
from ...programs.languages import sources_in
from ...programs.run.workers import Workers
from ...store.zoo import zoo
from ..data import DataFile

# Nominal seconds of a C++ solution's work in the hunt for one survivor.
HUNT_WORK = 2.5
# A shipped program in a slow language is run no further once so many files reject it.
ENOUGH_REJECTIONS = 3


@dataclass
class Contestant:
    path: Path
    # The verdict that a shipped program declares. The user's programs declare none.
    declared: Verdict | None = None
    build_error: str | None = None
    # By the bytes of the input file. A file that is absent was not run.
    verdicts: dict[bytes, Verdict] = field(default_factory=dict)
    slowest: float = 0.0
    # Whether it compiles as it stands, as another judge would need.
    portable: bool = False
    # Legal files on which it fails, found by hunting.
    witnesses: list[Batch] = field(default_factory=list)
    hunted: bool = False

    def verdict_on(self, file: DataFile) -> Verdict | None:
        return self.verdicts.get(render(file.cases))

    def rejected_by(self, files: Sequence[DataFile]) -> list[DataFile]:
        return [file for file in files if self.verdict_on(file) not in (None, Verdict.PASS)]


def contestants(plan: Plan, folder: Path | None, right_ones: bool) -> list[Contestant]:
    """The user's programs, then the shipped ones whose fault a judge can see."""
    found = [Contestant(path) for path in (sources_in(folder) if folder else ())]
    for specimen in zoo(plan.problem):
        verdict = Verdict(specimen.verdict)
        if verdict is not Verdict.UNDEFINED_BEHAVIOUR and (right_ones or verdict is not Verdict.PASS):
            found.append(Contestant(specimen.path, verdict))
    return found


def run_all(
    plan: Plan, options: Options, everyone: Sequence[Contestant], files: Sequence[DataFile], wanted: int
) -> list[Contestant]:
    """Runs the files that each has not met. Those that fewer than `wanted` files reject are then hunted."""
    finished: list[Contestant] = []
    with Workers(options.jobs, (plan, replace(options, progress=silent), files, wanted)) as workers:
        for future in [workers.submit(_run_one, contestant) for contestant in everyone]:
            options.progress(f"running programs: {len(finished)} of {len(everyone)}")
            finished.append(future.result())
    return finished


def _run_one(context: tuple[Plan, Options, Sequence[DataFile], int], contestant: Contestant) -> Contestant:
    plan, options, files, wanted = context
    if contestant.build_error:
        return contestant
    if contestant.declared:
        # Shipped programs are trusted, and the user's flags are not meant for them.
        options = replace(options, build=Options().build)
    try:
        judge, built = make_judge(plan.mix, contestant.path, options)
    except BuildError as error:
        return replace(contestant, build_error=str(error))
    native = built.native
    contestant.portable = native is not None and not native.flags and native.unedited
    may_stop = contestant.declared not in (None, Verdict.PASS) and (wanted == 1 or not native)
    for file in sorted(files, key=lambda file: file.heavy):
        if may_stop and len(contestant.rejected_by(files)) >= min(wanted, ENOUGH_REJECTIONS):
            break
        if contestant.verdict_on(file) is None:
            trial = judge.trial(file.cases)
            if trial.verdict is Verdict.TIME_LIMIT and not contestant.declared:
                trial = judge.trial(file.cases)
            contestant.verdicts[render(file.cases)] = trial.verdict
            contestant.slowest = max(contestant.slowest, trial.run.seconds)
    broken = [file for file in contestant.rejected_by(files) if contestant.verdict_on(file) is not Verdict.TIME_LIMIT]
    if not contestant.hunted and contestant.declared is not Verdict.PASS and len(broken) < wanted:
        contestant.hunted = True
        if not (contestant.declared is Verdict.TIME_LIMIT and contestant.rejected_by(files)):
            contestant.witnesses = _witnesses(plan, judge, wanted - len(broken), contestant)
    return contestant


def _witnesses(plan: Plan, judge: Judge, wanted: int, contestant: Contestant) -> list[Batch]:
    timing = timing_file(plan.problem, judge.most)
    untried = timing is not None and render(timing) not in contestant.verdicts
    if timing and untried and all(judge.trial(timing).verdict is Verdict.TIME_LIMIT for _ in range(2)):
        return [timing]
    found: list[Batch] = []
    work, legal_only = 0.0, False
    for task in plan.tasks():
        work += max(sum(block.work for block in task.blocks), 0.01) * judge.slowdown**0.75
        if len(found) >= wanted or work > HUNT_WORK or contestant.declared is Verdict.TIME_LIMIT:
            break
        failure = screen((plan, judge), Job(task, legal_files_only=legal_only)).failure
        if failure and not failure.broke:
            work += HUNT_WORK / 4
        elif failure:
            legal = isolate(judge, failure)
            legal_only |= legal is None
            found += [legal.cases.cropped()] if legal else []
    return found
