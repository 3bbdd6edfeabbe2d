"""Sizes, bounds and conditions: whole-number arithmetic over a case's fields, as Python means it."""

import ast
import operator
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise, product
from typing import Any, NamedTuple

import numpy as np

from .errors import FormatError

# Each field's value, as a number or as an array with one for each case.
Values = Mapping[str, Any]
Bounds = tuple[int, int]
MAX_RESULT = 2**63 - 1
MAX_LENGTH = 500
# More than any count of cells.
UNBOUNDED = 2**31
# For one part of one case.
MAX_CELLS = 4_000_000
WHITELIST = "whole numbers, fields, + - * // % **, comparisons, and, or, not, min, max and abs"


def _guarded(divide: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    """Both sides of an `or` are always evaluated, so dividing by zero gives zero."""
    return lambda a, b: divide(a, b + (b == 0)) * (b != 0)


class Operator(NamedTuple):
    apply: Callable[[Any, Any], Any]
    cpp: str


OPERATORS = {
    ast.Add: Operator(operator.add, "({} + {})"),
    ast.Sub: Operator(operator.sub, "({} - {})"),
    ast.Mult: Operator(operator.mul, "({} * {})"),
    ast.FloorDiv: Operator(_guarded(operator.floordiv), "quotient({}, {})"),
    ast.Mod: Operator(_guarded(operator.mod), "modulo({}, {})"),
    ast.Pow: Operator(lambda a, b: a ** (b * (b > 0)), "power({}, {})"),
    ast.Lt: Operator(lambda a, b: 1 * (a < b), "({} < {})"),
    ast.LtE: Operator(lambda a, b: 1 * (a <= b), "({} <= {})"),
    ast.Gt: Operator(lambda a, b: 1 * (a > b), "({} > {})"),
    ast.GtE: Operator(lambda a, b: 1 * (a >= b), "({} >= {})"),
    ast.Eq: Operator(lambda a, b: 1 * (a == b), "({} == {})"),
    ast.NotEq: Operator(lambda a, b: 1 * (a != b), "({} != {})"),
    ast.And: Operator(lambda a, b: 1 * ((a != 0) & (b != 0)), "({} && {})"),
    ast.Or: Operator(lambda a, b: 1 * ((a != 0) | (b != 0)), "({} || {})"),
    "min": Operator(np.minimum, "std::min<long long>({}, {})"),
    "max": Operator(np.maximum, "std::max<long long>({}, {})"),
}
ORDERINGS = (ast.Lt, ast.LtE, ast.Gt, ast.GtE)
COMPARISONS = (*ORDERINGS, ast.Eq, ast.NotEq)


@dataclass(frozen=True)
class Expression:
    """A number; a field; or an operator with two operands. `bounds` holds every value that it can take."""

    head: Any
    operands: tuple["Expression", ...] = ()
    bounds: Bounds = field(default=(0, 0), compare=False)
    text: str = field(default="", compare=False)

    @staticmethod
    def number(value: int) -> "Expression":
        if abs(value) > MAX_RESULT:
            raise FormatError(f"{value} is past ±9·10^18")
        return Expression(value, (), (value, value), str(value))

    def __call__(self, values: Values) -> Any:
        if self.operands:
            return OPERATORS[self.head].apply(self.operands[0](values), self.operands[1](values))
        return values[self.head] if isinstance(self.head, str) else self.head

    def __str__(self) -> str:
        return self.text

    @property
    def name(self) -> str | None:
        """If it is a field and no more."""
        return self.head if isinstance(self.head, str) and not self.operands else None

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys(each.name for each in self.nodes() if each.name is not None))

    @property
    def always_holds(self) -> bool:
        return self.bounds[0] > 0

    def nodes(self) -> Iterator["Expression"]:
        yield self
        for operand in self.operands:
            yield from operand.nodes()

    def then(self, head: Any, other: "Expression | int", text: str = "") -> "Expression":
        """This and the other, under an operator."""
        other = other if isinstance(other, Expression) else Expression.number(other)
        low, high = _bounds(head, self.bounds, other.bounds)
        if max(-low, high) > MAX_RESULT:
            raise FormatError(f"{text or 'a size'} can pass ±9·10^18")
        if not (self.names or other.names):
            value = int(OPERATORS[head].apply(self.head, other.head))
            return Expression(value, (), (value, value), text or str(value))
        return Expression(head, (self, other), (low, high), text)

    def cpp(self, variables: Mapping[str, str]) -> str:
        if self.operands:
            return OPERATORS[self.head].cpp.format(*(operand.cpp(variables) for operand in self.operands))
        return variables[self.head] if isinstance(self.head, str) else f"({self.head}LL)"


@dataclass
class Scope:
    """What an expression may name at one place in a Format."""

    numbers: dict[str, Bounds] = field(default_factory=dict)
    # Each point's coordinates, such as "start.row". Only conditions see them.
    points: dict[str, dict[str, Bounds]] = field(default_factory=dict)
    # Every name that the Format declares anywhere.
    declared: Sequence[str] = ()

    def inner(self) -> "Scope":
        return Scope(dict(self.numbers), dict(self.points), self.declared)

    def size(self, given: object, what: str) -> Expression:
        """A size, a bound or a count."""
        if isinstance(given, str) and given in self.numbers:
            return Expression(given, (), self.numbers[given], given)
        if isinstance(given, int | np.integer) or (isinstance(given, float) and given.is_integer()):
            return Expression.number(int(given))
        return _Parser(self.numbers, {}, self.declared, given, what).parse()[0]

    def conditions(self, given: object, what: str = "where") -> list[Expression]:
        """One for each term of an `and`, and each link of a chain of comparisons."""
        coordinates = {name: bounds for point in self.points.values() for name, bounds in point.items()}
        return _Parser(self.numbers | coordinates, self.points, self.declared, given, what).parse(split=True)


