"""CSES 1676, Road Construction."""

from gridfuzz import Case, Format, Graph, Line, Problem

FORMAT = Format(parts=[Line(n=(2, 100_000), m=(1, 200_000)), Graph("roads", "n", "m", repeats=True)])


def after_each_road(case: Case) -> str:
    component = [[city] for city in range(case["n"] + 1)]
    count, largest, lines = case["n"], 1, []
    for a, b in case["roads"]:
        if component[a] is not component[b]:
            small, large = sorted((component[a], component[b]), key=len)
            large += small
            for city in small:
                component[city] = large
            count, largest = count - 1, max(largest, len(large))
        lines.append(f"{count} {largest}")
    return "\n".join(lines)


problem = Problem(
    name="cses1676",
    title="Road Construction",
    statement="The roads are built in turn. After each, print the number of components, and the size of the largest.",
    format=FORMAT,
    oracle=after_each_road,
    sample="6 6\n1 2\n4 3\n2 3\n4 1\n5 2\n3 1\n",
    memory_limit=512,
)
