"""A count of cases among all that were tried."""

from math import sqrt
from typing import NamedTuple

# In standard deviations.
SIGNIFICANT = 2.6


class Share(NamedTuple):
    some: int = 0
    every: int = 0

    def counting(self, holds: bool) -> "Share":
        return Share(self.some + holds, self.every + 1)

    def is_below(self, other: "Share") -> bool:
        """Whether it is lower by more than chance would explain."""
        if not (self.every and other.every):
            return False
        both = (self.some + other.some) / (self.every + other.every)
        spread = sqrt(both * (1 - both) * (1 / self.every + 1 / other.every))
        return other.some / other.every - self.some / self.every > SIGNIFICANT * spread
