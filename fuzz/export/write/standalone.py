"""Programs derived from a problem that run where gridfuzz is not installed."""

import inspect
import re
from pathlib import Path

from ...judging.kit import ProblemKit
from ...model import case, tokens
from ...model.alphabet import cpp_string
from ...model.format import Format
from ...model.reading import read_bytes
from ...model.source import CTRL_Z
from ...view.pages import fill

MOST_FORMS = 200


def validator(fmt: Format, cases_per_file: int) -> bytes:
    """In C++, because judges need not have Python."""
    return fill("validate.cpp.txt", __package__, **_grammar(fmt, cases_per_file))


def answer_validator(fmt: Format, cases_per_file: int, answers: bytes, cases: int) -> bytes:
    """Answers whose lines are few in kind, or as many for each case, are held to that."""
    forms = sorted(set(re.sub(rb"(0(?=\d))?\d+", rb"\g<1>0", answers).decode().splitlines()))
    each = fmt.output.count("\n") + 1
    return fill(
        "answers.cpp.txt",
        __package__,
        forms=[cpp_string(form) for form in forms] if len(forms) <= MOST_FORMS and max(map(len, forms)) < 200 else [],
        lines_a_case=each * (answers.count(b"\n") == each * cases),
        **_grammar(fmt, cases_per_file),
    )


def _grammar(fmt: Format, cases_per_file: int) -> dict[str, object]:
    layout = fmt.layout
    variables = {name: f"field[{column}]" for name, column in layout.columns.items()}
    statements = [statement for part in layout.parts for statement in part.cpp(variables)]
    statements += [
        f"require({each.cpp(variables)}, {cpp_string(f'{each} does not hold')});" for each in layout.conditions
    ]
    statements += [statement for part in layout.parts for statement in part.cpp_checks(variables)]
    for index, (each, most) in enumerate(layout.totals):
        cause = cpp_string(f"{each} adds up to more than {most}")
        statements.append(f"require((total[{index}] += {each.cpp(variables)}) <= {most.cpp(variables)}, {cause});")
    terminator = cpp_string(f"{fmt.terminator}\n" * bool(fmt.terminator))
    return {"fmt": fmt, "cases_per_file": cases_per_file, "statements": statements, "terminator": terminator}


def oracle_submission(kit: ProblemKit, source: Path) -> bytes:
    """A program oracle as it is; a Python function with its problem file, and just enough of gridfuzz."""
    if isinstance(kit.problem.oracle, Path):
        return read_bytes(source)
    return fill(
        "submission.py.txt",
        __package__,
        fmt=kit.problem.format,
        parts=[spec for part in kit.problem.format.layout.parts if (spec := part.spec())],
        plain_counts=list(map(int, kit.problem.format.flag_words)) if kit.oracle.counts_are_not_flags else [],
        case_source=inspect.getsource(case).replace(", slots=True", "") + inspect.getsource(tokens),
        problem_source=ascii(read_bytes(source).decode("utf-8-sig").replace(CTRL_Z, "")),
    )
