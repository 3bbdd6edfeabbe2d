"""The Formats that samples may have."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property
from itertools import product
from typing import Any

import numpy as np

from ...core.errors import FormatError, InputError
from ...core.expressions import MAX_CELLS
from ...model.format import Format
from ...model.reading import Reader
from ...model.writing import render
from ...view.words import case_in_words
from .assembling import assembled, overridden
from .cell_habits import cell_habits
from .habits import Belief, Habit, HabitKind, field_habits
from .outline import Outline, SeenSeries, SeenTable, Spot
from .outlining import LONGEST_WORD, MOST_WORDS, are_free, outline_of
from .points import with_points
from .samples import INTEGER, REAL, Sample
from .search import MARGIN, Fit, NoLayout, fits
from .skeleton import LineBlock, Spacing
from .structures import structure_habits

# A guess is made from every sample, so writing the large ones again would only cost time.
MOST_REWRITTEN_BYTES = 100_000


@dataclass(frozen=True)
class Guess:
    cost: float
    outline: Outline
    habits: Sequence[Habit]
    # Further keywords for the Format, such as how outputs are compared.
    keywords: tuple[tuple[str, Any], ...] = ()

    def believed(self, least: Belief) -> list[Habit]:
        return [habit for habit in self.habits if habit.belief >= least]

    def keeping(self, habits: Iterable[Habit]) -> Format:
        """Raises FormatError."""
        return assembled(self.outline, list(habits), dict(self.keywords))

    @property
    def vouched_habits(self) -> list[Habit]:
        return self.believed(Belief.LIKELY)

    @cached_property
    def format(self) -> Format:
        """Of the inputs that the samples vouch for."""
        return self.keeping(self.vouched_habits)

    @property
    def structure(self) -> list[Habit]:
        rules = [habit for habit in self.vouched_habits if habit.kind is HabitKind.STRUCTURE]
        # Two vertices of a functional graph may be each other's parent.
        directed = {each.subject for each in rules if "directed" in each.value}
        return [each for each in rules if not ("one way" in each.value and each.subject in directed)]

    @property
    def bounded(self) -> list[str]:
        """The numbers that its bounds decide, in no order."""
        names = dict.fromkeys(habit.subject for habit in self.habits if habit.kind is HabitKind.LOW)
        return [name for name in names if name not in overridden(self.outline, self.structure)]

    def allows(self, data: bytes, habits: Sequence[Habit] | None = None) -> bool:
        """Under the habits that the samples vouch for, or under these. Raises FormatError."""
        return allows(self.format if habits is None else self.keeping(habits), data)

    def believing(self, habits: Sequence[Habit]) -> "Guess":
        """With these of its habits made likely, as far as they can hold together."""
        guess = self
        for habit in (each for each in habits if each.belief is Belief.LOOSE):
            firmer = guess.with_habits(
                replace(each, belief=Belief.LIKELY) if each is habit else each for each in guess.habits
            )
            with suppress(FormatError):
                guess = firmer if firmer.format else guess
        return guess

    def with_more(self, habits: Iterable[Habit]) -> "Guess":
        return self.with_habits([*self.habits, *habits])

    def with_habits(self, habits: Iterable[Habit]) -> "Guess":
        return replace(self, habits=list(habits))

    def with_keywords(self, **keywords: Any) -> "Guess":
        return replace(self, keywords=tuple((dict(self.keywords) | keywords).items()))


def formats_for(samples: Sequence[Sample]) -> list[Format]:
    """The simplest first. Raises NoLayout."""
    return [guess.format for guess in guesses(samples)]


def guesses(samples: Sequence[Sample], structure: bool = True, one_case: bool = False) -> Iterator[Guess]:
    """At least one, the simplest first; each reads the samples, and writes them again. Raises NoLayout."""
    try:
        found = fits(samples, one_case)
    except NoLayout as error:
        raise (None if one_case else _disagreement(samples)) or error from None
    _require_room(found[0])
    outlines = sorted(
        ((fit.cost + cost, outline) for fit in found for cost, outline in with_points(outline_of(fit), structure)),
        key=lambda pair: pair[0],
    )
    known, best, refusals = set[object](), None, list[str]()
    for cost, outline in outlines:
        if best is not None and cost > best + MARGIN:
            return
        if (shape := _shape(outline)) not in known:
            known.add(shape)
            habits = [*field_habits(outline), *cell_habits(outline), *(structure_habits(outline) if structure else ())]
            guess = Guess(cost, outline, habits)
            if refusal := _free_words(outline, samples) or _misreading(guess, samples):
                refusals.append(refusal)
            else:
                best = cost if best is None else best
                yield guess
    if best is None:
        raise NoLayout(refusals[0])


def allows(fmt: Format, data: bytes) -> bool:
    try:
        Reader(fmt, data, "").validate()
    except InputError:
        return False
    return True


def _shape(outline: Outline) -> object:
    entries = (
        (entry.sizes, entry.spacing)
        if isinstance(entry, SeenTable)
        else entry
        and [
            entry.edges,
            entry.count,
            *((name, each[1:] if isinstance(each, Spot) else ()) for name, each in entry.fields.items()),
        ]
        for entry in outline.entries
    )
    return repr((outline.framing, outline.frame, *entries))


def _require_room(fit: Fit) -> None:
    """Learning the habits of so many cells would take seconds, and then no Format could hold them."""
    for case, (index, piece) in product(fit.cases, enumerate(fit.skeleton.pieces)):
        if isinstance(piece, LineBlock) and (lines := case.lines(index)):
            cells = len(lines) * (
                len(lines[0].text)
                if piece.spacing in (Spacing.PACKED, Spacing.HOLLOW)
                else lines[0].words
                if piece.spacing is Spacing.SPACED
                else 1
            )
            if cells > MAX_CELLS:
                place = f"{case.sample.name}:{lines[0].number}"
                raise NoLayout(f"{place}: {cells:,} cells start here, and a Format holds at most {MAX_CELLS:,}")


def _has_stated_lengths(outline: Outline) -> bool:
    """Whether a number gives the length of each word of a list, which no part can say."""
    numbers = [each.seen for each in outline.columns.values() if each.whole]
    listed = (each for listing in outline.listings if listing.count for each in listing.fields.values())
    lengths = (each.lengths.seen for each in listed if isinstance(each, SeenSeries) and each.is_word)
    return any(np.array_equal(*pair) for pair in product(lengths, numbers))


def _is_list_of_names(table: SeenTable) -> bool:
    """Whether what was taken for a grid has names in one column, and their numbers in the others."""
    if not (table.spacing is Spacing.SPACED and table.sizes[1:] and any(isinstance(it, str) for it in table.tally)):
        return False
    cells = [pair for lines in table.lines for line in lines for pair in enumerate(line)]
    worded = {column for column, cell in cells if isinstance(cell, str)}
    names = [str(cell) for column, cell in cells if column in worded]
    alone = len(worded) == 1 and len(names) < len(cells)
    return alone and not any(map(INTEGER.fullmatch, names)) and are_free(names, False)


def _free_words(outline: Outline, samples: Sequence[Sample]) -> str | None:
    """Where a field or a cell is one of a few words, many of them would just repeat the samples."""
    if _has_stated_lengths(outline) or any(map(_is_list_of_names, outline.tables)):
        return samples[0].error(0, "no layout explains the lines from here on")
    lists = [set(each.seen.tolist()) for each in outline.columns.values() if not each.numeric]
    fields = [each for listing in outline.listings for each in listing.fields.values()]
    lists += [set(it.values.seen.tolist()) for it in fields if isinstance(it, SeenSeries) and not it.is_word]
    for seen in (*lists, *(table.tally for table in outline.tables)):
        words = {each for each in seen if isinstance(each, str) and len(each) > 1}
        if len(words) > MOST_WORDS or any(len(word) > LONGEST_WORD for word in words):
            lines = (
                (each, at) for each in samples for at, line in enumerate(each.lines) if words & {*line.text.split()}
            )
            sample, place = next(lines)
            return sample.error(
                place, "of the words that share a line with this one, or a grid, only a few that recur can be guessed"
            )
    return None


def _misreading(guess: Guess, samples: Sequence[Sample]) -> str | None:
    """Why the guess does not hold the samples that are not large, if it does not."""
    try:
        for sample in [each for each in samples if len(each.data) <= MOST_REWRITTEN_BYTES] or samples[:1]:
            written = render(Reader(guess.format, sample.data, sample.name).whole()).decode().splitlines()
            for place, (line, again) in enumerate(zip(sample.lines, filter(str.strip, written), strict=False)):
                if line.text.split() != again.split() and _plain_words(line.text) != _plain_words(again):
                    return sample.error(place, f"gridfuzz would write this line as {again[:40]!r}")
    except InputError as error:
        return str(error)
    except FormatError as error:
        return f"{samples[0].name}:1: no Format can hold this layout ({str(error).removeprefix('Format: ')})"
    return None


def _plain_words(line: str) -> list[object]:
    """Real numbers are written with all their decimals."""
    return [Decimal(word) if REAL.fullmatch(word) or INTEGER.fullmatch(word) else word for word in line.split()]


def _disagreement(samples: Sequence[Sample]) -> NoLayout | None:
    """If the samples before one have a layout, and that one has another."""
    if len(samples) == 1:
        return None
    low, high = 1, len(samples)
    while high - low > 1:
        try:
            fits(samples[: (middle := (low + high) // 2)])
            low = middle
        except NoLayout:
            high = middle
    # One that has no layout even alone raises its own cause.
    odd = samples[low]
    ours, theirs = (next(guesses(some)) for some in (samples[:low], [odd]))
    place, cause = _first_misfit(samples[:low], odd)
    layouts = [" ".join(case_in_words(guess.format)) for guess in (ours, theirs)]
    return NoLayout(
        f"the samples disagree: {odd.error(place, cause)}\n{samples[0].name}: {layouts[0]}\n{odd.name}: {layouts[1]}"
    )


def _first_misfit(others: Sequence[Sample], sample: Sample) -> tuple[int, str]:
    skeleton, first = fits(others)[0].skeleton, sample.lines[0]
    if skeleton.framing.cases == "count" and not (first.words == 1 and first.numeric):
        return 0, "expected the number of cases"
    if (last := skeleton.framing.terminator) and sample.lines[-1].text.split() != last.split():
        return len(sample.lines) - 1, f"expected the last line to be {last!r}"
    found = skeleton.cases(sample)
    return found if isinstance(found, tuple) else (0, "it has another layout")
