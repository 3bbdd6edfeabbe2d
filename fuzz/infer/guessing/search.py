"""Finds the skeletons that fit every sample, the cheapest first. A cost is a rough measure of surprise."""

import heapq
import re
from collections.abc import Iterator, Sequence
from itertools import count, pairwise, product
from math import inf
from typing import NamedTuple

from ...model.errors import InputError
from .samples import Sample, has_real_numbers
from .skeleton import MOST_FIELDS, UNSTATED, Block, Fields, Framing, Piece, Read, Size, Skeleton, Spacing, fields_of

LINE, FIELD, BLOCK, LAYERS, HOLLOW, BROKEN_BLOCK = 1, 1, 2, 3.5, 5, 5
# For a field that turns out to size nothing.
FREE_FIELD = 3
FORMULA, REUSED, CONSTANT, LIST_COLUMNS, NOT_STATED, UNCOUNTED_NUMBERS = 3, 2.5, 4, 2, 5, 30
# A block with one bad line is likelier than a layout that costs this much more.
DAMAGE = 4
# Skeletons that cost this much more than the best are not worth trying.
MARGIN = 6
FORMULAS = ((2, 1), (2, -1), (2, 0), (1, 1), (1, -1), (1, 2))
MOST_PIECES, MOST_FREE_FIELDS, MOST_CONSTANT_ROWS = 9, 10, 30
# A case may be only a few lines of numbers, such as a board's size and two cells.
MOST_BARE_LINES, NO_BLOCK = 3, 2
MOST_STEPS, MOST_FITS, SEARCHED_SAMPLES = 1000, 20, 8
_TERMINATOR = re.compile(r"(?:(?:0|-1) ?)+|END|end|[#*$]")


class NoLayout(InputError):
    """The message names the line that no layout explains."""


class Fit(NamedTuple):
    cost: float
    skeleton: Skeleton
    cases: Sequence[Read]


class _Defeat(NamedTuple):
    # Defeats that explain more go first.
    unexplained: float
    cost: float
    message: str
    # Whether all else fits so well that the line is probably a mistake.
    damage: bool = False


