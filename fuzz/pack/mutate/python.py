"""Mutants of Python, in the code that was seen to run."""

import ast
from collections.abc import Callable, Iterator, Mapping
from copy import deepcopy
from functools import partial
from typing import Any, NamedTuple

from ...programs.build.instrumenting import call, edge_slot, grows, peak_slot, watched
from .mutant import Flaw, Mutant

SWAPS: dict[type[ast.AST], Callable[[], Any]] = {
    ast.Lt: ast.LtE,
    ast.LtE: ast.Lt,
    ast.Gt: ast.GtE,
    ast.GtE: ast.Gt,
    ast.Eq: ast.NotEq,
    ast.NotEq: ast.Eq,
    ast.Add: ast.Sub,
    ast.Sub: ast.Add,
    ast.Continue: ast.Break,
    ast.Break: ast.Continue,
}
RENAMES = {"min": "max", "max": "min", "sorted": "list", "popleft": "pop", "any": "all", "all": "any"}
WIDTHS = (32, 16, 8)
LEAST_CAPPED = 16


class Change(NamedTuple):
    new: ast.AST
    says: str = ""
    flaw: Flaw = Flaw.LOGIC
    # The traced value that it has no room for.
    slot: int | None = None


def mutants_of(tree: ast.Module, seen: Mapping[int, float], whole: bool) -> Iterator[Callable[[], Mutant]]:
    """`seen` has the most that a traced run counted in each slot. Unless `whole`, only functions can be changed."""
    places = {id(node): place for place, node in enumerate(ast.walk(tree))}
    for node in _reached(tree, seen, whole):
        for change in (*_of_logic(node), *_of_capacity(node, seen)):
            yield partial(_made, tree, places[id(node)], change)


def _made(tree: ast.Module, place: int, change: Change) -> Mutant:
    tree = deepcopy(tree)
    old = list(ast.walk(tree))[place]
    assert isinstance(old, ast.stmt | ast.expr)
    new = ast.copy_location(deepcopy(change.new), old)

    class Replacing(ast.NodeTransformer):
        def visit(self, node: ast.AST) -> ast.AST:
            return new if node is old else self.generic_visit(node)

    ast.fix_missing_locations(Replacing().visit(tree))
    says = change.says or f"{_shown(new)} in place of {_shown(old)}"
    return Mutant((old.lineno, old.col_offset + 1), says, tree, change.flaw, change.slot)


def _shown(node: ast.AST) -> str:
    return text if len(text := ast.unparse(node).partition("\n")[0]) <= 50 else text[:47] + "..."


def _reached(node: ast.AST, seen: Mapping[int, float], running: bool) -> Iterator[ast.AST]:
    if running:
        yield node
    for name, value in ast.iter_fields(node):
        children = [each for each in (value if isinstance(value, list) else [value]) if isinstance(each, ast.AST)]
        if name in ("annotation", "returns", "args") and not isinstance(node, ast.Call):
            continue
        runs, first = running, next(iter(children), None)
        if name in ("body", "orelse") and not isinstance(node, ast.Module | ast.ClassDef):
            runs = isinstance(first, ast.stmt | ast.expr) and edge_slot(first) in seen
        for child in children:
            yield from _reached(child, seen, runs)


