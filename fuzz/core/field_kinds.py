"""What a field may be, besides a whole number, a symbol and a point. See docs/structures.md."""

from dataclasses import KW_ONLY, dataclass
from decimal import Decimal
from typing import Any

Size = int | str


@dataclass(frozen=True)
class Real:
    """A number that is written with so many decimals. The oracle gets it as a Decimal."""

    low: float | str | Decimal
    high: float | str | Decimal
    decimals: int


@dataclass(frozen=True)
class Vertex:
    """The number of one of so many vertices. It follows its vertex when they are renumbered."""

    vertices: Size
    _: KW_ONLY
    base: int = 1


@dataclass(frozen=True)
class Word:
    """A word of these letters. In a list, `total` bounds the sum of the lengths."""

    letters: str
    length: Size | tuple[Size, Size]
    _: KW_ONLY
    total: int | None = None


@dataclass(frozen=True)
class Counted:
    """A count, and then so many values. In a list, `total` bounds the sum of the counts."""

    values: Any
    length: Size | tuple[Size, Size]
    _: KW_ONLY
    total: int | None = None
