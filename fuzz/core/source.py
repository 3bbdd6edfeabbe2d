"""The lines of an input file, one at a time, with the blank ones passed over."""

import io
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import chain, islice
from typing import Any

import numpy as np

from .arrays import Array
from .errors import InputError

# What ends a file that was typed, or joined by `copy`, on Windows.
CTRL_Z = "\x1a"
NOT_TEXT = "a zero byte: this is not plain text (save it as UTF-8, not UTF-16)"
MANY_NUMBERS = 200
_NUMBER = r"-?(?:10{18}|[0-9]{1,18})"


@dataclass
class Parsed:
    """One case as far as it has been read."""

    line: int
    number: int
    values: dict[str, int] = field(default_factory=dict)
    # By a table's index: its rows of codes, and the line of each.
    rows: dict[int, list[Any]] = field(default_factory=dict)
    lines: dict[int, list[int]] = field(default_factory=dict)
    # The line of each field.
    places: dict[str, int] = field(default_factory=dict)


class Source:
    def __init__(self, data: bytes, name: str, terminator: str = "") -> None:
        self.name, self._data, self.terminator = name, data, terminator.split()
        # The numbers of the last line that was taken, and of the case that is being read.
        self.line = self.case = 0
        text = io.TextIOWrapper(io.BytesIO(data), encoding="utf-8-sig", errors="replace")
        self._lines: Iterator[tuple[int, str]] = enumerate(text, 1)
        self._ahead: tuple[int, str] | None = None

    @property
    def next_line(self) -> int:
        """The number of the line that was last peeked at."""
        return self._ahead[0] if self._ahead else self.line

    def error(self, cause: str, line: int = 0) -> InputError:
        return InputError(f"{self.name}:{line or self.line or 1}: {cause}")

    def peek(self, spaces_count: bool = False) -> str | None:
        """The next line, or None at the end. It is stripped, unless spaces are cells."""
        while self._ahead is None or not (text := self._ahead[1] if spaces_count else self._ahead[1].strip()):
            number, line = next(self._lines, (0, ""))
            if not number:
                self._ahead = None
                return None
            if "\0" in line:
                raise self.error(NOT_TEXT, number)
            self._ahead = number, line.replace(CTRL_Z, "").rstrip("\n")
        return text

    def take(self, spaces_count: bool = False) -> str | None:
        text = self.peek(spaces_count)
        self.line, self._ahead = self.next_line, None
        return text

    def take_all(self) -> bytes:
        """The whole file, as it is."""
        while self.take() is not None:
            pass
        return self._data

    def take_numbers(self, lines: int, width: int, allowed: Callable[[Array], bool]) -> list[list[int]] | None:
        """Many tidy lines of numbers at once. With None nothing is taken, so a slower reading can say why."""
        if self._ahead or lines * width < MANY_NUMBERS:
            return None
        taken = list(islice(self._lines, lines))
        text = "".join([line for _, line in taken])
        tidy = len(taken) == lines and re.fullmatch(rf"(?:{_NUMBER}(?: {_NUMBER}){{{width - 1}}}+ *+(?:\n|\Z))*+", text)
        if tidy and allowed(numbers := np.fromstring(text, np.int64, sep=" ").reshape(lines, width)):
            self.line = taken[-1][0]
            return list(numbers.tolist())
        self._lines = chain(taken, self._lines)
        return None

    def at_break(self, spaces_count: bool = False) -> bool:
        """Whether a blank line, the terminator or the end of the file comes next."""
        text = self.peek(spaces_count)
        return text is None or self.next_line > self.line + 1 or self.is_terminator(text)

    def is_terminator(self, text: str) -> bool:
        return bool(self.terminator) and text.split() == self.terminator


def clipped(text: str, most: int) -> str:
    return text if len(text) <= most else text[:most] + "..."


def quoted(text: str) -> str:
    return repr(clipped(text, 40))
