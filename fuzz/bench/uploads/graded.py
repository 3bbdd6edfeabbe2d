"""Subtasks for five of the problems, and programs with the subtasks that each deserves to lose. Model-labelled."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from ..unseen.fault import PROBLEMS, edited


class GradedProgram(NamedTuple):
    edits: Mapping[str, str]
    # The numbers of the subtasks, as digits.
    loses: str


class Graded(NamedTuple):
    # Each is the arguments of a Subtask, as source.
    subtasks: Sequence[str]
    attempts: Mapping[str, GradedProgram]


class Copy(NamedTuple):
    problem: Path
    programs: Path


def _only(symbols: str) -> str:
    return f"legal=lambda case: set(''.join(case.grid)) <= set({symbols!r})"


def _at_most(number: int) -> str:
    return f"legal=lambda case: max(map(max, case.grid)) <= {number}"


GRADED = {
    "walls": Graded(
        [
            f"'no walls', 10, {_only('.SG')}",
            "'one row', 15, where='R == 1'",
            "'none broken', 20, where='K == 0'",
            "'small', 25, where='R <= 10 and C <= 10'",
            "'all', 30",
        ],
        {
            "ignores_walls": GradedProgram({"walls <= k && ": ""}, "2345"),
            "never_breaks": GradedProgram({"walls <= k": "!walls"}, "245"),
            "first_visit": GradedProgram({"walls < fewest[r][c]": "fewest[r][c] == NEVER"}, "45"),
            "small_only": GradedProgram({"r >= rows || c < 0": "r >= rows || r >= 10 || c >= 10 || c < 0"}, "1235"),
            "byte_steps": GradedProgram({"int Steps": "unsigned char Steps"}, "35"),
            "far_is_never": GradedProgram({"tail == QUEUE": "at.steps >= 2000"}, "35"),
            "sixty_walls": GradedProgram({"walls <= k": "walls <= k && walls <= 60"}, "25"),
            "many_is_enough": GradedProgram({"walls <= k": "(walls <= k || k >= (rows + cols) / 2)"}, "245"),
            "long_row": GradedProgram({'", at.steps)': '", at.steps - (!k && rows == 1 && at.steps > 90))'}, "1235"),
        },
    ),
    "toll": Graded(
        [
            "'thin', 15, where='R <= 2'",
            "'equal', 15, legal=lambda case: min(map(min, case.grid)) == max(map(max, case.grid))",
            f"'cheap', 30, {_at_most(100)}",
            "'all', 40",
        ],
        {
            "never_up": GradedProgram({"way < 4; way++) {": "way < 3; way++) {"}, "134"),
            "float_costs": GradedProgram({"long long Cost": "float Cost"}, "124"),
            "int_answer": GradedProgram({"(long long)best": "(long long)(int)best"}, "124"),
            "small_never": GradedProgram({"1000000000000000LL": "250000000000LL"}, "24"),
            "few_sweeps": GradedProgram({"    by_heap();": "    by_sweeps(rows + cols);"}, "34"),
            "first_cell": GradedProgram({"best[rows - 1][cols - 1]": "toll[0][0] * (rows + cols - 1)"}, "134"),
        },
    ),
    "keys": Graded(
        [
            f"'no doors', 20, {_only('.#SGabcdef')}",
            f"'one key', 25, {_only('.#SGaA')}",
            "'corridor', 15, where='R == 1'",
            "'all', 40",
        ],
        {
            "forgets_keys": GradedProgram({"&seen[r][c][keys]": "&seen[r][c][0]"}, "234"),
            "one_bit": GradedProgram({"&seen[r][c][keys]": "&seen[r][c][keys & 1]"}, "34"),
            "five_bits": GradedProgram({"&seen[r][c][keys]": "&seen[r][c][keys & 31]"}, "34"),
            "doors_open": GradedProgram({"map[r][c] <= 'F'": "0"}, "234"),
            "strict_limit": GradedProgram({"<= limit": "< limit"}, "1234"),
            "byte_steps": GradedProgram({"int Steps": "unsigned char Steps"}, "124"),
            "own_row": GradedProgram({"r < 0 || r >= rows": "r != row"}, "124"),
        },
    ),
    "ponds": Graded(
        ["'small', 20, where='R <= 20 and C <= 20'", f"'two heights', 30, {_at_most(2)}", "'all', 50"],
        {
            "int_total": GradedProgram({"long long Total": "int Total"}, "3"),
            "many_sweeps": GradedProgram({"    by_heap();": "    by_sweeps(400);"}, "23"),
            "two_sweeps": GradedProgram({"    by_heap();": "    by_sweeps(2);"}, "123"),
            "low_flood": GradedProgram({"FLOOD 1000000": "FLOOD 2"}, "13"),
            "twenty_columns": GradedProgram({"c <= cols; c++) total": "c <= cols && c <= 20; c++) total"}, "23"),
        },
    ),
    "plots": Graded(
        [
            "'small', 20, where='R*C <= 400'",
            f"'no trees', 15, {_only('.')}",
            "'one row', 25, where='R == 1 and C <= 1000'",
            "'all', 40",
        ],
        {
            "one_by_one": GradedProgram({"+= by_stack()": "+= by_corners()"}, "24"),
            "int_total": GradedProgram({"long long Total": "int Total"}, "24"),
            "byte_heights": GradedProgram({"int Height": "unsigned char Height"}, "124"),
            "no_trees": GradedProgram({"line[c] == '.'": "1"}, "134"),
            "stale_heights": GradedProgram({"memset(heights, 0, sizeof heights);": ""}, "1234"),
        },
    ),
}


def graded_copy(problem: str, folder: Path) -> Copy | None:
    """Writes the problem with its subtasks, and the programs with the right one among them. None if it has none."""
    if (source := Path(problem)).parent != PROBLEMS or source.stem not in GRADED:
        return None
    (subtasks, attempts), copy = GRADED[source.stem], Copy(folder / source.name, folder / "programs")
    copy.programs.mkdir()
    for stem, attempt in {"right": GradedProgram({}, ""), **attempts}.items():
        (copy.programs / f"{stem}.c").write_text(edited(source.with_suffix(".c"), attempt.edits), encoding="utf-8")
    listed = "".join(f"    Subtask({arguments}),\n" for arguments in subtasks)
    head, plain = "from dataclasses import replace\nfrom gridfuzz import Subtask\n", source.read_text(encoding="utf-8")
    copy.problem.write_text(f"{head}{plain}problem = replace(problem, subtasks=[\n{listed}])\n", encoding="utf-8")
    return copy
