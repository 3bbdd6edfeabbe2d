"""The number of edges between each of some pairs of a tree's vertices."""

from gridfuzz import Format, Line, Lines, Problem, Tree, Vertex

FORMAT = Format(
    parts=[Line(N=(2, 200_000), Q=(1, 200_000)), Tree("edges", "N"), Lines("pairs", "Q", a=Vertex("N"), b=Vertex("N"))]
)
problem = Problem(name="hops", format=FORMAT, oracle="hops.cpp", sample="5 3\n1 2\n3 1\n3 4\n5 3\n1 3\n2 5\n4 1\n")
