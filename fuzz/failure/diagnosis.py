"""What a wrong solution's answers on many boards say about its mistake. It never guesses."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ..generators.families import Mix, keyed_rng
from ..generators.mutation import mutate
from ..generators.symmetry import turned_at_random
from ..judging.judges import Judge
from ..model.answers import split_output
from ..model.batch import Batch
from ..model.format import Array
from ..model.problem import Misreading, Problem

SAMPLE_CASES = 3000
SAMPLE_SECONDS = 3.0
# Heavier boards are too slow to ask about in numbers.
LIGHT_SECONDS = 5e-4
# A misreading is named only if the solution follows it on at least this many boards where it is wrong.
LEAST_EVIDENCE = 20
# A pattern is named only if it would be this unlikely among failures drawn at random.
COINCIDENCE = 1e-9


@dataclass(frozen=True)
class Evidence:
    cases: Batch
    truth: Array
    got: Array

    @property
    def wrong(self) -> Array:
        return np.asarray(self.truth != self.got)

    def __add__(self, other: "Evidence") -> "Evidence":
        answers = np.concatenate([self.truth, other.truth]), np.concatenate([self.got, other.got])
        return Evidence(Batch.join([self.cases, other.cases]), *answers)


def diagnose(judge: Judge, mix: Mix, failing_case: Batch) -> str | None:
    rng = keyed_rng(0, "diagnosis")
    count = int(SAMPLE_CASES / judge.slowdown**0.5)
    count = min(count, max(50, int(0.5 / mix.mean_work("uniform")))) if not judge.problem.solver else count
    sample = _ask(judge, mix.light_sample(rng, count, judge.slowdown))
    if not sample.wrong.any() and mix.search_seconds(failing_case)[0] > LIGHT_SECONDS:
        return None
    evidence = sample + _ask(judge, failing_case)
    # Relatives of the failures supply more of them, and test any pattern where it is most likely to break.
    for _ in range(3):
        failures = evidence.cases[evidence.wrong]
        if not len(failures):
            return None
        relatives = mutate(turned_at_random(failures[rng.integers(len(failures), size=count // 6)], rng), rng, 2)
        relatives = relatives[judge.problem.legal_mask(relatives)].distinct()
        evidence += _ask(judge, relatives[mix.search_seconds(relatives) * judge.slowdown**0.5 < LIGHT_SECONDS])
        if evidence.wrong.sum() >= 5 * LEAST_EVIDENCE:
            break
    if len(evidence.cases[evidence.wrong].distinct()) < LEAST_EVIDENCE:
        return None
    if misreading := _matching(judge.problem, evidence):
        return f"answers as if {misreading.says} (all {len(evidence.cases):,} boards agree)"
    return _pattern(sample, evidence)


def _ask(judge: Judge, cases: Batch) -> Evidence:
    """The solution's answer to each case, from the runs whose output can be read case by case."""
    deadline = time.monotonic() + SAMPLE_SECONDS
    truth = judge.problem.answers(cases)
    answered: list[int] = []
    got: list[str] = []
    size, start = 1000 if judge.batching else 1, 0
    while start < len(cases) and time.monotonic() < deadline:
        file = cases[start : start + size]
        run = judge.screen(file, truth[start : start + size]).run
        answers = None if run.status else split_output(cases.format, run.output, len(file))
        if answers is None and size > judge.most:
            size = judge.most
            continue
        if answers is None and not answered and start > 2 * size:
            break
        if answers is not None:
            answered += range(start, start + len(file))
            got += answers
        start += size
    return Evidence(cases[answered], truth.array()[answered], np.array(got, object))


def _matching(problem: Problem, evidence: Evidence) -> Misreading | None:
    """A few small failures rule out nearly every misreading, so that few meet the whole sample."""

    def agrees(misreading: Misreading, chosen: Array) -> bool:
        return not misreading.differs(evidence.cases[chosen], evidence.got[chosen]).any()

    order = np.lexsort((evidence.cases.sizes, ~evidence.wrong))
    candidates: Sequence[Misreading] = problem.misreadings
    for chosen in (order[:6], order[: evidence.wrong.sum()][:60], order[:: max(len(order) // 100, 1)]):
        candidates = [misreading for misreading in candidates if agrees(misreading, chosen)]
    for misreading in candidates:
        # Agreement is empty where the misreading gave up, so it must also be seen to leave the truth.
        if agrees(misreading, order):
            failures = evidence.cases[evidence.wrong]
            if misreading.differs(failures, evidence.truth[evidence.wrong]).sum() >= LEAST_EVIDENCE:
                return misreading
    return None


def _pattern(sample: Evidence, everything: Evidence) -> str | None:
    """What all failures share. Only the unbiased sample says whether that is remarkable."""
    failures = int(sample.wrong.sum())
    usual = dict(_traits(sample, everything))
    shared = [
        trait
        for trait, has in _traits(everything, everything)
        if has[everything.wrong].all() and failures and float(usual[trait].mean()) ** failures < COINCIDENCE
    ]
    got = set(everything.got[everything.wrong])
    truths = set(everything.truth[everything.wrong])
    if not shared:
        return None
    shared.sort(key=lambda trait: float(usual[trait].mean()))
    said = f"wrong only when {shared[0]}"
    if len(truths) == 1 and len(got) == 1:
        rest = [trait for trait in shared if not trait.startswith("the answer")]
        said = f"wrong only with {got.pop()} for {truths.pop()}" + (f", when {rest[0]}" if rest else "")
    return f"{said} (all {int(everything.wrong.sum()):,} failures among {len(everything.cases):,} boards)"


def _traits(evidence: Evidence, everything: Evidence) -> Iterator[tuple[str, Array]]:
    cases, fmt = evidence.cases, evidence.cases.format
    for answer in sorted(set(everything.truth[everything.wrong]))[:1]:
        yield f"the answer is {answer}", evidence.truth == answer
    if isinstance(fmt.rows, str) and isinstance(fmt.cols, str) and not fmt.square:
        first, second = sorted((fmt.rows, fmt.cols), key=list(fmt.header).index)
        yield f"{first} > {second}", cases.field(first) > cases.field(second)
        yield f"{first} < {second}", cases.field(first) < cases.field(second)
        yield f"{first} ≠ {second}", cases.rows != cases.cols
        yield f"{first} = {second}", cases.rows == cases.cols
        at_most = (cases.rows == fmt.row_bounds[1]) | (cases.cols == fmt.col_bounds[1])
        yield f"{first} or {second} is at its largest", at_most
    for name, bounds in fmt.header.items():
        for bound in bounds:
            yield f"{name} = {bound}", cases.field(name) == bound
