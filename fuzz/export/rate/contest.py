"""Runs programs on judge data, and hunts in each group that one survives."""

from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import wait
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import islice
from math import inf

from ...failure.slowness import MARGIN, second_look, twice
from ...hunt.exploring import explorer_for
from ...hunt.options import CHECK_SECONDS, Budget, Options, silent
from ...hunt.plan import Plan
from ...hunt.schedule import Hunt
from ...judging.entrant import Entrant, enter
from ...judging.judges import ProgramJudge
from ...judging.kit import ProblemKit
from ...judging.timing_file import timing_file
from ...judging.verdict import Verdict
from ...model.batch import Batch
from ...model.errors import BuildError
from ...programs.build.precompiling import precompile_for
from ...programs.run.workers import Workers
from ..data import DataFile
from ..group import Group
from .contestants import Contestant, Result

# Nominal seconds for one survivor; and the least share of them that one of several groups gets.
HUNT_WORK, EXPLORING_WORK, LEAST_SHARE = 2.5, 8, 0.3
# A shipped program in a slow language is run no further once so many files reject it.
ENOUGH_REJECTIONS = 3
# Among more files than this, a program that has timed out so often meets only those that can still cost it points.
MANY_FILES, ENOUGH_TIME_OUTS = 40, 3
SHORTEST_HUNT = 1.0
MOST_BORROWED, MOST_SECOND_LOOKS = 8, 3


