"""CSES 1648, Dynamic Range Sum Queries."""

from gridfuzz import Case, Format, Line, Problem, Queries, Row

FORMAT = Format(
    parts=[
        Line(n=(1, 200_000), q=(1, 200_000)),
        Row("x", "n", (1, 10**9)),
        Queries("queries", "q", {1: {"k": (1, "n"), "u": (1, 10**9)}, 2: {"a": (1, "n"), "b": ("a", "n")}}),
    ]
)
BASE = 64


def sums(case: Case) -> str:
    """Each level holds the sums of runs of BASE values of the one below."""
    levels, answers = [list(case["x"])], []
    while len(below := levels[-1]) > 1:
        levels.append([sum(below[start : start + BASE]) for start in range(0, len(below), BASE)])

    def of_first(count: int) -> int:
        ends = (count // BASE**height for height in range(len(levels)))
        return sum(sum(level[end - end % BASE : end]) for level, end in zip(levels, ends, strict=True))

    for kind, first, second in case["queries"]:
        if kind == 2:
            answers.append(of_first(second) - of_first(first - 1))
            continue
        change = second - levels[0][first - 1]
        for height, level in enumerate(levels):
            level[(first - 1) // BASE**height] += change
    return "\n".join(map(str, answers))


problem = Problem(
    name="cses1648",
    title="Dynamic Range Sum Queries",
    statement="1 k u sets the value at place k to u. For 2 a b, print the sum of the values from place a to place b.",
    format=FORMAT,
    oracle=sums,
    sample="5 4\n6 1 8 2 5\n2 2 4\n1 3 7\n2 1 5\n2 3 3\n",
    memory_limit=512,
)
