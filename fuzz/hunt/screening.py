"""A worker's job: make a task's cases, ask the oracle, and run the solution on them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from math import ceil, inf

import numpy as np

from ..core.arrays import Array
from ..draws.generator import Generator
from ..judging.budget import Budget
from ..judging.judges import Judge, ProgramJudge
from ..judging.time_limit import ORACLE_SLICE
from ..judging.trial import Suspicion, Trial
from ..model.answers import AnswerKind, Answers
from ..model.batch import Batch
from ..model.files import legal_files
from ..model.writing import render
from ..programs.run.program import Program
from ..search.archive import Candidate
from ..search.observer import Observer
from .coverage import Tally
from .plan import EXHAUSTIVE_SHARES, FROM_GENERATOR, Origin, Plan, Task
from .report import Size

# A slow language gets a task in several runs of about this many seconds.
RUN_SECONDS = 0.4
# Under sanitizers a board that takes plain C++ longer than this would take most of their share.
SANITIZED_BOARD_SECONDS = 0.08
# With one case a file, these go through a fork server.
SIFTED = (Origin.FAMILY, Origin.EXHAUSTIVE, *FROM_GENERATOR)
# Where the oracle is too slow for one of these, the program still meets it.
RUN_ANYWAY = (Origin.CORPUS, Origin.LEARNED_BOARDS, *FROM_GENERATOR)


@dataclass(frozen=True)
class Job:
    """A task, with what the hunt has learned about how to run it."""

    task: Task
    # The hunt's own, cut off where this job has to end.
    budget: Budget
    sanitized: Program | None = None
    legal_files_only: bool = False
    # The share of each block to run, where the program has proved too slow for all of it.
    share: float = 1.0
    cut_after: int | None = None
    # The program has timed out before, on many cases or on one, and waiting for it again teaches little.
    wary: bool = False
    wary_alone: bool = False

    @property
    def is_late(self) -> bool:
        return self.budget.until_cutoff <= 0


@dataclass
class Outcome:
    tally: Tally
    # The cases that this job stands for in a count, those that were skipped included.
    planned: int = 0
    failure: Suspicion | None = None
    timed_out: Suspicion | None = None
    seconds: float = 0.0
    # For a guide: what a search found, and the cells that had an answer.
    found: Sequence[Candidate] = ()
    cells: int = 0


def run_job(context: tuple[Plan, Judge, Observer | None], job: Job) -> Outcome:
    plan, judge, observer = context
    own, outcome = job.budget.share(inf), Outcome(Tally(fingerprints=[] if job.task.origin in FROM_GENERATOR else None))
    if job.sanitized and isinstance(judge, ProgramJudge):
        judge = judge.under_sanitizers(job.sanitized)
    if not job.is_late:
        # Under a clock the sanitizers' families steer only by the answers that this worker happens to remember.
        judge = judge.within(own.stage(0) if job.sanitized and not own.counted else own)
        cases, answers, blocks = (
            _study(observer, judge, job, outcome)
            if observer and job.task.search
            else _make_cases(plan, judge, job, outcome)
        )
        if len(cases) and not _too_hard(judge, job, cases):
            _run_with_or_without_answers(judge.within(own), job, cases, answers, blocks, outcome)
        elif len(cases):
            outcome.planned = 0
    if plan.generator:
        _note_generator(plan.generator, outcome)
    outcome.seconds = own.elapsed
    return outcome


def _note_generator(generator: Generator, outcome: Outcome) -> None:
    def with_recipe(suspicion: Suspicion | None) -> Suspicion | None:
        return suspicion and replace(suspicion, recipe=generator.recipe_of(render(suspicion.trial.cases)))

    outcome.failure, outcome.timed_out = with_recipe(outcome.failure), with_recipe(outcome.timed_out)
    outcome.tally.failed_files, outcome.tally.generators_fault = (
        len(generator.faults),
        next(iter(generator.faults), None),
    )
    generator.faults.clear()


def _study(observer: Observer, judge: Judge, job: Job, outcome: Outcome) -> tuple[Batch, Answers, Array]:
    """Counts what passed in a search, and gives the suspects for the real judge."""
    assert job.task.search
    problem, name, tally = observer.setup.problem, job.task.blocks[0].name, outcome.tally
    result = job.task.search(observer, judge)
    if result.last_agreed and not result.suspects:
        # The traced build is a shortcut too, so the real judge has the last word on one of its passes.
        result = replace(result, agreed=result.agreed[:-1], suspects=[result.last_agreed.cropped()])
    agreed, outcome.found = result.agreed[: job.cut_after], result.archive.each()
    suspects = Batch.join([Batch.of(problem.format, []), *result.suspects])[: (job.cut_after or 2**62) - len(agreed)]
    answers = judge.ask(suspects)
    suspects, answers = suspects[kept := _worth_running(judge, job, suspects, answers)], answers[kept]
    outcome.planned, tally.solution_seconds = len(agreed) + len(suspects), result.seconds
    tally.compared += {name: len(agreed)}
    if largest := result.largest_agreed:
        tally.largest_compared = tally.largest_run = Size.of(largest.layout, largest.header)
    tally.answered(problem, Answers.listed(problem.format, agreed), lambda: result.fingerprints)
    return suspects, answers, np.zeros(len(suspects), np.int64)


def _make_cases(plan: Plan, judge: Judge, job: Job, outcome: Outcome) -> tuple[Batch, Answers, Array]:
    """The cases that are to be run, with their answers, and the index of each one's block."""
    parts, answers, room = list[Batch](), list[Answers](), job.cut_after or 2**62
    refused_before = plan.setup.families.refused
    for block in job.task.blocks:
        if not room:
            break
        shares = EXHAUSTIVE_SHARES if block.origin is Origin.EXHAUSTIVE else 1
        # A shell loop would skip none of a generator's files.
        budget = judge.budget.share(
            inf if plan.problem.policy.generated else shares * ORACLE_SLICE * job.budget.seconds
        )
        drawn = plan.cases(block, budget, bool(job.sanitized))[:room]
        parts.append(drawn[: ceil(len(drawn) * job.share)])
        answers.append(judge.within(budget).ask(parts[-1]))
        room -= len(drawn)
        outcome.planned += len(drawn)
        outcome.tally.drew(block.name, len(drawn), len(drawn) - len(parts[-1]))
    outcome.tally.refused = plan.setup.families.refused - refused_before
    cases, said = Batch.join(parts), Answers.join(answers)
    blocks = np.repeat(np.arange(len(parts)), [len(part) for part in parts])
    # What --where leaves of its files says nothing of the generator.
    if job.task.origin is Origin.USER_GENERATOR and not plan.problem.wider:
        outcome.tally.generated_files = len(job.task.blocks[0].recipes)
    outcome.cells = int(cases.bulks[said.known].sum())
    if judge.can_judge(said).all():
        return cases, said, blocks
    outcome.tally.skipped(cases, said)
    if plan.generator and job.task.origin is Origin.USER_GENERATOR and plan.problem.policy.generated:
        outcome.tally.first_silence = _unanswered_file(plan.generator, cases, said)
    if job.task.origin not in FROM_GENERATOR:
        outcome.planned -= outcome.tally.silences[AnswerKind.UNASKED]
    if job.is_late:
        # The hunt is over, which says nothing of the oracle.
        del outcome.tally.silences[AnswerKind.UNASKED]
    kept = _worth_running(judge, job, cases, said)
    return cases[kept], said[kept], blocks[kept]


