"""What `--where` says of a guess: it replaces the bounds that the samples gave."""

import ast
from typing import NamedTuple

from ...core.alphabet import MAX_NUMBER
from ...core.errors import FormatError, GridfuzzError
from ...core.expressions import Scope
from ...model.layout import Layout
from ...parts.line import Line
from ..guessing.guess import Guess
from ..guessing.habits import LONGEST_SIDE, Belief, Habit, HabitKind

# Tried in turn, as a product of large numbers would overflow.
LARGEST_NUMBERS = (MAX_NUMBER, 3 * 10**9, LONGEST_SIDE)


class Stated(NamedTuple):
    guess: Guess
    # Whether it gives every size an upper bound.
    sizes: bool = False


def with_where(guess: Guess, where: str | None) -> Stated:
    if not where:
        return Stated(guess)
    numbers = {habit.subject for habit in guess.habits if habit.kind is HabitKind.LOW}
    in_header = set(guess.format.layout.scope.numbers)
    try:
        scope = guess.format.layout.scope
        Scope(dict.fromkeys(sorted(numbers), (0, 1)), scope.points, scope.declared).conditions(where)
        terms = {ast.unparse(term): _names(term) for term in _terms(ast.parse(where.strip(), mode="eval").body)}
        if mixed := [term for term, names in terms.items() if len(names) > 1 and names & numbers - in_header]:
            raise FormatError(f"{mixed[0]!r}: the numbers in a grid, a row or a list can only be given plain bounds")
        stated = _bounds(guess, {term: names for term, names in terms.items() if names and names <= numbers})
        habits = [each for each in guess.habits if (each.kind, each.subject) not in stated]
        habits = _with_room(habits, stated) + [Habit(Belief.FIRM, *key, value) for key, value in stated.items()]
        conditions = [term for term, names in terms.items() if not names & numbers - in_header]
        habits += [
            Habit(Belief.FIRM, HabitKind.WHERE, "", f"({term})" if " or " in term else term) for term in conditions
        ]
        narrowed = guess.with_habits(habits)
        if not _can_be_met(narrowed):
            narrowed = guess.with_habits(
                each for each in habits if each.belief is Belief.FIRM or not _is_condition(each)
            )
            _ = narrowed.format
    except FormatError as error:
        raise GridfuzzError(f"--where: {str(error).removeprefix('Format: ')}") from None
    return Stated(narrowed, all((HabitKind.HIGH, name) in stated for name in guess.outline.sizes))


def _terms(node: ast.expr) -> list[ast.expr]:
    if isinstance(node, ast.BoolOp) and isinstance(node.op, ast.And):
        return [term for each in node.values for term in _terms(each)]
    return [node]


def _names(node: ast.expr) -> set[str]:
    return {each.id for each in ast.walk(node) if isinstance(each, ast.Name)} - {"min", "max", "abs"}


def _bounds(guess: Guess, terms: dict[str, set[str]]) -> dict[tuple[HabitKind, str], int]:
    """Found by letting each number go as far as it can."""
    names, where = sorted(set().union(*terms.values())), " and ".join(f"({term})" for term in terms)
    for largest in LARGEST_NUMBERS if names else ():
        wide = {name: (1, LONGEST_SIDE) if name in guess.outline.sizes else (-largest, largest) for name in names}
        try:
            reach = Layout([Line(**wide)], where, {}).headers.reach
        except FormatError:
            if largest == LARGEST_NUMBERS[-1]:
                raise
            continue
        alone = {name for each in terms.values() if len(each) == 1 for name in each}
        lows = {
            (HabitKind.LOW, name): reach[name][0]
            for name in alone
            if reach[name][0] > wide[name][0] or _is_floored(name, terms, guess)
        }
        highs = {
            (HabitKind.HIGH, name): reach[name][1]
            for name in names
            if reach[name][1] < wide[name][1] or _is_capped(name, terms)
        }
        return lows | highs
    return {}


def _is_floored(name: str, terms: dict[str, set[str]], guess: Guess) -> bool:
    """A size that is said to be at least 1."""
    return name in guess.outline.sizes and not _holds(name, 0, terms)


def _is_capped(name: str, terms: dict[str, set[str]]) -> bool:
    return not _holds(name, MAX_NUMBER + 1, terms)


def _holds(name: str, value: int, terms: dict[str, set[str]]) -> bool:
    scope = Scope({name: (0, 1)})
    own = (term for term, names in terms.items() if names == {name})
    return all(condition({name: value}) for term in own for condition in scope.conditions(term))


def _with_room(habits: list[Habit], stated: dict[tuple[HabitKind, str], int]) -> list[Habit]:
    """Drops the bounds that the stated ones contradict.

    Where a lower bound is raised, the upper one becomes twice that.
    """
    kept = []
    for habit in habits:
        low, high = (stated.get((kind, habit.subject)) for kind in (HabitKind.LOW, HabitKind.HIGH))
        if habit.kind is HabitKind.HIGH and low is not None and isinstance(habit.value, int) and habit.value < 2 * low:
            raised = Habit(Belief.LIKELY, HabitKind.HIGH, habit.subject, 2 * low, habit.breach)
            kept += [habit] if habit.belief is not Belief.LIKELY and habit.value >= low else [raised]
        elif habit.kind is HabitKind.LOW and high is not None and habit.value > high:
            kept.append(Habit(habit.belief, HabitKind.LOW, habit.subject, high, habit.breach))
        else:
            kept.append(habit)
    return kept


def _is_condition(habit: Habit) -> bool:
    return habit.kind is HabitKind.WHERE or (habit.kind is HabitKind.HIGH and isinstance(habit.value, str))


def _can_be_met(guess: Guess) -> bool:
    try:
        return bool(guess.format)
    except FormatError:
        return False
