"""The answers to a batch, and the judge text that they make."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from .format import Array, Format


@dataclass(frozen=True, eq=False)
class Answers:
    """Case i has the answer `texts[codes[i]]`. Few answers are distinct, so each is spelled only once."""

    texts: Sequence[str]
    codes: Array

    @staticmethod
    def of(fmt: Format, values: Iterable[object]) -> "Answers":
        if isinstance(values, np.ndarray) and values.ndim == 1 and values.dtype.kind in "biu":
            distinct = np.unique(values)
            return Answers([spell(fmt, value) for value in distinct.tolist()], distinct.searchsorted(values))
        known: dict[str, int] = {}
        codes = [known.setdefault(spell(fmt, value), len(known)) for value in values]
        return Answers(list(known), np.array(codes, np.int64))

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, which: slice | Array) -> "Answers":
        return Answers(self.texts, self.codes[which])

    def array(self) -> Array:
        """Each case's answer as a string, for comparing."""
        return np.asarray(np.array(self.texts, object)[self.codes])

    def tally(self) -> Counter[str]:
        counts = np.bincount(self.codes, minlength=len(self.texts)).tolist()
        return +Counter(dict(zip(self.texts, counts, strict=True)))

    def output(self, fmt: Format, first: int = 1) -> bytes:
        """What a right program prints, when the first case has the number `first`."""
        lines = [fmt.output.replace("{answer}", text) + "\n" for text in self.texts]
        if "{case}" in fmt.output:
            numbered = enumerate(self.codes.tolist(), first)
            return "".join(lines[code].replace("{case}", str(number)) for number, code in numbered).encode()
        table = np.array([line.encode() for line in lines], np.bytes_)
        return table[self.codes].tobytes().translate(None, b"\0")


def spell(fmt: Format, value: object) -> str:
    if isinstance(value, list | tuple | np.ndarray):
        return " ".join(map(str, value))
    return fmt.words[value] if value in fmt.words else str(value)


def split_output(fmt: Format, output: bytes, count: int) -> list[str] | None:
    """Each case's answer in a program's output, or None if it cannot be told which is whose."""
    lines = [" ".join(line.split()) for line in output.decode(errors="replace").splitlines() if line.strip()]
    if not lines or len(lines) % count:
        return None
    each = len(lines) // count
    if count > 1 and each != len(fmt.output.strip().splitlines()):
        return None
    template = re.escape(" ".join(fmt.output.split())).replace(r"\ ", r"\s")
    pattern = re.compile(template.replace(r"\{case\}", r"\d+").replace(r"\{answer\}", "(.*)"), re.DOTALL)
    found = [pattern.fullmatch("\n".join(lines[at : at + each])) for at in range(0, len(lines), each)]
    answers = [match[1] for match in found if match]
    return answers if len(answers) == count else None
