"""Read from a package. As the oracle, that brings its accepted submissions, its validators and its data."""

from gridfuzz import Format, Line, Problem, Row

FORMAT = Format(
    parts=[
        Line(N=(1, 6)),
        Row("row", "N", ".#"),
    ],
)

problem = Problem(
    name="from_package",
    format=FORMAT,
    title="Walls",
    oracle="walls",
    sample="3\n.##\n",
    time_limit=1.0,
    memory_limit=2048,
)
