"""A worker's job: make a task's cases, run the solution on them, and count."""

import time
from collections import Counter
from dataclasses import dataclass, field, replace
from math import ceil, inf

import numpy as np

from ..failure.slowness import fair_alone
from ..judging.judges import Judge, Trial
from ..model.batch import Batch
from ..programs.run.program import Program
from .plan import HARD_BOARDS, Plan, Task

# A slow language gets a task in several runs of about this many seconds.
RUN_SECONDS = 0.4
# Under sanitizers a board that takes plain C++ longer than this would take most of their share.
SANITIZED_BOARD_SECONDS = 0.08


@dataclass(frozen=True)
class Job:
    """A task, with what the hunt has learned about how to run it."""

    task: Task
    sanitized: Program | None = None
    legal_files_only: bool = False
    # The share of each block to run, where the program has proved too slow for all of it.
    share: float = 1.0
    most_cases: int | None = None
    seconds: float | None = None
    deadline: float = inf


@dataclass
class Outcome:
    planned: int = 0
    compared: int = 0
    families: Counter[str] = field(default_factory=Counter)
    answers: Counter[str] = field(default_factory=Counter)
    failure: Trial | None = None
    # The slowest run of one case alone.
    slowest: tuple[float, Batch] | None = None
    solution_seconds: float = 0.0
    seconds: float = 0.0
    untidy: bool = False


def screen(context: tuple[Plan, Judge], job: Job) -> Outcome:
    plan, judge = context
    started = time.monotonic()
    if job.sanitized:
        judge = replace(judge, runnable=job.sanitized, sanitized=True)
    blocks = job.task.blocks
    parts = [plan.cases(block) for block in blocks]
    outcome = Outcome(planned=min(sum(map(len, parts)), job.most_cases or 2**62))
    parts = [part[: ceil(len(part) * job.share)] for part in parts]
    cases = Batch.join(parts)[: job.most_cases]
    hard = blocks[0].source in (HARD_BOARDS, *plan.hard_families)
    if hard and _too_hard(plan, judge, cases):
        outcome.planned = 0
        return outcome

    runs = ceil(sum(block.work for block in blocks) * job.share * judge.slowdown / RUN_SECONDS) or 1
    size = job.task.file_cases or ceil(len(cases) / runs) or 1
    if job.legal_files_only or not judge.batching:
        size = min(size, judge.most)
    answers = plan.problem.answers(cases)
    for start in range(0, len(cases), size):
        file, expected = cases[start : start + size], answers[start : start + size]
        alone = len(file) == 1 and not job.sanitized
        # Whether a slow board may accuse is asked later, and only if it is slow. It costs eight searches.
        if job.seconds or (alone and (judge.slowdown == 1 or fair_alone(judge, plan.mix, file))):
            trial = judge.trial(file, job.seconds, expected)
        else:
            trial = judge.screen(file, expected)
        outcome.solution_seconds += trial.run.seconds
        if alone and (outcome.slowest is None or trial.run.seconds > outcome.slowest[0]):
            outcome.slowest = (trial.run.seconds, file)
        if trial.failed:
            outcome.failure = trial
            outcome.compared += trial.suspect + 1 if trial.broke else 0
            break
        outcome.compared += len(file)
        outcome.untidy |= not job.sanitized and trial.run.output.rstrip(b"\n") != trial.expected.rstrip(b"\n")
        if time.monotonic() > job.deadline:
            outcome.planned = outcome.compared
            break

    outcome.answers = answers[: outcome.compared].tally()
    ends = np.minimum(np.cumsum([len(part) for part in parts]), outcome.compared)
    for block, compared in zip(blocks, np.diff(ends, prepend=0).tolist(), strict=True):
        outcome.families[block.source] += compared
    outcome.seconds = time.monotonic() - started
    return outcome


def _too_hard(plan: Plan, judge: Judge, cases: Batch) -> bool:
    if not judge.sanitized and judge.slowdown <= 10:
        return False
    allowed = SANITIZED_BOARD_SECONDS if judge.sanitized else judge.limits.seconds / 2 / judge.slowdown
    return bool((plan.mix.search_seconds(cases) > allowed).any())
