"""Mutants of C and C++, by editing the text. Those that do not compile are dropped later."""

import re
from collections.abc import Iterator

from ...core.source import clipped
from ...programs.build.dialects import blanked
from .mutant import Flaw, Mutant

SWAPS = {
    "<": "<=",
    "<=": "<",
    ">": ">=",
    ">=": ">",
    "==": "!=",
    "!=": "==",
    "&&": "||",
    "||": "&&",
    "+": "-",
    "-": "+",
    "true": "false",
    "continue": "break",
    "break": "continue",
    "min": "max",
    "max": "min",
}
# Longer operators come first, so that no part of one is taken for another.
_TOKEN = re.compile(r"<<=?|>>=?|->|\+\+|--|[-+<>=!]=|&&|\|\||[-+<>]|[\w.]+")
_TEMPLATE = re.compile(r"(?<=\w)\s?<[\w\s,:*]*>")
_STATEMENT = re.compile(r"(?m)^[ \t]++(?!return\b|for\b|while\b|[\w:]+[ *&]+[A-Za-z_\[])([^{}\n]*\S);[ \t]*$")
_NARROWER = {r"\blong long\b|\bint64_t\b": "int", r"\bint(?= +(?!main\b)\w+ *[\[=;,])": "short", r"\bdouble\b": "float"}
_CELL = re.compile(r"\w\[([\w.]+)\]\[([\w.]+)\]")
_FIRST = '({{ extern int gridfuzz_first(long, long) __asm__("gridfuzz_first"); gridfuzz_first({}, {}); }})'
# Numbers from here on are sizes, or stand for infinity.
LEAST_CAPACITY, SMALL_INFINITY = 100, 30_000


def mutants_of(text: str) -> Iterator[Mutant]:
    """Each changes one operator, constant, type or array size, deletes one statement, or narrows one condition."""

    def mutant(start: int, end: int, new: str, flaw: Flaw = Flaw.LOGIC, says: str = "") -> Mutant:
        before, after = text[text.rfind("\n", 0, start) + 1 : start], text[end:].partition("\n")[0]
        change = says or f"{new} in place of {text[start:end]}: {_around(before.lstrip(), new, after.rstrip())}"
        place = text.count("\n", 0, start) + 1, len(before) + 1
        return Mutant(place, change, text[:start] + new + text[end:], flaw)

    code = bare = blanked(text)
    for _ in range(4):
        bare = _TEMPLATE.sub(lambda found: "_" * len(found[0]), bare)
    for found in _STATEMENT.finditer(bare):
        yield mutant(*found.span(1), "", says=f"without {text[slice(*found.span(1))][:70]}")
    for found in _TOKEN.finditer(bare):
        if found[0] in SWAPS:
            yield mutant(*found.span(), SWAPS[found[0]])
        elif (number := _number(found[0])) is not None and number < LEAST_CAPACITY:
            yield from (mutant(*found.span(), str(number + step)) for step in (-1, 1))
        elif number is not None:
            yield mutant(*found.span(), str(SMALL_INFINITY if number > 10**8 else number // 2), Flaw.CAPACITY)
    for pattern, narrower in _NARROWER.items():
        yield from (mutant(*found.span(), narrower, Flaw.CAPACITY) for found in re.finditer(pattern, code))
    for start, end in _conditions(code):
        if cells := _CELL.findall(code[start:end]):
            skips = re.match(r"\)[\s{]*(continue|return)\b", code[end:])
            narrowed = f"({text[start:end]}) {'|| !' if skips else '&& '}{_FIRST.format(*cells[-1])}"
            yield mutant(
                start, end, narrowed, Flaw.FIRST_VISIT, f"only the first visit of ({', '.join(cells[-1])}) counts"
            )


def _around(before: str, new: str, after: str, most: int = 28) -> str:
    return ("..." if len(before) > most else "") + before[-most:] + new + clipped(after, most)


def _number(token: str) -> int | None:
    found = re.fullmatch(r"(0x[0-9a-f]+|\d+e\d\d?|\d+)[ul]*", token.lower())
    return found and (int(found[1], 16) if "x" in found[1] else int(float(found[1])))


def _conditions(code: str) -> Iterator[tuple[int, int]]:
    """Where each `if` has its condition."""
    for found in re.finditer(r"\bif\s*\(", code):
        depth = 1
        for end in range(found.end(), len(code)):
            if not (depth := depth + (code[end] == "(") - (code[end] == ")")):
                yield found.end(), end
                break
