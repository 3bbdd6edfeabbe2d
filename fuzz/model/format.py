"""The declaration of a problem's input and output, from which everything generic derives."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from numbers import Real
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .errors import ProblemError

Array = NDArray[Any]
Symbol = str | int

DEFAULT_MAX_CASES = 100
MAX_BOARD_CELLS = 4_000_000
MAX_NUMBER = 10**18
# Alphabets up to this size are treated as symbols with meanings, larger ones as quantities.
SMALL_ALPHABET = 10


class Marker(NamedTuple):
    """A symbol that must occur between `low` and `high` times."""

    code: int
    low: int
    high: int


@dataclass(frozen=True, kw_only=True, eq=False)
class Format:
    """What a legal file looks like. See docs/problem-files.md for each field.

    In arrays a cell is a *code*: a character's index in `cells`, or the number itself.
    """

    header: Mapping[str, tuple[int, int]]
    rows: str | int
    cols: str | int
    cells: str | range
    counts: Mapping[Any, int | tuple[int, int | None]] = field(default_factory=dict)
    spaced: bool = False
    cases: Literal["one", "count", "terminator", "eof"] = "one"
    terminator: str = ""
    max_cases: int | None = None
    words: Mapping[Any, str] = field(default_factory=dict)
    output: str = "{answer}"

    def __post_init__(self) -> None:
        if self.terminator and self.cases == "one":
            object.__setattr__(self, "cases", "terminator")
        if isinstance(self.cells, range):
            object.__setattr__(self, "spaced", True)
        mistake = self._type_mistake() or self._shape_mistake() or self._cell_mistake() or self._file_mistake()
        if mistake:
            raise ProblemError(f"Format: {mistake}")

    def _type_mistake(self) -> str | None:
        for name, kinds, wanted in (
            ("header", Mapping, "a dict from names to (low, high)"),
            ("rows", str | int, "a header field's name, or a number"),
            ("cols", str | int, "a header field's name, or a number"),
            ("counts", Mapping, "a dict from symbols to counts"),
            ("max_cases", Real | None, "a number"),
            ("words", Mapping, "a dict from answers to their text"),
            ("output", str, "a string"),
        ):
            if not isinstance(getattr(self, name), kinds):
                return f"{name} must be {wanted}, not {getattr(self, name)!r}"
        if not all(isinstance(word, str) for word in self.words.values()):
            return f"each of the words must be a string, not {self.words!r}"
        return None

    def _shape_mistake(self) -> str | None:
        for name, bounds in self.header.items():
            if not (_is_pair(bounds) and -MAX_NUMBER <= bounds[0] <= bounds[1] <= MAX_NUMBER):
                return f"header field {name} needs (low, high) within ±10^18, not {bounds!r}"
        for axis, side in (("rows", self.rows), ("cols", self.cols)):
            if not isinstance(side, int) and side not in self.header:
                return f"{axis}={side!r} is not a header field ({', '.join(self.header)})"
            if self._bounds(side)[0] < 1:
                return f"{axis} must be at least 1"
        if self.largest_board > MAX_BOARD_CELLS:
            return f"boards of {self.largest_board:,} cells are past the limit of {MAX_BOARD_CELLS:,}"
        return None

    def _cell_mistake(self) -> str | None:
        cells = self.cells
        if isinstance(cells, range):
            if cells.step != 1 or not cells or max(-cells[0], cells[-1]) > MAX_NUMBER:
                return "cells needs a range with step 1, not empty, within ±10^18"
            if self.counts and len(cells) > 256:
                return "counts needs a range of at most 256 values"
        elif not isinstance(cells, str) or not cells or not all("!" <= char <= "~" for char in cells):
            return "cells needs a range, or a string of visible ASCII characters"
        elif len(set(cells)) < len(cells):
            return f"cells={cells!r} repeats a character"
        for symbol, count in self.counts.items():
            if self.code(symbol) is None:
                return f"counts names {symbol!r}, which is not in cells"
            low, high = count if isinstance(count, tuple) and len(count) == 2 else (count, count)
            bounds = (low, low if high is None else high)
            if not (_is_pair(bounds) and 0 <= bounds[0] <= bounds[1]):
                return f"the count of {symbol!r} needs a number or (low, high), not {count!r}"
        if len(self.counts) == len(cells):
            return "at least one symbol must be free of counts"
        if self.fewest_cells > self.largest_board:
            return "no board is large enough for the counted symbols"
        return None

    def _file_mistake(self) -> str | None:
        if self.cases not in ("one", "count", "terminator", "eof"):
            return f'cases is "one", "count", "terminator" or "eof", not {self.cases!r}'
        if (self.cases == "terminator") != bool(isinstance(self.terminator, str) and self.terminator):
            return 'cases="terminator" goes with the text of the last line, such as terminator="0 0"'
        ending = self.terminator.split()
        if len(ending) == len(self.header) > 0 and all(
            token.lstrip("-").isdigit() and low <= int(token) <= high
            for token, (low, high) in zip(ending, self.header.values(), strict=True)
        ):
            return f"the terminator {self.terminator!r} is also a legal header"
        if self.max_cases is not None and self.max_cases < 1:
            return "max_cases must be at least 1"
        if "{answer}" not in self.output:
            return "output must hold {answer}"
        return None

    def _bounds(self, side: str | int) -> tuple[int, int]:
        return (side, side) if isinstance(side, int) else self.header[side]

    @property
    def row_bounds(self) -> tuple[int, int]:
        return self._bounds(self.rows)

    @property
    def col_bounds(self) -> tuple[int, int]:
        return self._bounds(self.cols)

    @property
    def square(self) -> bool:
        return self.rows == self.cols

    @property
    def largest_board(self) -> int:
        return self.row_bounds[1] * self.col_bounds[1]

    @cached_property
    def fewest_cells(self) -> int:
        return sum(marker.low for marker in self.markers)

    @cached_property
    def extras(self) -> dict[str, tuple[int, int]]:
        """The header fields that are not sizes."""
        return {name: bounds for name, bounds in self.header.items() if name not in (self.rows, self.cols)}

    @cached_property
    def codes(self) -> range:
        return self.cells if isinstance(self.cells, range) else range(len(self.cells))

    @cached_property
    def dtype(self) -> type[np.integer[Any]]:
        return np.uint8 if self.codes[0] >= 0 and self.codes[-1] <= 255 else np.int64

    @cached_property
    def markers(self) -> tuple[Marker, ...]:
        markers = []
        for symbol, count in self.counts.items():
            low, high = count if isinstance(count, tuple) else (count, count)
            markers.append(Marker(self.code(symbol) or 0, low, self.largest_board if high is None else high))
        return tuple(markers)

    @cached_property
    def terrain(self) -> Sequence[int]:
        """The codes that may occur any number of times."""
        counted = {marker.code for marker in self.markers}
        return [code for code in self.codes if code not in counted] if counted else self.codes

    @cached_property
    def plain(self) -> int:
        """The simplest cell, toward which shrinking moves: the first character, or the number nearest 0."""
        if self.markers:
            return min(self.terrain, key=abs)
        return simplest(self.codes[0], self.codes[-1])

    @cached_property
    def flag_words(self) -> dict[str, str]:
        """The words for False and True, under "0" and "1"."""
        return {str(int(key)): word for key, word in self.words.items() if isinstance(key, bool)}

    def terrain_codes(self, indices: Array) -> Array:
        if self.markers:
            return np.array(self.terrain, self.dtype)[indices]
        return (indices.astype(np.int64) + self.codes[0]).astype(self.dtype)

    def code(self, symbol: Symbol) -> int | None:
        if isinstance(self.cells, range):
            return int(symbol) if isinstance(symbol, int | np.integer) and int(symbol) in self.cells else None
        known = isinstance(symbol, str) and len(symbol) == 1 and symbol in self.cells
        return self.cells.index(str(symbol)) if known else None

    def symbol(self, code: int) -> Symbol:
        return int(code) if isinstance(self.cells, range) else self.cells[code]

    def fits(self, rows: Any, cols: Any) -> Any:
        """Whether a board may have this shape. Takes numbers or arrays."""
        (low_rows, high_rows), (low_cols, high_cols) = self.row_bounds, self.col_bounds
        within = (rows >= low_rows) & (rows <= high_rows) & (cols >= low_cols) & (cols <= high_cols)
        return within & (rows * cols >= self.fewest_cells) & ((rows == cols) | (not self.square))

    def cases_per_file(self, max_cases: int | None = None) -> int:
        """The most cases in a legal file. The user's `max_cases` can lower the statement's bound but never raise it."""
        if self.cases == "one":
            return 1
        if self.max_cases is None:
            return max_cases or DEFAULT_MAX_CASES
        return min(self.max_cases, max_cases or self.max_cases)


def simplest(low: int, high: int) -> int:
    """The value nearest zero in a range."""
    return min(max(0, low), high)


def _is_pair(bounds: object) -> bool:
    return isinstance(bounds, tuple | list) and len(bounds) == 2 and all(isinstance(n, int) for n in bounds)
