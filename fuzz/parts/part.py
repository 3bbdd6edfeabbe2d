"""What every part of a case can do."""

import traceback
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, Self

import numpy as np

from ..core.arrays import Array
from ..core.case_arrays import Arrays
from ..core.errors import users_frame
from ..core.schema import Schema
from ..core.source import Parsed, Source

SPACE, NEWLINE = ord(" "), ord("\n")
# The C++ variable that holds each field.
Variables = Mapping[str, str]


class Breach(NamedTuple):
    """A mask of the cases that break one rule; and for one of them, as it was read, the line and the cause."""

    cases: Array
    explain: Callable[[int, Parsed], tuple[int, str]]


class Part(ABC):
    # Whether it puts text on a line, or is an empty line; and whether a space at the start of its line is a value.
    has_text, is_break, has_spaces = True, False, False
    # Whether points can lie on it.
    can_be_board = False
    # What it was made with, so that it can be written as source.
    arguments: tuple[Sequence[Any], Mapping[str, Any]]

    def __new__(cls, /, *arguments: Any, **keywords: Any) -> Self:
        part = super().__new__(cls)
        part.arguments = arguments, keywords
        return part

    def __init__(self) -> None:
        self.place = users_frame(traceback.StackSummary.extract(traceback.walk_stack(None), lookup_lines=False))

    @property
    def declared(self) -> Sequence[str]:
        """The names that it gives."""
        return ()

    @property
    def may_be_empty(self) -> bool:
        return False

    @property
    def unstated_lines(self) -> str | None:
        """The field that counts its lines, if only a blank line or the end of the file tells that number."""
        return None

    def companions(self) -> Sequence["Part"]:
        """Parts with no text of their own, which hold some of its values. They join right after it."""
        return ()

    @abstractmethod
    def join(self, schema: Schema) -> None:
        """Takes its place after the parts before it. It is called on a copy, so a part can serve many Formats."""

    @abstractmethod
    def read(self, source: Source, parsed: Parsed, schema: Schema) -> None: ...

    @abstractmethod
    def text(self, batch: Arrays) -> Array:
        """One row of bytes for each case, in which a zero stands for nothing."""

    def first_line(self, header: Array) -> bytes | None:
        """Its text at the start of one case, if it is a line that the case's fields alone decide."""
        return None

    @abstractmethod
    def description(self) -> str: ...

    @abstractmethod
    def cpp(self, variables: Variables) -> Iterable[str]:
        """Statements that read it strictly, with the functions of validate.cpp.txt."""

    def python(self) -> Iterable[str]:
        """Statements that read it from a legal file into `values`, with the functions of runtime.py.txt."""
        return ()

    def cpp_checks(self, variables: Variables) -> Iterable[str]:
        """Statements for when the whole case has been read."""
        return ()

    def breaches(self, batch: Arrays) -> Iterator[Breach]:
        """The batch's fields are within their bounds."""
        return iter(())

    def entries(self, batch: Arrays) -> Mapping[str, Iterable[Any]]:
        """Under each of its names, what `case[name]` is for each case."""
        return {}

    def encoded_fields(self, entries: Mapping[str, Any]) -> Mapping[str, int | None]:
        """The other way, for the fields that it adds to the header. None is for no code."""
        return {}

    def could_be(self, line: str, schema: Schema) -> bool:
        """Whether it is a line of fields that this text is legal for."""
        return False

    def fields_in_words(self, case: Arrays) -> Iterable[str]:
        """Each of its fields as the input has it, for the caption of a picture."""
        return ()


def every_case(batch: Arrays, byte: int) -> Array:
    return np.full((len(batch), 1), byte, np.uint8)
