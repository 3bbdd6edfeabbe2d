"""Judge text to batches. Forgiving about whitespace, exact about everything else."""

import codecs
import io
import re
import sys
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from itertools import zip_longest
from pathlib import Path

from ..core.alphabet import NUMBER
from ..core.arrays import Array
from ..core.errors import GridfuzzError, InputError
from ..core.source import CTRL_Z, NOT_TEXT, Parsed, Source, quoted
from .batch import BATCH_CELLS, Batch
from .format import Format
from .writing import file_pieces

MAX_INPUT_BYTES = 64 * 2**20
MAX_HELD_CASES = 200_000
# What a case that is being read takes beside its cells, counted in cells.
CASE_OVERHEAD = 200
STDIN = "<stdin>"
ANSWER_SUFFIXES = (".ans", ".out")
_CHARACTER_NAMES = {"\ufeff": "a byte-order mark", "\xa0": "a non-breaking space", CTRL_Z: "a Ctrl-Z"}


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


def input_files(paths: Iterable[Path]) -> list[Path]:
    """A folder stands for the .in files in it and below it."""
    found = []
    for path in paths:
        inside = sorted(each for each in path.rglob("[!.]*.in") if each.is_file()) if path.is_dir() else [path]
        if not inside:
            raise GridfuzzError(f"{path} holds no .in file")
        found += inside
    return found


def tidied(answer_file: bytes, name: object) -> bytes:
    """A stored answer without what a Windows editor adds. Raises InputError."""
    require_text(answer_file, name)
    return answer_file.removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n").replace(CTRL_Z.encode(), b"")


def require_text(data: bytes, name: object) -> None:
    if b"\0" in data:
        line = data.count(b"\n", 0, data.index(b"\0")) + 1
        raise InputError(f"{name}:{line}: {NOT_TEXT}")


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
        self._source = Source(data, name, fmt.terminator)
        self._terminated = False
        # Why the cases, each of them legal, are too many or too much for one file.
        self._excess: InputError | None = None
        self._first_extra_line = 0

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
        waiting, cells = list[Parsed](), 0
        try:
            for case in self._cases():
                waiting.append(case)
                cells += CASE_OVERHEAD + sum(len(rows) * len(rows[0]) for rows in case.rows.values() if rows)
                if cells >= BATCH_CELLS:
                    full, waiting, cells = waiting, [], 0
                    yield self._pack(full)
        except InputError:
            # An earlier case may be illegal too, and the first fault is the one to name.
            self._pack(waiting)
            raise
        if waiting:
            yield self._pack(waiting)

    def validate(self, *, strict: bool = False, max_cases: int | None = None) -> None:
        """Raises unless the file is legal. `max_cases` bounds the cases where the statement does not."""
        batches = [batch for batch in self.batches() if strict]
        self.require_legal_count(max_cases)
        if strict:
            self._require_tidy(batches)

    def untidiness(self, cases: Batch) -> str | None:
        """Where the file, whose cases these are, first differs from what gridfuzz would write, and how."""
        try:
            self.require_legal_count()
            self._require_tidy([cases])
        except InputError as error:
            return str(error)
        return None

    def require_legal_count(self, max_cases: int | None = None) -> None:
        if self._first_extra_line:
            raise self._error(self._too_many(), self._first_extra_line)
        if self._excess:
            raise self._excess
        if max_cases is not None and self.count > max_cases:
            raise InputError(f"{self.name}: {self.count:,} cases, but --max-cases allows {max_cases:,}")

    def _too_many(self) -> str:
        return f"{self.count:,} cases, but a file may hold at most {self.format.cases_per_file():,}"

    def _error(self, cause: str, line: int = 0) -> InputError:
        return self._source.error(cause, line)

    def _cases(self) -> Iterator[Parsed]:
        fmt, source, layout = self.format, self._source, self.format.layout
        promised = self._leading_count() if fmt.cases == "count" else None
        bound, sums = 1 if fmt.cases == "one" else fmt.max_cases, [0] * len(layout.totals)
        spaces_count = layout.written[0].has_spaces
        while (line := source.peek(spaces_count and not self._terminated and self.count != promised)) is not None:
            if self._terminated:
                raise self._error(f"text after the terminator {fmt.terminator!r}", source.next_line)
            if source.is_terminator(line):
                self._terminated = bool(source.take())
                continue
            if self.count == promised:
                raise self._error(f"text after the {promised} cases that the first line promises", source.next_line)
            case = Parsed(source.next_line, self.count + 1)
            if self.count == bound:
                self._first_extra_line = case.line
            self.count = source.case = case.number
            for part in layout.parts:
                part.read(source, case, layout)
            for index, (each, most) in enumerate(layout.totals):
                sums[index] += int(each(case.values))
                if sums[index] > most({}) and not self._excess:
                    cause = f"with this case {each} adds up to {sums[index]:,}, but a file may hold {most({}):,}"
                    self._excess = self._error(cause, case.line)
            yield case
        if not source.line:
            raise self._error("the file is empty")
        if promised is not None and self.count < promised:
            raise self._error(f"the file ends after {self.count} of the {promised} cases that it promises")
        if self._first_extra_line:
            self.notes.append(f"{self.name}: {self._too_many()}")
        if self._excess:
            self.notes.append(str(self._excess))
        if fmt.terminator and not self._terminated:
            self.notes.append(f"{self.name}: the terminator {fmt.terminator!r} is missing")

    def _leading_count(self) -> int:
        line = self._source.take() or "0"
        if not NUMBER.fullmatch(line) or int(line) < 0:
            raise self._error(f"expected the number of cases, found {quoted(line)}")
        return int(line)

    def _pack(self, cases: list[Parsed]) -> Batch:
        """Holds them to the rules that span lines."""
        layout, start = self.format.layout, 0
        tables = range(len(layout.tables))
        listed = [([c.values[name] for name in layout.columns], [c.rows.get(t, []) for t in tables]) for c in cases]
        batch = Batch.packed(self.format, listed)
        for piece in batch.pieces if cases else ():
            if broken := [(int(each.cases.argmax()), each) for each in piece.breaches() if each.cases.any()]:
                index, breach = min(broken, key=lambda pair: pair[0])
                line, cause = breach.explain(index, cases[start + index])
                raise self._error(cause, line)
            start += len(piece)
        if self.legal and not (allowed := self.legal(batch)).all():
            raise self._error("the problem's legal() refuses this case", cases[allowed.argmin()].line)
        return batch

    def _require_tidy(self, batches: list[Batch]) -> None:
        if not self.count:
            raise self._error("the file holds no case")
        if self.format.terminator and not self._terminated:
            raise self._error(f"the terminator {self.format.terminator!r} is missing after this line")
        if (exact := b"".join(file_pieces(self.format, self.count, batches))) != self.data:
            self._require_exactly(exact)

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
    if wanted == b"\n" and (found.strip() or not found):
        return "a blank line is missing"
    if not found.strip() and wanted != b"\n":
        return "a blank line"
    if found + b"\n" == wanted:
        return "no newline at the end of the file"
    if found.rstrip() == wanted.rstrip():
        return "trailing whitespace" if len(found) > len(wanted) else "the spaces that end this row are missing"
    if found.split() == wanted.split():
        return "extra whitespace"
    return f"should be written exactly as {quoted(wanted.decode().strip())}"