def _worth_running(judge: Judge, job: Job, cases: Batch, answers: Answers) -> Array:
    too_large = answers.are(AnswerKind.TIMED_OUT, AnswerKind.UNASKED) & judge.can_do_without_answer(cases)
    return np.asarray(answers.known | (too_large & (job.task.origin in RUN_ANYWAY and not job.is_late)))


def _unanswered_file(generator: Generator, cases: Batch, answers: Answers) -> str | None:
    """One line on the first, which names its seed."""
    for place in np.flatnonzero(answers.are(AnswerKind.FAILED, AnswerKind.TIMED_OUT))[:1].tolist():
        if recipe := generator.recipe_of(render(cases[place])):
            return f"{answers.each()[place].text}, on {generator.label(recipe)}"
    return None


def _run_with_or_without_answers(
    judge: Judge, job: Job, cases: Batch, answers: Answers, blocks: Array, outcome: Outcome
) -> None:
    if (usable := judge.can_judge(answers)).all():
        _run_cases(judge, job, cases, answers, blocks, outcome)
        return
    if usable.any():
        _run_cases(judge, job, cases[usable], answers[usable], blocks[usable], outcome)
    if not (outcome.failure or outcome.timed_out):
        alone = replace(job, task=replace(job.task, cases_per_run=1))
        _run_cases(judge.blind(), alone, cases[~usable], answers[~usable], blocks[~usable], outcome)


