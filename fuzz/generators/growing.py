"""Legal cases for a problem whose `legal` refuses random ones: a known one is grown into the likeness of each."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property
from itertools import takewhile

import numpy as np
from numpy.random import Generator

from ..core.arrays import Array, inside
from ..core.chances import below
from ..core.errors import InputError
from ..model.batch import Batch
from ..model.problem import Problem
from ..model.reading import Reader
from .confining import Confinement
from .exhaustive import Enumeration
from .generic import densities, extreme_boards, largest_boards, small_boards, uniform
from .mutation import mutate
from .repair import repaired
from .resizing import COPY, resized

MOST_KNOWN, ENOUGH_KNOWN, KNOWN_A_FILE = 64, 24, 4
# How many cells `legal` is shown in one round of the search for known cases, and in growing one case.
SEARCH_CELLS, GROWING_CELLS = 100_000, 600_000
SEARCH_ROUNDS, ROUNDS_ONCE_FOUND = 60, 8
MOST_GROWTHS, MOST_PATCHES = 12, 6


class Grower:
    def __init__(self, problem: Problem, legal: Callable[[Batch], Array]) -> None:
        self.problem, self._legal = problem, legal

    @cached_property
    def known(self) -> Batch:
        """The sample, and what a search by a fixed count finds; the smallest first."""
        found = [self.problem.sample_cases, *self._from_package()]
        for number, cases in enumerate(self._candidates()):
            found.append(cases[self._legal(cases)])
            if (count := sum(map(len, found))) >= ENOUGH_KNOWN or (count and number >= ROUNDS_ONCE_FOUND):
                break
        known = Batch.join(found).distinct()
        order = np.argsort(known.sizes, kind="stable")
        return known[order[np.linspace(0, len(known) - 1, min(len(known), MOST_KNOWN)).astype(int)]].cropped()

    @cached_property
    def confined(self) -> Callable[[Batch], Batch]:
        return Confinement(self.known, self.problem.legal_mask) if len(self.known) else lambda cases: cases

    def _from_package(self) -> Iterator[Batch]:
        """A subtask's validator is too slow to be searched with, and its data is at hand."""
        problem = self.problem
        inputs = problem.inferred.inputs() if problem.subtask else ()
        for data in takewhile(lambda data: len(data) <= SEARCH_CELLS, inputs):
            with suppress(InputError):
                cases = Reader(problem.whole.format, data, "").whole()
                yield problem.wanted(cases[:: len(cases) // KNOWN_A_FILE + 1])

    def _candidates(self) -> Iterator[Batch]:
        fmt, rng = self.problem.format, np.random.default_rng(0)
        count = int(np.clip(SEARCH_CELLS // fmt.layout.least_cells, 1, 400))
        for number in range(SEARCH_ROUNDS):
            if number == 1 and len(enumeration := Enumeration(fmt)):
                yield enumeration.boards(0, min(len(enumeration), 2000))
            yield small_boards(fmt, rng, count)
            if number >= ROUNDS_ONCE_FOUND and number % 4 == 0:
                make = (densities, extreme_boards, uniform, largest_boards)[number // 4 % 4]
                yield make(fmt, rng, max(min(count, 4 * SEARCH_CELLS // fmt.layout.most_cells), 2))

    def like(self, refused: Batch, rng: Generator) -> Batch:
        """For each case a legal one, with as much of its size and its content as `legal` would take."""
        if not len(self.known) or not len(refused):
            return refused[:0]
        return refused.mapped(lambda piece: self._like(piece, rng))

    def _like(self, models: Batch, rng: Generator) -> Batch:
        tries = GROWING_CELLS // int(models.sizes.max())
        cases = self.known[rng.integers(len(self.known), size=len(models))]
        axes = [models.layout.columns[name] for name in models.layout.axes]
        stride = np.ones(len(models))
        for _ in range(np.clip(tries, 3, MOST_GROWTHS)):
            if len(short := np.flatnonzero((cases.header[:, axes] != models.header[:, axes]).any(axis=1))):
                cases, taken = self._tried(cases, short, _grown(cases[short], models[short], stride[short], rng), rng)
                stride[short] = np.where(taken, np.minimum(2 * stride[short], 1), stride[short] * 0.6)
        share, everyone = np.full(len(models), 0.5), np.arange(len(models))
        for _ in range(np.clip(tries, 1, MOST_PATCHES)):
            patched = _patched(cases, models, share, rng)
            some = np.flatnonzero(rng.random(len(models)) < 0.4)
            patched = patched.replaced(some, mutate(self.problem, cases[some], rng, 2))
            cases, taken = self._tried(cases, everyone, patched, rng)
            share = np.where(taken, np.minimum(1.5 * share, 1), share / 4)
        return cases

    def _tried(self, cases: Batch, which: Array, offers: Batch, rng: Generator) -> tuple[Batch, Array]:
        offers = repaired(offers, rng)[0]
        taken = self._legal(offers)
        return cases.replaced(which[taken], offers[taken]), taken


def _grown(cases: Batch, models: Batch, stride: Array, rng: Generator) -> Batch:
    """Lines are dropped before any is added, so that a bound on a product leaves room."""
    # Copied lines keep most guarantees; lines of floor or of wall keep others.
    fill = np.where(rng.random(len(cases)) < 0.6, COPY, rng.integers(3, size=len(cases)))
    for sign in (-1, 1):
        for name in models.layout.axes:
            gap = np.maximum(sign * (models.values[name] - cases.values[name]), 0)
            if gap.any():
                change, size = sign * np.ceil(gap * stride).astype(np.int64), cases.values[name]
                at, across = (below(rng, np.maximum(size + np.minimum(change + 1, 0), 1)) for _ in range(2))
                cases = Batch.join(
                    [resized(cases[run], name, at[run], change[run], across[run], fill[run]) for run in cases.runs]
                )
    return cases


def _patched(cases: Batch, models: Batch, share: Array, rng: Generator) -> Batch:
    """The cases with a rectangle of each array, and some of the fields, copied from the models."""
    extras = [models.layout.columns[slot.name] for slot in models.layout.extras]
    patched = []
    for run in cases.runs:
        piece, model = cases[run].copy(), models[run]
        taken = rng.random((len(piece), len(extras))) < share[run, None]
        piece.header[:, extras] = np.where(taken, model.header[:, extras], piece.header[:, extras])
        for index, (array, source) in enumerate(zip(piece.arrays, model.arrays, strict=True)):
            _, height, width = np.minimum(array.shape, source.shape).tolist()
            sides = np.minimum(piece.shapes[index], model.shapes[index])
            lengths = np.ceil(sides * np.sqrt(share[run])).astype(np.int64)
            (top, left), (bottom, right) = (starts := below(rng, sides - lengths + 1)), starts + lengths
            patch = (
                inside(bottom, right, height, width)
                & ~inside(top, right, height, width)
                & ~inside(bottom, left, height, width)
            )
            np.copyto(array[:, :height, :width], source[:, :height, :width], where=patch)
        patched.append(piece)
    return Batch.join(patched)