@dataclass
class _Parser:
    numbers: Mapping[str, Bounds]
    points: Mapping[str, Mapping[str, Bounds]]
    declared: Sequence[str]
    given: object
    what: str

    def parse(self, split: bool = False) -> list[Expression]:
        if not isinstance(self.given, str) or len(self.given) > MAX_LENGTH:
            raise FormatError(f"{self.what} must be a whole number or a short expression, not {self.given!r:.80}")
        try:
            tree = ast.parse(self.given.strip(), mode="eval").body
        except (SyntaxError, ValueError):
            raise self._error("is no expression; conditions are joined by `and`, `or` and `not`") from None
        return self._terms(tree) if split else [self._value(tree)]

    def _error(self, cause: str) -> FormatError:
        return FormatError(f"{self.what}={self.given!r} {cause}")

    def _terms(self, node: ast.expr) -> list[Expression]:
        if isinstance(node, ast.BoolOp) and isinstance(node.op, ast.And):
            return [term for value in node.values for term in self._terms(value)]
        if isinstance(node, ast.Compare):
            links = zip(pairwise([node.left, *node.comparators]), node.ops, strict=True)
            return [self._comparison(left, sign, right) for (left, right), sign in links]
        return [self._value(node).then(ast.NotEq, 0, ast.unparse(node))]

    def _comparison(self, left: ast.expr, sign: ast.cmpop, right: ast.expr) -> Expression:
        text, sides = ast.unparse(ast.Compare(left, [sign], [right])), (ast.unparse(left), ast.unparse(right))
        if type(sign) not in COMPARISONS:
            raise self._error(f"may hold only {WHITELIST}")
        if isinstance(sign, ast.Eq | ast.NotEq) and all(side in self.points for side in sides):
            pairs = zip(*(self.points[side] for side in sides), strict=False)
            links = [self._field(one).then(type(sign), self._field(other)) for one, other in pairs]
            return _folded(ast.And if isinstance(sign, ast.Eq) else ast.Or, links, text)
        return self._value(left).then(type(sign), self._value(right), text)

    def _value(self, node: ast.expr) -> Expression:
        text = ast.unparse(node)
        match node:
            case ast.Constant(int() | float() as value) if value % 1 == 0:
                return Expression.number(int(value))
            case ast.Name() | ast.Attribute(ast.Name(), "layer" | "row" | "col"):
                return self._field(text)
            case ast.Call(ast.Name("len"), [ast.Name()]) | ast.Call(ast.Name("sum"), [ast.Call(ast.Name("len"))]):
                return self._field(text)
            case ast.BinOp(left, sign, right) if type(sign) in OPERATORS:
                return self._value(left).then(type(sign), self._value(right), text)
            case ast.UnaryOp(ast.USub(), operand):
                return Expression.number(0).then(ast.Sub, self._value(operand), text)
            case ast.UnaryOp(ast.Not(), operand):
                return self._value(operand).then(ast.Eq, 0, text)
            case ast.BoolOp(sign, values):
                return _folded(type(sign), [self._value(value) for value in values], text)
            case ast.Compare():
                return _folded(ast.And, self._terms(node), text)
            case ast.Call(ast.Name("min" | "max" as name), [_, _, *_] as arguments, []):
                return _folded(name, [self._value(argument) for argument in arguments], text)
            case ast.Call(ast.Name("abs"), [argument], []):
                inner = self._value(argument)
                return inner.then("max", Expression.number(0).then(ast.Sub, inner), text)
        raise self._error(f"may hold only {WHITELIST}, and not {text}")

    def _field(self, name: str) -> Expression:
        if name in self.numbers:
            return Expression(name, (), self.numbers[name], name)
        if name in self.points:
            raise self._error(f"uses the point {name} as a number; write {name}.row or {name}.col")
        known = ", ".join(self.numbers) or "there is none"
        if name.partition(".")[0] in self.declared:
            raise self._error(f"names {name}, which is not a number that comes earlier in the input ({known})")
        subject = "is" if name == self.given else f"names {name}, which is"
        raise self._error(f"{subject} not a header field ({known})")


def _folded(head: Any, operands: Sequence[Expression], text: str) -> Expression:
    result = operands[0]
    for operand in operands[1:]:
        result = result.then(head, operand, text)
    return result


def _bounds(head: Any, left: Bounds, right: Bounds) -> Bounds:
    """Each operator takes its extremes at the ends of its operands' ranges, or where they are near zero."""
    if head in (ast.Eq, ast.NotEq):
        return 0, 1
    if head is ast.Mod:
        return min(0, right[0] + 1), max(0, right[1] - 1)
    if head is ast.Pow and not 0 <= right[0] <= right[1] < 64:
        raise FormatError("an exponent must lie between 0 and 63")
    samples = ([n for n in (low, high - 1, high, -1, 0, 1) if low <= n <= high] for low, high in (left, right))
    results = [int(OPERATORS[head].apply(a, b)) for a, b in product(*samples)]
    return min(results), max(results)
