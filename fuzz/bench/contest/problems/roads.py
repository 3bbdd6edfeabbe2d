"""The sum of the distances between all pairs of towns, in a connected graph."""

from gridfuzz import Format, Graph, Line, Problem

FORMAT = Format(parts=[Line(N=(2, 300), M=("N-1", 50_000)), Graph("roads", "N", "M", connected=True, w=(1, 10**6))])
problem = Problem(name="roads", format=FORMAT, oracle="roads.cpp", sample="4 5\n1 2 4\n3 2 1\n3 4 7\n4 1 2\n1 3 9\n")
