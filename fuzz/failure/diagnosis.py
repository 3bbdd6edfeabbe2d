"""What a wrong solution's answers on many boards say about its mistake. It never guesses."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ..generators.families import keyed_rng
from ..generators.mutation import mutate
from ..generators.symmetry import turned_at_random
from ..judging.judges import Judge
from ..judging.oracle import Oracle
from ..model.answers import split_output
from ..model.arrays import Array
from ..model.batch import Batch
from ..model.problem import Misreading
from .hint import Hint, HintKind

SAMPLE_CASES, SMALLEST_CASES, LEAST_RELATIVES = 3000, 500, 120
SAMPLE_SECONDS = 3.0
# Heavier boards are too slow to ask about in numbers.
HEAVIEST_ASKED_SECONDS = 5e-4
# A misreading is named only if the solution follows it on up to this many boards where it is wrong.
LEAST_EVIDENCE = 20
# A pattern is named only if it would be this unlikely among failures drawn at random.
COINCIDENCE = 1e-9


@dataclass(frozen=True)
class Evidence:
    cases: Batch
    right: Array
    got: Array
    wrong: Array

    def __add__(self, other: "Evidence") -> "Evidence":
        pairs = (self.right, other.right), (self.got, other.got), (self.wrong, other.wrong)
        return Evidence(Batch.join([self.cases, other.cases]), *map(np.concatenate, pairs))


def diagnose(judge: Judge, failing_case: Batch) -> Hint | None:
    families, costs, slowdown = judge.kit.families, judge.kit.costs, judge.time.slowdown
    rng, deadline = keyed_rng(0, "diagnosis"), time.monotonic() + 2 * SAMPLE_SECONDS
    count = int(SAMPLE_CASES / slowdown**0.5)
    if not judge.problem.solver:
        count = min(count, max(50, int(0.3 / families.mean_work("uniform", families.size_classes[0]))))
    sample = _ask(judge, families.light_sample(rng, count, slowdown))
    if not sample.wrong.any() and costs.search_seconds(failing_case)[0] > HEAVIEST_ASKED_SECONDS:
        return None
    evidence = sample + _ask(judge, failing_case)
    # More boards can only refute a pattern.
    if not judge.problem.misreadings and not _pattern(sample, evidence):
        return None
    if not judge.problem.solver and (smallest := min(len(families.enumeration), int(SMALLEST_CASES / slowdown**0.5))):
        evidence += _ask(judge, families.legal_ones(families.enumeration.boards(0, smallest)))
    # Relatives of the failures supply more of them, and test any pattern where it is most likely to break.
    for _ in range(3):
        failures = evidence.cases[evidence.wrong]
        if not len(failures):
            return None
        # Without a fast solver, the relatives of a large failure would take all the time.
        odds = 1.0 / failures.sizes ** (0 if judge.problem.solver else 2)
        parents = rng.choice(len(failures), max(count // 6, LEAST_RELATIVES), p=odds / odds.sum())
        relatives = turned_at_random(failures[parents], rng)
        relatives = mutate(judge.problem, relatives[judge.problem.legal_mask(relatives)], rng, 2)
        relatives = relatives[judge.problem.legal_mask(relatives)].distinct()
        evidence += _ask(judge, relatives[costs.search_seconds(relatives) * slowdown**0.5 < HEAVIEST_ASKED_SECONDS])
        if evidence.wrong.sum() >= 5 * LEAST_EVIDENCE or time.monotonic() > deadline:
            break
    failing = len(evidence.cases[evidence.wrong].distinct())
    # The fewer the misreadings, the less likely one is to agree by chance.
    enough = min(LEAST_EVIDENCE, LEAST_EVIDENCE // 2 + len(judge.problem.misreadings))
    if failing >= enough and (misreading := _matching(judge.kit.oracle, evidence, enough)):
        agreeing = f"all {len(evidence.cases):,} boards agree"
        return Hint(HintKind.MISREADING, f"answers as if {misreading.says}", evidence=agreeing)
    return _pattern(sample, evidence) if failing >= LEAST_EVIDENCE else None


def _ask(judge: Judge, cases: Batch) -> Evidence:
    """The solution's answer to each case, from the runs whose output can be read case by case."""
    deadline = time.monotonic() + SAMPLE_SECONDS
    with judge.kit.oracle.sliced(SAMPLE_SECONDS / 3):
        cases, answers = judge.kit.oracle.answered(cases)
    answered: list[int] = []
    got: list[str] = []
    size, start = 1000 if judge.batching else 1, 0
    forked = iter(()) if judge.batching else judge.forked_runs(cases)
    while start < len(cases) and time.monotonic() < deadline:
        count = min(size, len(cases) - start)
        run = next(forked, None) or judge.screen(cases[start : start + size], answers[start : start + size]).run
        texts = None if run.status else split_output(cases.format, run.output, count)
        if texts is None and size > judge.cases_per_file:
            size = judge.cases_per_file
            continue
        if texts is None and not answered and start > 2 * size:
            break
        if texts is not None:
            answered += range(start, start + count)
            got += texts
        start += size
    cases, answers, said = cases[answered], answers[np.array(answered, np.int64)], np.array(got, object)
    return Evidence(cases, answers.array(), said, judge.kit.comparer.rejects(cases, answers, said))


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


def _pattern(sample: Evidence, everything: Evidence) -> Hint | None:
    """What all failures share. Only the unbiased sample says whether that is remarkable."""
    failures = int(sample.wrong.sum())
    usual = dict(_traits(sample, everything))
    shared = [
        trait
        for trait, has in _traits(everything, everything)
        if has[everything.wrong].all() and failures and float(usual[trait].mean()) ** failures < COINCIDENCE
    ]
    got = set(everything.got[everything.wrong])
    rights = set(everything.right[everything.wrong])
    if not shared:
        return None
    shared.sort(key=lambda trait: float(usual[trait].mean()))
    said = f"wrong only when {shared[0]}"
    if len(rights) == 1 and len(got) == 1 and _is_brief("".join([*rights, *got])):
        rest = [trait for trait in shared if not trait.startswith("the answer")]
        said = f"wrong only with {got.pop()} for {rights.pop()}" + (f", when {rest[0]}" if rest else "")
    counts = f"all {int(everything.wrong.sum()):,} failures among {len(everything.cases):,} boards"
    return Hint(HintKind.PATTERN, said, evidence=counts)


def _traits(evidence: Evidence, everything: Evidence) -> Iterator[tuple[str, Array]]:
    cases, layout = evidence.cases, evidence.cases.layout
    for answer in filter(_is_brief, sorted(set(everything.right[everything.wrong]))[:1]):
        yield f"the answer is {answer}", evidence.right == answer
    if (
        len(sides := sorted({axis.name for axis in layout.frame[-2:] if axis.name}, key=layout.columns.__getitem__))
        == 2
    ):
        (first, second), (one, other) = sides, (cases.field(name) for name in sides)
        yield f"{first} > {second}", one > other
        yield f"{first} < {second}", one < other
        yield f"{first} ≠ {second}", one != other
        yield f"{first} = {second}", one == other
        at_most = (one == layout.headers.reach[first][1]) | (other == layout.headers.reach[second][1])
        yield f"{first} or {second} is at its largest", at_most
    for name in layout.scope.numbers:
        for bound in layout.headers.reach[name]:
            yield f"{name} = {bound}", cases.field(name) == bound


def _is_brief(text: str) -> bool:
    return len(text) < 80 and "\n" not in text
