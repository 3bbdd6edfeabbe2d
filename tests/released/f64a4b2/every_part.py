"""Uses every part, rule and keyword that release f64a4b2 added to problem files. Never edit it."""

from gridfuzz import At, Better, Blank, Format, Grid, Layers, Line, Lines, Problem, Row, Subtask, Unstated, Wrong

FORMAT = Format(
    parts=[
        Line(R=(3, 4), C=(3, 4), Q=(0, "R"), facing="NS", mode=["up", "down"]),
        Grid("R", "C", ".#Dp", counts={"D": 1}, border="#", doors="D", pairs="p"),
        Line(start=At(on=".")),
        Lines("queries", "Q", to=At(base=0, col_first=True), fuel=(0, 9), where="to != start", distinct="to"),
        Row("order", "C", (1, "C"), distinct=True),
        Layers(2, 1, 2, [".", "wall", range(1, 4)], name="stack", gap=True, fixed={(0, 0, 0): ["."]}),
        Blank(),
        Unstated(H=(1, 2), W=(1, 2)),
        Grid("H", "W", "ab", name="pattern", spaced=True),
    ],
    where="R*C <= 12",
    cases="count",
    gap=True,
    max_cases=3,
    total={"R*C": 30},
)


def oracle(case):
    """The least fuel that is enough: any more is right too, up to 99."""
    fuel = sum(fuel for _, fuel in case["queries"])
    return fuel + case["order"][0] + sum(case["start"]) + len(case["pattern"]) + (case["stack"][1][0][1] == "wall")


def check(case, output, answer):
    said, least = output.number(0, 99), answer.number()
    if said < least - 1:
        raise Wrong("that is too little fuel", route=[case["start"]])
    if said < least:
        raise Better


problem = Problem(
    name="every-part",
    format=FORMAT,
    oracle=oracle,
    checker=check,
    tally=lambda text: int(text) % 2,
    sample=[
        "1\n3 3 1 N up\n#D#\n#.#\n###\n2 2\n0 1 7\n2 1 3\n. 3\n\n1 wall\n\na b\n",
        "1\n3 4 0 S down\n####\n#..D\n####\n2 3\n4 1 3 2\n. .\n\n2 2\n\na\nb\n",
    ],
    subtasks=[
        Subtask("no queries", 20, where="Q == 0"),
        Subtask("north", 30, legal=lambda case: case["facing"] == "N"),
        Subtask("all", 50),
    ],
)
