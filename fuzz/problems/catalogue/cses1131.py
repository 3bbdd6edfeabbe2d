"""CSES 1131, Tree Diameter."""

from gridfuzz import Case, Format, Line, Problem, Tree

FORMAT = Format(parts=[Line(n=(1, 200_000)), Tree("edges", "n")])


def diameter(case: Case) -> int:
    """The vertex that is farthest from any is an end of a longest path."""
    neighbours: list[list[int]] = [[] for _ in range(case["n"] + 1)]
    for a, b in case["edges"]:
        neighbours[a].append(b)
        neighbours[b].append(a)
    end = 1
    for _ in range(2):
        distance, reached = {end: 0}, [end]
        for vertex in reached:
            for other in neighbours[vertex]:
                if other not in distance:
                    distance[other] = distance[vertex] + 1
                    reached.append(other)
        end = reached[-1]
    return distance[end]


problem = Problem(
    name="cses1131",
    title="Tree Diameter",
    statement="Print the most edges on a path between two vertices of the tree.",
    format=FORMAT,
    oracle=diameter,
    sample="6\n2 1\n2 3\n4 2\n4 5\n6 4\n",
    memory_limit=512,
)
