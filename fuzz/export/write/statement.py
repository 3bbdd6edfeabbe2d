"""A problem's statement: its own words, and an input section derived from its Format."""

import re

from ...model.format import Format
from ...model.problem import Problem

_TEX = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "<": "$<$", ">": "$>$"}


def markdown_statement(problem: Problem, cases_per_file: int) -> bytes:
    def escape(text: str) -> str:
        return re.sub(r"([\\`*_#$<>\[\]@~^])", r"\\\1", text)

    return (
        "\n\n".join(
            f"## {title}\n\n{escape(text)}" if title else escape(text)
            for title, text in _sections(problem, cases_per_file)
        ).encode()
        + b"\n"
    )


def tex_statement(problem: Problem, cases_per_file: int) -> bytes:
    def escape(text: str) -> str:
        return re.sub(r"[\\~^<>#$%&_{}]", lambda found: _TEX.get(found[0], f"\\{found[0]}"), text)

    parts = [
        f"\\section*{{{title}}}\n{escape(text)}" if title else escape(text)
        for title, text in _sections(problem, cases_per_file)
    ]
    return "\n\n".join([f"\\problemname{{{escape(problem.title or problem.name)}}}", *parts]).encode() + b"\n"


def _sections(problem: Problem, cases_per_file: int) -> list[tuple[str, str]]:
    fmt = problem.format
    output = "For each case, print its answer on a line of its own."
    if fmt.output != "{answer}":
        shape = fmt.output.replace("{case}", "x").replace("{answer}", "y")
        numbered = "x is the number of the case, counted from 1, and " * ("{case}" in fmt.output)
        output = f"For each case, print: {shape} (where {numbered}y is the answer)."
    story = problem.statement.strip() or "Compute the answer for each board."
    return [("", story), ("Input", f"{_framing(fmt, cases_per_file)}\n\n{_case(fmt)}"), ("Output", output)]


def _framing(fmt: Format, cases_per_file: int) -> str:
    return {
        "one": "The input holds one case.",
        "count": f"The first line holds the number of cases, from 1 to {cases_per_file}. The cases follow.",
        "terminator": f"The input holds from 1 to {cases_per_file} cases, and ends with the line {fmt.terminator}.",
        "eof": f"The input holds from 1 to {cases_per_file} cases, up to the end of the file.",
    }[fmt.cases]


def _case(fmt: Format) -> str:
    fields = ", ".join(f"{name} (from {low} to {high})" for name, (low, high) in fmt.header.items())
    cells = f"integers from {fmt.codes[0]} to {fmt.codes[-1]}"
    if isinstance(fmt.cells, str):
        cells = f"characters out of {' '.join(fmt.cells)}"
    board = f"{fmt.rows} lines of {fmt.cols} {cells}{', separated by spaces' * fmt.spaced}."
    sentences = [
        f"A case begins with a line of integers: {fields}. Then come {board}" if fields else f"A case is {board}"
    ]
    for code, low, high in fmt.markers:
        times = (
            f"exactly {low}"
            if low == high
            else f"at least {low}"
            if high >= fmt.largest_board
            else f"from {low} to {high}"
        )
        sentences.append(f"The symbol {fmt.symbol(code)} occurs on {times} of the cells.")
    return " ".join(sentences)
