"""Which of a problem's misreadings a wrong solution follows on many boards. It never guesses."""

from collections.abc import Sequence

import numpy as np

from ..core.arrays import Array
from ..generators.families import keyed_rng
from ..generators.mutation import mutate
from ..generators.symmetry import turned_at_random
from ..judging.oracle import Oracle
from ..model.batch import Batch
from ..model.problem import Misreading
from .experiments import BROKE, Evidence, Experimenter, Files
from .hint import Hint, HintKind

RANDOM_CASES, SMALLEST_CASES, LEAST_RELATIVES = 3000, 500, 120
# For each lot of boards: nominal seconds, and seconds.
WORK, SECONDS = 1.0, 2.0
# Heavier boards are too slow to ask about in numbers.
HEAVIEST_ASKED_SECONDS = 5e-4
# A misreading is named only if the solution follows it on up to this many boards where it is wrong.
LEAST_EVIDENCE = 20


def diagnose(experimenter: Experimenter) -> Hint | None:
    """Names the misreading behind a wrong answer on one case, if the evidence is enough."""
    judge, problem, sample = experimenter.judge, experimenter.problem, experimenter.sample
    families, costs, slowdown = judge.setup.families, judge.setup.costs, judge.time.slowdown
    rng, budget = keyed_rng(0, "diagnosis"), judge.budget.stage(2 * SECONDS)

    def with_more(known: Evidence, cases: Batch) -> Evidence:
        return Evidence.join([known, experimenter.run(Files([cases]), WORK, SECONDS)])

    # Two misreadings may differ on one board in a thousand, and a fast solver can pay for that many.
    if problem.solver and (more := int(RANDOM_CASES / slowdown**0.5) - len(sample)) > 0:
        sample = with_more(sample, families.light_sample(rng, more, slowdown))
    if not sample.wrong.any() and costs.search_seconds(experimenter.failure.cases)[0] > HEAVIEST_ASKED_SECONDS:
        return None
    evidence = Evidence.join([sample, experimenter.known(experimenter.failure)])
    if not problem.solver and (smallest := min(len(families.enumeration), int(SMALLEST_CASES / slowdown**0.5))):
        evidence = with_more(evidence, families.legal_ones(families.enumeration.boards(0, smallest)))
    # Relatives of the failures supply more of them, and test a misreading where it is most likely to break.
    for _ in range(3):
        failures = evidence.failures.cases
        # Without a fast solver, the relatives of a large failure would take all the time.
        odds = 1.0 / failures.sizes ** (0 if problem.solver else 2)
        parents = rng.choice(len(failures), max(len(sample) // 6, LEAST_RELATIVES), p=odds / odds.sum())
        relatives = turned_at_random(failures[parents], rng)
        relatives = mutate(problem, relatives[problem.legal_mask(relatives)], rng, 2)
        relatives = relatives[problem.legal_mask(relatives)].distinct()
        evidence = with_more(
            evidence, relatives[costs.search_seconds(relatives) * slowdown**0.5 < HEAVIEST_ASKED_SECONDS]
        )
        if evidence.wrong.sum() >= 5 * LEAST_EVIDENCE or budget.late:
            break
    evidence = evidence[evidence.got != BROKE]
    # The fewer the misreadings, the less likely one is to agree by chance.
    enough = min(LEAST_EVIDENCE, LEAST_EVIDENCE // 2 + len(problem.misreadings))
    if len(evidence.failures.cases.distinct()) >= enough and (found := _matching(judge.setup.oracle, evidence, enough)):
        return Hint(HintKind.MISREADING, f"answers as if {found.says}", evidence=f"all {len(evidence):,} boards agree")
    return None


def _matching(oracle: Oracle, evidence: Evidence, enough: int) -> Misreading | None:
    """Small boards and a few failures rule out nearly every misreading, so that few meet the heavy ones."""

    def agrees(misreading: Misreading, chosen: Array) -> bool:
        return not oracle.misread(misreading, evidence.cases[chosen], evidence.got[chosen]).any()

    order = np.lexsort((evidence.cases.sizes, ~evidence.wrong))
    candidates: Sequence[Misreading] = oracle.problem.misreadings
    smallest = np.argsort(evidence.cases.sizes, kind="stable")
    for chosen in (
        smallest[:300],
        smallest[: len(smallest) // 2 : 3],
        order[:1],
        order[:6],
        order[: evidence.wrong.sum()][:60],
        order[:: max(len(order) // 100, 1)],
    ):
        candidates = [misreading for misreading in candidates if agrees(misreading, chosen)]
    for misreading in candidates:
        # Agreement is empty where the misreading gave up, so it must also be seen to leave the right answers.
        if agrees(misreading, order):
            failures = evidence.cases[evidence.wrong]
            if oracle.misread(misreading, failures, evidence.right[evidence.wrong]).sum() >= enough:
                return misreading
    return None
