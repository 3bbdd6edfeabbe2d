"""How far past the samples the oracle keeps up."""

from itertools import islice

import numpy as np

from ...generators import fields
from ...generators.drawing import Style
from ...generators.families import keyed_rng
from ...generators.generic import small_boards
from ...model.batch import Batch
from ...model.format import Format
from ...model.writing import render_each
from ..guessing.assembling import cells_of
from ..guessing.guess import Guess
from ..guessing.habits import Belief, Habit, HabitKind
from ..guessing.outline import SeenSeries
from ..probing import ProbedProgram

FAR_SIDE, FAR_LENGTH, FAR_NUMBERS = 256, 1000, (10**9, 10**4, 100)
# The oracle has fallen behind if so many of so many cases take it this long.
PROBES, TOO_MANY, SLOW_SECONDS = 6, 2, 0.1
FIRST_CELLS, FINE_STEPS_UP_TO = 12, 100


def within_reach(guess: Guess, oracle: ProbedProgram) -> Guess:
    """The guess with no more cells in a part than the oracle can take, or than a sample has."""
    fmt, cells, managed = guess.format, FIRST_CELLS, FIRST_CELLS // 2
    while managed < fmt.layout.most_bulk:
        if _falls_behind(oracle, Style(fields.largest)(fmt, keyed_rng(0, "reach"), PROBES, cells)):
            return guess.with_more(_caps(guess, managed))
        managed, cells = cells, cells * (2 if cells < FINE_STEPS_UP_TO else 4)
    return guess


def farther(guess: Guess, oracle: ProbedProgram) -> Guess:
    """The guess without what is only likely, and with sizes and numbers as large as the oracle can take."""
    outline, firm = guess.outline, guess.believed(Belief.FIRM)
    sides = {*outline.frame, *(size for table in outline.tables if len(table.sizes) > 1 for size in table.sizes)}
    is_side = {name: any(name in str(side) for side in sides) for name in outline.sizes}
    is_side |= {name: False for name in guess.bounded if name.startswith("len(")}
    capped = {each.subject for each in firm if each.kind is HabitKind.HIGH}
    near = [
        each for each in guess.believed(Belief.LIKELY) if each.kind is HabitKind.HIGH and isinstance(each.value, int)
    ]

    def reaching(number: int) -> Guess:
        far = {name: FAR_SIDE if side else FAR_LENGTH for name, side in is_side.items()}
        highs = {
            each.subject: max(each.value, far.get(each.subject, number)) for each in near if each.subject not in capped
        }
        return guess.with_habits([*firm, *(Habit(Belief.FIRM, HabitKind.HIGH, *pair) for pair in highs.items())])

    has_numbers = any(each.subject not in (*capped, *is_side) for each in near)
    widest = (reaching(number) for number in FAR_NUMBERS if has_numbers)
    return within_reach(next((each for each in widest if _takes_numbers(oracle, each.format)), reaching(0)), oracle)


def _takes_numbers(oracle: ProbedProgram, fmt: Format) -> bool:
    style = Style(fields.largest, spread=1.0)
    cases = Batch.join([make(fmt, keyed_rng(0, "reach"), PROBES, FIRST_CELLS) for make in (style, small_boards)])
    return not _falls_behind(oracle, cases)


def _falls_behind(oracle: ProbedProgram, cases: Batch) -> bool:
    slow = (data for data in render_each(cases) if oracle.run(data, SLOW_SECONDS).stopped)
    return len(list(islice(slow, TOO_MANY))) == TOO_MANY


def _caps(guess: Guess, cells: int) -> list[Habit]:
    outline = guess.outline
    seen = {cells_of(table): table.lengths.prod(axis=1) for table in outline.tables}
    counts = [
        name
        for each in outline.listings
        for name in (each.count.removesuffix("-1"), each.edges and each.edges.vertices)
    ]
    seen |= {name: outline.sizes[name] for name in counts if name and name in outline.sizes}
    for listing in outline.listings:
        for name, each in ((name, each) for name, each in listing.fields.items() if isinstance(each, SeenSeries)):
            seen[f"sum(len({name}))" if listing.count else f"len({name})"] = np.bincount(
                each.lengths.case, each.lengths.seen
            )
    if outline.frame:
        seen["*".join(outline.frame)] = outline.sizes[outline.frame[0]] * outline.sizes[outline.frame[-1]]
    caps = (
        f"{size} <= {max(cells, int(each.max()))}" for size, each in seen.items() if not size.replace("*", "").isdigit()
    )
    return [Habit(Belief.FIRM, HabitKind.WHERE, "", cap) for cap in caps]
