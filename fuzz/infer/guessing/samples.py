"""An input file whose layout is not known, without what an editor or a web page has added to it."""

import json
import re
import textwrap
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import dropwhile, groupby
from pathlib import Path
from typing import NamedTuple

from ...core.errors import InputError
from ...core.source import CTRL_Z, quoted
from ...model.reading import ANSWER_SUFFIXES, input_files, read_bytes, require_text
from .pasted import heading, is_decoration, pasted

INTEGER = re.compile(r"0|-?[1-9][0-9]{0,17}|-?10{18}")
INTEGERS = re.compile(rf"\s*(?:(?:{INTEGER.pattern})(?:\s+|$))++")
REAL = re.compile(r"-?(?:0|[1-9][0-9]*)\.[0-9]+")
# Zero-width characters, and a typographer's minus.
_PASTED = str.maketrans({"\u200b": "", "\ufeff": "", "\u2212": "-"})


class SampleLine(NamedTuple):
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
        return 0 if self.length > 1 and not (self.numeric or REAL.fullmatch(self.text.strip())) else self.words


@dataclass(frozen=True, eq=False)
class Sample:
    name: str
    lines: Sequence[SampleLine]
    # What the file beside it says that the output is, and that file's name.
    answer: bytes | None = None
    answer_name: str = ""

    @staticmethod
    def of(data: bytes, name: str) -> "Sample":
        """Of a file that holds an input and nothing else. Raises InputError."""
        return Sample(name, _kept(_lines(data, name), name))

    @cached_property
    def data(self) -> bytes:
        return "".join(("\n" if each.after_blank else "") + each.text + "\n" for each in self.lines).encode()

    @cached_property
    def equally_long(self) -> list[int]:
        """For each line, how many from it on have its length."""
        return _runs(each.length for each in self.lines)

    @cached_property
    def equally_wide(self) -> list[int]:
        return _runs(each.width for each in self.lines)

    def error(self, place: int, cause: str) -> str:
        line = self.lines[min(place, len(self.lines) - 1)]
        return f"{self.name}:{line.number}: {cause}" + (f": {quoted(line.text)}" if place < len(self.lines) else "")


def samples_in(data: bytes, name: str) -> list[Sample]:
    """Of a file that may have been pasted from a page. Raises InputError."""
    found = pasted(_lines(data, name), name)
    return [
        Sample(name, _kept(each.lines, name), _answer(each.answer) if each.answer else None, name) for each in found
    ]


def read_samples(paths: Iterable[Path]) -> list[Sample]:
    samples = []
    for path in input_files(paths):
        own = _cph_tests(path) if path.suffix.lower() == ".prob" else samples_in(read_bytes(path), str(path))
        beside = [each for each in map(path.with_suffix, ANSWER_SUFFIXES) if each != path and each.is_file()]
        if beside and len(own) == 1:
            own = [
                replace(own[0], answer=_answer(_lines(read_bytes(beside[0]), beside[0])), answer_name=str(beside[0]))
            ]
        samples += own
    return samples


def _cph_tests(path: Path) -> list[Sample]:
    """Those of the Competitive Programming Helper. Its editor may leave a test, or its output, empty."""
    try:
        tests = [(each["input"].encode(), each["output"].encode()) for each in json.loads(read_bytes(path))["tests"]]
    except (ValueError, LookupError, TypeError, AttributeError):
        raise InputError(f"{path}: not a problem of cph, with the input and the output of each test") from None
    named = ((f"{path}, test {number}", *test) for number, test in enumerate(tests, 1) if test[0].strip())
    return [
        replace(Sample.of(data, name), answer=_answer(_lines(output, name)) or None, answer_name="its output")
        for name, data, output in named
    ]


def _lines(data: bytes, name: object) -> list[str]:
    require_text(data, name)
    text = data.decode(errors="replace")
    text = text if text.isascii() else unicodedata.normalize("NFKC", text).translate(_PASTED)
    return re.split(r"\r*\n|\r", text.replace(CTRL_Z, ""))


def _kept(lines: Sequence[str], name: str) -> list[SampleLine]:
    if not (kept := list(_texts(textwrap.dedent("\n".join(lines)).split("\n"), name))):
        raise InputError(f"{name}: the sample is empty")
    # Some pages are pasted with a blank line after every line.
    if len(kept) > 2 and all(each.after_blank for each in kept[1:]):
        return [each._replace(after_blank=False) for each in kept]
    return kept


def _answer(lines: Sequence[str]) -> bytes:
    """Without a heading and fences. A bare word in small letters may be the answer."""
    lines = list(dropwhile(lambda line: not line.strip(), lines))
    if lines[1:] and heading(lines[0]) == "output" and not lines[0].strip().islower():
        lines = list(dropwhile(lambda line: not line.strip() or is_decoration(line), lines[1:]))
    text = "\n".join(line for line in lines if not line.startswith("```")).rstrip("\n")
    return f"{text}\n".encode() if text else b""


def _texts(lines: Sequence[str], name: str) -> Iterator[SampleLine]:
    last = 0
    for number, line in enumerate(map(str.rstrip, lines), 1):
        if strange := re.search(r"[^\t -~]", line):
            cause = "is not text" if strange[0] == "\ufffd" else f"holds U+{ord(strange[0]):04X}, which is not ASCII"
            raise InputError(f"{name}:{number}: this line {cause}")
        if line:
            yield SampleLine(number, line, len(line.split()), bool(INTEGERS.fullmatch(line)), 0 < last < number - 1)
            last = number


def _runs(values: Iterable[int]) -> list[int]:
    return [left for _, run in groupby(values) for left in range(len(list(run)), 0, -1)]
