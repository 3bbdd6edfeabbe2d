"""Lists whose lines differ in length: words, lines that hold their own count, and lines of several kinds."""

import re
from collections.abc import Iterable, Sequence

from .samples import INTEGER, REAL, SampleLine

WORD = re.compile(r"[A-Za-z_]+|[01]+|[()\[\]{}]+|[^\d]")
# Among words of several lengths, these are words too.
NAME = re.compile(r"[A-Za-z][!-~]*|\w+")
MOST_KINDS = 8
# With so few numbers for kinds, each may occur only once. A line with a larger count is no query.
FEW_KINDS = 3
# A list whose first words are all among these is one of commands, even if none of them recurs.
COMMANDS = re.compile(
    r"(?i)(add|ask|back|change|check|clear|connect|count|cut|del|delete|erase|find|front|get|insert|join|link|max|merge"
    r"|min|move|pop|print|push|put|query|remove|reverse|set|size|sum|swap|top|undo|union|update)\w*|."
)


def is_value(token: str) -> bool:
    return bool(INTEGER.fullmatch(token) or REAL.fullmatch(token) or WORD.fullmatch(token))


def is_word(line: SampleLine) -> bool:
    return line.words == 1 and bool(WORD.fullmatch(text := line.text.strip()) or NAME.fullmatch(text))


def is_counted(line: SampleLine, leading: int) -> bool:
    """Whether the number after so many fields counts the rest."""
    return line.text.split(maxsplit=leading + 1)[leading : leading + 1] == [str(line.words - leading - 1)]


def of_known_kinds(lines: Iterable[SampleLine]) -> int:
    """How many of the first are as wide as the earlier ones with their first word."""
    widths, count = dict[str, int](), 0
    for line in lines:
        if widths.setdefault(line.text.split(maxsplit=1)[0], line.words) != line.words or len(widths) > MOST_KINDS:
            break
        count += 1
    return count


def may_be_queries(lines: Sequence[SampleLine]) -> bool:
    """For those of one case, which need not show every kind."""
    kinds = (line.text.split(maxsplit=1)[0] for line in lines)
    small = not any(kind.isdigit() and int(kind) > MOST_KINDS for kind in kinds)
    return small and len({line.words for line in lines}) > 1 and of_known_kinds(lines) == len(lines)


def are_queries(lines: Sequence[SampleLine]) -> bool:
    """For all the lines that a list has in any sample."""
    kinds = {line.text.split(maxsplit=1)[0]: line for line in lines}
    if of_known_kinds(lines) < len(lines) or len({line.words for line in kinds.values()}) < 2:
        return False
    if not all(is_value(token) for line in kinds.values() for token in line.text.split()):
        return False
    if not any(map(INTEGER.fullmatch, kinds)):
        return len(lines) > len(kinds) or all(map(COMMANDS.fullmatch, kinds))
    in_turn = any(set(kinds) == set(map(str, range(first, first + len(kinds)))) for first in (0, 1))
    counted = all(is_counted(line, 0) for line in kinds.values())
    return in_turn and (len(kinds) <= FEW_KINDS or (len(lines) > len(kinds) and not counted))
