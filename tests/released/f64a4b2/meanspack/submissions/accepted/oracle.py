#!/usr/bin/env python3
# The problem's oracle as a program.
# A stand-in for gridfuzz lets the problem file, which is held below, run unchanged.
import __future__
import builtins
import contextlib
import dataclasses
import io
import itertools
import sys
import types
from collections import deque

SOURCES = {
    'problem file': (
        '"""The keywords for comparing that cannot go with a checker, and subtasks for a pack. Never edit it."""\n'
        '\n'
        'from gridfuzz import Format, Line, Problem, Row, Subtask\n'
        '\n'
        'problem = Problem(\n'
        '    name="means",\n'
        '    format=Format(parts=[Line(N=(1, 2)), Row("values", "N", (0, 1))], tolerance=1e-4, ignore_case=True),\n'
        '    oracle=lambda case: f"Mean {sum(case[\'values\']) / case[\'N\']:.6f}",\n'
        '    sample="2\\n0 1\\n",\n'
        '    subtasks=[Subtask("one", 40, where="N == 1"), Subtask("all", 60)],\n'
        ')\n'
        '\n'
    ),
    'gridfuzz': (
        '"""One input as plain Python values, and a route across it."""\n'
        '\n'
        'from dataclasses import dataclass, field\n'
        'from typing import Any, NamedTuple\n'
        '\n'
        '# A row and a column, after a layer if there are layers.\n'
        'Cell = tuple[int, ...]\n'
        '\n'
        '\n'
        '@dataclass(frozen=True)\n'
        'class Case:\n'
        '    """`grid[row][col]` is a character or a number. `case["T"]` is a field, or a part that has a name."""\n'
        '\n'
        '    grid: list[Any]\n'
        '    header: dict[str, Any] = field(default_factory=dict)\n'
        '\n'
        '    def __getitem__(self, name: str) -> Any:\n'
        '        return self.header[name]\n'
        '\n'
        '    @property\n'
        '    def height(self) -> int:\n'
        '        return len(self.grid)\n'
        '\n'
        '    @property\n'
        '    def width(self) -> int:\n'
        '        return len(self.grid[0])\n'
        '\n'
        '    def find(self, symbol: str | int) -> Cell:\n'
        '        """The first cell that holds `symbol`."""\n'
        '        for row, line in enumerate(self.grid):\n'
        '            if symbol in line:\n'
        '                return row, line.index(symbol)\n'
        '        raise ValueError(f"the board has no {symbol!r}")\n'
        '\n'
        '    def neighbours(self, row: int, col: int, *_: int) -> list[Cell]:\n'
        '        """The cells above, below and beside this one that are on the board."""\n'
        '        height, width = len(self.grid), len(self.grid[0])\n'
        '        around = ((row - 1, col), (row, col + 1), (row + 1, col), (row, col - 1))\n'
        '        return [(r, c) for r, c in around if 0 <= r < height and 0 <= c < width]\n'
        '\n'
        '\n'
        'class LayeredCase(Case):\n'
        '    """`grid[layer][row][col]`. A cell has three coordinates, and up to six neighbours."""\n'
        '\n'
        '    @property\n'
        '    def height(self) -> int:\n'
        '        return len(self.grid[0])\n'
        '\n'
        '    @property\n'
        '    def width(self) -> int:\n'
        '        return len(self.grid[0][0])\n'
        '\n'
        '    def find(self, symbol: str | int) -> Cell:\n'
        '        for layer, lines in enumerate(self.grid):\n'
        '            if any(symbol in line for line in lines):\n'
        '                return layer, *Case(lines).find(symbol)\n'
        '        raise ValueError(f"the board has no {symbol!r}")\n'
        '\n'
        '    def neighbours(self, *cell: int) -> list[Cell]:\n'
        '        layer, row, col = cell\n'
        '        beside = [(layer, *other) for other in Case(self.grid[layer]).neighbours(row, col)]\n'
        '        return beside + [(other, row, col) for other in (layer - 1, layer + 1) if 0 <= other < len(self.grid)]\n'
        '\n'
        '\n'
        'class Step(NamedTuple):\n'
        '    """One move of a route. The first step only says where the route starts."""\n'
        '\n'
        '    to: Cell\n'
        '    says: str = ""\n'
        '    clears: tuple[Cell, ...] = ()\n'
        '    crumbles: tuple[Cell, ...] = ()\n'
        '"""What a checker function reads and raises. It needs nothing else of gridfuzz, so that a package can carry it."""\n'
        '\n'
        'import re\n'
        'from collections.abc import Iterable\n'
        'from typing import Any\n'
        '\n'
        '\n'
        'class Wrong(Exception):\n'
        '    """The output is wrong. The sentence becomes the hint, and the cells of `route` are drawn."""\n'
        '\n'
        '    def __init__(self, why: str = "the checker rejects it", route: Iterable[Any] = ()) -> None:\n'
        '        super().__init__(why)\n'
        '        self.route = route\n'
        '\n'
        '\n'
        'class Better(Exception):\n'
        '    """The output is right, and better than the oracle\'s answer."""\n'
        '\n'
        '\n'
        'class Tokens:\n'
        '    """The words of an output, in order. Each method raises Wrong if what comes is not what it asks for."""\n'
        '\n'
        '    def __init__(self, text: str) -> None:\n'
        '        self._words, self._at = text.split(), 0\n'
        '        self._ran_out = False\n'
        '\n'
        '    def __iter__(self) -> "Tokens":\n'
        '        return self\n'
        '\n'
        '    def __next__(self) -> str:\n'
        '        if self.peek() is None:\n'
        '            raise StopIteration\n'
        '        return self.word()\n'
        '\n'
        '    def peek(self) -> "str | None":\n'
        '        """The next word, which stays; or None at the end."""\n'
        '        self._ran_out |= self._at == len(self._words)\n'
        '        return self._words[self._at] if self._at < len(self._words) else None\n'
        '\n'
        '    def word(self) -> str:\n'
        '        if (word := self.peek()) is None:\n'
        '            raise Wrong("the output ends too soon")\n'
        '        self._at += 1\n'
        '        return word\n'
        '\n'
        '    def number(self, low: float = float("-inf"), high: float = float("inf")) -> int:\n'
        '        if not re.fullmatch(r"[-+]?[0-9]{1,4000}", word := self.word()):\n'
        '            raise Wrong(f"expected a whole number, found {word[:40]!r}")\n'
        '        if not low <= int(word) <= high:\n'
        '            raise Wrong(f"expected a number from {low} to {high}, found {word[:40]}")\n'
        '        return int(word)\n'
        '\n'
        '    def real(self) -> float:\n'
        '        if not re.fullmatch(r"[-+]?([0-9]+\\.?[0-9]*|\\.[0-9]+)([eE][-+]?[0-9]{1,2})?", word := self.word()):\n'
        '            raise Wrong(f"expected a number, found {word[:40]!r}")\n'
        '        return float(word)\n'
        '\n'
        '    def expect(self, text: object) -> None:\n'
        '        """Takes exactly the words of this text."""\n'
        '        for wanted in str(text).split():\n'
        '            if (word := self.word()) != wanted:\n'
        '                raise Wrong(f"expected {wanted[:40]!r}, found {word[:40]!r}")\n'
        '\n'
        '\n'
        'def passed_over(tokens: Tokens, text: str) -> bool:\n'
        '    """Takes the words of the text, if they all come next."""\n'
        '    words = text.split()\n'
        '    found = tokens._words[tokens._at : tokens._at + len(words)] == words\n'
        '    tokens._at += len(words) * found\n'
        '    return found\n'
        '\n'
        '\n'
        'def ran_out(tokens: Tokens, last_word_whole: bool) -> bool:\n'
        '    """Whether more output could have changed what was made of it."""\n'
        '    return tokens._ran_out or (tokens._at == len(tokens._words) and not last_word_whole)\n'
        '\n'
    ),
}
PARTS = [{'fields': [('N', [])]}, {'name': 'values', 'sizes': ['N'], 'unstated': [], 'words': [], 'spaced': True, 'joined': False, 'board': False}]
TERMINATOR = ''
# What each word is in a Batch.
TABLE_CODES = {'values': ('uint8', [{}])}
FIELD_CODES = {}
modules, lines, problem = {}, deque(), None
real_import, stand_ins = __import__, {}
# The PyPy that judges have lacks these.
if sys.version_info < (3, 10):
    stand_ins["zip"] = lambda *iterables, strict=False: zip(*iterables)
    itertools.pairwise = lambda values: zip(*(itertools.islice(each, at, None) for at, each in enumerate(itertools.tee(values))))


