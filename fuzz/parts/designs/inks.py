"""What a part of a pattern is made of: one value, noise, or a slope."""

from math import sqrt
from typing import Any

import numpy as np
from numpy.random import Generator

from ...core.arrays import Array, simplest
from .design import Design
from .patterns import bounced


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
    # No slope levels off at the top: it would look like the others at a study's size, and be flat at full size.
    fold = design.pick(f"{name} fold", ("bounce",) * 3 + ("stretch", "wrap"))
    if fold == "stretch":
        # A float can round a wide span up.
        steps = np.minimum((steps / max(int(steps.max()), 1) * span).astype(np.int64), span)
    else:
        steps = bounced(steps, span) if fold == "bounce" else steps % (span + 1)
    return low + (span - steps if design.happens(f"{name} falls", 0.5) else steps)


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
    """A part of a range. In a short one all parts are equally likely, and in a long one all orders of magnitude."""
    part = np.where(span > 100, np.power(span + 0.0, share), 1 + share * span)
    return np.minimum(part.astype(np.int64), span)
