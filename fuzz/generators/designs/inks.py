"""What a part of a pattern is made of: one value, noise, or a slope."""

from math import sqrt
from typing import Any

import numpy as np
from numpy.random import Generator

from ...model.alphabet import SMALL_ALPHABET, Alphabet
from ...model.arrays import Array, simplest
from ...model.expressions import Values
from ...model.parts.cell_rules import CellRules
from ..markers import MOST_PLACED
from ..patterns import bounced
from .design import Design

# Up, down, left and right, as statements write them.
ARROWS = ("UDLR", "udlr", "^v<>", "^V<>", "NSWE", "nswe")
# So few numbers stand for things, as characters do.
FEW_SYMBOLS = 4


def numbers(design: Design, name: str, rng: Generator, level: Array, low: Any, high: Any, raised: bool = False) -> Any:
    """Values between the bounds, which may be arrays. A `raised` constant is likelier the highest than the plainest."""
    span = np.maximum(high - low, 0)
    kind = design.pick(f"{name} ink", ("constant",) * 4 + ("noise",) * 3 + ("slope",) * 3 * int(np.max(span) > 1))
    if kind == "constant":
        plain, far = (high, simplest(low, high)) if raised else (simplest(low, high), high)
        choice = design.pick(f"{name} value", (0, 0, 0, 1, 1, 2, 3, 4, 5, 5))
        if choice == 5:
            return low + _part_of(span, design.share(f"{name} magnitude"))
        return np.clip((plain, far, low, simplest(low, high) + 1, high - 1)[choice], low, high)
    if end := design.pick(f"{name} window", (None, None, None, "low", "low", "high")):
        width = _part_of(span, design.share(f"{name} width"))
        low, span = high - width if end == "high" else np.clip(simplest(low, high), low, high - width), width
    if kind == "noise":
        return low + rng.integers(span + 1, size=level.shape)
    steps = level.astype(np.int64) // design.pick(f"{name} plateau", (1, 1, 1, 1, 1, 2, 5))
    fold = design.pick(f"{name} fold", ("bounce", "bounce", "stretch", "wrap", "clip"))
    if fold == "stretch":
        steps = (steps / max(int(steps.max()), 1) * span).astype(np.int64)
    steps = bounced(steps, span) if fold == "bounce" else steps % (span + 1) if fold == "wrap" else steps
    steps = np.minimum(steps, span)
    return low + (span - steps if design.happens(f"{name} falls", 0.5) else steps)


def cells(design: Design, name: str, rng: Generator, level: Array, rules: CellRules, values: Values, wall: bool) -> Any:
    """Codes for the floor or for the walls. Which symbol blocks the way is one of the choices."""
    terrain, alphabet = rules.terrain, rules.alphabet
    if len(level) > 1 and (arrows := _arrows(alphabet)) and not wall and design.happens(f"{name} points the way", 0.5):
        return _pointing(level, arrows)
    plentiful = [each.code for each in rules.markers if each.high > MOST_PLACED and each.fewest != each.most]
    few = len(terrain) <= FEW_SYMBOLS
    words = [code for code in alphabet.word_codes if code in terrain]
    words = list(terrain) if few else words
    # Digits and letters are mostly heights or costs, but not beside punctuation.
    graded = not alphabet.numbers and len(words) >= SMALL_ALPHABET and str(alphabet.symbol(rules.plain)).isalnum()
    odds = 0.85 if few else 0.3 if graded else 0.65 * bool(words)
    if len(terrain) == 1 or design.share(f"{name} is a symbol") < odds:
        others = [code for code in (*words, *plentiful) if code != rules.plain] or [rules.plain]
        # Of many symbols the usual wall, or else the first, is as likely as all the rest.
        likeliest = min(others, key=lambda code: alphabet.symbol(code) != "#")
        others = [likeliest] * (len(others) - 2) + others
        usual = not design.happens(f"{name} is unusual", 0.15 if wall else 0.3)
        return design.pick(f"{name} symbol", others) if usual == wall else rules.plain
    low, high = alphabet.limits(values) if alphabet.numbers else (terrain[0], terrain[-1])
    first, last = int(terrain.below(low)), int(terrain.below(high + 1)) - 1
    if not terrain.holes:
        return numbers(design, name, rng, level, low, high, raised=wall)
    return rules.terrain_codes(np.asarray(numbers(design, name, rng, level, min(first, last), last, raised=wall)))


def parameter(design: Design, name: str, low: int, high: int, cells: int) -> int:
    """A number in the header. To keep its hold on the answer at any size, it mostly grows with the board."""
    kind = design.pick(
        f"{name} is", ("least", "least", "most", "most", "few", "sides", "sides", "sides", "cells", "any")
    )
    if kind in ("least", "most"):
        return high if kind == "most" else int(simplest(low, high))
    share = design.share(f"{name} size")
    if kind == "any":
        return low + int(_part_of(high - low, share))
    wanted = {"few": 1 + 5 * share, "sides": sqrt(cells) * 0.1 * 40**share, "cells": cells * 0.02 * 50**share}[kind]
    return min(int(simplest(low, high)) + int(wanted), high)


def _part_of(span: Any, share: float) -> Any:
    """Of a short range any part alike, and of a long one any order of magnitude."""
    part = np.where(span > 100, np.power(span + 0.0, share), 1 + share * span)
    return np.minimum(part.astype(np.int64), span)


def _arrows(alphabet: Alphabet) -> list[int]:
    known = alphabet.known
    return next(([known[each] for each in four] for four in ARROWS if set(four) <= set(known)), [])


def _pointing(level: Array, arrows: list[int]) -> Array:
    """Each cell points at its neighbour on the next level."""
    around = np.pad(level, 1, constant_values=-9)
    beside = (around[:-2, 1:-1], around[2:, 1:-1], around[1:-1, :-2], around[1:-1, 2:])
    return np.select([(other > level) & (other <= level + 2) for other in beside], arrows, arrows[0])
