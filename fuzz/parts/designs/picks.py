"""Chooses shapes for a whole batch: by a design for one case, or by chance for each of many."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from ...core.arrays import Array
from .design import Design


class Plot(NamedTuple):
    """What a shape is a function of. The arrays broadcast to `[case, item]`."""

    # Each item's place, from 0, among so many.
    place: Array
    length: Array
    # How many values or vertices it has to choose from.
    span: Array
    # From 0 up to 1, for whatever the shape leaves open.
    share: Array
    rng: Generator
    # The number of the word that an item is in.
    word: Array

    def below(self, bound: Any) -> Array:
        """A random number for each item."""
        return self.rng.integers(np.maximum(bound, 1), size=self.place.shape)

    def part_of(self, whole: Any) -> Array:
        """From 1 to the whole, with all orders of magnitude equally likely."""
        return np.asarray(
            np.clip(((np.maximum(whole, 1) + 1.0) ** self.share).astype(np.int64), 1, np.maximum(whole, 1))
        )


class Shape(NamedTuple):
    # It gives one or more arrays, each with a number for every item.
    make: Callable[[Plot], Any]
    about: str


class Picks(NamedTuple):
    cases: int
    rng: Generator
    design: Design | None = None
    # The shape that every case gets, where it is among those on offer.
    family: str = ""

    def share(self, name: str) -> Array:
        """`[case, 1]`."""
        return np.full((self.cases, 1), self.design.share(name)) if self.design else self.rng.random((self.cases, 1))

    def quirk(self, name: str, options: int) -> Array:
        """`[case, 1]`. See `Design.quirk`."""
        if self.design:
            return np.full((self.cases, 1), self.design.quirk(name, range(options)))
        return self.rng.integers(options, size=(self.cases, 1))

    def drawn(
        self,
        name: str,
        shapes: Mapping[str, Shape],
        place: Array,
        count: Any,
        span: Any,
        word: Any = 0,
        arrays: int = 1,
    ) -> Array:
        """`[array, case, item]`, by one of the shapes for each case."""
        names, share = list(shapes), self.share(f"{name} proportion")
        chosen = self.family if self.family in names else self.design and self.design.shape(name, names)
        picked = np.full(self.cases, names.index(chosen)) if chosen else self.rng.integers(len(names), size=self.cases)
        place = np.broadcast_to(place, (self.cases, place.shape[-1]))
        count, span, word = (each + np.zeros((self.cases, 1), np.int64) for each in (np.maximum(count, 1), span, word))
        made = np.zeros((arrays, *place.shape), np.int64)
        for number in np.unique(picked).tolist():
            own = picked == number
            result = shapes[names[number]].make(
                Plot(place[own], count[own], span[own], share[own], self.rng, word[own])
            )
            for array, values in zip(made, result if arrays > 1 else [result], strict=False):
                array[own] = values
        return made


def families_of(shapes: Mapping[str, Shape]) -> dict[str, str]:
    return {name: shape.about for name, shape in shapes.items()}