def fits(samples: Sequence[Sample]) -> list[Fit]:
    """Raises NoLayout."""
    search = _Search(samples)
    found = sorted(search.run(), key=lambda fit: fit.cost + _free_fields(fit.skeleton, fit.cases[0]))[:MOST_FITS]
    damage = min((each for each in search.defeats if each.damage), key=lambda each: each.cost, default=None)
    if damage and (
        not found or damage.cost + DAMAGE < found[0].cost + _free_fields(found[0].skeleton, found[0].cases[0])
    ):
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
        self.defeats = [_Defeat(inf, inf, samples[0].error(0, "no layout explains the lines from here on"))]
        for sample in samples:
            if places := [place for place, line in enumerate(sample.lines) if has_real_numbers(line)]:
                raise NoLayout(sample.error(places[0], "real numbers in the input are out of scope"))

    def run(self) -> Iterator[Fit]:
        order, best = count(), inf
        waiting = [
            (cost, next(order), skeleton, [skeleton.start(sample) for sample in self.searched])
            for cost, skeleton in self._framings()
        ]
        heapq.heapify(waiting)
        for _ in range(MOST_STEPS):
            if not waiting or waiting[0][0] > best + MARGIN:
                return
            cost, _, skeleton, reads = heapq.heappop(waiting)
            may_end = skeleton.blocks or 0 < len(skeleton.pieces) <= MOST_BARE_LINES
            if may_end and (fit := self._completed(cost + NO_BLOCK * (not skeleton.blocks), skeleton, reads)):
                best = min(best, fit.cost + _free_fields(skeleton, reads[0]))
                yield fit
            for more, piece in _next_pieces(skeleton, reads) if len(skeleton.pieces) < MOST_PIECES else ():
                if cost + more > best + MARGIN:
                    continue
                longer, after = Skeleton(skeleton.framing, (*skeleton.pieces, piece)), [r.then(piece) for r in reads]
                if None not in after:
                    more += BROKEN_BLOCK * (
                        isinstance(piece, Block) and len(piece.sizes) == 2 and _has_blank_line(after[0])
                    )
                    heapq.heappush(waiting, (cost + more, next(order), longer, [each for each in after if each]))
                elif isinstance(piece, Block) and more <= BLOCK + LIST_COLUMNS + 1:
                    self._note_misfit(cost + more, longer, piece, reads, reads[after.index(None)])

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

    def _completed(self, cost: float, skeleton: Skeleton, reads: Sequence[Read]) -> Fit | None:
        framing, cases = skeleton.framing.cases, list[Read]()
        if any(read.at == read.bounds[0] for read in reads):
            return None
        for sample in dict.fromkeys([*self.searched, *self.samples]):
            if isinstance(found := skeleton.cases(sample), tuple):
                place, cause = found
                # A count or a terminator vouches for the cases, once one of them has been read.
                vouched = framing in ("count", "terminator") and skeleton.size_fields and place > reads[0].at + 1
                damage = bool(vouched) and cause.startswith("expected") and len(skeleton.blocks) == 1
                damage = damage and len(self.samples) == 1 and len(skeleton.pieces) == 2
                full_cost = cost + _free_fields(skeleton, reads[0])
                self.defeats.append(
                    _Defeat(_unexplained(sample, place, full_cost), full_cost, sample.error(place, cause), damage)
                )
                return None
            cases += found
        if not skeleton.blocks and any(isinstance(case.values[0], str) for case in cases):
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

    def _note_misfit(self, cost: float, skeleton: Skeleton, block: Block, reads: Sequence[Read], read: Read) -> None:
        (place, cause), cost = read.defeat(block), cost + _free_fields(skeleton, read)
        heights = [each.shape(block)[0] for each in reads]
        ends = all(each.at + height == each.end for each, height in zip(reads, heights, strict=True))
        height, width = read.shape(block)
        widths = [
            line.width if block.spacing is Spacing.SPACED else line.length
            for line in read.sample.lines[read.at : read.end]
        ]
        damage = (
            ends
            and len(block.sizes) == 2
            and height > 2
            and (2 * widths.count(width) > height or (block.is_list and height > 3 and all(widths)))
        )
        self.defeats.append(
            _Defeat(_unexplained(read.sample, place, cost), cost, read.sample.error(place, cause), damage)
        )


def _has_blank_line(read: Read | None) -> bool:
    """Within the piece that it read last."""
    return read is not None and any(line.after_blank for line in read.lines(len(read.bounds) - 2)[1:])


def _unexplained(sample: Sample, place: int, cost: float) -> float:
    """An odd layout can always get a line further, so each line is worth only so much."""
    return cost + 10 * (1 - place / len(sample.lines))


def _free_fields(skeleton: Skeleton, read: Read) -> float:
    """What they will probably cost: pairs of them may be points."""
    pairs, odd = divmod(len(read.values) - len(skeleton.size_fields), 2)
    return pairs + FREE_FIELD * odd


def _next_pieces(skeleton: Skeleton, reads: Sequence[Read]) -> Iterator[tuple[float, Piece]]:
    going = [read for read in reads if read.at < read.end]
    if not going:
        return
    values = fields_of(going[0].sample.lines[going[0].at])
    if values and len(going[0].values) + len(values) - len(skeleton.size_fields) <= MOST_FREE_FIELDS:
        letters = sum(1.5 * len(value) for value in values if isinstance(value, str) and len(values) == 1)
        yield LINE + FIELD * len(values) + letters, Fields(len(values))
    blocks = dict.fromkeys(block for read in going for block in _blocks(skeleton, read))
    for block in blocks:
        if (cost := _cost(block, skeleton, lone=len(reads) == 1 and skeleton.framing.cases == "one")) < inf:
            yield cost, block


