"""POJ 3630, Phone List."""

from gridfuzz import Case, Format, Line, Lines, Problem, Word

FORMAT = Format(
    parts=[Line(n=(1, 10_000)), Lines("numbers", "n", number=Word("0123456789", (1, 10)), distinct=True)],
    cases="count",
    max_cases=40,
    words={True: "YES", False: "NO"},
)


def is_consistent(case: Case) -> bool:
    numbers = set(case["numbers"])
    return not any(number[:length] in numbers for number in numbers for length in range(len(number)))


problem = Problem(
    name="poj3630",
    title="Phone List",
    statement="Print YES if no phone number is the beginning of another, and otherwise NO.",
    format=FORMAT,
    oracle=is_consistent,
    sample="2\n3\n112\n0731\n11250\n2\n404\n4100\n",
    memory_limit=64,
)
