"""A Format as the text of a problem file."""

import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import MISSING, fields
from typing import Any

from ...core.field_kinds import Counted, Real, Vertex, Word
from ...core.slots import At
from ...model.format import Format
from ...parts.part import Part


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
    return set(re.findall(r"\b([A-Z][a-z]+)\(", re.sub(r'"(?:[^"\\]|\\.)*"', "", format_source(fmt))))


def literal(value: Any) -> str:
    if isinstance(value, str):
        return json.dumps(value, ensure_ascii=False) if value.isprintable() or value.isascii() else ascii(value)
    if isinstance(value, At):
        sides = [value.rows, value.cols] if value.rows is not None else []
        return _call(
            "At", sides, {name: each for name, each in _changed(value).items() if name not in ("rows", "cols")}
        )
    if isinstance(value, Real | Vertex | Word | Counted):
        given = _changed(value)
        return _call(type(value).__name__, [given.pop(each.name) for each in fields(value) if not each.kw_only], given)
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{literal(key)}: {literal(each)}" for key, each in value.items()) + "}"
    if isinstance(value, list | tuple):
        return ("[{}]" if isinstance(value, list) else "({})").format(", ".join(map(literal, value)))
    return repr(value)


def _part(part: Part) -> str:
    arguments, keywords = part.arguments
    stated = {
        name: value
        for name, value in keywords.items()
        if (value or name == "base") and (name, value) != ("name", "grid")
    }
    return _call(type(part).__name__, arguments, stated)


def _changed(record: Any) -> dict[str, Any]:
    defaults = {f.name: f.default if f.default_factory is MISSING else f.default_factory() for f in fields(record)}
    return {name: value for name, default in defaults.items() if (value := getattr(record, name)) != default}


def _call(name: str, arguments: Iterable[Any], keywords: Mapping[str, Any]) -> str:
    words = [*map(literal, arguments), *(f"{key}={literal(value)}" for key, value in keywords.items())]
    return f"{name}({', '.join(words)})"
