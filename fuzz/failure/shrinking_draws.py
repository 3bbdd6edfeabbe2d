"""Shrinks a file that no Format describes. Every candidate is printed by the user's generator."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from math import inf
from random import Random
from typing import Any

from ..draws import reductions
from ..draws.generator import Generator
from ..draws.mutation import mutated
from ..draws.recipe import Printed, Recipe, simplicity
from ..draws.reductions import Count, Draws
from ..judging.trial import Trial
from ..model.batch import Batch
from ..model.writing import render
from .shrinking import Proposed, Shrinker

# Files that are made at once: a success leaves the rest of them unused.
AT_ONCE = 16
# Tries with other draws: at the start, and after the last success.
FIRST_AFRESH, LAST_AFRESH = 40, 240
# Where the draws cannot be edited: the nominal seconds for further seeds, and the files that are sorted at once.
SEEDS_WORK, SEEDS_AT_ONCE = 0.7, 100
# Of the work of a file, the share that printing it takes.
PRINTING_SHARE = 0.25


class DrawShrinker(Shrinker):
    def __init__(self, generator: Generator, *arguments: Any) -> None:
        """The generator may have printed the failure, or it may be a sample."""
        super().__init__(*arguments)
        self._generator, self._rng = generator, Random(0)
        self._files: dict[bytes, Printed] = {}
        self._counted: tuple[Trial | None, Sequence[Count]] = None, ()

    def _shrink(self, sketch: object) -> None:
        if self._generator.can_steer:
            self._edit_draws()
        else:
            self._try_seeds()

    def _try_seeds(self) -> None:
        generator, start = self._generator, 0
        # A generator that starts afresh each time gets as many more seconds as it is slower.
        budget = self.budget.stage(SEEDS_WORK * (1 if generator.forks else 3))
        while not budget.over:
            files = []
            for file in generator.print(generator.seeds(0, start, SEEDS_AT_ONCE)):
                files.append(file)
                budget.spend(PRINTING_SHARE * generator.work)
                if budget.over:
                    break
            start += len(files)
            self._first_failing(self._as_cases(sorted(files, key=lambda file: simplicity(file.data))))

    def _edit_draws(self) -> None:
        # It prints the failure again, this time with its draws.
        list(self._printed(filter(None, [self._generator.recipe_of(render(self.best.cases))])))
        file, counts = self._file, self._counts()
        self._try(reductions.afresh(file, counts, self._rng) for _ in range(FIRST_AFRESH))
        words = inf
        # Lower values are worth another round only for the words that they let go.
        while self._words < words and self._file.draws:
            self._lower_counts()
            words = self._words
            self._simplify_values()
            self._lower_counts()
            if self._words == words:
                self._try_fewer_words()

    def _try_fewer_words(self) -> None:
        words, files = self._words, self._printed(self._last_tries())
        self._first_failing(self._as_cases(file for file in files if len(file.data.split()) < words))

    @property
    def _words(self) -> int:
        return simplicity(render(self.best.cases))[0]

    def _lower_counts(self) -> None:
        done = -1
        while count := next((each for each in self._counts() if each.place > done), None):
            draws = self._file.draws
            if not (
                self._try_draws(reductions.lowered(draws, count.place))
                or self._try_draws(reductions.without_items(draws, count))
            ):
                done = count.place

    def _simplify_values(self) -> None:
        def propose(_: Batch, start: int) -> Proposed:
            file = self._file
            recipes = map(file.recipe.drawing, islice(reductions.simpler_values(file.draws), start, None))
            return self._as_cases(self._printed(recipes), start)

        self._exhaust(propose)

    def _last_tries(self) -> Iterator[Recipe]:
        """Every other one is a wild relative of the best file, with a count lowered."""
        file, counts, rng = self._file, self._counts(), self._rng
        fewer = [[*islice(reductions.without_items(file.draws, count), 30)] or [file.draws] for count in counts]
        for number in range(LAST_AFRESH):
            if number % 2 or not counts:
                yield reductions.afresh(file, counts, rng)
            else:
                yield mutated(file._replace(draws=rng.choice(rng.choice(fewer))), rng)

    @property
    def _file(self) -> Printed:
        """The best one. It has no draws if the generator has not printed it here."""
        data = render(self.best.cases)
        return self._files.get(data) or Printed(Recipe(1), data)

    def _counts(self) -> Sequence[Count]:
        if self._counted[0] is not self.best:
            self._counted = self.best, reductions.counts_of(self._file, self._printed)
        return self._counted[1]

    def _try_draws(self, proposals: Iterable[Draws]) -> bool:
        return self._try(map(self._file.recipe.drawing, proposals))

    def _try(self, recipes: Iterable[Recipe]) -> bool:
        return self._first_failing(self._as_cases(self._printed(recipes))) is not None

    def _printed(self, recipes: Iterable[Recipe]) -> Iterator[Printed]:
        waiting = iter(recipes)
        while some := list(islice(waiting, AT_ONCE if self._generator.work < self.judge.time.probe / 10 else 1)):
            self._judge_for_a_run()
            self.budget.spend(len(some) * PRINTING_SHARE * self._generator.work)
            for file in list(self._generator.print(some, recorded=True)):
                known = self._files.get(file.data)
                if file.data and len(file.draws) < (len(known.draws) if known else 2**62):
                    self._files[file.data] = file
                yield file

    def _as_cases(self, files: Iterable[Printed], start: int = 0) -> Proposed:
        bar = simplicity(render(self.best.cases))
        for place, file in enumerate(files, start):
            if file.data and simplicity(file.data) < bar:
                yield place, self._generator.cases(self.judge.problem, [file])

    def _complexity(self, file: Batch) -> Any:
        return simplicity(render(file))

    @property
    def _costly(self) -> bool:
        return False
