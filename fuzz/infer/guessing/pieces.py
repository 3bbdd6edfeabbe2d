"""The pieces that may come next in a skeleton, each with its cost: a rough measure of surprise."""

from collections.abc import Iterator, Sequence
from itertools import pairwise, product
from math import inf

from . import ragged
from .samples import REAL
from .skeleton import MOST_FIELDS, RAGGED, UNSTATED, Fields, LineBlock, Piece, Read, Size, Skeleton, Spacing, fields_of

LINE, FIELD, BLOCK, LAYERS, HOLLOW = 1, 1, 2, 3.5, 5
# For a field that turns out to size nothing.
FREE_FIELD = 3
FORMULA, REUSED, CONSTANT, LIST_COLUMNS, NOT_STATED, UNCOUNTED_NUMBERS = 3, 2.5, 4, 2, 5, 30
# A grid with one bad line reads like rows of two lengths.
ROW_AFTER_ROW = 6.0
# The most that a plain grid or list costs.
PLAIN_BLOCK = BLOCK + LIST_COLUMNS + 1
# Sizes such as 2*N+1. A block that is not the first may have only the last two, and none after a board.
FORMULAS = ((2, 1), (2, -1), (2, 0), (1, 2), (1, 1), (1, -1))
# What a list whose lines differ in length costs more than another; and a lone line that holds its own count.
RAGGED_LINES = {Spacing.WORDS: 4.0, Spacing.COUNTED: 2.75, Spacing.KINDS: 2.5}
LONE_COUNTED, MOST_LEADING_FIELDS = 8, 2
MOST_FREE_FIELDS, MOST_CONSTANT_ROWS, LONG_WORD = 10, 30, 8
ONE_LINE = Size(None, plus=1)
# So many of a block's lines tell what kind it is.
FIRST_LINES = 2000


def next_pieces(skeleton: Skeleton, reads: Sequence[Read]) -> Iterator[tuple[float, Piece]]:
    going = [read for read in reads if read.at < read.end]
    if not going:
        return
    values = fields_of(going[0].sample.lines[going[0].at])
    if values and len(going[0].values) + len(values) - len(skeleton.size_fields) <= MOST_FREE_FIELDS:
        alone = values[0] if len(values) == 1 and isinstance(values[0], str) else ""
        letters = 0 if REAL.fullmatch(alone) else 1.5 * min(len(alone), LONG_WORD)
        yield LINE + FIELD * len(values) + letters, Fields(len(values))
    blocks = dict.fromkeys(block for read in going for block in _blocks(skeleton, read))
    for block in blocks:
        if (cost := _cost(block, skeleton, lone=len(reads) == 1 and skeleton.framing.cases == "one")) < inf:
            yield cost, block


