"""The cheapest way from city 1 to each city, or -1."""

from gridfuzz import Format, Graph, Line, Problem

FORMAT = Format(
    parts=[Line(N=(2, 100_000), M=(1, 200_000)), Graph("flights", "N", "M", directed=True, repeats=True, w=(1, 10**9))]
)
problem = Problem(
    name="flights", format=FORMAT, oracle="flights.cpp", sample="5 7\n1 2 6\n1 3 2\n3 2 3\n1 3 4\n2 4 1\n4 1 5\n5 4 2\n"
)