class Missing:
    """A library that is not installed. The problem file may name it, and decorate with it, but not run it."""

    def __init__(self, error):
        self._error = error

    def __getattr__(self, _):
        if problem:
            raise self._error
        return self

    def __call__(self, *arguments, **_):
        if problem:
            raise self._error
        return arguments[0] if arguments and isinstance(arguments[0], types.FunctionType) else self


def importing(name, scope=None, local=None, names=(), level=0):
    if not (scope or {}).get("__name__", "").startswith("carried "):
        return real_import(name, scope, local, names, level)
    if name.split(".")[0] in SOURCES:
        return loaded(name.split(".")[0])
    try:
        return real_import(name, scope, local, names, level)
    except ImportError as error:
        return Missing(error)


# PyPy gives no module builtins of its own.
if sys.implementation.name == "pypy":
    builtins.__import__ = importing


def loaded(name):
    if name not in modules:
        module = modules[name] = sys.modules["carried " + name] = types.ModuleType("carried " + name)
        vars(module).update(stand_ins, __builtins__={**vars(builtins), "__import__": importing})
        exec(compile(SOURCES[name], name, "exec", __future__.annotations.compiler_flag), vars(module))
    return modules[name]


def record(*_, **fields):
    return types.SimpleNamespace(**fields)


