"""Searches a Python generator's draws for files that take a program along new edges, or work it harder."""

from collections.abc import Iterator, Sequence
from math import inf
from random import Random

from ..core.arrays import Array
from ..draws.mutation import biased, mutated
from ..draws.recipe import Printed
from ..judging.judges import Judge
from .archive import Archive
from .loop import search
from .observer import Observation, Observer
from .result import Drawn, SearchResult

MOST_FILES, SECONDS = 400, 0.4
# Of the files: those that owe nothing to the archive; and of the others, those whose parent is the latest record.
FRESH_SHARE, LATEST_SHARE = 0.4, 0.4
# In nominal seconds: the files that are made and observed together.
GROUP_WORK = 0.05


def steer(records: Array, parents: Sequence[Printed], seed: int, observer: Observer, judge: Judge) -> SearchResult:
    generator = observer.generator
    assert generator
    result, rng = SearchResult(Archive(records)), Random(seed)
    budget, size = judge.budget.share(inf if judge.budget.counted else SECONDS), int(GROUP_WORK / generator.work) or 1

    def parent() -> Printed | None:
        latest = [each.printed for each in result.improved[-3:]]
        pool = latest if latest and rng.random() < LATEST_SHARE else parents
        return rng.choice(pool) if pool and rng.random() > FRESH_SHARE else None

    def proposals() -> Iterator[Drawn]:
        for _ in range(min(MOST_FILES // size, int(2 * SECONDS / size / generator.work) or 1)):
            recipes = [mutated(file, rng) if (file := parent()) else biased(rng) for _ in range(size)]
            files = [file for file in generator.print(recipes) if file.data]
            # Under a count, what a worker has seen must make no difference.
            files = files if budget.counted else generator.unseen(files)
            yield generator.cases(judge.problem, files), files
            if result.suspects and observer.tracers[0]:
                return

    def measure(drawn: Drawn) -> list[Observation]:
        """The real judge sees each file whose run was cut short or slow. With no trace that is every file."""
        observed = observer.observe(drawn[0], judge.budget)
        return [it if it.finished and it.seconds <= judge.time.limit else it._replace(agreed=False) for it in observed]

    search(result, proposals(), measure, budget)
    return result
