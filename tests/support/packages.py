"""A small package, and its audit."""

import json
from pathlib import Path

from helpers import gridfuzz, write

# It prints how many walls a row has.
COUNTING = """#include <stdio.h>
int main(void) {
    int n = 0;
    for (int c; (c = getchar()) != EOF;) n += c == 35;
    printf("%d\\n", ANSWER);
}
"""
VALIDATOR = """#include <stdio.h>
#include <string.h>
int main(void) {
    char row[99];
    int length, read = scanf("%d %98s", &length, row);
    return read == 2 && length == strlen(row) && length <= 6 && !strstr(row, "#.#") ? 42 : 43;
}
"""


def package(submissions, config="name: Walls\n", answers=("2", "1")):
    write("walls/problem.yaml", config), write("walls/input_validators/rows.c", VALIDATOR)
    for stem, text, answer in zip(("sample/1", "secret/1"), ("3\n.##\n", "4\n..#.\n"), answers, strict=True):
        write(f"walls/data/{stem}.in", text), write(f"walls/data/{stem}.ans", f"{answer}\n")
    for place, answer in submissions.items():
        write(f"walls/submissions/{place}.c", COUNTING.replace("ANSWER", answer))
    return "walls"


def audited(*words):
    run = gridfuzz("check", *words, "--json", "--seed", 1, "--cases", 150, "--no-sanitize")
    reports = {Path(report["solution"]).stem: report for report in map(json.loads, run.out.splitlines())}
    return run.returncode, {name: (report["verdict"], report["as_filed"]) for name, report in reports.items()}
