"""Files that are won or lost together."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..hunt.plan import Plan
from .data import DataFile


@dataclass(frozen=True)
class Group:
    """A subtask's files; or, with no name, all those of a problem that has no subtasks."""

    files: Sequence[DataFile]
    # For hunting among the group's cases, if it is known which those are.
    plan: Plan | None
    name: str = ""
    points: float = 0
    # Whether each file earns its share of the points.
    summed: bool = False
    # Other groups' files, without which it earns nothing.
    required: Sequence[DataFile] = ()

    @property
    def deciding(self) -> list[DataFile]:
        return [*self.files, *self.required]

    @property
    def inside(self) -> str:
        """The words that end a sentence which holds only of this group."""
        return f" in the subtask {self.name!r}" if self.name else ""
