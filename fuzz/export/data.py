"""Judge data: files of cases."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from ..model.batch import Batch


class Role(Enum):
    SAMPLE = auto()
    # One of the many that a pack spreads over the families, and the first to go if there are too many.
    FAMILY = auto()
    CHOSEN = auto()
    # There for its running time. Wrong programs meet these last.
    HEAVY = auto()
    # Large, and there for several reasons at once.
    LEARNED = auto()
    # Too slow for the textbook search.
    STRONG = auto()


class Untidy(NamedTuple):
    """The bytes of a user's file that gridfuzz would write otherwise, and the first place where."""

    data: bytes
    where: str


@dataclass(frozen=True)
class DataFile:
    name: str
    cases: Batch
    about: str = ""
    role: Role = Role.CHOSEN
    untidy: Untidy | None = None

    @property
    def heavy(self) -> bool:
        return self.role in (Role.HEAVY, Role.LEARNED, Role.STRONG)
