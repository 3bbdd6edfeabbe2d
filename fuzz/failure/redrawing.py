"""Shrinks a large failure by drawing its design again, smaller and simpler. That keeps a spiral a spiral."""

from collections.abc import Callable
from math import sqrt

from ..generators.sketch import Sketch

# Sizes that are so near are not told apart.
NEAR = 1.04
# Whether the sketch's case fails, and is simpler than the best so far. If so it is the best now.
Fails = Callable[[Sketch], bool]


def smallest(sketch: Sketch, fails: Fails, at_least: float = 1) -> Sketch:
    """The least size at which the design fails. It bisects orders of magnitude, so few boards are costly."""
    passes = at_least
    while sketch.cells > max(NEAR * passes, passes + 1):
        smaller = sketch._replace(cells=round(sqrt(passes * sketch.cells)))
        if smaller.cells >= sketch.cells or smaller.cells <= passes:
            break
        sketch, passes = (smaller, passes) if fails(smaller) else (sketch, smaller.cells)
    return sketch


def simplest(sketch: Sketch, fails: Fails, tries: int) -> Sketch:
    """Each choice in turn is made the simplest. A simpler design may then fail at a smaller size."""
    start = sketch
    for name in list(sketch.design.simplifiable())[:tries]:
        if fails(simpler := sketch._replace(design=sketch.design.simplified(name))):
            sketch = simpler
    return sketch if sketch is start else smallest(sketch, fails, sketch.cells / 8)
