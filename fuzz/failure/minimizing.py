"""From a reproduced failure to a minimal one that is known to fail again."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from math import ceil

from ..draws.generator import Generator
from ..generators.sketch import Sketch
from ..judging.judges import Judge
from ..judging.trial import Trial
from ..model.batch import Batch
from .isolation import MOST_RERUNS, Reruns, rerun_often
from .shrinking import COSTLY_CELLS, Shrinker
from .shrinking_draws import DrawShrinker
from .slowness import cases_that_matter, twice

HANG_SHRINK_SECONDS = 3.0
CHEAP_RERUN_SECONDS = 0.02


@dataclass(frozen=True)
class Minimal:
    trial: Trial
    # Whether shrinking used up its budget; and for a failure that is not steady, how its reruns went.
    ran_out: bool = False
    unsteady: Reruns | None = None
    # For a time-out: even the simplest case that is slow at all is over the limit.
    hangs: bool = False
    # A failure that ends a hunt, met on the way to a milder one's minimum.
    worse: Trial | None = None


def minimize(
    judge: Judge,
    failure: Trial,
    seconds: float,
    known_right: int,
    progress: Callable[[Trial], None],
    sketch: Sketch | None = None,
    generator: Generator | None = None,
) -> Minimal:
    """`progress` is shown the best so far before each run. With a `generator`, only its files are tried."""
    shrinking: Callable[..., Shrinker] = partial(DrawShrinker, generator) if generator else Shrinker
    if failure.timed_out:
        # One that has no answer is large. Had a small case hung, the hunt would have met it.
        blind = not failure.answers.known.all()
        return Minimal(failure) if blind else _quickest_to_time_out(judge, failure, shrinking, seconds, sketch)
    trusted_after = 6 if failure.run.seconds < CHEAP_RERUN_SECONDS else 1
    reruns = rerun_often(judge, failure, trusted_after)
    steady = reruns.failures == reruns.runs
    attempts = 1 if steady else min(ceil(3 * reruns.runs / max(reruns.failures, 1)), 20)
    shrinker = shrinking(judge, failure, seconds, attempts, progress)
    best = shrinker.shrink(known_right, sketch)
    if best is not failure:
        again = rerun_often(judge, best, trusted_after if steady else MOST_RERUNS)
        best, reruns = (best, again) if again.example else (failure, reruns)
    return Minimal(best, shrinker.ran_out, reruns if reruns.failures < reruns.runs else None, worse=shrinker.worse)


def _quickest_to_time_out(
    judge: Judge, slow: Trial, shrinking: Callable[..., Shrinker], seconds: float, sketch: Sketch | None
) -> Minimal:
    """Probes and single timings prove nothing, so each smaller file needs two full runs of its own."""
    if len(slow.cases) > 1 and len(fewer := cases_that_matter(judge, slow.cases)) < len(slow.cases):
        slow = _if_too_slow(judge, fewer) or slow
    if len(slow.cases) > 1:
        return Minimal(slow)
    shrinker = shrinking(judge, slow, min(seconds, HANG_SHRINK_SECONDS))
    smallest = shrinker.shrink(sketch=sketch)
    if smallest is slow:
        return Minimal(slow, hangs=not shrinker.ran_out, worse=shrinker.worse)
    # A large case that only outlasts a probe is seldom over the limit, and two runs to see that can be long.
    hopeful = smallest.cases.sizes.max() <= COSTLY_CELLS and judge.fair_to_time(smallest.cases)
    hang = _if_too_slow(judge, smallest.cases) if hopeful else None
    return Minimal(hang or slow, hangs=hang is not None, worse=shrinker.worse)


def _if_too_slow(judge: Judge, cases: Batch) -> Trial | None:
    trial = twice(judge, cases)
    return trial if trial.timed_out else None