def _of_logic(node: ast.AST) -> Iterator[Change]:
    match node:
        case ast.Compare(left, operators, others):
            for place, operator in enumerate(operators):
                if swap := SWAPS.get(type(operator)):
                    yield Change(ast.Compare(left, [*operators[:place], swap(), *operators[place + 1 :]], others))
        case ast.BoolOp(operator, values):
            for place, value in enumerate(values):
                rest = [*values[:place], *values[place + 1 :]]
                yield Change(ast.BoolOp(operator, rest) if rest[1:] else rest[0], f"without the test {_shown(value)}")
        case ast.BinOp(left, ast.Mod(), _):
            yield Change(left)
        case ast.BinOp(left, operator, right) if type(operator) in SWAPS:
            yield Change(ast.BinOp(left, SWAPS[type(operator)](), right))
        case ast.Constant(bool(flag)):
            yield Change(ast.Constant(not flag))
        case ast.Constant(int(number)):
            yield from (Change(ast.Constant(number + step)) for step in (-1, 1))
        case ast.Call(ast.Name(name), arguments, keywords) if name in RENAMES:
            yield Change(ast.Call(ast.Name(RENAMES[name], ast.Load()), arguments, keywords))
        case ast.Attribute(owner, name, ast.Load()) if name in RENAMES:
            yield Change(ast.Attribute(owner, RENAMES[name], ast.Load()))
        case ast.Tuple(items, ast.Load()) | ast.List(items, ast.Load()) if len(items) >= 4:
            yield Change(ast.List(items[:-1], ast.Load()), f"without the item {_shown(items[-1])}")
        case ast.Continue() | ast.Break():
            yield Change(SWAPS[type(node)]())
        case ast.Expr(ast.Call()) | ast.AugAssign() | ast.Assign([ast.Subscript(), *_]):
            yield Change(ast.Pass(), f"without {_shown(node)}")
        case ast.If(test, body, otherwise) if cell := _cell_in(test):
            first: ast.expr = call("first", *cell)
            skips = isinstance(body[0], ast.Continue | ast.Return)
            test = ast.BoolOp(
                ast.Or() if skips else ast.And(), [test, ast.UnaryOp(ast.Not(), first) if skips else first]
            )
            says = f"only the first visit of {', '.join(map(_shown, cell))} counts"
            yield Change(ast.If(test, body, otherwise), says, Flaw.FIRST_VISIT)


def _cell_in(test: ast.expr) -> list[ast.expr]:
    """What the condition looks up last, such as `seen[r][c][keys]` or `(r, c, keys) in seen`."""
    found: list[ast.expr] = []
    for node in ast.walk(test):
        match node:
            case ast.Subscript(ast.Subscript(ast.Name(), row), col):
                cell = [row, col]
            case ast.Subscript(_, key) | ast.Call(ast.Attribute(_, "get"), [key, *_]) if isinstance(key, ast.Tuple):
                cell = [key]
            case ast.Compare(key, [ast.In() | ast.NotIn()]) | ast.Subscript(ast.Name(), key):
                cell = [] if found else [key]
            case _:
                continue
        plain = all(isinstance(each, ast.Name | ast.Tuple | ast.Load) for key in cell for each in ast.walk(key))
        found = cell if cell and plain else found
    return found


def _of_capacity(node: ast.AST, seen: Mapping[int, float]) -> Iterator[Change]:
    """Only where a value was seen to need the room that is taken away."""
    if not isinstance(node, ast.stmt | ast.expr) or not (peak := int(seen.get(slot := peak_slot(node), 0))):
        return
    bits, target = next((bits for bits in WIDTHS if peak >> bits - 1), 0), watched(node)
    if isinstance(node, ast.expr) and grows(node) and bits:
        yield Change(call("narrow", bits, node), f"{_shown(node)} has {bits} bits", Flaw.CAPACITY, slot)
    elif isinstance(node, ast.AugAssign) and target and bits:
        narrowed = ast.Assign([node.target], call("narrow", bits, ast.BinOp(target, node.op, node.value)), lineno=1)
        yield Change(narrowed, f"{_shown(target)} has {bits} bits", Flaw.CAPACITY, slot)
    elif isinstance(node, ast.Expr) and target and peak >= LEAST_CAPPED:
        room = ast.Compare(ast.Call(ast.Name("len", ast.Load()), [target], []), [ast.Lt()], [ast.Constant(peak // 2)])
        yield Change(ast.If(room, [node], []), f"{_shown(target)} holds at most {peak // 2:,}", Flaw.CAPACITY, slot)
