"""The number of corners of the convex hull of some different points."""

from gridfuzz import Format, Line, Lines, Problem

FORMAT = Format(
    parts=[Line(N=(1, 100_000)), Lines("posts", "N", x=(-(10**9), 10**9), y=(-(10**9), 10**9), distinct=True)]
)
problem = Problem(name="fence", format=FORMAT, oracle="fence.cpp", sample="6\n0 0\n4 -1\n2 1\n5 3\n-1 4\n2 6\n")
