"""A skeleton with names, and with all that the samples hold in each of its places."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain, count, takewhile
from typing import Any, NamedTuple, cast

import numpy as np

from ...core.alphabet import Symbol
from ...core.arrays import Array
from .skeleton import Spacing


class Column(NamedTuple):
    """Each value that one field takes, as integers or else as words, and the case that it is in."""

    seen: Array
    case: Array
    # Real numbers are in units of their last decimal.
    decimals: int = 0

    @property
    def numeric(self) -> bool:
        return bool(self.seen.dtype != object)

    @property
    def whole(self) -> bool:
        return self.numeric and not self.decimals


class SeenSeries(NamedTuple):
    """A field of words of any length; or of a count and its values."""

    lengths: Column
    # The words, or all the values.
    values: Column
    is_word: bool


class EdgeList(NamedTuple):
    """The field that counts the vertices, the first one's number, and the two fields that are an edge."""

    vertices: str
    base: int
    ends: tuple[str, ...]


class Spot(NamedTuple):
    """Fields that are a point. Its columns are counted from 0, and go by layer, row and column."""

    columns: Sequence[Column]
    base: int
    col_first: bool


@dataclass(frozen=True)
class Listing:
    """One line; or, with a count, a list of lines; or those lines of a list that begin with the word `kind`."""

    fields: Mapping[str, Column | Spot | SeenSeries]
    name: str = ""
    count: str = ""
    unstated: bool = False
    kind: Symbol | None = None
    edges: EdgeList | None = None

    @property
    def list_name(self) -> str:
        return self.name.partition(" ")[0]


@dataclass(frozen=True)
class SeenTable:
    """A row, a grid or a stack. Each case has its lines of cells, and its length along each axis."""

    name: str
    sizes: Sequence[str | int]
    spacing: Spacing
    lines: Sequence[Sequence[Sequence[Symbol]]]
    lengths: Array
    gap: bool = False
    decimals: int = 0

    @property
    def numbers(self) -> Column | None:
        """Of a row that holds only numbers."""
        if self.sizes[1:] or not self.tally or not all(isinstance(each, int) for each in self.tally):
            return None
        seen = np.array([each for lines in self.lines for each in lines[0]], np.int64)
        return Column(seen, np.arange(len(self.lines)).repeat(self.lengths[:, 0]), self.decimals)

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
    # Other names for some of its numbers: those that they would have if no graph were seen.
    aliases: Mapping[str, str] = field(default_factory=dict)

    def numbers_before(self, entry: Entry) -> dict[str, Array]:
        """The whole numbers of the single lines up to it, each with its value in each case."""
        before = takewhile(lambda each: each is not entry, self.entries)
        fields = (
            pair for each in before if isinstance(each, Listing) and not each.count for pair in each.fields.items()
        )
        return {name: each.seen for name, each in fields if isinstance(each, Column) and each.whole}

    def renamed(self, names: Mapping[str, str]) -> "Outline":
        """With other names for some of its sizes."""

        def formula(size: Any) -> Any:
            return re.sub(r"[A-Z]\w*", lambda it: names.get(it[0], it[0]), size) if isinstance(size, str) else size

        def changed(entry: Listing | SeenTable) -> Entry:
            if isinstance(entry, SeenTable):
                return replace(entry, sizes=list(map(formula, entry.sizes)))
            edges = entry.edges and entry.edges._replace(vertices=names.get(entry.edges.vertices, entry.edges.vertices))
            fields = {names.get(name, name): each for name, each in entry.fields.items()}
            return replace(entry, fields=fields, count=formula(entry.count), edges=edges)

        return replace(
            self,
            entries=[entry and changed(entry) for entry in self.entries],
            sizes={names.get(name, name): each for name, each in self.sizes.items()},
            aliases={**self.aliases, **{old: new for old, new in names.items() if old.isalpha()}},
        )

    @property
    def decimals(self) -> dict[str, int]:
        """Of each field or table that holds real numbers."""
        fields = (pair for listing in self.listings for pair in listing.fields.items() if not isinstance(pair[1], Spot))
        found = {
            name: (each.values if isinstance(each, SeenSeries) else cast(Column, each)).decimals
            for name, each in fields
        }
        return {name: each for name, each in (found | {it.name: it.decimals for it in self.tables}).items() if each}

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
