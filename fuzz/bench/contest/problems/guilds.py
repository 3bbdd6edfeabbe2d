"""`join a b` merges two guilds, `size a` asks for one's size, and `pairs` for the pairs that share a guild."""

from gridfuzz import Format, Line, Problem, Queries, Vertex

FORMAT = Format(
    parts=[
        Line(N=(1, 200_000), Q=(1, 200_000)),
        Queries(
            "commands", "Q", {"join": {"a": Vertex("N"), "b": Vertex("N")}, "size": {"a": Vertex("N")}, "pairs": {}}
        ),
    ]
)
problem = Problem(
    name="guilds",
    format=FORMAT,
    oracle="guilds.cpp",
    sample="5 6\njoin 1 2\nsize 2\njoin 4 3\npairs\njoin 2 4\nsize 5\n",
)
