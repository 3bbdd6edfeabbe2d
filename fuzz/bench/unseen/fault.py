"""One planted fault: an edit of a right program, and an input that shows it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

PROBLEMS = Path(__file__).with_name("problems")


class FaultKind(StrEnum):
    NARROW_TYPE = "narrow type"
    SMALL_INFINITY = "small infinity"
    CAP = "cap"
    PARAMETER = "parameter"
    FIRST_VISIT = "first visit"
    SLOW = "slow"
    RULE = "rule"
    DEEP_RECURSION = "deep recursion"
    COLLISION = "collision"


@dataclass(frozen=True)
class Fault:
    name: str
    kind: FaultKind
    # From a text that occurs once in the right program to what replaces it.
    edits: Mapping[str, str]
    # It makes a legal input that the edited program fails. No hunt may see one.
    witness: Callable[[], str]

    def source(self, right: Path) -> str:
        return edited(right, self.edits)


def edited(right: Path, edits: Mapping[str, str]) -> str:
    text = right.read_text(encoding="utf-8")
    for old, new in edits.items():
        assert text.count(old) == 1, f"{right.name} must hold {old!r} once"
        text = text.replace(old, new)
    return text
