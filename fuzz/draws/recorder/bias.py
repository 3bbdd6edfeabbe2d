"""One way in which all the draws of a site lean, such as to their upper end."""

from _random import Random
from collections.abc import Sequence
from typing import TypeVar

WAYS = (
    *["uniform"] * 5,
    *["highest"] * 3,
    *["lowest", "few"] * 2,
    *("ends", "zigzag", "low", "high", "small", "any_size", "rising", "falling", "earlier"),
)
# Of a site's draws, the share that lean.
SHARES = (1, 1, 1, 1, 0.9, 0.5, 0.1)
# With one salt in so many, every site leans the same way.
ALIKE = 6
T = TypeVar("T")


class Bias:
    def __init__(self, salt: int, site: int, earlier: Sequence[Sequence[int]]) -> None:
        # The generator's `random` has been tampered with, and this has not.
        self._rng, self._earlier = Random(hash((salt, site if salt % ALIKE else 0))), earlier
        self._way, self._share = self._pick(WAYS), self._pick(SHARES)
        self._width, self._step = self._pick((2, 2, 3, 5, 10)), self._pick((0, 0, 1e-3, 0.03))
        self._few = [self._rng.random() for _ in range(self._pick((1, 1, 2, 3)))]
        self._rng.seed(hash((salt, site)))

    def value(self, place: int, low: int, high: int) -> int:
        """For the site's draw at this place. It may lie outside the range, and is then clipped."""
        match self._way if self._rng.random() < self._share else "uniform":
            case "highest":
                return high
            case "lowest":
                return low
            case "ends":
                return self._pick((low, high))
            case "zigzag":
                return high if place % 2 else low
            case "low":
                return low + self._below(self._width)
            case "high":
                return high - self._below(self._width)
            case "small":
                return min(max(0, low + 1), high) + self._below(self._width + 1) - self._width // 2
            case "few":
                return low + (int(self._pick(self._few) * 2**53) * (high - low + 1) >> 53)
            case "any_size":
                return low + self._below(min(high - low + 1, 2 << self._below((high - low + 1).bit_length())))
            case "rising" | "falling":
                distance = place * (1 + int(self._step * min(high - low, 2**62)))
                return low + distance if self._way == "rising" else high - distance
            case "earlier" if self._earlier:
                return self._pick(self._earlier)[-1] + self._pick((0, 0, 1, -1))
        return low + self._below(high - low + 1)

    def _below(self, count: int) -> int:
        return self._rng.getrandbits(count.bit_length() + 32) % count

    def _pick(self, choices: Sequence[T]) -> T:
        return choices[int(self._rng.random() * len(choices))]
