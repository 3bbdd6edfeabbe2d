"""A Format as the text of a problem file."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import MISSING, fields
from typing import Any

from ...model.format import Format
from ...model.parts.columns import At
from ...model.parts.grids import Cells, Row
from ...model.parts.line import Line
from ...model.parts.lists import Lines
from ...model.parts.part import Part


def format_source(fmt: Format) -> str:
    """For one that is given by its parts."""
    parts = "".join(f"        {_part(part)},\n" for part in fmt.parts)
    changed = {name: value for name, value in _changed(fmt).items() if name != "parts"}
    if fmt.terminator:
        del changed["cases"]
    keywords = "".join(f"    {name}={literal(value)},\n" for name, value in changed.items())
    return f"Format(\n    parts=[\n{parts}    ],\n{keywords})"


def names_in(fmt: Format) -> set[str]:
    """That its source needs."""
    listed = [part.fields.values() for part in fmt.parts if isinstance(part, Line | Lines)]
    points = ["At"] * any(isinstance(field, At) for each in listed for field in each)
    return {"Format", *points, *(type(part).__name__ for part in fmt.parts)}


def literal(value: Any) -> str:
    if isinstance(value, str):
        return json.dumps(value, ensure_ascii=False) if value.isprintable() or value.isascii() else ascii(value)
    if isinstance(value, At):
        sides = [value.rows, value.cols] * (value.rows is not None)
        return _call(
            "At", sides, {name: each for name, each in _changed(value).items() if name not in ("rows", "cols")}
        )
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{literal(key)}: {literal(each)}" for key, each in value.items()) + "}"
    if isinstance(value, list | tuple):
        return ("[{}]" if isinstance(value, list) else "({})").format(", ".join(map(literal, value)))
    return repr(value)


def _part(part: Part) -> str:
    kind = type(part).__name__
    if isinstance(part, Line):
        return _call(kind, [], part.fields)
    if isinstance(part, Lines):
        rules = {name: value for name in ("where", "distinct") if (value := getattr(part, name))}
        return _call(kind, [part.name, part.count], part.fields | rules)
    if not isinstance(part, Cells):
        return _call(kind, [], {})
    keywords = ("gap", "spaced", "counts", "pairs", "border", "doors", "fixed", "distinct")
    rules = {name: value for name in keywords if (value := getattr(part, name))}
    if isinstance(part, Row):
        return _call(kind, [part.name, *part.sizes.values(), part.given], rules)
    return _call(kind, [*part.sizes.values(), part.given], ({} if part.name == "grid" else {"name": part.name}) | rules)


def _changed(record: Format | At) -> dict[str, Any]:
    defaults = {f.name: f.default if f.default_factory is MISSING else f.default_factory() for f in fields(record)}
    return {name: value for name, default in defaults.items() if (value := getattr(record, name)) != default}


def _call(name: str, arguments: Iterable[Any], keywords: Mapping[str, Any]) -> str:
    words = [*map(literal, arguments), *(f"{key}={literal(value)}" for key, value in keywords.items())]
    return f"{name}({', '.join(words)})"
