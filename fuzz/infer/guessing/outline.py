"""A skeleton with names, and with all that the samples hold in each of its places."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, count
from typing import Any, NamedTuple

import numpy as np

from ...core.alphabet import Symbol
from ...core.arrays import Array
from .samples import INTEGER, INTEGERS
from .search import Fit
from .skeleton import UNSTATED, Fields, LineBlock, Read, Size, Spacing

_MOVES = set("UDLRNSEWFB<>^vudlrnsew")


class Column(NamedTuple):
    """Each value that one field takes, as integers or else as words, and the case that it is in."""

    seen: Array
    case: Array

    @property
    def numeric(self) -> bool:
        return bool(self.seen.dtype != object)


class Spot(NamedTuple):
    """Fields that are a point. Its columns are counted from 0, and go by layer, row and column."""

    columns: Sequence[Column]
    base: int
    col_first: bool


@dataclass(frozen=True)
class Listing:
    """One line; or, with a count, a list of lines."""

    fields: Mapping[str, Column | Spot]
    name: str = ""
    count: str = ""
    unstated: bool = False


@dataclass(frozen=True)
class SeenTable:
    """A row, a grid or a stack. Each case has its lines of cells, and its length along each axis."""

    name: str
    sizes: Sequence[str | int]
    spacing: Spacing
    lines: Sequence[Sequence[Sequence[Symbol]]]
    lengths: Array
    gap: bool = False

    @cached_property
    def tallies(self) -> list[Counter[Symbol]]:
        return [Counter(chain.from_iterable(lines)) for lines in self.lines]

    @cached_property
    def tally(self) -> Counter[Symbol]:
        total: Counter[Symbol] = Counter()
        for each in self.tallies:
            total.update(each)
        return total

    def under(self, spot: Spot) -> set[Symbol]:
        """What the point stands on."""
        *layer, row, col = (each.seen for each in spot.columns)
        case = spot.columns[0].case
        line = layer[0] * self.lengths[case, 1] + row if layer else row
        return {self.lines[c][y][x] for c, y, x in set(zip(case.tolist(), line.tolist(), col.tolist(), strict=True))}


# None is a blank line.
Entry = Listing | SeenTable | None


@dataclass(frozen=True)
class Outline:
    entries: Sequence[Entry]
    # The Format's keywords for how cases follow one another.
    framing: Mapping[str, Any]
    # For each field that is a size, its value in each case.
    sizes: Mapping[str, Array]
    # Each case's sample, by number.
    sample_numbers: Array
    # The sides of a board that only points lie on.
    frame: Sequence[str] = ()

    @property
    def most_cases(self) -> int:
        return int(np.bincount(self.sample_numbers).max())

    @property
    def listings(self) -> list[Listing]:
        return [entry for entry in self.entries if isinstance(entry, Listing)]

    @property
    def tables(self) -> list[SeenTable]:
        return [entry for entry in self.entries if isinstance(entry, SeenTable)]

    @property
    def board(self) -> SeenTable | None:
        return next((table for table in self.tables if len(table.sizes) > 1), None)

    @property
    def columns(self) -> dict[str, Column]:
        fields = (pair for listing in self.listings for pair in listing.fields.items())
        return {name: each for name, each in fields if isinstance(each, Column)}


@dataclass
class Names:
    taken: set[str] = field(default_factory=set)

    def new(self, *wishes: str) -> str:
        numbered = (f"{wishes[0]}{number}" for number in count(2))
        self.taken.add(name := next(each for each in chain(wishes, numbered) if each not in self.taken))
        return name


def outline_of(fit: Fit) -> Outline:
    """With no points. Fields that size nothing are called by their places, until it is known what they are."""
    return _Outliner(fit).outline()


class _Outliner:
    def __init__(self, fit: Fit) -> None:
        self.skeleton, self.cases, self.names = fit.skeleton, fit.cases, Names()
        self.everyone = np.arange(len(fit.cases))
        self.field_names: dict[int, str] = {}
        self.sizes: dict[str, Array] = {}
        self.has_board = any(len(block.sizes) > 1 and not block.is_list for block in fit.skeleton.blocks)
        # The board gets the usual names, wherever it stands.
        for block in sorted(fit.skeleton.blocks, key=lambda block: block.is_list or len(block.sizes) == 1):
            for size, wishes in zip(block.sizes, self._wishes(block), strict=True):
                if size.field is not None and size.field not in self.field_names:
                    name = self.field_names[size.field] = self.names.new(*wishes)
                    self.sizes[name] = np.array([case.values[size.field] for case in fit.cases])

    def outline(self) -> Outline:
        entries, place, framing = list[Entry](), 0, self.skeleton.framing
        for index, piece in enumerate(self.skeleton.pieces):
            lines = [case.lines(index) for case in self.cases]
            if index and any(lines) and all(each[0].after_blank for each in lines if each):
                entries.append(None)
            if isinstance(piece, Fields):
                places, place = range(place, place + piece.words), place + piece.words
                columns = (_column([str(case.values[at]) for case in self.cases], self.everyone) for at in places)
                names = [self.field_names.get(at, f"{at}") for at in places]
                entries.append(Listing(dict(zip(names, columns, strict=True))))
            else:
                entries += self._block(index, piece)
        before, between, after = self._blank_lines()
        keywords = {"terminator": framing.terminator} if framing.terminator else {"cases": framing.cases}
        gap = {"gap": True} if between and not (before or after) else {}
        numbers = {sample: number for number, sample in enumerate(dict.fromkeys(case.sample for case in self.cases))}
        entries = [*[None] * before, *entries, *([None] if after and not before else [])]
        return Outline(entries, keywords | gap, self.sizes, np.array([numbers[case.sample] for case in self.cases]))

    def _blank_lines(self) -> tuple[bool, bool, bool]:
        """Whether one always stands after the count of cases, between two cases, and before the terminator."""

        def always(places: Iterator[tuple[Read, int]]) -> bool:
            return {case.sample.lines[at].after_blank for case, at in places} == {True}

        framing, starts = self.skeleton.framing, [(case, case.bounds[0]) for case in self.cases]
        return (
            framing.cases == "count" and always(iter(starts)),
            always((case, at) for case, at in starts if at > framing.body(case.sample).start),
            bool(framing.terminator) and always((case, case.at) for case in self.cases),
        )

    def _wishes(self, block: LineBlock) -> list[str]:
        if block.is_list:
            return ["QKNM" if self.has_board else "KQNM", ""]
        if len(block.sizes) == 1:
            return ["MNP" if self.has_board else "NMP"]
        rows, cols = block.sizes[-2:]
        exact = rows.field != cols.field and rows[1:] == cols[1:] == (1, 0)
        return ["L", *(["RH", "CW"] if exact or rows == cols == UNSTATED else ["NH", "NMW"])][-len(block.sizes) :]

    def _block(self, index: int, block: LineBlock) -> Iterator[Entry]:
        shapes = np.array([case._replace(bounds=case.bounds[: index + 1]).shape(block) for case in self.cases])
        lengths = np.array([[size.of(case.values) for size in block.sizes] for case in self.cases])
        sizes, unstated = list[str | int](), dict[str, Column]()
        for axis, (size, wishes) in enumerate(zip(block.sizes, self._wishes(block), strict=True)):
            if size == UNSTATED:
                lengths[:, axis] = shapes[:, int(axis == len(block.sizes) - 1)]
                sizes.append(name := self.names.new(*wishes))
                self.sizes[name], unstated[name] = lengths[:, axis], Column(lengths[:, axis], self.everyone)
            else:
                sizes.append(self._formula(size))
        if unstated:
            yield Listing(unstated, unstated=True)
        texts = [case.lines(index) for case in self.cases]
        if block.is_list:
            tokens, width = [token for lines in texts for line in lines for token in line.text.split()], lengths[0, 1]
            case = self.everyone.repeat(shapes[:, 0])
            fields = {f"{index}.{at}": _column(tokens[at::width], case) for at in range(width)}
            yield Listing(fields, self.names.new("items"), str(sizes[0]))
            return
        pairs = list(zip(texts, lengths.tolist(), strict=True))
        cells = [[_cells(line.text, block.spacing, each[-1]) for line in lines] or [""] for lines, each in pairs]
        gaps = {line.after_blank for lines, each in pairs if len(each) == 3 for line in lines[each[1] :: each[1]]}
        moves = len(sizes) == 1 and all(set(lines[0]) <= _MOVES for lines in cells)
        name = self.names.new("grid" if len(sizes) > 1 else "moves" if moves else "row")
        yield SeenTable(name, sizes, block.spacing, cells, lengths, gaps == {True})

    def _formula(self, size: Size) -> str | int:
        if size.field is None:
            return size.plus
        return (
            (f"{size.times}*" if size.times > 1 else "")
            + self.field_names[size.field]
            + (f"{size.plus:+}" if size.plus else "")
        )


def _column(tokens: Sequence[str], case: Array) -> Column:
    return Column(np.array(tokens, np.int64 if INTEGERS.fullmatch(" ".join(tokens)) or not tokens else object), case)


def _cells(text: str, spacing: Spacing, width: int) -> Sequence[Symbol]:
    if spacing is not Spacing.SPACED:
        return text.ljust(width) if spacing is Spacing.HOLLOW else text.strip()
    tokens = text.split()
    symbols = {token: int(token) if INTEGER.fullmatch(token) else token for token in set(tokens)}
    return list(map(symbols.__getitem__, tokens))
