"""The number of paths from level 1 to level N in a graph with no cycle, modulo 10^9+7."""

from gridfuzz import Format, Graph, Line, Problem

FORMAT = Format(parts=[Line(N=(2, 100_000), M=(1, 200_000)), Graph("doors", "N", "M", directed=True, acyclic=True)])
problem = Problem(name="levels", format=FORMAT, oracle="levels.cpp", sample="5 6\n1 3\n3 2\n1 2\n2 5\n3 5\n4 5\n")
