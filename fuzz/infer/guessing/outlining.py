"""From a skeleton that fits to its outline: what each of its tokens is, and what it is called."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import cast

import numpy as np

from ...core.alphabet import MOST_DECIMALS, Alphabet, Symbol
from ...core.arrays import Array
from . import ragged
from .outline import Column, Entry, Listing, Names, Outline, SeenSeries, SeenTable
from .pieces import ONE_LINE
from .samples import INTEGER, INTEGERS, REAL, SampleLine
from .search import Fit
from .skeleton import UNSTATED, Fields, LineBlock, Read, Size, Spacing

# Of a field with a few words that recur.
MOST_WORDS, LONGEST_WORD = 16, 30
_MOVES = set("UDLRNSEWFB<>^vudlrnsew")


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
                texts = [[each[0].text.split()[at] for each in lines] for at in range(piece.words)]
                columns = (_field(tokens, self.everyone, piece.words == 1) for tokens in texts)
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
            return ["QKNM" if self.has_board or block.spacing is Spacing.KINDS else "KQNM", ""]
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
            lines, case = list(chain.from_iterable(texts)), self.everyone.repeat(shapes[:, 0])
            yield from self._list(index, block, lines, case, str(sizes[0]))
            return
        pairs = list(zip(texts, lengths.tolist(), strict=True))
        cells = [[_cells(line.text, block.spacing, each[-1]) for line in lines] or [""] for lines, each in pairs]
        decimals = _decimals({each for lines in cells for line in lines for each in map(str, line)}) * (
            block.spacing is Spacing.SPACED
        )
        cells = (
            [[[_in_units(str(each), decimals) for each in line] for line in lines] for lines in cells]
            if decimals
            else cells
        )
        gaps = {line.after_blank for lines, each in pairs if len(each) == 3 for line in lines[each[1] :: each[1]]}
        moves = len(sizes) == 1 and all(set(lines[0]) <= _MOVES for lines in cells)
        name = self.names.new("grid" if len(sizes) > 1 else "moves" if moves else "row")
        yield SeenTable(name, sizes, block.spacing, cells, lengths, gaps == {True}, decimals)

    def _list(
        self, index: int, block: LineBlock, lines: Sequence[SampleLine], case: Array, count: str
    ) -> Iterator[Listing]:
        width, rows = block.sizes[1].plus, [line.text.split() for line in lines]
        if block.spacing is Spacing.KINDS or (block.spacing is Spacing.SPACED and self._are_queries(rows)):
            name, firsts = self.names.new("queries"), np.array([row[0] for row in rows], object)
            for number, word in enumerate(sorted(set(firsts.tolist()))):
                own, kind = [row[1:] for row in rows if row[0] == word], int(word) if INTEGER.fullmatch(word) else word
                columns = (_field(tokens, case[firsts == word], True) for tokens in zip(*own, strict=True))
                fields = {f"{index}.{number}.{at}": each for at, each in enumerate(columns)}
                yield Listing(fields, f"{name} {word}", count, kind=kind)
            return
        fields = {f"{index}.{at}": _field([row[at] for row in rows], case, True) for at in range(width)}
        if block.spacing is Spacing.COUNTED:
            lengths = cast(Column, fields[last := f"{index}.{width - 1}"])
            values = _column([token for row in rows for token in row[width:]], case.repeat(lengths.seen))
            fields[last] = SeenSeries(lengths, values, is_word=False)
        yield Listing(fields) if block.sizes[0] == ONE_LINE else Listing(fields, self.names.new("items"), count)

    def _are_queries(self, rows: Sequence[Sequence[str]]) -> bool:
        """Of lines that are all as wide. Numbers for kinds must recur, since those lines may be anything."""
        kinds = {row[0] for row in rows}
        if self.has_board or not 1 < len(kinds) <= ragged.MOST_KINDS or len(rows[0]) < 2:
            return False
        if not any(map(INTEGER.fullmatch, kinds)):
            return not are_free([row[0] for row in rows], alone=True) and all(map(ragged.WORD.fullmatch, kinds))
        few = {"1", "2"} <= kinds <= {"1", "2", "3"} or (kinds == {"0", "1"})
        after_data = len(self.skeleton.blocks) > 1 and self.skeleton.blocks[0] != self.skeleton.blocks[-1]
        return few and after_data and len(rows) >= 2 * len(kinds) - (len(rows[0]) > 2)

    def _formula(self, size: Size) -> str | int:
        if size.field is None:
            return size.plus
        return (
            (f"{size.times}*" if size.times > 1 else "")
            + self.field_names[size.field]
            + (f"{size.plus:+}" if size.plus else "")
        )


def _field(tokens: Sequence[str], case: Array, alone: bool) -> Column | SeenSeries:
    """A word that is not `alone` on its line, or in a list, is likelier a keyword."""
    if (column := _column(tokens, case)).numeric or not are_free(tokens, alone):
        return column
    return SeenSeries(Column(np.array(list(map(len, tokens))), case), column, is_word=True)


def are_free(words: Sequence[str], alone: bool) -> bool:
    distinct = set(words)
    # A time or a chess square is no word, and random letters would make an illegal one.
    others, lengths = [word for word in distinct if not ragged.WORD.fullmatch(word)], set(map(len, distinct))
    if all(map(ragged.COMMANDS.fullmatch, distinct)) or (
        others and not (lengths - {max(lengths)} and all(map(ragged.NAME.fullmatch, others)))
    ):
        return False
    many = len(distinct) > MOST_WORDS or max(map(len, distinct)) > LONGEST_WORD
    return many or (len(words) < 1.5 * len(distinct) and (alone or len(distinct) > 1))


def _column(tokens: Sequence[str], case: Array) -> Column:
    if INTEGERS.fullmatch(" ".join(tokens)) or not tokens:
        return Column(np.array(tokens, np.int64), case)
    if decimals := _decimals(set(tokens)):
        return Column(np.array([_in_units(token, decimals) for token in tokens], np.int64), case, decimals)
    return Column(np.array(tokens, object), case)


def _decimals(tokens: set[str]) -> int:
    """The most that one has, if all are numbers that a Format can hold so."""
    if not all(INTEGER.fullmatch(token) or REAL.fullmatch(token) for token in tokens):
        return 0
    before, after = (
        max((len(token.lstrip("-").partition(".")[side]) for token in tokens), default=0) for side in (0, 2)
    )
    return after * (before + after <= MOST_DECIMALS + 1)


def _in_units(token: str, decimals: int) -> int:
    return cast(int, Alphabet(decimals=decimals).number_in(token))


def _cells(text: str, spacing: Spacing, width: int) -> Sequence[Symbol]:
    if spacing is not Spacing.SPACED:
        return text.ljust(width) if spacing is Spacing.HOLLOW else text.strip()
    tokens = text.split()
    symbols = {token: int(token) if INTEGER.fullmatch(token) else token for token in set(tokens)}
    return list(map(symbols.__getitem__, tokens))
