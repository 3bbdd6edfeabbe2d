"""Judge text to batches. Forgiving about whitespace, exact about everything else."""

import io
import re
import sys
import unicodedata
from collections.abc import Callable, Iterator
from itertools import zip_longest
from pathlib import Path

import numpy as np

from .batch import BATCH_CELLS, Batch
from .errors import GridfuzzError, InputError
from .format import Array, Format
from .writing import ending, opening, render_cases

MAX_INPUT_BYTES = 64 * 2**20
MAX_HELD_CASES = 200_000
STDIN = "<stdin>"
# What ends a file that was typed, or joined by `copy`, on Windows.
CTRL_Z = "\x1a"
_CHARACTER_NAMES = {"\ufeff": "a byte-order mark", "\xa0": "a non-breaking space", CTRL_Z: "a Ctrl-Z"}
_NUMBER = re.compile(r"[-+]?[0-9]{1,30}")


def read_bytes(path: Path | None) -> bytes:
    """A file, or standard input for None, refused if it is too large."""
    try:
        if path is None:
            data = sys.stdin.buffer.read(MAX_INPUT_BYTES + 1)
        else:
            with path.open("rb") as file:
                data = file.read(MAX_INPUT_BYTES + 1)
    except OSError as error:
        raise GridfuzzError(f"{path or STDIN}: {error.strerror}") from None
    if len(data) > MAX_INPUT_BYTES:
        raise GridfuzzError(f"{path or STDIN}: larger than the limit of {MAX_INPUT_BYTES >> 20} MB")
    return data


def tidied(answer_file: bytes) -> bytes:
    """A stored answer without what an editor may have added."""
    return " ".join(answer_file.decode("utf-8-sig", "replace").replace(CTRL_Z, " ").split()).encode()


