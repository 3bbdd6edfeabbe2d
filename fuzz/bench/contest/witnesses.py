"""The inputs that show the faults are made of these."""

from collections.abc import Callable, Iterable
from random import Random

BIG, BILLION = 200_000, 10**9


def text(*lines: object, more: Iterable[object] = ()) -> str:
    """A line is a value, or several."""
    every = (line if isinstance(line, Iterable) and not isinstance(line, str) else [line] for line in (*lines, *more))
    return "".join(" ".join(map(str, line)) + "\n" for line in every)


def typed(lines: str) -> Callable[[], str]:
    return lambda: lines.replace("/", "\n") + "\n"


def path(vertices: int, *fields: int) -> list[tuple[int, ...]]:
    return [(vertex, vertex + 1, *fields) for vertex in range(1, vertices)]


def graph(vertices: int, edges: list[tuple[int, ...]]) -> str:
    return text((vertices, len(edges)), more=edges)


def fan(steps: int) -> str:
    """The hub improves once for each step of a path, and has as many leaves."""
    hub = steps + 1
    spokes = [(vertex, hub, 2 * (steps - vertex) + 1) for vertex in range(1, steps + 1)]
    return graph(2 * steps + 1, [*spokes, *path(steps, 1), *((hub, hub + leaf, 1) for leaf in range(1, steps + 1))])


def diamonds(count: int, vertices: int) -> str:
    """The number of paths doubles with each. They end at vertex 3 * count + 1."""
    steps = ((0, 1), (0, 2), (1, 3), (2, 3))
    return graph(vertices, [(at + one, at + other) for at in range(1, 3 * count, 3) for one, other in steps])


def random_words(count: int, length: int) -> list[str]:
    rng = Random(0)
    return ["".join(rng.choices("abcdefghijklmnopqrstuvwxyz", k=length)) for _ in range(count)]


def thue_morse(letters: str) -> str:
    return "".join(letters[place.bit_count() % 2] for place in range(2048))
