"""Programs derived from a problem that run where gridfuzz is not installed."""

import inspect
import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ...core.alphabet import cpp_string
from ...core.source import CTRL_Z
from ...judging.setup import ProblemSetup
from ...model import case, tokens
from ...model.comparer import REAL, TokenComparer
from ...model.format import Format
from ...model.reading import read_bytes
from ...model.subtask import Subtask
from ...view.pages import fill

MOST_FORMS, LONGEST_FORM = 12, 200


def validator(fmt: Format, cases_per_file: int, subtasks: Sequence[Subtask] = ()) -> bytes:
    """All but `legal`. In C++, because judges need not have Python."""
    return fill("validate.cpp.txt", __package__, **_grammar(fmt, cases_per_file, subtasks))


def answer_validator(fmt: Format, cases_per_file: int, files: Sequence[bytes], cases: int) -> bytes:
    """Answers whose lines are few in kind, or as many for each case, or tidy, are held to that."""
    answers, ended = b"".join(files), all(file.endswith(b"\n") for file in files)
    forms = sorted(set(re.sub(rb"(0(?=\d))?\d+", rb"\g<1>0", answers).decode(errors="replace").split("\n")[:-1]))
    few, each = len(forms) <= MOST_FORMS and max(map(len, forms)) < LONGEST_FORM, fmt.output.count("\n") + 1
    return fill(
        "answers.cpp.txt",
        __package__,
        anything=not ended or answers.count(b"\n") < cases,
        forms=[cpp_string(form) for form in forms if few],
        tidy=not re.search(rb"(?m)^ | $|[^ -~\n]", answers),
        lines_a_case=each * (answers.count(b"\n") == each * cases),
        **_grammar(fmt, cases_per_file),
    )


def _grammar(fmt: Format, cases_per_file: int, subtasks: Sequence[Subtask] = ()) -> dict[str, object]:
    layout = fmt.layout
    variables = {name: f"field[{column}]" for name, column in layout.columns.items()}
    statements = [statement for part in layout.parts for statement in part.cpp(variables)]
    statements += [
        f"require({each.cpp(variables)}, {cpp_string(f'{each} does not hold')});" for each in layout.conditions
    ]
    statements += [
        f"if (subtask == {number}) require({each.cpp(variables)}, {cpp_string(f'{each} does not hold')});"
        for number, subtask in enumerate(subtasks, 1)
        for each in (layout.scope.conditions(subtask.where) if subtask.where else ())
    ]
    statements += [statement for part in layout.parts for statement in part.cpp_checks(variables)]
    for index, (each, most) in enumerate(layout.totals):
        cause = cpp_string(f"{each} adds up to more than {most}")
        statements.append(f"require((total[{index}] += {each.cpp(variables)}) <= {most.cpp(variables)}, {cause});")
    terminator = cpp_string(f"{fmt.terminator}\n" if fmt.terminator else "")
    return {"fmt": fmt, "cases_per_file": cases_per_file, "statements": statements, "terminator": terminator}


def oracle_submission(setup: ProblemSetup, source: Path) -> bytes:
    """A submission made of the oracle function in this problem file."""
    fmt = setup.problem.format
    plain_counts = list(map(int, fmt.flag_words)) if setup.oracle.counts_are_not_flags else []
    return fill("submission.py.txt", __package__, plain_counts=plain_counts, **_runtime(setup, source))


def legal_validator(setup: ProblemSetup) -> bytes:
    return fill("legal.py.txt", __package__, **_runtime(setup, setup.problem.file))


def checker(setup: ProblemSetup, protocol: str) -> bytes:
    """The protocol is kattis, testlib or dmoj."""
    if isinstance(setup.comparer, TokenComparer):
        return fill("checker.py.txt", __package__, protocol=protocol, rule=setup.comparer, real=REAL.pattern.decode())
    return fill("checker.py.txt", __package__, protocol=protocol, rule=None, **_runtime(setup, setup.problem.file))


def _runtime(setup: ProblemSetup, source: Path | None) -> dict[str, object]:
    """The problem file with its neighbours, and just enough of gridfuzz."""
    fmt, layout = setup.problem.format, setup.problem.format.layout
    paths = {path.stem: path for path in setup.problem.neighbours} | ({"problem file": source} if source else {})
    sources = {name: read_bytes(path).decode("utf-8-sig").replace(CTRL_Z, "") for name, path in paths.items()}
    sources["gridfuzz"] = inspect.getsource(case).replace(", slots=True", "") + inspect.getsource(tokens)
    tables = {
        table.name: (table.spec(), np.dtype(table.dtype).name, [dict(slot.alphabet.known) for slot in table.slots])
        for table in layout.tables
    }
    return {
        "fmt": fmt,
        "sources": {name: list(map(ascii, f"{text}\n".splitlines(keepends=True))) for name, text in sources.items()},
        "statements": [statement for part in layout.parts for statement in part.python()],
        "tables": tables,
        "field_codes": {slot.name: dict(slot.alphabet.known) for slot in layout.slots if slot.alphabet.words},
    }