class Reader:
    """Reads one file. Afterwards `notes` holds what was irregular but clear."""

    def __init__(
        self,
        fmt: Format,
        data: bytes,
        name: str,
        legal: Callable[[Batch], Array] | None = None,
    ) -> None:
        self.format, self.data, self.name, self.legal = fmt, data, name, legal
        self.notes: list[str] = []
        self.count = 0
        self.line = 0
        self._terminated = False
        self._first_extra_line = 0
        self._lines = self._nonblank_lines()
        if isinstance(fmt.cells, str):
            self._known = {symbol: code for code, symbol in enumerate(fmt.cells)}
        else:
            self._known = {str(value): value for value in fmt.cells[:1000]}

    def whole(self, limit: int = MAX_HELD_CASES) -> Batch:
        """All the cases at once, each padded to the largest, which is why their number is bounded."""
        batches = []
        for batch in self.batches():
            if self.count > limit:
                raise GridfuzzError(f"{self.name}: more than the {limit:,} cases that this command takes")
            batches.append(batch)
        return Batch.join(batches or [Batch.of(self.format, [])])

    def batches(self) -> Iterator[Batch]:
        """The cases in batches of bounded size."""
        headers: list[list[int]] = []
        boards: list[list[list[int]]] = []
        starts: list[int] = []
        for start, header, board in self._cases():
            starts.append(start)
            headers.append(header)
            boards.append(board)
            if len(boards) * max(self.format.largest_board, 200) >= BATCH_CELLS:
                yield self._pack(starts, headers, boards)
                headers, boards, starts = [], [], []
        if boards:
            yield self._pack(starts, headers, boards)

    def validate(self, *, strict: bool = False, max_cases: int | None = None) -> None:
        """Raises unless the file is legal. `max_cases` bounds the cases where the statement does not."""
        body = [render_cases(batch) if strict else b"" for batch in self.batches()]
        self.require_legal_count(max_cases)
        if strict:
            if not self.count:
                raise self._error("the file holds no case")
            if self.format.terminator and not self._terminated:
                raise self._error(f"the terminator {self.format.terminator!r} is missing after this line")
            self._require_exactly(opening(self.format, self.count) + b"".join(body) + ending(self.format))

    def untidiness(self) -> str | None:
        """Where a legal file first differs from what gridfuzz would write, and how."""
        try:
            Reader(self.format, self.data, self.name).validate(strict=True)
        except InputError as error:
            return str(error)
        return None

    def require_legal_count(self, max_cases: int | None = None) -> None:
        if self._first_extra_line:
            raise self._error(self._too_many(), self._first_extra_line)
        if max_cases is not None and self.count > max_cases:
            raise InputError(f"{self.name}: {self.count:,} cases, but --max-cases allows {max_cases:,}")

    def _too_many(self) -> str:
        return f"{self.count:,} cases, but a file may hold at most {self.format.cases_per_file():,}"

    def _nonblank_lines(self) -> Iterator[str]:
        text = io.TextIOWrapper(io.BytesIO(self.data), encoding="utf-8-sig", errors="replace")
        for number, line in enumerate(text, 1):
            if "\0" in line:
                raise self._error("a zero byte: this is not plain text (save it as UTF-8, not UTF-16)", number)
            if stripped := line.replace(CTRL_Z, " ").strip():
                self.line = number
                yield stripped

    def _error(self, cause: str, line: int = 0) -> InputError:
        return InputError(f"{self.name}:{line or self.line or 1}: {cause}")

    def _cases(self) -> Iterator[tuple[int, list[int], list[list[int]]]]:
        fmt = self.format
        promised = self._leading_count() if fmt.cases == "count" else None
        terminator = fmt.terminator.split()
        bound = 1 if fmt.cases == "one" else fmt.max_cases
        for line in self._lines:
            if self._terminated:
                raise self._error(f"text after the terminator {fmt.terminator!r}")
            if line.split() == terminator:
                self._terminated = True
                continue
            if self.count == promised:
                raise self._error(f"text after the {promised} cases that the first line promises")
            if self.count == bound:
                self._first_extra_line = self.line
            self.count += 1
            yield self.line, *self._case(line)
        if not self.line:
            raise self._error("the file is empty")
        if promised is not None and self.count < promised:
            raise self._error(f"the file ends after {self.count} of the {promised} cases that it promises")
        if self._first_extra_line:
            self.notes.append(f"{self.name}: {self._too_many()}")
        if terminator and not self._terminated:
            self.notes.append(f"{self.name}: the terminator {fmt.terminator!r} is missing")

    def _leading_count(self) -> int:
        line = next(self._lines, "0")
        if not _NUMBER.fullmatch(line) or int(line) < 0:
            raise self._error(f"expected the number of cases, found {_quote(line)}")
        return int(line)

    def _case(self, first: str) -> tuple[list[int], list[list[int]]]:
        fmt = self.format
        start = self.line
        header = self._header(first) if fmt.header else {}
        rows, cols = (side if isinstance(side, int) else header[side] for side in (fmt.rows, fmt.cols))
        board = [] if fmt.header else [self._row(first, 1, cols)]
        lines = [] if fmt.header else [start]
        while len(board) < rows:
            line = next(self._lines, None)
            if line is None:
                raise self._error(f"the file ends after {len(board)} of the {rows} rows of case {self.count}")
            board.append(self._row(line, len(board) + 1, cols))
            lines.append(self.line)
        for code, low, high in fmt.markers:
            found = 0
            for number, row in zip(lines, board, strict=True):
                found += row.count(code)
                if found > high:
                    symbol = fmt.symbol(code)
                    raise self._error(f"too many {symbol!r} in case {self.count}: at most {high}", number)
            if found < low:
                raise self._error(f"case {self.count} has {found} {fmt.symbol(code)!r} but needs {low}", start)
        return list(header.values()), board

    def _header(self, line: str) -> dict[str, int]:
        fields, tokens = self.format.header, line.split()
        if len(tokens) != len(fields) or not all(map(_NUMBER.fullmatch, tokens)):
            raise self._error(f"expected the header '{' '.join(fields)}' as numbers, found {_quote(line)}")
        header = dict(zip(fields, map(int, tokens), strict=True))
        for name, (low, high) in fields.items():
            if not low <= header[name] <= high:
                raise self._error(f"{name} is {header[name]}, outside the range {low} to {high}")
        return header

    def _row(self, line: str, number: int, cols: int) -> list[int]:
        tokens = line.split() if self.format.spaced else line
        if len(tokens) != cols:
            raise self._error(f"row {number} has {len(tokens)} cells, expected {cols}: {_quote(line)}")
        try:
            return [self._known[token] for token in tokens]
        except KeyError:
            return [self._cell(token) for token in tokens]

    def _cell(self, token: str) -> int:
        cells = self.format.cells
        if token in self._known:
            return self._known[token]
        if isinstance(cells, str):
            raise self._error(f"unknown symbol {_quote(token)}, expected one of {' '.join(cells)}")
        if not _NUMBER.fullmatch(token) or int(token) not in cells:
            raise self._error(f"unknown symbol {_quote(token)}, expected a number from {cells[0]} to {cells[-1]}")
        return int(token)

    def _pack(self, starts: list[int], headers: list[list[int]], boards: list[list[list[int]]]) -> Batch:
        shape = (len(boards), max(map(len, boards)), max(len(board[0]) for board in boards))
        grid = np.zeros(shape, self.format.dtype)
        for target, board in zip(grid, boards, strict=True):
            target[: len(board), : len(board[0])] = board
        batch = Batch(self.format, np.array(headers, np.int64), grid)
        if self.legal and not (allowed := self.legal(batch)).all():
            raise self._error("the problem's legal() refuses this case", starts[allowed.argmin()])
        return batch

    def _require_exactly(self, exact: bytes) -> None:
        # An unseen character is named first, because it breaks far more programs than a stray space does.
        if unseen := re.search(rb"[^\t\n\r -~][\x80-\xbf]*", self.data):
            line = self.data.count(b"\n", 0, unseen.start()) + 1
            raise self._error(_named(unseen[0].decode(errors="replace")[0]), line)
        pairs = zip_longest(io.BytesIO(self.data), io.BytesIO(exact), fillvalue=b"")
        for number, (found, wanted) in enumerate(pairs, 1):
            if found != wanted:
                raise self._error(_untidiness(found, wanted), number)


def _named(character: str) -> str:
    name = _CHARACTER_NAMES.get(character) or f"the character {unicodedata.name(character, '').lower()}".strip()
    return f"{name} (U+{ord(character):04X})"


def _untidiness(found: bytes, wanted: bytes) -> str:
    if b"\r" in found:
        return "a carriage return (CRLF line ending)"
    if not found.strip():
        return "a blank line"
    if found + b"\n" == wanted:
        return "no newline at the end of the file"
    if found.rstrip() == wanted.rstrip():
        return "trailing whitespace"
    if found.split() == wanted.split():
        return "extra whitespace"
    return f"should be written exactly as {_quote(wanted.decode().strip())}"


def _quote(text: str) -> str:
    return repr(text if len(text) <= 40 else text[:40] + "...")
