"""Self-contained HTML pages."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from ..model.batch import Batch
from ..model.case import Cell, Step
from ..model.problem import Problem
from .canvas import Canvas, canvas_of, fields_in_words, other_parts
from .text import printable

LARGEST_DRAWN, PANELS_WIDTH = 100, 36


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


def board_data(problem: Problem, case: Batch, wrong_route: Sequence[Cell] = ()) -> dict[str, Any]:
    """One case as board.js draws it, with the oracle's route, or else with one that a checker rejected."""
    canvas, steps = canvas_of(case, (), LARGEST_DRAWN, PANELS_WIDTH), [Step(cell) for cell in wrong_route]
    if canvas and canvas.roles:
        steps = steps or problem.steps(next(case.cases()))
        canvas = canvas_of(case, [step.to for step in steps], LARGEST_DRAWN, PANELS_WIDTH)
    canvas, board = canvas or Canvas(), case.layout.board
    return {
        "header": "the solution's route" if wrong_route else "  ".join(fields_in_words(case)).replace("=", " = "),
        "cells": canvas.symbols,
        "roles": canvas.roles,
        "marks": [[*place, label] for place, label in canvas.marks.items()],
        "titles": [[*place, title] for place, title in canvas.titles.items()],
        "rest": [] if wrong_route else other_parts(case),
        "drawable": bool(case.layout.frame),
        "labels": {board.alphabet.symbol(code): label for code, label in problem.labels.items() if board},
        "steps": [_placed(canvas, step) for step in steps if canvas.place(step.to)],
    }


def _placed(canvas: Canvas, step: Step) -> dict[str, Any]:
    cells = {kind: [canvas.place(cell) for cell in getattr(step, kind)] for kind in ("clears", "crumbles")}
    return {"to": canvas.place(step.to), "says": step.says, **cells}


class Section(NamedTuple):
    heading: str
    cases: Batch
    facts: Mapping[str, str | None]
    # What a checker rejected, on the last of the cases.
    wrong_route: Sequence[Cell] = ()


def route_page(problem: Problem, sections: Sequence[Section]) -> bytes:
    filled = [
        {
            "heading": printable(heading),
            "boards": [board_data(problem, case) for case in cases.chunks(1)]
            + ([board_data(problem, cases[-1], route)] if route else []),
            "facts": {name: printable(text.strip()) for name, text in facts.items() if text is not None},
        }
        for heading, cases, facts, route in sections
    ]
    return fill("route.html", title=problem.title or problem.name, sections=filled)
