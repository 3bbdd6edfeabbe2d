"""Finds the skeletons that fit every sample, the cheapest first."""

import heapq
import re
from collections.abc import Iterator, Sequence
from itertools import count, islice
from math import inf
from typing import NamedTuple

from ...core.errors import InputError
from . import ragged
from .pieces import FIRST_LINES, FREE_FIELD, PLAIN_BLOCK, next_pieces
from .samples import Sample
from .skeleton import RAGGED, Framing, LineBlock, Piece, Read, Skeleton, Spacing, fields_of

# For a grid or a list with a blank line in it.
BROKEN_BLOCK = 5
# A block with one bad line is likelier than a layout that costs this much more.
DAMAGE = 4
ALL_LINES = 10
# Lines that are all as long hold their own count only if they have more values than this.
LONG_LINE = 5
# Skeletons that cost this much more than the best are not worth trying.
MARGIN = 6
# A case may be only a few lines of numbers, such as a board's size and two cells.
MOST_BARE_LINES, NO_BLOCK = 3, 2
MOST_PIECES, MOST_STEPS, MOST_FITS, SEARCHED_SAMPLES = 9, 1000, 20, 8
# Where every sample has so many lines, skeletons are tried on its first cases, and only the best on the rest.
MANY_LINES, FIRST_CASES = 20_000, 200
_TERMINATOR = re.compile(r"(?:(?:0|-1) ?)+|END|end|[#*$]")


class NoLayout(InputError):
    """The message names the line that no layout explains."""


class Fit(NamedTuple):
    cost: float
    skeleton: Skeleton
    cases: Sequence[Read]

    @property
    def likely_cost(self) -> float:
        return self.cost + _free_fields(self.skeleton, self.cases[0])


class _Defeat(NamedTuple):
    # Defeats that explain more go first.
    unexplained: float
    cost: float
    message: str
    # Whether all else fits so well that the line is probably a mistake.
    damage: bool = False


def fits(samples: Sequence[Sample], one_case: bool = False) -> list[Fit]:
    """Raises NoLayout."""
    search = _Search(samples)
    found = sorted(search.run(one_case), key=lambda fit: fit.likely_cost)[:MOST_FITS]
    if search.first_cases < inf:
        found = list(islice(filter(None, map(search.on_the_rest, found)), 1))
    damage = min((each for each in search.defeats if each.damage), key=lambda each: each.cost, default=None)
    if damage and (not found or damage.cost + DAMAGE < found[0].likely_cost):
        raise NoLayout(damage.message)
    if not found:
        raise NoLayout(min(search.defeats).message)
    return found


