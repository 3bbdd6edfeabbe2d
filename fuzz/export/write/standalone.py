"""Programs derived from a problem that run where gridfuzz is not installed."""

import inspect
import re
from pathlib import Path

from ...judging.kit import ProblemKit
from ...model import case
from ...model.format import Format
from ...model.reading import CTRL_Z, read_bytes
from ...view.pages import fill


def validator(fmt: Format, cases_per_file: int) -> bytes:
    """In C++, because judges need not have Python."""
    characters = isinstance(fmt.cells, str)
    return fill(
        "validate.cpp.txt",
        __package__,
        fmt=fmt,
        cases_per_file=cases_per_file,
        sides=[
            side if isinstance(side, int) else f"header[{list(fmt.header).index(side)}]"
            for side in (fmt.rows, fmt.cols)
        ],
        symbols=list(str(fmt.cells).encode()) if characters else None,
        terminator=list(f"{fmt.terminator}\n".encode()),
    )


def answer_validator(fmt: Format, answers: bytes) -> bytes:
    def literal(form: bytes) -> str:
        return '"' + re.sub(rb"[^\w ]", lambda found: b"\\%03o" % found[0][0], form).decode() + '"'

    forms = sorted(set(re.sub(rb"(0(?=\d))?\d+", rb"\g<1>0", answers).splitlines()))
    return fill("answers.cpp.txt", __package__, fmt=fmt, forms=map(literal, forms))


def oracle_submission(kit: ProblemKit, source: Path) -> bytes:
    """A program oracle as it is; a Python function with its problem file, and just enough of gridfuzz."""
    if isinstance(kit.problem.oracle, Path):
        return read_bytes(source)
    return fill(
        "submission.py.txt",
        __package__,
        fmt=kit.problem.format,
        plain_counts=list(map(int, kit.problem.format.flag_words)) if kit.oracle.counts_are_not_flags else [],
        case_source=inspect.getsource(case).replace(", slots=True", ""),
        problem_source=ascii(read_bytes(source).decode("utf-8-sig").replace(CTRL_Z, "")),
    )