@dataclass(frozen=True)
class Contest:
    kit: ProblemKit
    options: Options
    files: Sequence[DataFile]
    groups: Sequence[Group]
    # A program is hunted in each group of which fewer files reject it. With 0, none is.
    wanted: int = 1
    # Seconds to let a program run past its limit, where it matters how slow it is.
    patience: float = 0
    # For each hunt. Without them hunts go by count alone, and repeat exactly.
    seconds: float = inf

    def run_within(self, seconds: float, everyone: Sequence[Contestant]) -> list[Contestant]:
        """The hunts share about so many seconds."""
        everyone = replace(self, wanted=0).run(everyone)
        if not any(due := [len(list(self._due(each))) for each in everyone if not each.build_error]):
            return everyone
        each_hunt = seconds / max(sum(due) / self.options.jobs, *due)
        return replace(self, seconds=min(max(each_hunt, SHORTEST_HUNT), CHECK_SECONDS)).run(everyone)

    def run(self, everyone: Sequence[Contestant]) -> list[Contestant]:
        """On the files that each has not met."""
        options, doing = self.options, "hunting" if self.seconds < inf else "running"
        own = [each.source or each.path for each in everyone if not each.declared]
        precompile_for(own, options.terms.build, self.kit.problem.extras)
        with Workers(options.jobs, replace(self, options=replace(options, progress=silent))) as workers:
            futures = [workers.submit(Contest._run_one, contestant) for contestant in everyone]
            while waiting := wait(futures, 0.5).not_done:
                options.progress(f"{doing} programs: {len(futures) - len(waiting)} of {len(futures)}")
            return [future.result() for future in futures]

    def _run_one(self, contestant: Contestant) -> Contestant:
        if contestant.build_error:
            return contestant
        terms = self.options.terms
        if contestant.declared:
            # The user's flags are not meant for a shipped program, or for the oracle.
            terms = replace(terms, build=replace(terms.build, cflags=()))
        try:
            entrant = enter(self.kit, contestant.source or contestant.path, terms)
        except BuildError as error:
            return replace(contestant, build_error=str(error))
        contestant.portable_as = entrant.built.portable_as if contestant.source in (None, contestant.path) else None
        for file in self._files_for(contestant, native=entrant.built.native is not None):
            contestant.results[file.key] = self._result(entrant.judge, contestant, file)
        for group, plan, lacking in self._due(contestant):
            inside = replace(entrant, judge=replace(entrant.judge, kit=plan.kit))
            found = self._witnesses(plan, inside, contestant, bool(contestant.rejected_by(group.deciding)))
            with closing(found):
                contestant.witnesses[group.name] = list(islice(found, lacking))
        return contestant

    def _due(self, contestant: Contestant) -> Iterator[tuple[Group, Plan, int]]:
        """The groups that it is yet to be hunted in, each with the number of failures to look for."""
        for group in () if contestant.trusted else self.groups:
            rejecting = contestant.rejected_by(group.deciding)
            broken = sum(contestant.verdict_on(file) is not Verdict.TIME_LIMIT for file in rejecting)
            if group.plan and group.name not in contestant.witnesses and broken < self.wanted:
                yield group, group.plan, self.wanted - broken

    def _files_for(self, contestant: Contestant, native: bool) -> Iterator[DataFile]:
        may_stop = contestant.declared not in (None, Verdict.PASS) and (self.wanted <= 1 or not native)
        members = [{file.key for file in group.deciding} for group in self.groups]
        for file in sorted(self.files, key=lambda file: file.heavy):
            failed = {key: each.verdict for key, each in contestant.results.items() if each.verdict is not Verdict.PASS}
            enough = may_stop and len(failed) >= min(self.wanted or 1, ENOUGH_REJECTIONS)
            slow = len(self.files) > MANY_FILES and list(failed.values()).count(Verdict.TIME_LIMIT) >= ENOUGH_TIME_OUTS
            matters = any(
                file.key in keys and (group.summed or keys.isdisjoint(failed))
                for group, keys in zip(self.groups, members, strict=True)
            )
            if file.key not in contestant.results and (matters or not (enough or slow)):
                yield file

    def _result(self, judge: ProgramJudge, contestant: Contestant, file: DataFile) -> Result:
        limit, answers = judge.time.limit, judge.ask(file.cases)
        trial = judge.trial(file.cases, max(limit, self.patience), answers)
        if trial.run.used_up(limit) and trial.run.seconds < MARGIN * limit and not contestant.declared:
            trial = judge.trial(file.cases, trial.allowed, answers)
        if trial.passed and trial.run.seconds > limit:
            trial = replace(trial, verdict=Verdict.TIME_LIMIT)
        if file.untidy and trial.passed and not contestant.declared:
            as_it_is = judge.trial_on_bytes(file.untidy.data, trial.cases, trial.answers, trial.allowed)
            contestant.tripped_by += [] if as_it_is.passed else [file.untidy.where]
        seconds = max(trial.run.seconds, trial.allowed if trial.used_up_time else 0)
        contested = bool(trial.failed or trial.dropped or trial.answers is not answers)
        return Result(trial.verdict, seconds, trial.run.memory, contested)

    def _witnesses(
        self, plan: Plan, entrant: Entrant, contestant: Contestant, rejected: bool
    ) -> Generator[Batch, None, None]:
        """One that is `rejected` only for its time is still hunted for a wrong answer: a judge may be faster."""
        judge = entrant.judge
        if not rejected:
            for cases in self._suspects(plan, contestant, judge):
                if not twice(judge, cases).passed:
                    yield cases.cropped()
                    return
        if contestant.declared is Verdict.TIME_LIMIT:
            return
        share = 1 if self.seconds < inf else max(1 / len(self.groups), LEAST_SHARE)
        if explorer := explorer_for(entrant, plan, budget := Budget(self.seconds, work=share * EXPLORING_WORK)):
            hunt = Hunt(plan.beside_explorer(), judge, budget, explorer=explorer)
        else:
            hunt = Hunt(plan, judge, Budget(self.seconds, work=share * HUNT_WORK))
        with closing(hunt.failures()) as failures:
            for failure in failures:
                rejected = True
                yield failure.trial.cases.cropped()
        for sighting in () if rejected else hunt.time_outs[:MOST_SECOND_LOOKS]:
            judge.kit.oracle.remember(sighting.trial.cases, sighting.trial.answers)
            if (trial := second_look(judge, sighting.trial)) and not trial.passed:
                yield trial.cases.cropped()
                return

    def _suspects(self, plan: Plan, contestant: Contestant, judge: ProgramJudge) -> Iterator[Batch]:
        """The plan's cases among those that have failed it elsewhere; and the timing file, if the data lacks it."""
        failing = [file.cases for file in contestant.rejected_by(self.files)]
        failing += [cases for found in contestant.witnesses.values() for cases in found]
        yield from islice(filter(len, map(plan.problem.wanted, failing)), MOST_BORROWED)
        timing = timing_file(plan.problem, judge.cases_per_file)
        if timing and DataFile("timing", timing).key not in contestant.results:
            yield timing
