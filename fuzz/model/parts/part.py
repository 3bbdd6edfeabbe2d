"""What every part of a case can do, and what those that hold an array can do besides."""

import ast
import traceback
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ..arrays import Array
from ..errors import FormatError, users_frame
from ..expressions import Expression, Values
from ..source import Source

if TYPE_CHECKING:
    from ..batch import Batch
    from ..layout import Layout

SPACE, NEWLINE = ord(" "), ord("\n")
# The C++ variable that holds each field.
Variables = Mapping[str, str]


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


class Breach(NamedTuple):
    """A mask of the cases that break one rule; and for one of them, as it was read, the line and the cause."""

    cases: Array
    explain: Callable[[int, Parsed], tuple[int, str]]


class Part(ABC):
    def __init__(self) -> None:
        self.place = users_frame(traceback.StackSummary.extract(traceback.walk_stack(None), lookup_lines=False))

    @property
    def declared(self) -> Sequence[str]:
        """The names that it gives."""
        return ()

    @abstractmethod
    def join(self, layout: "Layout") -> None:
        """Takes its place after the layout's other parts. It is called on a copy, so a part can serve many Formats."""

    @abstractmethod
    def read(self, source: Source, parsed: Parsed, layout: "Layout") -> None: ...

    @abstractmethod
    def text(self, batch: "Batch") -> Array:
        """One row of bytes for each case, in which a zero stands for nothing."""

    @abstractmethod
    def description(self) -> str: ...

    @abstractmethod
    def cpp(self, variables: Variables) -> Iterable[str]:
        """Statements that read it strictly, with the functions of validate.cpp.txt."""

    def spec(self) -> dict[str, object]:
        """All that submission.py.txt needs to read it from a legal file, in plain values."""
        return {}

    def cpp_checks(self, variables: Variables) -> Iterable[str]:
        """Statements for when the whole case has been read."""
        return ()

    def breaches(self, batch: "Batch") -> Iterator[Breach]:
        """The batch's fields are within their bounds."""
        return iter(())

    def entries(self, batch: "Batch") -> Mapping[str, Iterable[Any]]:
        """Under each of its names, what `case[name]` is for each case."""
        return {}


class Table(Part):
    """A part that holds an array `[case, row, col]`, whose sizes the fields give."""

    name: str
    # Its place among a batch's arrays.
    index: int
    # One size for each way in which it can be cut, and the array's height and width that they make.
    axes: Sequence[Expression]
    height: Expression
    width: Expression
    dtype: type[np.integer[Any]] = np.int64
    # The fields that only its own text tells.
    reveals: Sequence[str] = ()

    @property
    def declared(self) -> Sequence[str]:
        return [self.name]

    @property
    def cells(self) -> Expression:
        return self.height.then(ast.Mult, self.width)

    def extent(self, rows: Array, cols: Array) -> tuple[int, int]:
        """Of an array that holds cases of these sizes. It is never empty, and a list always has its columns."""
        return int(rows.max(initial=1)), int(cols.max(initial=1 if self.width.names else max(self.width.head, 1)))

    @abstractmethod
    def plainest(self, batch: "Batch") -> Any:
        """The code toward which each cell shrinks, in a shape that broadcasts to the array's."""

    @abstractmethod
    def encoded(self, entry: Any) -> tuple[Sequence[int], list[list[int | None]]]:
        """The lengths along its axes and the rows of codes, for what `case[name]` gives. None is for no code."""

    def measure(self, layout: "Layout", sizes: Mapping[str, object], least: int) -> None:
        """Sets the axes, and has the layout keep each at `least` or more."""
        self.reveals = [size for size in sizes.values() if isinstance(size, str) and layout.reveal(size)]
        self.axes = [layout.scope.size(size, what) for what, size in sizes.items()]
        for what, axis in zip(sizes, self.axes, strict=True):
            if axis.operands and set(axis.names) & set(self.reveals):
                raise FormatError(f"{what}={axis.text!r} cannot depend on an unstated size of the same part")
            if axis.bounds[0] < least and not axis.operands:
                raise FormatError(f"{what} must be at least {least}")
            layout.require(axis.then(ast.GtE, least, f"{axis} >= {least}"))

    def read_numbers(self, source: Source, parsed: Parsed, allowed: Callable[[Array], bool]) -> bool:
        """Whether it could be read at once, as numbers. `allowed` turns those into codes, in place."""
        if self.reveals:
            return False
        height = self.height(parsed.values)
        if rows := source.take_numbers(height, self.width(parsed.values), allowed):
            parsed.rows[self.index] = list(rows)
            parsed.lines[self.index] = list(range(source.line - height + 1, source.line + 1))
        return bool(rows)

    def more_lines(self, source: Source, parsed: Parsed, layout: "Layout", spaces_count: bool = False) -> Iterator[str]:
        """Takes its lines from the source, and notes where each was."""
        numbers, unknown = parsed.lines.setdefault(self.index, []), self.height.name
        if unknown and unknown not in parsed.values:
            # They are counted first, since what they hold may depend on their number.
            ahead: list[str] = []
            while len(ahead) <= self.height.bounds[1] and not (ahead and source.at_break(spaces_count)):
                if (line := source.take(spaces_count)) is None:
                    break
                ahead.append(line)
                numbers.append(source.line)
            layout.enter(unknown, len(ahead), source, parsed)
            for number, line in zip(numbers, ahead, strict=True):
                source.line = number
                yield line
        height = self.height(parsed.values)
        while len(numbers) < height:
            if (line := source.take(spaces_count)) is None:
                raise source.error(f"the file ends after {len(numbers)} of the {height} rows of case {source.case}")
            numbers.append(source.line)
            yield line


def spread(values: Values, axes: int) -> dict[str, Any]:
    """Views of a batch's fields, shaped to broadcast over so many more axes."""
    return {name: value[(..., *[None] * axes)] for name, value in values.items()}


def every_case(batch: "Batch", byte: int) -> Array:
    return np.full((len(batch), 1), byte, np.uint8)
