"""Loosens a guess until it holds more files. Reading a file is far quicker than guessing from it."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...core.alphabet import MAX_NUMBER
from ...core.arrays import Array, for_each_case
from ...core.errors import FormatError, GridfuzzError
from ...core.expressions import MAX_CELLS
from ...model.batch import Batch
from ...model.format import Format
from ...model.reading import Reader
from ...parts.graphs.tree import Tree
from .guess import Guess, allows
from .habits import LONGEST_SIDE, Belief, Habit, HabitKind, is_bound
from .outline import SeenSeries, SeenTable

# Of a board that only points lie on. Its square still fits in 64 bits.
LONGEST_UNDRAWN_SIDE = 3 * 10**9


class Shown(NamedTuple):
    """What one file adds to a guess."""

    # The lowest and the highest of each number, and the places of the other habits that it breaks.
    ends: Mapping[str, tuple[int, int]]
    broken: set[int]
    # For each case: the fields that are sizes, and each table's lengths.
    cases: int
    sizes: Mapping[str, Array]
    lengths: Mapping[str, Array]


class Absorber:
    def __init__(self, guess: Guess) -> None:
        """Raises FormatError."""
        self.guess, bounds = guess, list(_widest_bounds(guess))
        self._wide, self._with_habit = guess.keeping(bounds), dict[int, Format]()
        # A structure that cannot be checked within such wide bounds is given up.
        self._unchecked = set[int]()
        for place, habit in enumerate(guess.habits):
            if not is_bound(habit):
                try:
                    self._with_habit[place] = guess.keeping([*bounds, habit])
                except FormatError:
                    self._unchecked |= {place} if habit.kind is HabitKind.STRUCTURE else set()

    def shown(self, data: bytes) -> Shown | None:
        """None if it has another layout, or other symbols."""
        try:
            cases = (reader := Reader(self._wide, data, "")).whole()
            reader.require_legal_count()
        except GridfuzzError:
            return None
        if not len(cases):
            return None
        broken = self._unchecked | {place for place, fmt in self._with_habit.items() if not _keeps(cases, data, fmt)}
        lengths = {
            table.name: np.column_stack([for_each_case(axis(cases.values), len(cases)) for axis in table.axes])
            for table in cases.layout.tables
        }
        sizes = {name: cases.field(name) for name in self.guess.outline.sizes}
        return Shown(_ends(cases), broken, len(cases), sizes, lengths)

    def loosened(self, files: Sequence[Shown]) -> Guess:
        outline, broken = self.guess.outline, {place for file in files for place in file.broken}
        habits = [_reaching(each, files) for place, each in enumerate(self.guess.habits) if place not in broken]
        entries = [
            replace(each, lengths=np.concatenate([each.lengths, *(file.lengths[each.name] for file in files)]))
            if isinstance(each, SeenTable)
            else each
            for each in outline.entries
        ]
        sizes = {name: np.concatenate([own, *(f.sizes[name] for f in files)]) for name, own in outline.sizes.items()}
        numbers = np.repeat(np.arange(len(files)) + outline.sample_numbers.max() + 1, [file.cases for file in files])
        outline = replace(
            outline, entries=entries, sizes=sizes, sample_numbers=np.append(outline.sample_numbers, numbers)
        )
        return replace(self.guess, outline=outline, habits=habits)


def _keeps(cases: Batch, data: bytes, fmt: Format) -> bool:
    """A tree of parents, or one that names the child first, holds its numbers in other columns."""
    if any(isinstance(table, Tree) and (table.parents or table.upward) for table in fmt.layout.tables):
        return allows(fmt, data)
    return bool(cases.under(fmt).conforms().all())


def _widest_bounds(guess: Guess) -> Iterator[Habit]:
    outline = guess.outline
    sides = " ".join(str(size) for table in outline.tables if table.sizes[1:] for size in table.sizes)
    unstated = {name for listing in outline.listings if listing.unstated for name in listing.fields}
    widths, series = Counter[str](), dict[str, bool]()
    for listing in outline.listings:
        together = listing.kind is not None
        widths[listing.count] = (
            widths[listing.count] + len(listing.fields) + 1
            if together
            else max(widths[listing.count], len(listing.fields))
        )
        series |= {
            f"len({name})": each.is_word for name, each in listing.fields.items() if isinstance(each, SeenSeries)
        }
    for name in dict.fromkeys(habit.subject for habit in guess.habits if habit.kind is HabitKind.LOW):
        # Twice the fields, since a point is two numbers.
        rows = [MAX_CELLS // (2 * width) for count, width in widths.items() if name in count]
        if name in series:
            low, high = int(series[name]), MAX_CELLS
        elif name not in outline.sizes:
            low, high = -MAX_NUMBER, MAX_NUMBER
        elif name in sides:
            low, high = 1, min(rows, default=LONGEST_SIDE)
        elif name in outline.frame:
            low, high = 1, min(rows, default=LONGEST_UNDRAWN_SIDE)
        else:
            low, high = int(name in unstated), min(rows, default=MAX_CELLS - 2)
        yield from (Habit(Belief.FIRM, HabitKind.LOW, name, low), Habit(Belief.FIRM, HabitKind.HIGH, name, high))


def _ends(cases: Batch) -> dict[str, tuple[int, int]]:
    seen = [(slot.name, cases.field(slot.name)) for slot in cases.layout.slots if not slot.alphabet.words]
    for piece in cases.pieces:
        for table in piece.layout.tables:
            for column, slot in enumerate(table.slots):
                values, present = table.column(column, piece)
                if slot.alphabet.numbers:
                    seen.append((slot.name, values[present & (values >= slot.alphabet.number_codes.start)]))
    ends: dict[str, tuple[int, int]] = {}
    for name, values in (pair for pair in seen if len(pair[1])):
        both = [int(values.min()), int(values.max()), *ends.get(name, ())]
        ends[name] = min(both), max(both)
    return ends


def _reaching(habit: Habit, files: Sequence[Shown]) -> Habit:
    if not is_bound(habit):
        return habit
    ends = [habit.value, *(end for file in files for end in file.ends.get(habit.subject, ()))]
    return replace(habit, value=min(ends) if habit.kind is HabitKind.LOW else max(ends))
