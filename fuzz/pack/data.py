"""Judge data: files of cases."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

from ..model.batch import Batch
from ..model.writing import render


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

    @cached_property
    def data(self) -> bytes:
        return render(self.cases)

    @cached_property
    def key(self) -> bytes:
        """Files that hold the same cases have the same."""
        return hashlib.sha256(self.data).digest()

    @property
    def heavy(self) -> bool:
        return self.role in (Role.HEAVY, Role.LEARNED, Role.STRONG)


def distinct(files: Iterable[DataFile]) -> list[DataFile]:
    first: dict[bytes, DataFile] = {}
    for file in files:
        first.setdefault(file.key, file)
    return list(first.values())