def _blocks(skeleton: Skeleton, read: Read) -> Iterator[Block]:
    """Those whose first line fits. Only the first block may be an odd one."""
    sample, line, first = read.sample, read.sample.lines[read.at], not skeleton.blocks
    plain = [Size(place) for place, value in enumerate(read.values) if isinstance(value, int)]
    formulas = [Size(size.field, *formula) for size in plain for formula in FORMULAS * first]
    for spacing, width, run in (
        (Spacing.PACKED, line.length, sample.equally_long[read.at]),
        (Spacing.SPACED, line.width, sample.equally_wide[read.at]),
    ):
        widths = [size for size in (*plain, *formulas) if size.of(read.values) == width]
        heights = [*plain, *(size for size in formulas if 0 < size.of(read.values) <= run), UNSTATED]
        heights += [Size(None, plus=rows) for rows in range(2, min(run, MOST_CONSTANT_ROWS) + 1) if first]
        for cols in (*widths, Size(None, plus=width), UNSTATED) if width else ():
            yield from [Block((cols,), spacing)] * (cols.field is not None or not line.numeric or width > 2)
            yield from (Block((rows, cols), spacing) for rows in heights)
            stacks = product(plain, repeat=2) if first and cols in plain else ()
            yield from (Block((*sizes, cols), spacing) for sizes in stacks)
    for rows, cols in product(plain * first, repeat=2):
        lines = sample.lines[read.at : read.at + max(rows.of(read.values), 0)]
        if any(" " in each.text and not each.numeric for each in lines):
            yield Block((rows, cols), Spacing.HOLLOW)


def _cost(block: Block, skeleton: Skeleton, lone: bool) -> float:
    """Infinite for a block that would explain almost any lines. A `lone` case is all that there is to go by."""
    sizes, first = block.sizes, not skeleton.blocks
    before = skeleton.pieces[-1] if skeleton.pieces else None
    if isinstance(before, Block) and before.spacing is block.spacing is Spacing.PACKED and len(before.sizes) == 1:
        return inf
    if isinstance(before, Block) and before == Block((UNSTATED,), Spacing.SPACED):
        return inf
    cost = BLOCK + LAYERS * (len(sizes) == 3) + HOLLOW * (block.spacing is Spacing.HOLLOW)
    fields = [size.field for size in sizes if size.field is not None]
    formulas = {size[1:] for size in sizes if size.field is not None} - {(1, 0)}
    cost += FORMULA * len(formulas) + 2 * sum(size[1:] == (1, 0) for size in sizes) * bool(formulas)
    if any(other.sizes == sizes for other in skeleton.blocks):
        cost += 3 if before == block and len(sizes) == 1 else 1
    else:
        cost += REUSED * len(set(fields) & skeleton.size_fields) + (len(fields) - len(set(fields))) * (
            1 if first else 3
        )
    # Sizes mostly stand side by side, and in the order of their axes.
    steps = [later - one for one, later in pairwise(dict.fromkeys(fields))]
    cost += any(step < 0 for step in steps) + sum(0.5 * (abs(step) > 1) for step in steps)
    if block.is_list:
        unbounded = sizes[0] == UNSTATED
        return cost + LIST_COLUMNS + (NOT_STATED + 2) * unbounded if sizes[1].plus <= MOST_FIELDS else inf
    for size in (size for size in sizes if size.field is None):
        if size == UNSTATED:
            cost += UNCOUNTED_NUMBERS if len(sizes) == 1 and block.spacing is Spacing.SPACED else NOT_STATED
        elif not first or (len(sizes) == 1 and (skeleton.pieces or block.spacing is Spacing.SPACED)):
            return inf
        else:
            # Boards that never vary are mostly square, and those with one fixed side are thin.
            cost += CONSTANT + 2 * (size.plus > 2 if fields else lone and len(set(sizes)) > 1)
    return cost if first or len(sizes) == 1 or fields or sizes == (UNSTATED, UNSTATED) else inf
