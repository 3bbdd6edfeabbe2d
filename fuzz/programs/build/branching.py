"""The build of a C, C++ or Python program that counts how each of its branches goes, and the lines that they are on."""

import ast
import json
import re
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from ...core.errors import BuildError
from ..run import counters
from ..run.fork_server import ForkServer
from ..run.program import Program
from ..run.workers import Workers
from .built import Built
from .cache import cached
from .instrumenting import call
from .native import NativeBuild
from .tools import find_tool, run_tool
from .tracing import CAPS, python_file, python_server_for

# Unoptimized, the code keeps to its lines. At fixed addresses, a run and the disassembly number them alike.
FLAGS = ("-O0", "-g1", "-w", "-no-pie", "-fsanitize-coverage=trace-pc,trace-cmp")
TABLE_BYTES = 8 * (counters.BRANCHES + 3 * counters.SITES)
_LISTING = re.compile(r"^(?:(\S.*):(\d+)(?: \(discr.*)?|\s+([0-9a-f]+):\t(.*)|[0-9a-f]+ <.*>:)$", re.M)


class Site(NamedTuple):
    """A block, with one count; or a test, with a count each for less, equal and greater. True is greater."""

    slot: int
    is_test: bool
    lines: list[int]


class Branching(NamedTuple):
    server: ForkServer
    sites: Sequence[Site]


def branching_build(built: Built) -> Branching | None:
    """None if there can be none. Its server has not started."""
    if built.native:
        try:
            program = built.native.variant(FLAGS, "branches.c")
            return Branching(ForkServer(program, None, CAPS, TABLE_BYTES), _native_sites(built.native, program))
        except BuildError:
            return None
    if (original := python_file(built)) is None:
        return None
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.fix_missing_locations((probing := _Probing()).visit(ast.parse(original.read_bytes())))
            server = python_server_for(built, ast.unparse(tree), TABLE_BYTES)
    except (SyntaxError, RecursionError):
        return None
    return Branching(server, probing.sites) if server else None


@contextmanager
def building_ahead(built: Built | None) -> Iterator[Callable[[], None]]:
    """Fills the cache in the background. Yields a function that waits for that."""
    if not (built and built.native):
        yield lambda: None
        return
    with Workers(1, built) as builder:
        yield builder.submit(_fill_cache).result


def _fill_cache(built: Built) -> None:
    if build := branching_build(built):
        build.server.close()


def _slot(place: int) -> int:
    return counters.BRANCHES + 3 * (place % counters.SITES)


def _native_sites(native: NativeBuild, program: Program) -> list[Site]:
    objdump, binary = find_tool(("objdump", "llvm-objdump"), "finding suspect lines"), Path(program.command[0])

    def make(folder: Path) -> list[Path]:
        run = run_tool([objdump, "-dl", "--no-show-raw-insn", str(binary)], folder, native.compiler.options, [binary])
        if run.status or run.stopped:
            raise BuildError(f"objdump {run.ending}")
        sites = list(_sites_in(run.output.decode(errors="replace"), native.file_name))
        (folder / "sites.json").write_text(json.dumps([site for site in sites if site.lines]))
        return [binary, Path(__file__)]

    return [Site(*each) for each in json.loads((cached(objdump, [binary], make) / "sites.json").read_bytes())]


def _sites_in(listing: str, file_name: str) -> Iterator[Site]:
    """A site is known by the address after its call. A block has the lines up to the next block."""
    line, block, called = None, list[int](), ""
    for path, number, address, instruction in _LISTING.findall(listing):
        if path:
            line = int(number) if path.rpartition("/")[2].removeprefix("; ") == file_name else None
        elif not address:
            block = []
        else:
            if called.endswith("_pc"):
                yield Site(_slot(int(address, 16) // 4), False, block := [])
            elif "cmp" in called:
                yield Site(_slot(int(address, 16) // 4), True, [line] if line else [])
            called = found[1] if (found := re.search(r"<(__sanitizer_cov_trace_\w+)>", instruction)) else ""
            if line and line not in block and not called:
                block.append(line)


class _Probing(ast.NodeTransformer):
    """Every statement is a block. Every condition, and every comparison of two neighbours, is a test."""

    def __init__(self) -> None:
        self.sites: list[Site] = []

    def visit(self, node: ast.AST) -> Any:
        if isinstance(node, ast.pattern | ast.arg):
            return node
        self.generic_visit(node)
        if isinstance(node, ast.If | ast.While | ast.IfExp):
            node.test = self._tested(node.test)
        elif isinstance(node, ast.BoolOp):
            node.values[:-1] = map(self._tested, node.values[:-1])
        elif isinstance(node, ast.comprehension):
            node.ifs[:] = map(self._tested, node.ifs)
        elif isinstance(node, ast.Compare):
            self._compare(node)
        # These do nothing that could be wrong, and some must come first.
        inert = ast.Import | ast.ImportFrom | ast.FunctionDef | ast.ClassDef | ast.Global | ast.Nonlocal | ast.Pass
        if isinstance(node, ast.stmt) and not isinstance(node, inert) and not _is_text(node):
            return [ast.Expr(call("hit", self._site(node, False))), node]
        return node

    def _site(self, node: ast.stmt | ast.expr, is_test: bool) -> int:
        self.sites.append(Site(_slot(len(self.sites)), is_test, [node.lineno]))
        return self.sites[-1].slot

    def _tested(self, test: ast.expr) -> ast.expr:
        if isinstance(test, ast.BoolOp):
            test.values[-1] = self._tested(test.values[-1])
        if isinstance(test, ast.BoolOp | ast.Constant):
            return test
        return ast.copy_location(call("tested", self._site(test, True), test), test)

    def _compare(self, node: ast.Compare) -> None:
        operands = [node.left, *node.comparators]
        for place, operator in enumerate(node.ops):
            if isinstance(operator, ast.Lt | ast.LtE | ast.Gt | ast.GtE | ast.Eq | ast.NotEq):
                slot = self._site(node, True)
                operands[place] = call("left", slot, operands[place])
                operands[place + 1] = call("right", slot, operands[place + 1])
        node.left, *node.comparators = operands


def _is_text(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
