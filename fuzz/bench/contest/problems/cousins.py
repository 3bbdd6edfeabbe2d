"""The sum of a[u]·a[v] over the pairs of a tree's vertices that are two edges apart. There are several cases."""

from gridfuzz import Format, Line, Problem, Row, Tree

FORMAT = Format(
    parts=[Line(N=(2, 200_000)), Row("a", "N", (1, 10_000)), Tree("edges", "N")],
    cases="count",
    max_cases=1000,
    total={"N": 200_000},
)
problem = Problem(
    name="cousins",
    format=FORMAT,
    oracle="cousins.cpp",
    sample="2\n5\n1 5 2 3 10\n1 2\n3 2\n3 4\n4 5\n3\n4 4 7\n2 1\n1 3\n",
)
