"""An input file whose layout is not known, without what an editor or a web page has added to it."""

import re
import textwrap
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from ...model.errors import InputError
from ...model.reading import ANSWER_SUFFIXES, input_files, read_bytes, tidied
from ...model.source import CTRL_Z, quoted

INTEGER = re.compile(r"0|-?[1-9][0-9]{0,17}|-?10{18}")
_INTEGERS = re.compile(rf"\s*(?:(?:{INTEGER.pattern})(?:\s+|$))++")
_HEADING = re.compile(r"(?i)\s*(?:(?:sample|example)?\s*(input|output)\s*#?\d*:?\s*(?:copy)?|copy|examples?:?)\s*")
_REAL = re.compile(r"(?<!\S)-?\d+\.\d+(?!\S)")
# Zero-width characters, Ctrl-Z, and a typographer's minus.
_PASTED = str.maketrans({"\u200b": "", "\ufeff": "", CTRL_Z: "", "\u2212": "-"})


class Text(NamedTuple):
    """A line that is not blank."""

    number: int
    text: str
    words: int
    numeric: bool
    after_blank: bool

    @property
    def length(self) -> int:
        """As a row of characters, or 0 if it cannot be one."""
        return len(self.text.lstrip()) * (self.words == 1)

    @property
    def width(self) -> int:
        """As a row of values with spaces between them, or 0."""
        real = not self.numeric and _REAL.search(self.text)
        return 0 if real or (self.length > 1 and not self.numeric) else self.words


@dataclass(frozen=True, eq=False)
class Sample:
    name: str
    lines: Sequence[Text]
    # What the file beside it says that the output is, and that file's name.
    answer: bytes | None = None
    answer_name: str = ""

    @staticmethod
    def of(data: bytes, name: str) -> "Sample":
        """Raises InputError."""
        if b"\0" in data:
            line = data.count(b"\n", 0, data.index(b"\0")) + 1
            raise InputError(f"{name}:{line}: a zero byte: this is not plain text (save it as UTF-8, not UTF-16)")
        text = unicodedata.normalize("NFKC", data.decode(errors="replace")).translate(_PASTED)
        lines, answer = _without_headings(re.split(r"\r*\n|\r", text))
        kept = list(_texts(textwrap.dedent("\n".join(lines)).split("\n"), name))
        if not kept:
            raise InputError(f"{name}: the sample is empty")
        # Some pages are pasted with a blank line after every line.
        if len(kept) > 2 and all(each.after_blank for each in kept[1:]):
            kept = [each._replace(after_blank=False) for each in kept]
        return Sample(name, kept, tidied(answer.strip().encode()) if answer.strip() else None, name)

    @staticmethod
    def read(path: Path) -> "Sample":
        sample = Sample.of(read_bytes(path), str(path))
        for beside in map(path.with_suffix, ANSWER_SUFFIXES):
            if beside != path and beside.is_file():
                answer = unicodedata.normalize("NFKC", tidied(read_bytes(beside)).decode()).translate(_PASTED)
                return Sample(sample.name, sample.lines, answer.encode(), str(beside))
        return sample

    @cached_property
    def data(self) -> bytes:
        return "".join("\n" * each.after_blank + each.text + "\n" for each in self.lines).encode()

    @cached_property
    def equally_long(self) -> list[int]:
        """For each line, how many from it on have its length."""
        return _runs(each.length for each in self.lines)

    @cached_property
    def equally_wide(self) -> list[int]:
        return _runs(each.width for each in self.lines)

    def error(self, place: int, cause: str) -> str:
        line = self.lines[min(place, len(self.lines) - 1)]
        return f"{self.name}:{line.number}: {cause}" + f": {quoted(line.text)}" * (place < len(self.lines))


def read_samples(paths: Iterable[Path]) -> list[Sample]:
    return [Sample.read(path) for path in input_files(paths)]


def has_real_numbers(line: Text) -> bool:
    return line.words > 1 and bool(_REAL.search(line.text))


def _without_headings(lines: list[str]) -> tuple[list[str], str]:
    """If the input comes under a heading, the output may follow under its own."""
    if not _HEADING.fullmatch(next(filter(str.strip, lines), "")):
        return lines, ""
    headings = [_HEADING.fullmatch(line) for line in lines]
    end = next((at for at, each in enumerate(headings) if each and str(each[1]).lower() == "output"), len(lines))
    lines = ["" if heading else line for heading, line in zip(headings, lines, strict=True)]
    return lines[:end], "\n".join(lines[end:])


def _texts(lines: Sequence[str], name: str) -> Iterator[Text]:
    last = 0
    for number, line in enumerate(map(str.rstrip, lines), 1):
        if strange := re.search(r"[^\t -~]", line):
            cause = "is not text" if strange[0] == "\ufffd" else f"holds U+{ord(strange[0]):04X}, which is not ASCII"
            raise InputError(f"{name}:{number}: this line {cause}")
        if line:
            yield Text(number, line, len(line.split()), bool(_INTEGERS.fullmatch(line)), 0 < last < number - 1)
            last = number


def _runs(values: Iterable[int]) -> list[int]:
    return [left for _, run in groupby(values) for left in range(len(list(run)), 0, -1)]
