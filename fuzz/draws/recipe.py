"""How to make a generator print one file, and what it drew for it."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple


class Draw(NamedTuple):
    # The place in the generator's source. Each has a queue of its own, so a shorter list leaves the next one alone.
    site: int
    low: int
    high: int
    value: int

    @property
    def simplest(self) -> int:
        return min(max(0, self.low), self.high)

    def at(self, value: int) -> "Draw":
        return Draw(self.site, self.low, self.high, value)


class Recipe(NamedTuple):
    """With only a seed, it gives the file that the generator prints by itself."""

    seed: int
    # It chooses a bias for every site.
    salt: int | None = None
    # For some sites: their first values; and a salt of their own.
    given: dict[int, list[int]] = {}  # noqa: RUF012
    salts: dict[int, int] = {}  # noqa: RUF012

    @property
    def is_steered(self) -> bool:
        return self.salt is not None or bool(self.given or self.salts)

    def drawing(self, draws: Iterable[Draw]) -> "Recipe":
        return self._replace(given={site: [draw.value for draw in own] for site, own in by_site(draws).items()})


class Printed(NamedTuple):
    recipe: Recipe
    # Empty if the run gave no file.
    data: bytes
    # If they were recorded: the first draws of each site, and how many there were in all.
    draws: Sequence[Draw] = ()
    drawn: int = 0


def with_value(draws: Sequence[Draw], place: int, value: int) -> Sequence[Draw]:
    return [*draws[:place], draws[place].at(value), *draws[place + 1 :]]


def by_site(draws: Iterable[Draw]) -> dict[int, list[Draw]]:
    sites: dict[int, list[Draw]] = {}
    for draw in draws:
        sites.setdefault(draw.site, []).append(draw)
    return sites


def simplicity(data: bytes) -> tuple[int, int, bytes]:
    """Of two files that no Format describes, the one with the lower key is the simpler."""
    return len(data.split()), len(data), data
