"""Each line lists a club's members, maybe twice. The sum, over the clubs, of the square of how many it has."""

from gridfuzz import Counted, Format, Line, Lines, Problem

FORMAT = Format(
    parts=[
        Line(N=(1, 200_000), M=(1, 200_000)),
        Lines("clubs", "M", members=Counted((1, "N"), (0, 200_000), total=400_000)),
    ]
)
problem = Problem(name="clubs", format=FORMAT, oracle="clubs.cpp", sample="6 4\n3 1 2 5\n0\n4 2 6 2 3\n1 4\n")
