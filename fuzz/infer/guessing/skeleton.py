"""The lines of a layout and which numbers count them, with nothing yet about what they may hold."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property, partial
from itertools import takewhile
from math import inf, prod
from typing import NamedTuple

from . import ragged
from .samples import INTEGER, Sample, SampleLine

MOST_FIELDS = 10
Values = tuple[int | str, ...]


class Size(NamedTuple):
    """`times` the field at this place in a case, `plus` so many. With no field it is a constant, or not stated."""

    field: int | None
    times: int = 1
    plus: int = 0

    def of(self, values: Values) -> int:
        if self.field is None:
            return self.plus
        return self.times * value + self.plus if isinstance(value := values[self.field], int) else -1


UNSTATED = Size(None)


class Spacing(Enum):
    PACKED = auto()
    SPACED = auto()
    # Characters, of which one is the space.
    HOLLOW = auto()
    # Of a list whose lines differ in length. Its second size is the number of fields, up to any count or kind.
    WORDS = auto()
    COUNTED = auto()
    KINDS = auto()


RAGGED = (Spacing.WORDS, Spacing.COUNTED, Spacing.KINDS)


class Fields(NamedTuple):
    """One line of so many numbers or words."""

    words: int


class LineBlock(NamedTuple):
    """A row, a grid or a stack of layers, by the number of its sizes."""

    sizes: tuple[Size, ...]
    spacing: Spacing

    @property
    def is_list(self) -> bool:
        rows, *rest = self.sizes
        fixed = [size.field is None and size != UNSTATED for size in (rows, *rest)]
        return (fixed == [False, True] and self.spacing is Spacing.SPACED) or self.spacing in RAGGED


Piece = Fields | LineBlock


class Framing(NamedTuple):
    cases: str
    terminator: str = ""

    def body(self, sample: Sample) -> range:
        """The places of the lines that hold cases."""
        return range(self.cases == "count", len(sample.lines) - bool(self.terminator))


class Read(NamedTuple):
    """One case, as far as it has been read. Piece i lies between `bounds[i]` and `bounds[i + 1]`."""

    sample: Sample
    end: int
    bounds: tuple[int, ...]
    values: Values = ()

    @property
    def at(self) -> int:
        return self.bounds[-1]

    def lines(self, piece: int) -> Sequence[SampleLine]:
        return self.sample.lines[self.bounds[piece] : self.bounds[piece + 1]]

    def then(self, piece: Piece) -> "Read | None":
        if isinstance(piece, Fields):
            values = fields_of(self.sample.lines[self.at]) if self.at < self.end else ()
            fits = len(values) == piece.words
            return self._replace(bounds=(*self.bounds, self.at + 1), values=self.values + values) if fits else None
        height, width = self.shape(piece)
        if height < 0 or self.at + height > self.end or self._matching(piece.spacing, height, width) < height:
            return None
        return self._replace(bounds=(*self.bounds, self.at + height))

    def shape(self, block: LineBlock) -> tuple[int, int]:
        """Its lines, or -1 if there can be no such block; and their width."""
        *heights, width = (size.of(self.values) for size in block.sizes)
        ahead = self.sample.lines
        if block.sizes[-1] == UNSTATED and self.at < self.end:
            width = (ahead[self.at].width if block.spacing is Spacing.SPACED else ahead[self.at].length) or -1
        if block.sizes[0] == UNSTATED and heights:
            heights = [next((at for at in range(self.at + 1, self.end) if ahead[at].after_blank), self.end) - self.at]
        if not heights and not width and block.sizes[0] != UNSTATED:
            return 0, 0
        may_be_empty = block.is_list and block.sizes[0] != UNSTATED
        return prod(heights) if width > 0 and min([*heights, 1]) >= 1 - may_be_empty else -1, width

    def defeat(self, piece: Piece) -> tuple[int, str]:
        """The place of the line at which the piece does not fit, and why."""
        height, width = self.shape(piece) if isinstance(piece, LineBlock) else (1, piece.words)
        spacing = piece.spacing if isinstance(piece, LineBlock) else Spacing.SPACED
        fitting = self._matching(spacing, height, width) if isinstance(piece, LineBlock) else 0
        if height < 0:
            return self.at - 1, "these numbers cannot be sizes, as those of the first case are"
        if (place := self.at + fitting) >= self.end:
            return len(
                self.sample.lines
            ), f"the cases end after {self.end - self.at} of the {height} lines that are due"
        if spacing in RAGGED:
            return place, "this line is of another kind"
        line = self.sample.lines[place]
        found, unit = (line.words, "values") if spacing is Spacing.SPACED else (len(line.text), "characters")
        return place, f"expected {width} {unit}, found {found}" if found != width else "this line is of another kind"

    def _matching(self, spacing: Spacing, height: int, width: int) -> int:
        """How many of the next lines have this width."""
        sample, at = self.sample, self.at
        if at >= self.end or height <= 0:
            return 0
        if spacing in RAGGED:
            ahead = (sample.lines[place] for place in range(at, min(at + height, self.end)))
            if spacing is Spacing.KINDS:
                return ragged.of_known_kinds(ahead)
            fits = ragged.is_word if spacing is Spacing.WORDS else partial(ragged.is_counted, leading=width - 1)
            return len(list(takewhile(fits, ahead)))
        if spacing is Spacing.HOLLOW:
            lengths = [len(line.text) for line in sample.lines[at : at + height]]
            return height * (max(lengths) == width)
        if spacing is Spacing.PACKED:
            return sample.equally_long[at] * (sample.lines[at].length == width)
        return sample.equally_wide[at] * (sample.lines[at].width == width)


@dataclass(frozen=True)
class Skeleton:
    framing: Framing
    pieces: tuple[Piece, ...] = ()

    @cached_property
    def blocks(self) -> list[LineBlock]:
        return [piece for piece in self.pieces if isinstance(piece, LineBlock)]

    @cached_property
    def size_fields(self) -> set[int]:
        return {size.field for block in self.blocks for size in block.sizes if size.field is not None}

    def start(self, sample: Sample) -> Read:
        body = self.framing.body(sample)
        return Read(sample, body.stop, (body.start,))

    def cases(self, sample: Sample, most: float = inf) -> list[Read] | tuple[int, str]:
        """Up to so many; or the place of the line that defeats it, and why."""
        read, cases = self.start(sample), list[Read]()
        promised = int(sample.lines[0].text) if self.framing.cases == "count" else int(self.framing.cases == "one")
        while len(cases) < promised if promised else read.at < read.end:
            for piece in self.pieces:
                if (longer := read.then(piece)) is None:
                    return read.defeat(piece)
                read = longer
            cases.append(read)
            if len(cases) >= most:
                return cases
            read = Read(sample, read.end, (read.at,))
        return cases if read.at == read.end else (read.at, "this line is left over")


def fields_of(line: SampleLine) -> Values:
    """Nothing, unless each token is a number or a word."""
    tokens = line.text.split() if line.words <= MOST_FIELDS else []
    if not all(map(ragged.is_value, tokens)):
        return ()
    return tuple(int(token) if INTEGER.fullmatch(token) else token for token in tokens)
