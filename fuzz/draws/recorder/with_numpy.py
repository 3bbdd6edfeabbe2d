"""Leads numpy's whole numbers, uniform reals, choices and shuffles through a tape. Its other draws follow the seed."""

from typing import Any

import numpy as np
import numpy.random

from .standard import fresh_seed
from .tape import FRACTIONS, Mend, Tape, clipped, distinct, permutation

_REAL_RNG, _REAL_SEED = np.random.default_rng, np.random.seed
_HIDDEN = np.random.mtrand._rand
_tape: Tape


def _drawn(real: Any, low: Any, high: Any, mend: Mend = clipped) -> Any:
    """Whole numbers in the shape and the type of the real ones."""
    array = np.array(real)
    if np.ndim(low) or np.ndim(high):
        triples = np.broadcast(array, low, high)
        values = [_tape.draw([int(value)], int(least), int(most))[0] for value, least, most in triples]
    else:
        values = _tape.draw(array.ravel().tolist(), int(low), int(high), mend)
    return values[0] if type(real) is int else np.array(values, array.dtype).reshape(array.shape)[()]


def _fractions(real: Any) -> Any:
    drawn = _drawn((np.asarray(real, float) * FRACTIONS).astype(np.int64), 0, FRACTIONS - 1) / FRACTIONS
    return float(drawn) if type(real) is float else drawn


class _Noted:
    """What the old interface and the new one have in common."""

    def _real(self, name: str, *arguments: Any, **keywords: Any) -> Any:
        return _tape.unnoted(getattr(super(), name), *arguments, **keywords)

    def random(self, size: Any = None, *more: Any, **keywords: Any) -> Any:
        real = self._real("random", size, *more, **keywords)
        return real if more or keywords else _fractions(real)

    def uniform(self, low: Any = 0.0, high: Any = 1.0, size: Any = None) -> Any:
        shape = size if size is not None else np.broadcast(low, high).shape or None
        return low + np.subtract(high, low) * self.random(shape)

    def choice(self, a: Any, size: Any = None, replace: bool = True, p: Any = None, **keywords: Any) -> Any:
        if keywords or np.ndim(a) > 1 or _tape.paused:
            return self._real("choice", a, size, replace, p, **keywords)
        count = len(a) if np.ndim(a) else int(a)
        real, mend = self._real("choice", count, size, replace, p), clipped if replace else distinct
        if p is None:
            places = _drawn(real, 0, count - 1, mend)
        else:
            possible = np.flatnonzero(p)
            places = possible[_drawn(possible.searchsorted(real), 0, len(possible) - 1, mend)]
        return np.asarray(a)[places] if np.ndim(a) else places

    def permutation(self, x: Any, *axis: Any, **keywords: Any) -> Any:
        if axis or keywords or _tape.paused:
            return self._real("permutation", x, *axis, **keywords)
        items = np.asarray(x) if np.ndim(x) else np.arange(x)
        return items[self._order(len(items))]

    def shuffle(self, x: Any, *axis: Any, **keywords: Any) -> None:
        if axis or keywords or _tape.paused:
            self._real("shuffle", x, *axis, **keywords)
        else:
            order = self._order(len(x))
            x[:] = x[order] if isinstance(x, np.ndarray) else [x[place] for place in order]

    def _order(self, count: int) -> Any:
        return _drawn(self._real("permutation", count), 0, count - 1, permutation)

    def _whole(self, name: str, low: Any, high: Any, *more: Any, endpoint: bool = False, **keywords: Any) -> Any:
        real = self._real(name, low, high, *more, **keywords, **({"endpoint": True} if endpoint else {}))
        low, high = (0, low) if high is None else (low, high)
        return _drawn(real, low, np.asarray(high, object) - (not endpoint))


class _Generator(_Noted, np.random.Generator):  # type: ignore[misc]
    def integers(self, low: Any, high: Any = None, *more: Any, **keywords: Any) -> Any:
        return self._whole("integers", low, high, *more, **keywords)


class _RandomState(_Noted, np.random.RandomState):
    def randint(self, low: Any, high: Any = None, *more: Any, **keywords: Any) -> Any:
        return self._whole("randint", low, high, *more, **keywords)

    def rand(self, *shape: int) -> Any:
        return self.random(shape or None)


def start(tape: Tape | None) -> None:
    global _tape

    def given_or_fresh(seed: Any) -> Any:
        return fresh_seed() % 2**32 if seed is None else seed

    def default_rng(seed: Any = None) -> Any:
        real = _REAL_RNG(given_or_fresh(seed))
        return _Generator(real.bit_generator) if tape else real

    module = vars(np.random)
    module.update(default_rng=default_rng, seed=lambda seed=None: _REAL_SEED(given_or_fresh(seed)))
    np.random.seed()
    if tape:
        _tape, noted = tape, _RandomState(_HIDDEN._bit_generator)
        names = "random", "rand", "randint", "uniform", "choice", "permutation", "shuffle"
        module.update({name: getattr(noted, name) for name in names}, RandomState=_RandomState)
