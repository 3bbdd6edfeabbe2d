"""The number of pairs of equal values."""

from gridfuzz import Format, Line, Problem, Row

FORMAT = Format(parts=[Line(N=(1, 200_000)), Row("a", "N", (1, 10**9))])
problem = Problem(name="twins", format=FORMAT, oracle="twins.cpp", sample="6\n7 3 7 12 3 9\n")
