"""The length of the longest path in a weighted tree."""

from gridfuzz import Format, Line, Problem, Tree

FORMAT = Format(parts=[Line(N=(2, 200_000)), Tree("edges", "N", w=(1, 10**9))])
problem = Problem(name="diameter", format=FORMAT, oracle="diameter.cpp", sample="5\n1 2 3\n3 1 2\n3 4 6\n5 3 1\n")
