"""`pack` from top to bottom: choose, strengthen against programs, confirm with the oracle, write."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from ..hunt.options import Options
from ..hunt.plan import Plan, make_plan
from ..judging.kit import ProblemKit
from ..judging.time_limit import ORACLE_CASE_SECONDS
from ..model.batch import Batch
from ..model.errors import DisagreementError, ProblemError
from ..model.files import is_legal_file, within_totals
from ..model.rules import on_this_case
from ..model.writing import render
from ..programs.run.workers import Workers
from .data import DataFile, Role
from .rate.contestants import Contestant, contestants, run_all
from .rate.rating import Rating
from .select.bounds import touched_bounds
from .select.choosing import CASES_PER_MISREADING, HARD_SHARE, Chooser
from .select.strengthening import Strengthening
from .select.trimming import MOST_FILES, trimmed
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


def pack(kit: ProblemKit, order: Order, options: Options) -> Rating:
    if limit := options.terms.time_limit:
        kit = ProblemKit(replace(kit.problem, time_limit=limit), options.terms.build.sandbox)
    notes: list[str] = []
    require_free(order.out, order.zipped)
    options.progress("choosing cases")
    plan = pack_plan(kit, options, notes)
    strengthening = Strengthening(kit, options, plan.cases_per_file) if plan.explores else None
    hard = [cases[0] for cases in plan.hard]
    chooser = Chooser(kit, options.seed, plan.cases_per_file, hard, plan.shipped, strengthening)
    files = chooser.files(order.strong)
    notes += strengthening.notes if strengthening else []
    if order.single:
        files = [file for file in files if file.role is Role.STRONG] or [chooser.single_file(files)]

    wanted = 1 if order.single or plan.cases_per_file == 1 else CASES_PER_MISREADING
    everyone = run_all(plan, options, contestants(plan, order.solutions, right_ones=True), files, wanted)
    for attempt in range(PATCHING_ROUNDS):
        needy = [each for each in everyone if each.witnesses and not (attempt and each.rejected_by(files))]
        if not needy:
            break
        files = _with_witnesses(plan, files, needy, order.single, apart=attempt > 0)
        everyone = run_all(plan, options, everyone, files, wanted)
    witnesses = Witnesses(kit, options.seed, plan.shipped)
    before, files = len(files), trimmed(files, partial(_strength, witnesses, everyone, wanted))
    if strengthening and len(files) < before:
        strengthening.recount(files)
    if len(files) > MOST_FILES:
        notes.append(f"it takes {len(files)} files, and not {MOST_FILES}, to reject everything known to be wrong")

    options.progress("confirming every answer with the oracle")
    with Workers(options.jobs, kit) as workers:
        answers = [future.result() for future in [workers.submit(confirmed, file.cases) for file in files]]
    package = Package(kit, files, answers, everyone, options, notes)
    if rule := package.comparing_rule:
        notes.append(f"the data needs {rule}, which this package does not carry: set that up on the judge")
    tree, paths = WRITERS[order.format](package)
    written = write_tree(tree, order.out, package.short_name if order.zipped else None)
    if order.format.startswith("icpc") and not order.zipped and not re.fullmatch("[a-z0-9]+", order.out.resolve().name):
        notes.append(f"ICPC tools want the folder's name to hold only a-z and 0-9, such as {package.short_name}")
    rating = Rating(kit, options.seed, files, everyone, paths, notes=notes, out=str(written))
    if strengthening and strengthening.killing and not order.single:
        rating.mutants, rating.surviving_mutants = len(strengthening.killing.fates), strengthening.killing.survivors
    for misreading, exposing, _ in witnesses.missing([file.cases for file in files], wanted):
        if exposing:
            notes.append(f"only {exposing} of the cases {'exposes' if exposing == 1 else 'expose'} {misreading.name}")
        else:
            rating.surviving_misreadings[misreading.name] = misreading.says
    return rating


def pack_plan(kit: ProblemKit, options: Options, notes: list[str]) -> Plan:
    """The user's stored failures are left out, so that a check between two packs does not change the bytes."""
    return make_plan(kit, replace(options, seconds=ORACLE_CASE_SECONDS), notes.append, own_failures=False)


def _strength(witnesses: Witnesses, everyone: Sequence[Contestant], wanted: int, files: Sequence[DataFile]) -> object:
    """Who is rejected, which misreadings are exposed too seldom, and which bounds are touched."""
    seldom = [(each.name, count) for each, count, _ in witnesses.missing([file.cases for file in files], wanted)]
    touched = {bound for file in files for bound, mask in touched_bounds(file.cases).items() if mask.any()}
    return [bool(each.rejected_by(files)) for each in everyone], seldom, touched


def _with_witnesses(
    plan: Plan, files: Sequence[DataFile], needy: Sequence[Contestant], single: bool, apart: bool
) -> list[DataFile]:
    """Witnesses share files at first. One that fails only at the head of a file gets its own in the next round."""
    budget = HARD_SHARE * plan.problem.time_limit
    witnesses = {render(cases): cases for each in needy for cases in each.witnesses[: 1 if apart or single else None]}
    cost = {key: float(plan.kit.costs.worst_seconds(cases).sum()) for key, cases in witnesses.items()}
    affordable = [key for key in witnesses if cost[key] <= budget]
    if single:
        cases = Batch.join([*(witnesses[key] for key in affordable), files[0].cases])[: plan.cases_per_file]
        return [replace(files[0], cases=within_totals(cases))]
    groups: list[list[bytes]] = []
    for key in affordable:
        joined = [*groups[-1], key] if groups and not apart else []
        if (
            joined
            and is_legal_file(Batch.join([witnesses[k] for k in joined]), plan.cases_per_file)
            and sum(cost[k] for k in joined) <= budget
        ):
            groups[-1] = joined
        else:
            groups.append([key])
    known = {render(file.cases) for file in files}
    added = [Batch.join([witnesses[key] for key in group]) for group in groups]
    about = "cases on which particular programs fail"
    return [*files, *(DataFile("faults", cases, about) for cases in added if render(cases) not in known)]


def confirmed(kit: ProblemKit, cases: Batch) -> bytes:
    if not (legal := kit.problem.legal_mask(cases)).all():
        raise ProblemError(f"a family made an illegal case{on_this_case(cases[int(legal.argmin())])}")
    answers = kit.oracle.answers(cases)
    ruling = kit.oracle.confirm_all(cases, answers)
    if ruling.contradiction:
        case = cases[ruling.case]
        raise DisagreementError(f"{kit.oracle.who_disagrees}, so nothing was written{on_this_case(case)}")
    kit.oracle.require_accepted(cases, ruling.answers)
    return ruling.answers.output
