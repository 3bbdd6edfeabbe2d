"""Reads constraints as a statement spells them, such as `1 ≤ N, M ≤ 2·10^5`, and gives them as expressions."""

import ast
import re
import unicodedata
from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from .errors import FormatError
from .expressions import MAX_LENGTH, Scope

_SPELLINGS = (
    (r"\$|\\left|\\right|\\[,;!]|[.;,]\s*$", ""),
    (r"[≤⩽≦]|\\leq?(?:slant)?(?![a-z])", "<="),
    (r"[≥⩾≧]|\\geq?(?:slant)?(?![a-z])", ">="),
    (r"≠|\\neq?(?![a-z])", "!="),
    (r"(?<![<>!=])=(?!=)", "=="),
    (r"[·⋅×∙\u2217]|\\cdot|\\times", "*"),
    (r"[\u2212–]", "-"),
    (r"\^", "**"),
    (r"(?:[Σ∑]|\\sum|(?:the )?sum of)\s*(\|[^|]+\||len\(\w+\)|\w+)", r"sum(\1)"),
    # An index becomes a subscript, which marks the name as that of an array.
    (r"(?<=[A-Za-z])(?:_\{[^{}]*\}|_[ijk]{1,2}\b|(?:\[\w+\])+)", "[0]"),
    (r"\{", "("),
    (r"\}", ")"),
    (r"\|([^|]+)\|", r"abs(\1)"),
    (r"\b(\d+)([A-Za-z])\b", r"\1*\2"),
    (r"[;\n]", ","),
)
_SUPERSCRIPT = re.compile("[⁰¹²³⁴⁵⁶⁷⁸⁹]+")
# A call's commas part its arguments, and a number between two comparisons may be two numbers.
_THOUSANDS = re.compile(r"\([^()]*\)|[<>=]\s*[\d,]+\s*[<>]|\b(\d{1,3}(?:[, ]\d{3})+)\b")


class Constraints(NamedTuple):
    # Each is one comparison, unless it has an `or` or the like.
    terms: Sequence[str]
    # Over all the cases of a file.
    totals: dict[str, int]


def constraints(text: str, names: Collection[str], array: str | None = None) -> Constraints:
    """A name may be in either case, and one with an index may be any name for the only `array`. Raises FormatError."""
    plain = unicodedata.normalize("NFKC", _SUPERSCRIPT.sub(r"^\g<0>", text.strip()))
    for pattern, replacement in _SPELLINGS:
        plain = re.sub(pattern, replacement, plain)
    plain = _THOUSANDS.sub(lambda found: re.sub("[, ]", "", found[0]) if found[1] else found[0], plain)
    try:
        tree = (
            _Renamer(names, array).visit(ast.parse(plain.strip() if len(text) <= MAX_LENGTH else "", mode="eval")).body
        )
    except (SyntaxError, ValueError):
        # Whoever reads the term will say what is wrong with it.
        return Constraints([text], {})
    terms, totals = [], {}
    for term in (
        term for each in _shared(tree.elts if isinstance(tree, ast.Tuple) else [tree]) for term in _split(each)
    ):
        match term:
            case ast.Compare(ast.Call(ast.Name("sum"), [each]), [ast.LtE() | ast.Lt() as sign], [most]):
                limit = Scope().size(ast.unparse(most), "the bound of a sum")({})
                # The words of a list are summed over its lines, too.
                summed = ast.unparse(each)
                totals[f"sum({summed})" if f"sum({summed})" in names else summed] = limit - isinstance(sign, ast.Lt)
            case ast.Compare(ast.Constant(0 | 1), [ast.LtE()], [ast.Call(ast.Name("sum"))]):
                pass
            case _ if "sum(" in ast.unparse(term):
                raise FormatError(f"{ast.unparse(term)!r}: a sum can only be bounded, as in sum(N) <= 200000")
            case _:
                terms.append(f"({ast.unparse(term)})" if isinstance(term, ast.BoolOp) else ast.unparse(term))
    return Constraints(terms, totals)


class _Renamer(ast.NodeTransformer):
    def __init__(self, names: Collection[str], array: str | None) -> None:
        self._names, self._array = names, array

    def visit_Name(self, node: ast.Name) -> ast.expr:
        alike = [name for name in self._names if name.lower() == node.id.lower()]
        return ast.Name(alike[0]) if len(alike) == 1 else node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        """`|s|` is a word's length. Where there is only one word, it may have any name."""
        self.generic_visit(node)
        lengths = [name for name in self._names if name.startswith("len(")]
        if ast.unparse(node.func) not in ("abs", "len") or len(node.args) != 1:
            return node
        own = ast.unparse(node.args[0]).removesuffix("[0]")
        found = [name for name in lengths if name.lower() == f"len({own.lower()})"]
        found = found or (lengths if len(lengths) == 1 and own not in self._names else [])
        return ast.Name(found[0]) if found else node

    def visit_Subscript(self, node: ast.Subscript) -> ast.expr:
        named: ast.expr = self.visit(node.value)
        return ast.Name(self._array) if self._array and ast.unparse(named) not in self._names else named

    def visit_Constant(self, node: ast.Constant) -> ast.expr:
        return ast.Constant(int(node.value)) if isinstance(node.value, float) and node.value % 1 == 0 else node


def _shared(pieces: Sequence[ast.expr]) -> Iterator[ast.expr]:
    """In `1 <= N, M <= 5` both bounds hold for both names."""
    opening, names = list[ast.Compare](), list[ast.expr]()
    for piece in [*pieces, None]:
        if isinstance(piece, ast.Name) and pieces[1:]:
            names.append(piece)
            continue
        if isinstance(piece, ast.Compare) and isinstance(piece.left, ast.Name) and (names or _is_ceiling(piece)):
            names += [each.comparators[0] for each in opening]
            yield from (ast.Compare(name, piece.ops, piece.comparators) for name in names)
            names.append(piece.left)
        yield from (ast.Compare(each.left, each.ops, [name]) for each in opening for name in names)
        is_floor = isinstance(piece, ast.Compare) and _is_ceiling(piece) and isinstance(piece.comparators[0], ast.Name)
        names, opening = [], [piece] if isinstance(piece, ast.Compare) and is_floor and _is_number(piece.left) else []
        yield from filter(None, [piece])


def _is_ceiling(node: ast.Compare) -> bool:
    return len(node.ops) == 1 and isinstance(node.ops[0], ast.Lt | ast.LtE)


def _is_number(node: ast.expr) -> bool:
    return not any(isinstance(each, ast.Name) for each in ast.walk(node))


def _split(node: ast.expr) -> Iterator[ast.expr]:
    match node:
        case ast.BoolOp(ast.And(), values):
            yield from (term for value in values for term in _split(value))
        case ast.Compare(ast.Call(ast.Name("abs"), [ast.Name() as name]), [ast.Lt() | ast.LtE() as sign], [most]):
            yield from (ast.Compare(ast.UnaryOp(ast.USub(), most), [sign], [name]), ast.Compare(name, [sign], [most]))
        case ast.Compare(left, [_, _, *_] as signs, others):
            for (one, other), each in zip(pairwise([left, *others]), signs, strict=True):
                yield from _split(ast.Compare(one, [each], [other]))
        case _:
            yield node
