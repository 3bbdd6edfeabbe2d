"""Leads the draws of `random`, and of every `Random` object, through a tape. Unsteered, they stay what they were."""

import random
from collections.abc import Iterator, MutableSequence, Sequence
from itertools import count
from typing import Any

from .tape import FRACTIONS, Tape, distinct, permutation

# The module's functions are the methods of one hidden object.
_HIDDEN: Any = vars(random)["_inst"]
_NOTED = "random", "getrandbits", "_randbelow", "randrange", "shuffle", "sample"
_REAL = {name: getattr(random.Random, name) for name in _NOTED}
_seeds: Iterator[int] = count()


def fresh_seed() -> int:
    """For whatever is not given a seed. It follows from the run's own."""
    return next(_seeds)


def pin_seeds() -> None:
    real = random.Random.seed

    def seed(self: random.Random, a: Any = None, version: int = 2) -> None:
        real(self, fresh_seed() if a is None else a, version)

    _replace(seed=seed)


def start(seed: int, tape: Tape | None) -> None:
    global _seeds
    _seeds = count(seed, 1_000_003)
    random.seed()
    if tape:
        _record(tape)


def _record(tape: Tape) -> None:
    def fraction(self: Any) -> float:
        return tape.draw([int(_REAL["random"](self) * FRACTIONS)], 0, FRACTIONS - 1)[0] / FRACTIONS

    def getrandbits(self: Any, k: int) -> int:
        return tape.draw([_REAL["getrandbits"](self, k)], 0, (1 << k) - 1)[0]

    def below(self: Any, n: int) -> int:
        return tape.draw([tape.unnoted(_REAL["_randbelow"], self, n)], 0, n - 1)[0]

    def randrange(self: Any, start: Any, stop: Any = None, step: Any = 1) -> Any:
        """The number itself is noted, so that 0 is the simplest also where the range begins below it."""
        if stop is None or step != 1:
            return _REAL["randrange"](self, start, stop, step)
        return tape.draw([tape.unnoted(_REAL["randrange"], self, start, stop)], int(start), int(stop) - 1)[0]

    def shuffle(self: Any, x: MutableSequence[Any]) -> None:
        items = list(x)
        tape.unnoted(_REAL["shuffle"], self, order := list(range(len(items))))
        for place, index in enumerate(tape.draw(order, 0, len(items) - 1, permutation)):
            x[place] = items[index]

    def sample(self: Any, population: Any, k: int, *, counts: Any = None) -> Any:
        if counts is not None or not isinstance(population, Sequence):
            return _REAL["sample"](self, population, k, counts=counts)
        places = tape.unnoted(_REAL["sample"], self, range(len(population)), k)
        mend = permutation if k == len(population) else distinct
        return [population[place] for place in tape.draw(places, 0, len(population) - 1, mend)]

    _replace(**dict(zip(_NOTED, (fraction, getrandbits, below, randrange, shuffle, sample), strict=True)))


def _replace(**methods: Any) -> None:
    for name, method in methods.items():
        setattr(random.Random, name, method)
        setattr(random, name, getattr(_HIDDEN, name))
