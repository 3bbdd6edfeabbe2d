"""Self-contained HTML pages."""

from collections.abc import Mapping, Sequence
from typing import Any

from ..model.batch import Batch
from ..model.problem import Problem
from .roles import role
from .text import printable

LARGEST_DRAWN = 100


def fill(template: str, package: str | None = None, **values: object) -> bytes:
    """Fills one of our templates, or one of `package`'s, which may build on ours."""
    from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined, select_autoescape

    loaders = [PackageLoader(name) for name in (package, __package__) if name]
    environment = Environment(
        loader=ChoiceLoader(loaders),
        autoescape=select_autoescape(),
        undefined=StrictUndefined,
        keep_trailing_newline=True,
    )
    return environment.get_template(template).render(values).encode(errors="backslashreplace")


def board_data(problem: Problem, case: Batch) -> dict[str, Any]:
    """One case as board.js draws it, with the oracle's route."""
    fmt, one = problem.format, next(case.cases())
    drawn = max(one.height, one.width) <= LARGEST_DRAWN
    return {
        "header": "  ".join(f"{name} = {value}" for name, value in one.header.items()),
        "cells": [list(line) for line in one.grid] if drawn else [],
        "roles": [[role(fmt, code) for code in line] for line in case.board().tolist()] if drawn else [],
        "labels": {fmt.symbol(code): label for code, label in problem.labels.items()},
        "steps": [step._asdict() for step in problem.steps(one)] if drawn else [],
    }


def route_page(problem: Problem, sections: Sequence[tuple[str, Batch, Mapping[str, str | None]]]) -> bytes:
    """Each section is a heading, some cases, and facts to show beside them."""
    filled = [
        {
            "heading": printable(heading),
            "boards": [board_data(problem, case) for case in cases.chunks(1)],
            "facts": {name: printable(text.strip()) for name, text in facts.items() if text is not None},
        }
        for heading, cases, facts in sections
    ]
    return fill("route.html", title=problem.title or problem.name, sections=filled)
