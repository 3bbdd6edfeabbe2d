"""The declaration of a problem's input and output, from which everything generic derives."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from math import inf
from numbers import Real
from typing import Any, Literal

from ..core.errors import FormatError
from ..parts.cells.grids import CellValues, Grid
from ..parts.line import Line
from ..parts.part import Part
from .layout import Layout

DEFAULT_MAX_CASES = 100


@dataclass(frozen=True, kw_only=True, eq=False)
class Format:
    """What a legal file looks like. See docs/problem-files.md for each field."""

    # A line and a grid, in short.
    header: Mapping[str, Any] = field(default_factory=dict)
    rows: Any = None
    cols: Any = None
    cells: CellValues | None = None
    counts: Mapping[Any, Any] = field(default_factory=dict)
    spaced: bool = False

    parts: Sequence[Part] = ()
    where: str = ""
    total: Mapping[str, int] = field(default_factory=dict)
    cases: Literal["one", "count", "terminator", "eof"] = "one"
    terminator: str = ""
    gap: bool = False
    max_cases: int | None = None

    words: Mapping[Any, str] = field(default_factory=dict)
    output: str = "{answer}"
    tolerance: float | None = None
    ignore_case: bool = False

    def __post_init__(self) -> None:
        if self.terminator and self.cases == "one":
            object.__setattr__(self, "cases", "terminator")
        if isinstance(self.cells, range):
            object.__setattr__(self, "spaced", True)
        try:
            if mistake := self._type_mistake() or self._file_mistake() or self._framing_mistake():
                raise FormatError(mistake)
        except FormatError as error:
            error.args = (f"Format: {error}",)
            raise

    @cached_property
    def layout(self) -> Layout:
        parts = list(self.parts)
        if self.cells is not None:
            fields = {name: tuple(each) if isinstance(each, list) else each for name, each in self.header.items()}
            parts = [Line(**fields)] if fields else []
            parts.append(Grid(self.rows, self.cols, self.cells, counts=self.counts, spaced=self.spaced))
        return Layout(parts, self.where, self.total)

    def _type_mistake(self) -> str | None:
        for name, kinds, wanted in (
            ("header", Mapping, "a dict from names to (low, high)"),
            ("counts", Mapping, "a dict from symbols to counts"),
            ("parts", list | tuple, "a list of parts"),
            ("where", str, "a string"),
            ("total", Mapping, "a dict from expressions to numbers"),
            ("max_cases", Real | None, "a number"),
            ("words", Mapping, "a dict from answers to their text"),
            ("output", str, "a string"),
            ("tolerance", Real | None, "a number"),
        ):
            if not isinstance(getattr(self, name), kinds):
                return f"{name} must be {wanted}, not {getattr(self, name)!r}"
        if not all(isinstance(word, str) for word in self.words.values()):
            return f"each of the words must be a string, not {self.words!r}"
        if strange := [part for part in self.parts if not isinstance(part, Part)]:
            return f"each of the parts is a Line, Lines, Row, Grid, Tree or the like, not {strange[0]!r}"
        short = [
            self.header,
            self.counts,
            self.spaced,
            *(each is not None for each in (self.rows, self.cols, self.cells)),
        ]
        if any(short) if self.parts else not all(short[3:]):
            return "give either parts, or header, rows, cols and cells"
        return None

    def _file_mistake(self) -> str | None:
        if self.cases not in ("one", "count", "terminator", "eof"):
            return f'cases is "one", "count", "terminator" or "eof", not {self.cases!r}'
        if (self.cases == "terminator") != bool(isinstance(self.terminator, str) and self.terminator):
            return 'cases="terminator" goes with the text of the last line, such as terminator="0 0"'
        if self.max_cases is not None and self.max_cases < 1:
            return "max_cases must be at least 1"
        if "{answer}" not in self.output:
            return "output must hold {answer}"
        if self.tolerance is not None and not 0 <= self.tolerance < inf:
            return "tolerance must not be negative"
        return None

    def _framing_mistake(self) -> str | None:
        """A reader must be able to tell where each part and each case ends."""
        layout = self.layout
        if not (layout.board or any(not part.may_be_empty for part in layout.written)):
            return "a case must hold at least one line"
        for part, following in zip(layout.parts, [*layout.parts[1:], None], strict=True):
            ended = following.is_break if following else self.cases == "one" or self.gap
            if part.unstated_lines and not ended:
                return f"the unstated {part.unstated_lines} needs a Blank() after its lines, or gap=True, to end them"
        if self.terminator and layout.written[0].could_be(self.terminator, layout):
            return f"the terminator {self.terminator!r} is also a legal header"
        return None

    @cached_property
    def flag_words(self) -> dict[str, str]:
        """The words for False and True, under "0" and "1"."""
        return {str(int(key)): word for key, word in self.words.items() if isinstance(key, bool)}

    def cases_per_file(self, max_cases: int | None = None) -> int:
        """The most cases in a legal file. The user's `max_cases` can lower the statement's bound but never raise it."""
        if self.cases == "one":
            return 1
        if self.max_cases is None:
            return max_cases or DEFAULT_MAX_CASES
        return min(self.max_cases, max_cases or self.max_cases)