class _Search:
    """The first cases of a few samples are read side by side. A skeleton that fits those is tried on everything."""

    def __init__(self, samples: Sequence[Sample]) -> None:
        self.samples = samples
        by_length = sorted(samples, key=lambda sample: len(sample.lines))
        self.searched = by_length[:: -(-len(samples) // SEARCHED_SAMPLES)]
        self.first_cases = FIRST_CASES if len(by_length[0].lines) > MANY_LINES else inf
        self.defeats = [_Defeat(inf, inf, samples[0].error(0, "no layout explains the lines from here on"))]

    def run(self, one_case: bool) -> Iterator[Fit]:
        order, best = count(), inf
        waiting = [
            (cost, next(order), skeleton, [skeleton.start(sample) for sample in self.searched])
            for cost, skeleton in islice(self._framings(), 1 if one_case else None)
        ]
        heapq.heapify(waiting)
        for _ in range(MOST_STEPS):
            if not waiting or waiting[0][0] > best + MARGIN:
                return
            cost, _, skeleton, reads = heapq.heappop(waiting)
            may_end = skeleton.blocks or 0 < len(skeleton.pieces) <= MOST_BARE_LINES
            if may_end and (
                fit := self._completed(cost + NO_BLOCK * (not skeleton.blocks), skeleton, reads, self.first_cases)
            ):
                best = min(best, fit.likely_cost)
                yield fit
            for more, piece in next_pieces(skeleton, reads) if len(skeleton.pieces) < MOST_PIECES else ():
                if cost + more > best + MARGIN:
                    continue
                longer, after = Skeleton(skeleton.framing, (*skeleton.pieces, piece)), [r.then(piece) for r in reads]
                if None not in after:
                    more += BROKEN_BLOCK * _is_broken(piece, after[0])
                    heapq.heappush(waiting, (cost + more, next(order), longer, [each for each in after if each]))
                elif isinstance(piece, LineBlock) and more <= PLAIN_BLOCK:
                    self._note_misfit(cost + more, longer, piece, reads, reads[after.index(None)])

    def on_the_rest(self, fit: Fit) -> Fit | None:
        return self._completed(fit.cost, fit.skeleton, fit.cases[:1], inf)

    def _framings(self) -> Iterator[tuple[float, Skeleton]]:
        yield 0, Skeleton(Framing("one"))
        yield 1, Skeleton(Framing("eof"))
        firsts = [fields_of(sample.lines[0]) for sample in self.samples]
        if all(len(first) == 1 and isinstance(first[0], int) and first[0] > 0 for first in firsts):
            yield 1.5 if set(firsts) == {(1,)} else 0.5, Skeleton(Framing("count"))
        last, *others = {" ".join(sample.lines[-1].text.split()) for sample in self.samples}
        if not others and _TERMINATOR.fullmatch(last):
            like_a_header = len(last.split()) == self.samples[0].lines[0].words
            yield -2 if like_a_header else 0.5, Skeleton(Framing("terminator", last))

    def _completed(self, cost: float, skeleton: Skeleton, reads: Sequence[Read], most: float) -> Fit | None:
        framing, cases = skeleton.framing.cases, list[Read]()
        if any(read.at == read.bounds[0] for read in reads):
            return None
        for sample in dict.fromkeys([*self.searched, *self.samples]):
            if isinstance(found := skeleton.cases(sample, most), tuple):
                # A count or a terminator vouches for plain cases, once one of them has been read.
                plain = len(self.samples) == 1 and len(skeleton.pieces) == 2 and bool(skeleton.size_fields)
                vouched = plain and framing in ("count", "terminator") and reads[0].at + 1 < found[0] < reads[0].end
                self._note(cost + _free_fields(skeleton, reads[0]), sample, *found, damage=vouched)
                return None
            cases += found
        if not all(
            _is_ragged(piece, index, cases) for index, piece in enumerate(skeleton.pieces) if _may_be_ragged(piece)
        ):
            return None
        if (
            not skeleton.blocks
            and framing != "one"
            and any(ragged.WORD.fullmatch(str(case.values[0])) for case in cases if isinstance(case.values[0], str))
        ):
            return None
        later = [case for case in cases if case.bounds[0]]
        # Otherwise any grid is so many cases of a few rows.
        parted = (
            skeleton.size_fields
            or not skeleton.blocks
            or (later and all(case.lines(0)[0].after_blank for case in later))
        )
        if framing in ("eof", "terminator") and not (parted and (later or framing == "terminator")):
            return None
        return Fit(cost, skeleton, cases)

    def _note_misfit(
        self, cost: float, skeleton: Skeleton, block: LineBlock, reads: Sequence[Read], read: Read
    ) -> None:
        ends = all(each.at + each.shape(block)[0] == each.end for each in reads)
        damage = ends and _is_nearly_whole(block, read)
        self._note(cost + _free_fields(skeleton, read), read.sample, *read.defeat(block), damage=damage)

    def _note(self, cost: float, sample: Sample, place: int, cause: str, damage: bool) -> None:
        # An odd layout can always get a line further, so the lines are worth only so much.
        unexplained = cost + ALL_LINES * (1 - place / len(sample.lines))
        self.defeats.append(_Defeat(unexplained, cost, sample.error(place, cause), damage))


def _may_be_ragged(piece: Piece) -> bool:
    return isinstance(piece, LineBlock) and piece.spacing in RAGGED


def _is_ragged(block: Piece, index: int, cases: Sequence[Read]) -> bool:
    """Whether its lines, in all the cases, need a list of its kind."""
    lines = [line for case in cases for line in case.lines(index)]
    assert isinstance(block, LineBlock)
    if block.spacing is Spacing.KINDS:
        return ragged.are_queries(lines)
    if block.spacing is Spacing.WORDS:
        return any(not line.width for line in lines)
    values = all(
        line.numeric or all(ragged.is_value(it) or ragged.NAME.fullmatch(it) for it in line.text.split())
        for line in lines
    )
    return values and (len({line.words for line in lines}) > 1 or any(line.words > LONG_LINE for line in lines))


def _is_broken(piece: Piece, read: Read | None) -> bool:
    """The piece is the last that was read."""
    lines = read.lines(len(read.bounds) - 2) if read and isinstance(piece, LineBlock) and len(piece.sizes) == 2 else ()
    return any(line.after_blank for line in lines[1:FIRST_LINES])


def _is_nearly_whole(block: LineBlock, read: Read) -> bool:
    """Whether it has most of its lines, or is a long list of lines that differ."""
    (height, width), lines = read.shape(block), read.sample.lines[read.at : read.end]
    widths = [line.width if block.spacing is Spacing.SPACED else line.length for line in lines]
    varied = block.is_list and height > 3 and all(widths)
    return len(block.sizes) == 2 and height > 2 and (2 * widths.count(width) > height or varied)


def _free_fields(skeleton: Skeleton, read: Read) -> float:
    """What they will probably cost: pairs of them may be points."""
    pairs, odd = divmod(len(read.values) - len(skeleton.size_fields), 2)
    return pairs + FREE_FIELD * odd
