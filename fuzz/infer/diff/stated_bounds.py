"""What `--where` says of a guess: it replaces the bounds that the samples gave."""

import ast
import re
from collections.abc import Iterator
from typing import NamedTuple

from ...core.alphabet import MAX_NUMBER
from ...core.errors import FormatError, GridfuzzError
from ...core.expressions import Scope
from ...core.statement import constraints
from ...model.layout import Layout
from ...parts.line import Line
from ..guessing.assembling import overridden
from ..guessing.guess import Guess
from ..guessing.habits import LONGEST_SIDE, Belief, Habit, HabitKind
from ..guessing.outline import Listing

# Tried in turn, as a product of large numbers would overflow.
LARGEST_NUMBERS = (MAX_NUMBER, 3 * 10**9, LONGEST_SIDE)
# What statements call the number of cases.
CASES = "T"
_KEYWORDS = {"min", "max", "abs", "and", "or", "not"}
_ENDS = HabitKind.LOW, HabitKind.HIGH


class Stated(NamedTuple):
    guess: Guess
    # Whether it gives an upper bound to some size, and to all.
    any_size: bool = False
    every_size: bool = False


def where_line(guess: Guess) -> str | None:
    """The option that states the guess's own bounds."""
    terms = []
    for name in (name for name in _numbers(guess) if name in guess.bounded):
        lows, highs = (
            [it.value for it in guess.vouched_habits if (it.kind, it.subject) == (kind, name)] for kind in _ENDS
        )
        ceilings = [each for each in highs if isinstance(each, str)]
        unit = 10 ** guess.outline.decimals.get(name, 0)
        terms.append(f"{max(lows) // unit} <= {name} <= {ceilings[0] if ceilings else -(-min(highs) // unit)}")
    return f'--where "{", ".join(terms)}"' if terms else None


def with_where(guess: Guess, where: str | None) -> Stated:
    if not where:
        return Stated(guess)
    try:
        return _with_where(guess, where)
    except FormatError as error:
        line = f"\nThe guess's own bounds are {where_line(guess)}" if where_line(guess) else ""
        raise GridfuzzError(f"--where: {str(error).removeprefix('Format: ')}{line}") from None


def _with_where(guess: Guess, where: str) -> Stated:
    numbers, scope = set(_numbers(guess)), guess.format.layout.scope
    arrays = [table.name for table in guess.outline.tables if table.name in numbers]
    counts_cases = guess.format.cases != "one" and CASES not in scope.declared
    ends = {name for each in guess.outline.listings if each.edges for name in each.edges.ends}
    aliases = {old: new for old, new in guess.outline.aliases.items() if old not in scope.declared}
    known = {*numbers, *scope.numbers, *ends, *scope.points, *[CASES] * counts_cases}
    where = re.sub(r"\b[A-Za-z]\b", lambda found: aliases.get(found[0].upper(), found[0]), where)
    given, totals = constraints(where, known, arrays[0] if len(arrays) == 1 else None)
    # The graph itself bounds its vertices.
    given = [term for term in given if not ends & set(re.findall(r"\w+", term))]
    for term in given:
        Scope(
            dict.fromkeys([*sorted(numbers), *[CASES] * counts_cases], (0, 1)), scope.points, scope.declared
        ).conditions(term)
    terms = {term: _names(ast.parse(term, mode="eval").body) for term in given}
    guess = guess.with_keywords(total=totals) if totals else guess
    if of_cases := {term: terms.pop(term) for term in list(terms) if counts_cases and terms[term] == {CASES}}:
        guess = guess.with_keywords(max_cases=_bounds(guess, of_cases).get((HabitKind.HIGH, CASES)))
    summed = {f"{each} <= {most}": _names(ast.parse(each, mode="eval").body) for each, most in totals.items()}
    stated = _bounds(guess, {term: names for term, names in (terms | summed).items() if names and names <= numbers})
    stated = {key: value * 10 ** guess.outline.decimals.get(key[1], 0) for key, value in stated.items()}
    habits = [each for each in guess.habits if (each.kind, each.subject) not in stated]
    # A number with a bound of its own is no vertex, and no part of a permutation.
    plain = {name for name in numbers if _is_capped(name, terms)}
    habits = [each for each in habits if not overridden(guess.outline, [each]) & plain]
    habits = _with_room(habits, stated) + [Habit(Belief.FIRM, *key, value) for key, value in stated.items()]
    inner = numbers - set(scope.numbers)
    conditions = [term for term, names in terms.items() if not (names & inner or _is_plain_bound(term, names))]
    habits += [Habit(Belief.FIRM, HabitKind.WHERE, "", term) for term in conditions]
    habits += _within_tables(guess, {term: names for term, names in terms.items() if len(names) > 1 and names & inner})
    narrowed = guess.with_habits(habits)
    if not _can_be_met(narrowed):
        narrowed = guess.with_habits(each for each in habits if each.belief is Belief.FIRM or not _is_condition(each))
        _ = narrowed.format
    capped = [(HabitKind.HIGH, name) in stated for name in guess.outline.sizes]
    return Stated(narrowed, any(capped), all(capped))