def _blocks(skeleton: Skeleton, read: Read) -> Iterator[LineBlock]:
    """Those whose first line fits. Only the first block may be an odd one."""
    sample, line, first = read.sample, read.sample.lines[read.at], not skeleton.blocks
    plain = [Size(place) for place, value in enumerate(read.values) if isinstance(value, int)]
    on_board = any(block.sizes[1:] and not block.is_list for block in skeleton.blocks)
    forms = FORMULAS if first else () if on_board else FORMULAS[-2:]
    formulas = [Size(size.field, *formula) for size in plain for formula in forms]
    for spacing, width, run in (
        (Spacing.PACKED, line.length, sample.equally_long[read.at]),
        (Spacing.SPACED, line.width, sample.equally_wide[read.at]),
    ):
        widths = [size for size in (*plain, *formulas) if size.of(read.values) == width]
        heights = [*plain, *(size for size in formulas if 0 < size.of(read.values) <= run), UNSTATED]
        heights += [Size(None, plus=rows) for rows in range(2, min(run, MOST_CONSTANT_ROWS) + 1) if first]
        for cols in (*widths, Size(None, plus=width), UNSTATED) if width else ():
            if cols.field is not None or not line.numeric or width > 2:
                yield LineBlock((cols,), spacing)
            yield from (LineBlock((rows, cols), spacing) for rows in heights)
            stacks = product(plain, repeat=2) if first and cols in plain else ()
            yield from (LineBlock((*sizes, cols), spacing) for sizes in stacks)
    for rows in (*plain, *(size for size in formulas if size.times == 1), ONE_LINE):
        if not 0 < (height := rows.of(read.values)) <= read.end - read.at:
            continue
        last = sample.lines[read.at + height - 1]
        leading = (
            n for n in range(MOST_LEADING_FIELDS + 1) if ragged.is_counted(line, n) and ragged.is_counted(last, n)
        )
        yield from (
            LineBlock((rows, Size(None, plus=n + 1)), Spacing.COUNTED)
            for n in leading
            if height > 1 or line.words > n + 2
        )
        lines = sample.lines[read.at : read.at + min(height, FIRST_LINES)]
        if ragged.may_be_queries(lines):
            yield LineBlock((rows, ONE_LINE), Spacing.KINDS)
        if sample.equally_long[read.at] < height and ragged.is_word(line) and ragged.is_word(last):
            yield LineBlock((rows, ONE_LINE), Spacing.WORDS)
    for rows, cols in product(plain * first, repeat=2):
        lines = sample.lines[read.at : read.at + min(max(rows.of(read.values), 0), FIRST_LINES)]
        if any(" " in each.text and not each.numeric for each in lines):
            yield LineBlock((rows, cols), Spacing.HOLLOW)


def _cost(block: LineBlock, skeleton: Skeleton, lone: bool) -> float:
    """Infinite for a block that would explain almost any lines. A `lone` case is all that there is to go by."""
    sizes, first = block.sizes, not skeleton.blocks
    before = skeleton.pieces[-1] if skeleton.pieces else None
    if isinstance(before, LineBlock) and _follows_row(before, block) and not _has_own_length(before, block):
        return inf
    if (
        not first
        and len(sizes) > 1
        and not block.is_list
        and any(size.field is not None and size.plus for size in sizes)
    ):
        return inf
    if isinstance(before, LineBlock) and before == LineBlock((UNSTATED,), Spacing.SPACED):
        return inf
    cost = ROW_AFTER_ROW * (isinstance(before, LineBlock) and _follows_row(before, block) and not skeleton.blocks[1:])
    cost += BLOCK + LAYERS * (len(sizes) == 3) + HOLLOW * (block.spacing is Spacing.HOLLOW)
    fields = [size.field for size in sizes if size.field is not None]
    formulas = {size[1:] for size in sizes if size.field is not None} - {(1, 0)}
    cost += FORMULA * len(formulas) + 2 * sum(size[1:] == (1, 0) for size in sizes) * bool(formulas)
    if any(other.sizes == sizes for other in skeleton.blocks):
        cost += 3 if before == block and len(sizes) == 1 else 1
    else:
        repeated = len(fields) - len(set(fields))
        cost += REUSED * len(set(fields) & skeleton.size_fields) + repeated * (1 if first else 3)
    # Sizes mostly stand side by side, and in the order of their axes.
    steps = [later - one for one, later in pairwise(dict.fromkeys(fields))]
    cost += any(step < 0 for step in steps) + sum(0.5 * (abs(step) > 1) for step in steps)
    if block.is_list and sizes[0][1:] == (1, -1) and sizes[0].field is not None:
        # The edges of a tree, often after a value for each vertex.
        cost -= FORMULA / 2 + REUSED * (sizes[0].field in skeleton.size_fields)
    if block.spacing in RAGGED:
        return cost + LIST_COLUMNS + RAGGED_LINES[block.spacing] + LONE_COUNTED * (sizes[0] == ONE_LINE)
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


def _follows_row(before: LineBlock, block: LineBlock) -> bool:
    return before.spacing is block.spacing is Spacing.PACKED and len(before.sizes) == 1


def _has_own_length(row: LineBlock, block: LineBlock) -> bool:
    """Otherwise the two may be parts of one grid."""
    return len(block.sizes) == 1 and len({row.sizes[0].field, block.sizes[0].field} - {None}) == 2
