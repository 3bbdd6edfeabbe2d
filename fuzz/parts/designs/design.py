"""The choices that make a case. Drawing asks for each by name, so one Design serves any Format."""

from collections.abc import Iterator, Mapping, Sequence
from hashlib import blake2b
from typing import TypeVar

from numpy.random import Generator

Option = TypeVar("Option")
TIDY = 0.4


class Design:
    """A choice is a number from 0 up to 1: the given one, or one that follows from the seed. 0 is the simplest.

    A design with a `turn` is a classic: it has the shape of that number, whole and with no quirks.
    """

    def __init__(self, seed: int, given: Mapping[str, float] | None = None, turn: int | None = None) -> None:
        self.seed, self._given, self.turn = seed, given or {}, turn
        # Those that drawing has asked for.
        self._made: dict[str, float] = {}

    @staticmethod
    def any(rng: Generator) -> "Design":
        return Design(int(rng.integers(2**62)))

    @property
    def key(self) -> tuple[object, ...]:
        return self.seed, self.turn, *sorted(self._given.items())

    def share(self, name: str, classic: float | None = None) -> float:
        """`classic` is what a classic design chooses, if not any."""
        if (share := self._made.get(name, self._given.get(name, None if self.turn is None else classic))) is None:
            share = int.from_bytes(blake2b(f"{self.seed} {name}".encode(), digest_size=6).digest()) / 2**48
        self._made[name] = share
        return share

    def pick(self, name: str, options: Sequence[Option], classic: int | None = None) -> Option:
        """An option that is listed twice is twice as likely."""
        return options[
            int(
                self.share(name, None if classic is None else classic and (classic + 0.5) / len(options)) * len(options)
            )
        ]

    def shape(self, name: str, shapes: Sequence[Option]) -> Option:
        return self.pick(f"{name} shape", shapes, self.turn if (self.turn or 0) < len(shapes) else None)

    def quirk(self, name: str, options: Sequence[Option]) -> Option:
        """A choice that spoils a pattern more often than it helps. In a tidy design they are all the first at once."""
        if name not in self._given and not self.happens("has quirks", 1 - TIDY, classic=False):
            self._made[name] = 0.0
        return self.pick(name, options)

    def happens(self, name: str, odds: float, classic: bool | None = None) -> bool:
        return self.share(name, None if classic is None else 0.999 * classic) >= 1 - odds

    def mutated(self, rng: Generator) -> "Design":
        """A copy with a few choices made anew, or moved a little."""
        given, names = {**self._given, **self._made}, list(self._made) or [""]
        for place in rng.integers(len(names), size=rng.integers(1, 4)).tolist():
            nearby = (given.get(names[place], 0) + rng.normal(0, 0.08)) % 1
            given[names[place]] = min(nearby if rng.random() < 0.3 else rng.random(), 0.999999)
        return Design(self.seed, given)

    def simplifiable(self) -> Iterator[str]:
        return (name for name, share in list(self._made.items()) if share)

    def simplified(self, name: str) -> "Design":
        return Design(self.seed, {**self._given, name: 0.0}, self.turn)