def public(name):
    if name.startswith("_"):
        raise AttributeError(name)
    return record


@dataclasses.dataclass(init=False)
class Problem(types.SimpleNamespace):
    """Without a docstring, Python 3.11.2 fails to make one."""

    oracle: object = None
    legal: object = None
    checker: object = None
    subtasks: object = ()


@dataclasses.dataclass
class Subtask:
    name: str
    points: int
    where: object = None
    legal: object = None


@dataclasses.dataclass
class Batched:
    function: object

    def __call__(self, case):
        return next(iter(self.function(Batch(case))))


def flat(line):
    return [value for each in line for value in flat(each)] if isinstance(line, tuple) else [line]


class Batch:
    """Of one case."""

    def __init__(self, case):
        import numpy

        self._case, self._array = case, numpy.array
        self.grid = self.part(next(iter(TABLE_CODES)))
        self.rows, self.cols = (numpy.array([side]) for side in self.grid.shape[1:])

    def __len__(self):
        return 1

    def cases(self):
        return iter([self._case])

    def field(self, name):
        point, _, axis = name.partition(".")
        value = self._case[point][("layer", "row", "col").index(axis) - 3] if axis else self._case[name]
        return self._array([FIELD_CODES.get(name, {}).get(str(value), value)])

    def part(self, name):
        part, (kind, codes) = next(each for each in PARTS if each.get("name") == name), TABLE_CODES[name]
        rows = self._case.grid if part.get("board") else self._case[name]
        if "fields" in part:
            steps = [1 if len(how) == 1 else how[-1] for _, *how in part["fields"]]
            rows = [[v for each, step in zip(row if steps[1:] else [row], steps) for v in flat(each)[::step]] for row in rows]
        else:
            rows = [row for layer in rows for row in layer] if part["sizes"][2:] else rows if part["sizes"][1:] else [rows]
            codes = codes * len(rows[0]) if rows else codes
        coded = [[known.get(str(value), value) for known, value in zip(codes, row)] for row in rows]
        return self._array(coded, kind).reshape(1, len(rows), len(codes))


