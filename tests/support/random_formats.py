"""Random Formats of random parts, small enough to try many."""

import random
from functools import cache
from itertools import count

import numpy as np

from gridfuzz import (
    At,
    Blank,
    Counted,
    Format,
    Graph,
    Grid,
    GridfuzzError,
    Layers,
    Line,
    Lines,
    Queries,
    Real,
    Row,
    Tree,
    Unstated,
    Vertex,
    Word,
)
from gridfuzz.generators.generic import uniform


class Dice(random.Random):
    def __init__(self, seed):
        super().__init__(seed)
        self.numbers, self.names, self.floor = [], (f"f{number}" for number in count()), None

    def maybe(self, chance=0.3):
        return self.random() < chance

    def size(self, fields, least=1):
        """A number, an earlier size, a new field, or an expression of one."""
        if self.maybe(0.12):
            return self.randint(max(least, 1), 4)
        if self.numbers and self.maybe(0.2):
            return self.choice(self.numbers)
        name = next(self.names)
        high = self.choice(self.numbers) + "+3" if self.numbers and self.maybe(0.25) else self.randint(3, 9)
        fields[name] = (self.randint(least, 2), high)
        self.numbers.append(name)
        return f"2*{name}+1" if self.maybe(0.1) else name

    def field(self, board):
        bound = self.choice(self.numbers or ["3"])
        plain = [
            (-5, 5),
            (0, 10**12),
            (1, f"{bound}+1"),
            (f"-{bound}", f"{bound}**2//2"),
            "NESW",
            ["on", "off", (2, 9)],
        ]
        if board and self.maybe(0.5):
            return At(on=self.floor if self.maybe(0.5) else None, base=self.randint(0, 1), col_first=self.maybe())
        return At(self.randint(2, 5), f"{bound}+1") if self.maybe(0.15) else self.choice(plain)

    def cells(self, axes, spaces):
        """What the cells are, and the rules for them."""
        bound = self.choice(self.numbers or ["2"])
        if self.maybe(0.3):
            numbers = self.choice([range(3), range(-40, 400), range(1, 10**15), (0, f"{bound}*50")])
            return numbers, {"distinct": True} if numbers != range(3) and self.maybe() else {}
        if self.maybe(0.15):
            return [".", "wall", "S", range(1, 1000)], {"counts": {"S": (0, 1)}}
        if self.maybe(0.08):
            return "abc", {"counts": {"a": (0, 30), "bc": (0, f"{bound}+20")}}
        floor = " " if spaces and self.maybe(0.2) else "."
        rules = {"counts": {"S": self.choice([1, (0, 2), (1, None)]), "G": self.choice([1, (0, bound), bound, 0])}}
        rules |= {"pairs": self.choice(["p", ["pq"], "pq"])} if self.maybe() else {}
        rules |= {"spaced": True} if floor == "." and self.maybe(0.2) else {}
        if axes > 1 and self.maybe():
            rules |= {"border": "#"} | ({"doors": "S"} if self.maybe(0.5) else {})
        elif self.maybe():
            rules |= {"fixed": {(0,) * axes: self.choice([floor, "S"]), (-1,) * axes: floor + "#"}}
        return floor + '#SGpq"\\', rules

    def table(self, board):
        fields, name, kind = {}, next(self.names), self.choice([Grid, Grid, Layers, Row, Lines, Lines])
        unstated = kind is not Layers and self.maybe(0.15)
        sizes = [
            self.size(fields, kind in (Grid, Layers) or unstated) for _ in range({Grid: 2, Layers: 3}.get(kind, 1))
        ]
        unstated &= bool(fields) and set(fields) <= set(sizes)
        before = [Unstated(**fields)] if unstated else [Line(**fields)] * bool(fields)
        after = [Blank()] * (unstated or self.maybe(0.1))
        if kind is Lines:
            columns = {next(self.names): self.field(board) for _ in range(self.randint(1, 3))}
            first, *others = columns
            alike = [other for other in others if isinstance(columns[first], At) and columns[other] == columns[first]]
            rules = {"distinct": self.choice([False, True, first]), "where": f"{first} != {alike[0]}" if alike else ""}
            return [*before, Lines(name, *sizes, **rules, **columns), *after]
        cells, rules = self.cells(len(sizes), spaces=not unstated)
        if kind is Row:
            return [*before, Row(name, *sizes, cells, **rules), *after]
        self.floor = self.floor if board else [cells[0]] if isinstance(cells, str | list) else None
        rules |= {"gap": self.maybe(0.5)} if kind is Layers else {}
        return [*before, kind(*sizes, cells, name=name if board else "grid", **rules), *after]

    def format(self):
        parts = []
        for _ in range(self.choice([0, 1, 1, 2, 2, 3])):
            board = any(isinstance(part, Grid | Layers) for part in parts)
            parts += self.table(board)
        if not parts or self.maybe(0.5):
            board = any(isinstance(part, Grid | Layers) for part in parts)
            parts.append(Line(**{next(self.names): self.field(board) for _ in range(self.randint(1, 3))}))
        one, other = self.choices(self.numbers or ["2"], k=2)
        wheres = ["", "", f"{one}*{other} <= 20", f"{one} % 2 == 1 or {other} > 5", f"1 < {one} <= {other}+1"]
        framing = self.choice([{}, {"cases": "count"}, {"cases": "eof"}, {"terminator": "END"}])
        total = {f"{one}*{other}": 90} if self.maybe() else {}
        return Format(parts=parts, where=self.choice(wheres), total=total, gap=self.maybe(), max_cases=6, **framing)