def _is_plain_bound(term: str, names: set[str]) -> bool:
    """Such as `N <= 10 ** 5`, which the number's own bounds say already."""
    sides = re.split(r" [<>]=? ", term)
    return (
        len(sides) == 2
        and len(names) == 1
        and sum(side in names for side in sides) == len(re.findall(r"[A-Za-z][\w()]*", term)) == 1
    )


def _numbers(guess: Guess) -> list[str]:
    bounded = {habit.subject for habit in guess.habits if habit.kind is HabitKind.LOW}
    entries = filter(None, guess.outline.entries)
    names = (name for each in entries for name in (each.fields if isinstance(each, Listing) else [each.name]))
    return [each for name in names for each in (f"len({name})", name) if each in bounded]


def _within_tables(guess: Guess, terms: dict[str, set[str]]) -> Iterator[Habit]:
    """For terms such as `a <= N` and `a < b`, on the numbers of a grid, a row or a list."""
    in_header, ceilings = set(guess.format.layout.scope.numbers), dict[str, str]()
    # From the right, so that in `a <= b <= N` the ceiling of b is that of a too.
    for term, names in reversed(terms.items()):
        lists = [each.name for each in guess.outline.listings if each.count and names - in_header <= set(each.fields)]
        below = re.fullmatch(r"([\w()]+) <(=?) (.+)", term)
        if below and names - in_header == {below[1]}:
            ceilings[below[1]] = below[3] + ("" if below[2] else "-1")
        elif lists:
            ceilings |= {below[1]: ceilings[below[3]]} if below and below[3] in ceilings else {}
            yield Habit(Belief.FIRM, HabitKind.WHERE, lists[0], term)
        else:
            raise FormatError(f"{term!r}: the numbers in a grid or a row can only be given bounds")
    yield from (Habit(Belief.FIRM, HabitKind.HIGH, *each) for each in ceilings.items())


def _names(node: ast.expr) -> set[str]:
    return set(re.findall(r"sum\(len\(\w+\)\)|len\(\w+\)|(?<![\w.])[A-Za-z_]\w*", ast.unparse(node))) - _KEYWORDS


def _bounds(guess: Guess, terms: dict[str, set[str]]) -> dict[tuple[HabitKind, str], int]:
    """Found by letting each number go as far as it can."""
    names, where = sorted(set().union(*terms.values())), " and ".join(f"({term})" for term in terms)
    for largest in LARGEST_NUMBERS if names else ():
        wide = {
            name: (1, LONGEST_SIDE) if name in guess.outline.sizes or name.startswith("len(") else (-largest, largest)
            for name in names
        }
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