def next_line():
    while not lines[0]:
        lines.popleft()
    return lines.popleft()


def fields(line, described):
    tokens = deque(line.split())
    for name, *how in described:
        if len(how) == 1:
            token = tokens.popleft()
            yield name, token if token in how[0] else int(token)
        else:
            length, base, direction = how
            yield name, tuple(int(tokens.popleft()) - base for _ in range(length))[::direction]


def counted_lines(size, part, values):
    if size not in part["unstated"]:
        return [next_line() for _ in range(int(values[size] if size in values else eval(size, {}, values)))]
    found = [next_line()]
    while lines and lines[0] and lines[0] != TERMINATOR:
        found.append(lines.popleft())
    values[size] = len(found)
    return found


def cells(part, sizes, values):
    if len(sizes) == 3:
        return [cells(part, sizes[1:], values) for _ in range(int(values.get(sizes[0]) or eval(sizes[0], {}, values)))]
    empty = sizes[-1] not in part["unstated"] and not (values[sizes[-1]] if sizes[-1] in values else eval(sizes[-1], {}, values))
    rows = counted_lines(sizes[0], part, values) if len(sizes) == 2 else ["" if empty else next_line()]
    rows = [row.split() if part["spaced"] else row for row in rows]
    rows = ["".join(row) if part["joined"] else [each if each in part["words"] else int(each) for each in row] for row in rows]
    if sizes[-1] in part["unstated"]:
        values[sizes[-1]] = len(rows[0])
    return rows if len(sizes) == 2 else rows[0]


def next_case():
    values, grid, kind = {}, [], Case
    for part in PARTS:
        if "name" not in part:
            values.update(fields(next_line(), part["fields"]))
        elif "fields" in part:
            listed = [[value for _, value in fields(line, part["fields"])] for line in counted_lines(part["sizes"][0], part, values)]
            values[part["name"]] = [tuple(line) if len(line) > 1 else line[0] for line in listed]
        elif part["board"]:
            grid, kind = cells(part, part["sizes"], values), LayeredCase if len(part["sizes"]) == 3 else Case
            values.update({} if part["name"] == "grid" else {part["name"]: grid})
        else:
            values[part["name"]] = cells(part, part["sizes"], values)
    return kind(grid, values)


def cases_in(text):
    lines.extend(text.splitlines())
    while next((line for line in lines if line), TERMINATOR) != TERMINATOR:
        yield next_case()
    lines.clear()


gridfuzz = loaded("gridfuzz")
vars(gridfuzz).update(Problem=Problem, Subtask=Subtask, Batched=Batched, Batch=Batch, __getattr__=public)
Case, LayeredCase = gridfuzz.Case, gridfuzz.LayeredCase
# What the problem file prints is no part of an answer, nor of a verdict.
with contextlib.redirect_stdout(io.StringIO()):
    names = vars(loaded("problem file"))
problem = names.get("problem") or next(value for value in names.values() if isinstance(value, Problem))

WORDS = {}


def word(value):
    if isinstance(value, float):
        return "%.17f" % value
    return str(value)


stdout, sys.stdout = sys.stdout, sys.stderr
for number, case in enumerate(cases_in(sys.stdin.read()), 1):
    answer = problem.oracle(case)
    answer = answer.tolist() if hasattr(answer, "tolist") else answer
    text = " ".join(map(word, answer)) if isinstance(answer, (list, tuple)) else WORDS.get(answer, word(answer))
    text = str(answer) if type(answer) is int and answer in [] else text
    print('{answer}'.replace("{answer}", text).replace("{case}", str(number)), file=stdout)