class StructureDice(Dice):
    """Its Formats begin with a tree, a graph, queries, words or a row with a rule; the seed says which."""

    KINDS = ("tree", "graph", "queries", "words", "parents", "digraph", "counted", "row")

    def __init__(self, seed, first):
        super().__init__(seed)
        self.first, self.base = self.KINDS[first % len(self.KINDS)], self.randint(0, 1)

    def field(self, board):
        if self.maybe(0.5):
            return super().field(board)
        total = self.choice([None, 25])
        return self.choice(
            [
                Real(-2, 2.5, 2),
                Real("0.001", 10**9, 3),
                Vertex(self.numbers[0] if self.numbers else 4, base=self.base),
                Word('ab%"', (1, 6), total=total),
                Counted(self.choice([(-3, 300), Real(0, 1, 1), ["no", "yes"]]), (0, 4), total=total),
            ]
        )

    def fields(self, board, fewest=0):
        return {next(self.names): self.field(board) for _ in range(self.randint(fewest, 2))}

    def table(self, board):
        if not self.first and self.maybe(0.5):
            return super().table(board)
        kind, self.first = self.first or self.choice(self.KINDS), None
        header, name = {}, next(self.names)
        size = self.size(header, 1)
        if kind in ("tree", "parents"):
            parents = self.choice(["row", "lines"]) if kind == "parents" else None
            rules = {
                "directed": self.choice([False, True, "up"]),
                "vertices_last": self.maybe(),
                "earlier": self.maybe(),
                "parents": parents,
            }
            if rules["directed"] and not parents and self.maybe(0.6):
                header[root := next(self.names)] = Vertex(size, base=self.base)
                rules |= {"root": self.choice([root, "any"]), "earlier": False}
            part = Tree(name, size, base=self.base, **rules, **({} if parents == "row" else self.fields(board)))
        elif kind in ("graph", "digraph"):
            rules = {
                rule: self.maybe() for rule in ("connected", "acyclic", "loops", "repeats", "earlier", "vertices_last")
            }
            if kind == "digraph":
                parents = {"directed": self.choice([True, "up"]), "one_parent": True, "repeats": False}
                rules |= parents if self.maybe(0.4) else {"directed": True}
            edges = self.size(header, 0)
            part = Graph(name, size, edges, base=self.base, **rules, **self.fields(board))
        elif kind == "queries":
            low, high, shared = next(self.names), next(self.names), self.fields(board, 1)
            ranges = {low: (1, size), high: (low, size), "where": self.choice(["", f"{high} - {low} != 1"])}
            part = Queries(name, self.size(header, 0), {"add": shared, 2: ranges | shared, "undo": {}})
        elif kind == "row":
            cells = self.choice([(-3, 40), (1, size), "abc", Real(-1, 1, 1)])
            rules = self.choice(
                [{"sorted": True}, {"sum": size}, {"sorted": True, "distinct": True}, {"sorted": True, "sum": size}]
            )
            part = Row(name, size, cells, **rules)
        else:
            series = Word("abc", (1, 5), total=20) if kind == "words" else Counted((1, size), (0, 5), total=20)
            own = next(self.names)
            part = Lines(name, size, **{own: series}, **self.fields(board), distinct=own if self.maybe() else False)
        return [Line(**header)] * bool(header) + [part]

    def format(self):
        fmt = super().format()
        if self.first:
            raise GridfuzzError("it has no table")
        return fmt


@cache
def random_format(seed):
    """An odd seed gives structures. Some draws contradict themselves, and are drawn again."""
    for attempt in range(50):
        try:
            fmt = (
                StructureDice(f"{seed} {attempt}", seed // 2) if seed % 2 else Dice(f"{seed // 2} {attempt}")
            ).format()
        except GridfuzzError:
            continue
        # About one in a hundred does so in a way that shows only when cases are drawn.
        if len(uniform(fmt, np.random.default_rng(0), 30)):
            return fmt
    raise AssertionError
