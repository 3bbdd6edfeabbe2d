"""Rewrites Python so that it counts its edges and notes its largest values, by the functions of run/counters.py."""

import ast
from typing import Any

from ..run.counters import EDGES, PEAKS, PREFIX

_GROWING = (ast.Add, ast.Sub, ast.Mult, ast.LShift)
_ADDERS = {"append", "appendleft", "add", "heappush"}


def call(name: str, *arguments: ast.expr | int) -> ast.Call:
    values = [ast.Constant(each) if isinstance(each, int) else each for each in arguments]
    return ast.Call(ast.Name(PREFIX + name, ast.Load()), values, [])


def edge_slot(node: ast.stmt | ast.expr) -> int:
    """By its place in the source, so that it stays the same in a mutant."""
    return (node.lineno * 37 + node.col_offset) % EDGES


def peak_slot(node: ast.stmt | ast.expr) -> int:
    return EDGES + (node.lineno * 61 + node.col_offset) % PEAKS


def grows(node: ast.AST) -> bool:
    """Whether it is arithmetic that can make a number larger than any in the input."""
    if isinstance(node, ast.Call):
        return isinstance(node.func, ast.Name) and node.func.id in ("len", "sum")
    return isinstance(node, ast.BinOp) and isinstance(node.op, _GROWING)


def watched(statement: ast.AST) -> ast.expr | None:
    """The number that a statement adds to, or the container that it fills, if reading that again does no harm."""
    target: ast.expr | None = None
    if isinstance(statement, ast.AugAssign) and isinstance(statement.op, _GROWING):
        target = statement.target
    elif isinstance(statement, ast.Expr) and isinstance(adding := statement.value, ast.Call):
        name = getattr(adding.func, "attr", getattr(adding.func, "id", ""))
        if name in _ADDERS and adding.args:
            target = adding.args[0] if name == "heappush" else getattr(adding.func, "value", None)
    if target is None or any(isinstance(node, ast.Call | ast.NamedExpr) for node in ast.walk(target)):
        return None
    return ast.parse(ast.unparse(target), mode="eval").body


def instrumented(tree: ast.Module, peaks: bool) -> ast.Module:
    """Changes the tree in place."""
    return ast.fix_missing_locations(_Counting(peaks).visit(tree))  # type: ignore[no-any-return]


class _Counting(ast.NodeTransformer):
    def __init__(self, peaks: bool) -> None:
        self.peaks = peaks

    def visit(self, node: ast.AST) -> Any:
        # A pattern may hold no call, and the functions may be unknown where an annotation is read.
        if isinstance(node, ast.pattern | ast.arg):
            return node
        blocks = [] if isinstance(node, ast.Module | ast.ClassDef) else ["body", "orelse"]
        slots = {name: edge_slot(part[0] if isinstance(part, list) else part) for name, part in _parts(node, blocks)}
        conditions = edge_slot(node.target) if isinstance(node, ast.comprehension) else None
        target = watched(node) if self.peaks else None
        self.generic_visit(node)
        for name, slot in slots.items():
            if isinstance(part := getattr(node, name), list):
                part.insert(0, ast.Expr(call("hit", slot)))
            else:
                setattr(node, name, ast.BoolOp(ast.And(), [call("hit", slot), part]))
        if isinstance(node, ast.comprehension) and conditions is not None:
            node.ifs = [
                call("hit", conditions),
                *node.ifs,
                *([call("hit", (conditions + 1) % EDGES)] if node.ifs else []),
            ]
        if target and isinstance(node, ast.stmt):
            return [node, ast.Expr(call("filled" if isinstance(node, ast.Expr) else "peak", peak_slot(node), target))]
        if self.peaks and isinstance(node, ast.expr) and grows(node):
            return call("peak", peak_slot(node), node)
        return node


def _parts(node: ast.AST, names: list[str]) -> list[tuple[str, Any]]:
    return [(name, part) for name in names if (part := getattr(node, name, None))]
