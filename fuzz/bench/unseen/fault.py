"""One planted fault: an edit of a right program, and an input that shows it."""

from collections.abc import Callable, Iterable, Mapping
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


def written_faults(faults: Iterable[Fault], right: Path, folder: Path) -> list[tuple[Fault, Path]]:
    folder.mkdir(exist_ok=True)
    programs = [(fault, folder / f"{fault.name}{right.suffix}") for fault in faults]
    for fault, path in programs:
        path.write_text(fault.source(right), encoding="utf-8")
    return programs


def edited(right: Path, edits: Mapping[str, str]) -> str:
    text = right.read_text(encoding="utf-8")
    for old, new in edits.items():
        assert text.count(old) == 1, f"{right.name} must hold {old!r} once"
        text = text.replace(old, new)
    return text
