"""What an input has that no sample shows."""

import re
import shlex
from collections.abc import Iterable, Sequence
from contextlib import suppress

from ...hunt.report import Finding
from ...model.errors import FormatError
from ..guessing.guess import Guess, allows
from ..guessing.habits import Habit, Kind


def broken_habits(wide: Guess, habits: Iterable[Habit], data: bytes) -> list[Habit]:
    """Of an input that the wide guess allows."""
    broken, kept = [], wide.vouched_habits
    for habit in habits:
        with suppress(FormatError):
            broken += [] if allows(wide.keeping([*kept, habit]), data) else [habit]
    return broken


def in_words(habits: Sequence[Habit]) -> str:
    return "; ".join(dict.fromkeys(habit.breach for habit in habits))


def where_keeping(habits: Sequence[Habit]) -> str | None:
    """The option that rules out what breaks them, if one can."""
    signs = {Kind.LOW: ">=", Kind.HIGH: "<="}
    if not all(each.kind in signs or (each.kind is Kind.WHERE and not each.subject) for each in habits):
        return None
    terms = (f"{each.subject} {signs[each.kind]} {each.value}" if each.kind in signs else each.value for each in habits)
    return f"--where {shlex.quote(' and '.join(terms))}"


def strange_word(answer: str, known: Iterable[bytes]) -> str | None:
    """A negative number, a huge one or a word, where the samples' answers have none like it."""
    seen = {_kind(word) for text in known for word in text.decode(errors="replace").split()}
    # An answer of words, such as a route or a yes, is expected to have others.
    strange = (word for word in answer.split() if _kind(word) not in seen)
    return next(strange, None) if seen and "word" not in seen else None


def may_be_another(finding: Finding) -> bool:
    """As another route of the same length would be."""
    expected, got = finding.expected.split(), finding.got.split()
    return len(expected) == len(got) > 1 and expected[0] == got[0]


def _kind(word: str) -> str:
    if not re.fullmatch(r"-?\d+(\.\d+)?", word):
        return "word"
    return "huge" if abs(float(word)) >= 10**6 else "negative" if float(word) < 0 else "number"
