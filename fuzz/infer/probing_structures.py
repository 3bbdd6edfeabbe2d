"""Asks the oracle which rules of a structure it needs, where the samples are too few to tell."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from numpy.random import Generator

from ..core.arrays import Array
from ..generators import fields
from ..generators.drawing import Style
from ..generators.families import keyed_rng
from ..model.batch import Batch
from ..model.writing import render_each
from .guessing.guess import Guess
from .guessing.habits import MANY_CASES, Belief, HabitKind
from .guessing.outline import Column
from .share import Share

PROBES = 24
_SIZES = partial(fields.small, longest=8)
# The rules of edges that only their direction can break.
DIRECTIONS = {"directed", "earlier", "acyclic"}
# From a file to the words of the oracle's output, or None if it fails.
Ask = Callable[[bytes], list[bytes] | None]


def with_needed_structure(guess: Guess, ask: Ask) -> Guess:
    return _with_distinct_points(_with_undirected_edges(_with_required_rows(guess, ask), ask), ask)


def _is_indifferent(guess: Guess, ask: Ask, name: str, swap: Callable[[Array, Generator], Array]) -> bool:
    """Whether the oracle's answers vary, and stay as they are when a list's first two fields are swapped like this."""
    rng, index = keyed_rng(0, "directions"), guess.format.layout.table_names.index(name)

    def swapped(cases: Batch) -> Batch:
        array = cases.arrays[index].copy()
        array[:, :, :2] = swap(array[:, :, :2], rng)
        return cases.with_array(array, index)

    cases = Style(_SIZES)(guess.format, rng, PROBES)
    answers = [ask(data) for data in render_each(cases)]
    pairs = zip(answers, render_each(cases.mapped(swapped)), strict=True)
    varied = len({tuple(each) for each in answers if each}) > 1
    return varied and all(ask(data) == answer for answer, data in pairs if answer is not None)


def _with_distinct_points(guess: Guess, ask: Ask) -> Guess:
    """Pairs whose two columns can be exchanged are points of the plane, and a statement mostly makes those differ."""
    for listing in guess.outline.listings:
        numbers = [isinstance(each, Column) and each.numeric for each in listing.fields.values()]
        rules = (each for each in guess.habits if (each.kind, each.subject) == (HabitKind.RULE, listing.name))
        if numbers == [True, True] and (habit := next((each for each in rules if "distinct" in each.value), None)):
            points = replace(habit, belief=Belief.LIKELY, kind=HabitKind.STRUCTURE)
            narrower = guess.with_habits(points if each is habit else each for each in guess.habits)
            if _is_indifferent(narrower, ask, listing.name, lambda pairs, _: pairs[:, :, ::-1]):
                guess = narrower
    return guess


def _with_undirected_edges(guess: Guess, ask: Ask) -> Guess:
    """Where the oracle does not mind which way an edge is written, a few samples' way is taken for an accident."""
    for listing in (each for each in guess.outline.listings if each.edges):
        ways = [each for each in guess.structure if each.subject == listing.name and DIRECTIONS & set(each.value)]
        if not ways or len(guess.outline.sample_numbers) >= MANY_CASES:
            continue
        if _is_indifferent(guess, ask, listing.name, lambda ends, rng: rng.permuted(ends, axis=2)):
            # A cycle of directions means nothing then, but a statement may still promise an order.
            kept = (each for each in guess.habits if not (each in ways and "acyclic" in each.value))
            guess = guess.with_habits(replace(each, belief=Belief.LOOSE) if each in ways else each for each in kept)
    return guess


def _with_required_rows(guess: Guess, ask: Ask) -> Guess:
    """A row that may be a permutation, parents or sorted by chance is taken for one if the oracle refuses others."""

    def refusals(under: Guess) -> Share:
        cases = Style(_SIZES)(under.format, keyed_rng(0, "rows"), PROBES)
        return Share(sum(ask(data) is None for data in render_each(cases)), len(cases))

    doubtful = [each for each in guess.habits if each.kind is HabitKind.STRUCTURE and each.belief is Belief.LOOSE]
    if doubtful and (before := refusals(guess)).some:
        # The widest that will do.
        for habit in sorted(doubtful, key=lambda each: len(each.value)):
            if not (after := refusals(narrower := guess.believing([habit]))).some and after.is_below(before):
                return narrower
    return guess
