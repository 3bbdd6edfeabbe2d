"""An array in which `1 i x` sets a value, and `2 l r` asks for the sum of a range."""

from gridfuzz import Format, Line, Problem, Queries, Row

FORMAT = Format(
    parts=[
        Line(N=(1, 200_000), Q=(1, 200_000)),
        Row("a", "N", (1, 10**9)),
        Queries("queries", "Q", {1: {"i": (1, "N"), "x": (1, 10**9)}, 2: {"l": (1, "N"), "r": ("l", "N")}}),
    ]
)
problem = Problem(
    name="ledger", format=FORMAT, oracle="ledger.cpp", sample="6 5\n3 2 4 5 1 7\n2 1 4\n1 3 9\n2 5 6\n1 6 2\n2 3 3\n"
)
