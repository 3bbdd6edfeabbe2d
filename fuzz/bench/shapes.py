"""Boards under a bound on their product: whether the extreme shapes are drawn, and in how much memory."""

from collections.abc import Iterator

from .checking import peak_megabytes
from .rows import GRIDFUZZ, Bench, Figure

SHAPES = ("1 1000000", "1000000 1", "1000 1000")
PROBLEM = """from gridfuzz import Format, Problem
SIDES = {"R": (1, 10**6), "C": (1, 10**6)}
FORMAT = Format(header=SIDES, rows="R", cols="C", cells=".#S", counts={"S": 1}, where="R*C <= 10**6")
problem = Problem(name="shapes", format=FORMAT, oracle=lambda case: sum(line.count("#") for line in case.grid))
"""
# It is right, and writes down each size that it is given.
SOLUTION = """#include <stdio.h>
int main(void) {
    int rows, cols, walls = 0;
    FILE *log = fopen(LOG, "a");
    scanf("%d %d", &rows, &cols), fprintf(log, "%d %d\\n", rows, cols), fclose(log);
    for (int next; (next = getchar()) != EOF;) walls += next == '#';
    printf("%d\\n", walls);
}
"""


def shapes(bench: Bench) -> Iterator[Figure]:
    """It brings its own problem."""
    problem, solution, log = (bench.scratch / name for name in ("shapes.py", "walls.c", "sizes"))
    problem.write_text(PROBLEM)
    solution.write_text(SOLUTION.replace("LOG", f'"{log}"'))
    words = ["check", str(problem), str(solution), "--no-sanitize", "--fresh", "--seed", str(bench.options.seed)]
    peak = peak_megabytes([*GRIDFUZZ, *words, "--corpus", str(bench.scratch)])
    sizes = log.read_text().splitlines()
    for shape in SHAPES:
        yield Figure(
            f"boards of {shape.replace(' ', '×')} in one check",
            f"{sizes.count(shape)} of {len(sizes):,}",
            "",
            "some",
            shape in sizes,
        )
    yield Figure("peak memory of its largest process", f"{peak} MB", "", "≤ 500 MB", peak <= 500)
