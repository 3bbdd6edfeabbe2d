"""A part of a problem's cases that is worth points of its own."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from ..core.errors import GridfuzzError, ProblemError
from .case import Case
from .rules import Batched


@dataclass(frozen=True)
class Subtask:
    """Its cases are those of the problem for which `where` holds, and which `legal` takes."""

    name: str
    points: int
    where: str | None = None
    legal: Callable[[Case], bool] | Batched | None = None

    def __post_init__(self) -> None:
        if mistake := self._mistake():
            raise ProblemError(f"Subtask: {mistake}")

    def _mistake(self) -> str | None:
        if not (isinstance(self.name, str) and self.name.strip() and self.name.isprintable()):
            return f"a name is one line of text, not {self.name!r}"
        if not (isinstance(self.points, int | float) and self.points >= 0 and float(self.points).is_integer()):
            return f"points must be a whole number, at least 0, not {self.points!r}"
        if not isinstance(self.where, str | None):
            return f'where must be a string, such as "R <= 10", not {self.where!r}'
        if not (self.legal is None or callable(self.legal) or isinstance(self.legal, Batched)):
            return f"legal must be a function, not {self.legal!r}"
        return None

    @property
    def narrows(self) -> bool:
        return bool(self.where or self.legal)


def subtask_called(subtasks: Sequence[Subtask], name: str) -> Subtask:
    """Finds it by its name, or else by its number, from 1."""
    known = {str(number): each for number, each in enumerate(subtasks, 1)} | {each.name: each for each in subtasks}
    if name not in known:
        names = ", ".join(repr(each.name) for each in subtasks)
        raise GridfuzzError(f"no subtask {name!r}; " + (f"there are: {names}" if names else "the problem has none"))
    return known[name]
