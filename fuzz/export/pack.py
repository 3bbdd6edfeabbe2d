"""`pack` from top to bottom: choose, strengthen against programs, confirm with the oracle, write."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ..generators.families import Mix
from ..hunt.check import make_plan
from ..hunt.confirming import oracle_output
from ..hunt.options import Options
from ..hunt.plan import Plan
from ..model.batch import Batch
from ..model.errors import DisagreementError, ProblemError
from ..model.problem import Problem
from ..model.writing import render
from ..programs.run.workers import Workers
from .data import DataFile
from .rate.contestants import Contestant, contestants, run_all
from .rate.rating import Rating
from .select.choosing import CASES_PER_MISREADING, HARD_SHARE, Chooser
from .select.witnesses import Witnesses
from .write.destination import require_free, write_tree
from .write.package import Package
from .write.writers import WRITERS

PATCHING_ROUNDS = 4


@dataclass(frozen=True)
class Order:
    out: Path
    format: str = "flat"
    zipped: bool = False
    single: bool = False
    strong: bool = False
    solutions: Path | None = None


def pack(mix: Mix, order: Order, options: Options) -> Rating:
    if options.time_limit:
        mix = Mix(replace(mix.problem, time_limit=options.time_limit))
    problem, notes = mix.problem, list[str]()
    require_free(order.out, order.zipped)
    options.progress("choosing cases")
    plan = pack_plan(mix, options, notes)
    chooser = Chooser(mix, options.seed, plan.most, [cases[0] for cases in plan.hard], plan.stored)
    files = chooser.files(order.strong)
    if order.single:
        files = [file for file in files if file.name == "strong"] or [chooser.single_file(files)]

    wanted = 1 if order.single or plan.most == 1 else CASES_PER_MISREADING
    everyone = run_all(plan, options, contestants(plan, order.solutions, right_ones=True), files, wanted)
    for attempt in range(PATCHING_ROUNDS):
        needy = [each for each in everyone if each.witnesses and not (attempt and each.rejected_by(files))]
        if not needy:
            break
        files = _with_witnesses(plan, files, needy, order.single, apart=attempt > 0)
        everyone = run_all(plan, options, everyone, files, wanted)

    options.progress("confirming every answer with the oracle")
    with Workers(options.jobs, problem) as workers:
        answers = [future.result() for future in [workers.submit(confirmed, file.cases) for file in files]]
    package = Package(problem, files, answers, everyone, options, notes)
    tree, paths = WRITERS[order.format](package)
    written = write_tree(tree, order.out, package.short_name if order.zipped else None)
    if order.format.startswith("icpc") and not order.zipped and not re.fullmatch("[a-z0-9]+", order.out.resolve().name):
        notes.append(f"ICPC tools want the folder's name to hold only a-z and 0-9, such as {package.short_name}")
    rating = Rating(mix, options.seed, files, everyone, paths, notes=notes, out=str(written))
    missed = Witnesses(mix, options.seed, plan.stored).missing([file.cases for file in files], 1)
    rating.surviving_misreadings = {misreading.name: misreading.says for misreading, _, _ in missed}
    return rating


def pack_plan(mix: Mix, options: Options, notes: list[str]) -> Plan:
    """The user's stored failures are left out, so that a check between two packs does not change the bytes."""
    plan = make_plan(mix, options, notes.append)
    hard = options.corpus.hard_cases(mix.problem, notes.append)
    return replace(plan, stored=plan.stored[plan.own :], own=0, hard=hard)


def _with_witnesses(
    plan: Plan, files: Sequence[DataFile], needy: Sequence[Contestant], single: bool, apart: bool
) -> list[DataFile]:
    """Witnesses share files at first. One that fails only at the head of a file gets its own in the next round."""
    budget = HARD_SHARE * plan.problem.time_limit
    witnesses = {render(cases): cases for each in needy for cases in each.witnesses[: 1 if apart or single else None]}
    cost = {key: float(plan.mix.worst_seconds(cases).sum()) for key, cases in witnesses.items()}
    affordable = [key for key in witnesses if cost[key] <= budget]
    if single:
        cases = Batch.join([*(witnesses[key] for key in affordable), files[0].cases])[: plan.most]
        return [replace(files[0], cases=cases)]
    groups: list[list[bytes]] = []
    for key in affordable:
        joined = [*groups[-1], key] if groups and not apart else []
        if joined and sum(len(witnesses[k]) for k in joined) <= plan.most and sum(cost[k] for k in joined) <= budget:
            groups[-1] = joined
        else:
            groups.append([key])
    known = {render(file.cases) for file in files}
    added = [Batch.join([witnesses[key] for key in group]) for group in groups]
    about = "cases on which particular programs fail"
    return [*files, *(DataFile("faults", cases, about) for cases in added if render(cases) not in known)]


def confirmed(problem: Problem, cases: Batch) -> bytes:
    if not problem.legal_mask(cases).all():
        raise ProblemError(f"a family made an illegal case:\n{render(cases[~problem.legal_mask(cases)][0]).decode()}")
    truth = oracle_output(problem, cases)
    if problem.solver and truth != problem.answers(cases).output(problem.format):
        wrong = cases[problem.answers(cases).array() != problem.truth(cases).array()][0]
        raise DisagreementError(
            f"the solver and the oracle disagree, so nothing was written:\n{render(wrong).decode()}"
        )
    return truth