def _run_cases(judge: Judge, job: Job, cases: Batch, answers: Answers, blocks: Array, outcome: Outcome) -> None:
    names = [block.name for block in job.task.blocks]
    work = job.task.work * job.share
    runs = ceil(work * judge.time.slowdown / RUN_SECONDS) or 1
    size = job.task.cases_per_run or ceil(len(cases) / runs)
    files: Iterable[slice] = (slice(start, start + size) for start in range(0, len(cases), size))
    # Once a reviewer has thrown out one of these answers, the oracle is asked again for the rest.
    overruled = False
    if not judge.batching and job.task.origin in SIFTED and not job.task.cases_per_run:
        files = _sifted(judge, job, cases, answers, partial(outcome.tally.ran, judge, names=names), blocks)
    elif job.task.cases_per_run or job.legal_files_only or not (judge.batching and judge.setup.comparer.takes_any_file):
        files = legal_files(cases, min(size, judge.cases_per_file))

    def run(chosen: slice | Array) -> Trial:
        nonlocal overruled
        file = cases[chosen]
        seconds = _allowed(judge, job, file, work * len(file) / len(cases))
        trial = judge.trial(file, seconds, None if overruled else answers[chosen])
        overruled |= bool(trial.dropped)
        outcome.tally.ran(judge, trial, names, blocks[chosen])
        block = job.task.blocks[blocks[chosen][trial.suspect]]
        suspicion = Suspicion(trial, block.name, block.sketch)
        if trial.failed:
            outcome.failure = suspicion
        elif trial.timed_out:
            outcome.timed_out = suspicion
        return trial

    for file in files:
        start, trial = file.start, run(file)
        if trial.timed_out:
            # A few slow boards must not hide what the program says on the smaller ones.
            sizes = trial.cases.sizes
            smaller = start + np.flatnonzero(sizes <= min(np.median(sizes), sizes.max() - 1))
            answered = len(smaller) if len(smaller) and run(smaller).passed else 0
            outcome.tally.left_out += len(cases) - start - answered
        if not trial.passed:
            return
        if job.is_late:
            outcome.planned -= max(len(cases) - file.stop, 0)
            return


def _sifted(
    judge: Judge, job: Job, cases: Batch, answers: Answers, count: Callable[..., None], blocks: Array
) -> Iterator[slice]:
    """The files for fresh processes: all from the first that does not pass in a fork."""
    passed = judge.sift(cases, answers)
    if len(passed.cases):
        count(passed, origins=blocks)
    yield from (slice(start, start + 1) for start in range(len(passed.cases), len(cases)))


def _allowed(judge: Judge, job: Job, file: Batch, work: float) -> float:
    if job.sanitized:
        # A case that a search has made hard is worth waiting for.
        return judge.time.screening if job.task.blocks[0].case is None else judge.time.ample
    if len(file) > 1:
        return judge.time.hunting(work, job.budget.seconds, job.wary)
    # Whether a slow board may accuse costs eight searches to learn, which is worth it only for a slow language.
    if judge.time.slowdown > 1 and judge.problem.textbook and not judge.fair_to_time(file):
        return judge.time.screening
    return judge.time.hunting_alone(job.budget.until_cutoff, job.wary_alone)


def _too_hard(judge: Judge, job: Job, cases: Batch) -> bool:
    slow_build = job.sanitized or judge.time.slowdown > 10
    if not slow_build or job.task.origin not in (Origin.HARD_BOARDS, Origin.HARD_FAMILY):
        return False
    allowed = SANITIZED_BOARD_SECONDS if job.sanitized else judge.time.limit / 2 / judge.time.slowdown
    return bool((judge.setup.costs.search_seconds(cases) > allowed).any())
