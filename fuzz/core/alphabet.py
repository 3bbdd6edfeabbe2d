"""What one cell or one field may hold: symbols, numbers between two bounds, or both."""

import ast
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal, InvalidOperation
from functools import cached_property
from typing import Any

import numpy as np

from .arrays import Array, simplest
from .errors import FormatError
from .expressions import MAX_CELLS, Expression, Scope, Values
from .field_kinds import Real, Vertex

Symbol = str | int
MAX_NUMBER = 10**18
# Smaller alphabets are treated as symbols with meanings. From this size on, digits or letters are quantities too.
SMALL_ALPHABET = 10
NUMBER = re.compile(r"[-+]?[0-9]{1,30}")
_REAL = re.compile(rf"({NUMBER.pattern})(?:\.([0-9]+))?")
MOST_DECIMALS, FEW_NUMBERS = 17, 200


@dataclass(frozen=True)
class Alphabet:
    """In arrays a value is a *code*: a number is itself, and words count up from 0, or lie just below the numbers."""

    words: Sequence[Symbol] = ()
    numbers: tuple[Expression, Expression] | None = None
    # A real number's code counts units of its last decimal.
    decimals: int = 0
    # If its numbers are vertices: how many there are.
    vertices: Expression | None = None

    @staticmethod
    def of(given: object, scope: Scope, what: str) -> "Alphabet":
        if isinstance(given, Real):
            return Alphabet((), Alphabet.of(_in_units(given, what), scope, what).numbers, given.decimals)
        if isinstance(given, Vertex):
            count = scope.size(given.vertices, f"for {what}, vertices")
            if given.base not in (0, 1) or not 1 <= count.bounds[1] <= MAX_CELLS:
                raise FormatError(f"{what} needs a base of 0 or 1, and from 1 to {MAX_CELLS:,} vertices")
            last = count if given.base else count.then(ast.Sub, 1, f"{count}-1" if count.names else "")
            return Alphabet((), (Expression.number(given.base), last), vertices=count)
        if isinstance(given, range):
            if given.step != 1 or not given or max(-given[0], given[-1]) > MAX_NUMBER:
                raise FormatError(f"{what} needs a range with step 1, not empty, within ±10^18")
            return Alphabet((), (Expression.number(given[0]), Expression.number(given[-1])))
        if isinstance(given, tuple) and len(given) == 2:
            low, high = (scope.size(bound, f"a bound of {what}") for bound in given)
            if -MAX_NUMBER <= low.bounds[0] <= high.bounds[1] <= MAX_NUMBER:
                return Alphabet((), (low, high))
        if not isinstance(given, str | list) or not given:
            raise FormatError(f"{what} needs (low, high) within ±10^18, a string or a list of words, not {given!r}")
        ranges = [Alphabet.of(item, scope, what).numbers for item in given if isinstance(item, range | tuple)]
        words = [item for item in given if not isinstance(item, range | tuple)]
        pattern = "[ -~]" if isinstance(given, str) else "[!-~]+"
        if len(ranges) > 1 or not all(isinstance(word, Symbol) and re.fullmatch(pattern, str(word)) for word in words):
            raise FormatError(f"{what} needs visible ASCII characters or words, and at most one range")
        if len(set(map(str, words))) < len(words):
            raise FormatError(f"{what}={given!r} repeats a {'character' if isinstance(given, str) else 'word'}")
        alphabet = Alphabet(words, ranges[0] if ranges else None)
        if any(NUMBER.fullmatch(str(word)) and int(word) in alphabet.number_codes for word in words):
            raise FormatError(f"{what}={given!r} has a number both as a word and in its range")
        return alphabet

    @cached_property
    def number_codes(self) -> range:
        return range(self.numbers[0].bounds[0], self.numbers[1].bounds[1] + 1) if self.numbers else range(0)

    @cached_property
    def word_codes(self) -> range:
        end = self.number_codes.start if self.numbers else len(self.words)
        return range(end - len(self.words), end)

    @cached_property
    def codes(self) -> range:
        return range(self.word_codes.start, self.number_codes.stop if self.numbers else len(self.words))

    @cached_property
    def dtype(self) -> type[np.integer[Any]]:
        return np.uint8 if self.codes[0] >= 0 and self.codes[-1] <= 255 else np.int64

    @cached_property
    def characters(self) -> str:
        """All the symbols, if each is one character."""
        single = not self.numbers and all(isinstance(word, str) and len(word) == 1 for word in self.words)
        return "".join(map(str, self.words)) if single else ""

    @property
    def is_whole(self) -> bool:
        """Whether it holds only whole numbers, each of which is its own code."""
        return not (self.words or self.decimals)

    @property
    def size(self) -> Expression:
        """How many values it has."""
        if not self.numbers:
            return Expression.number(len(self.words))
        return (
            self.numbers[1]
            .then(ast.Sub, self.numbers[0])
            .then(ast.Add, 1)
            .then("max", 0)
            .then(ast.Add, len(self.words))
        )

    @property
    def names(self) -> list[str]:
        """The fields that its bounds depend on."""
        return [name for bound in self.numbers or () for name in bound.names]

    @cached_property
    def known(self) -> Mapping[str, int]:
        """The codes of the words, by their text."""
        return dict(zip(map(str, self.words), self.word_codes, strict=True))

    def limits(self, values: Values) -> tuple[Any, Any]:
        """The lowest and the highest number; or, if it has only words, their first and last code."""
        return (self.numbers[0](values), self.numbers[1](values)) if self.numbers else (0, len(self.words) - 1)

    def plainest(self, values: Values) -> Any:
        """The code toward which shrinking moves: the first word, or the number nearest 0."""
        return self.codes[0] if self.words else simplest(*self.limits(values))

    def holds(self, codes: Any, values: Values) -> Any:
        low, high = self.limits(values)
        held = (codes >= low) & (codes <= high)
        return held | ((codes >= self.codes[0]) & (codes < self.word_codes.stop)) if self.words else held

    def wrapped(self, codes: Array, values: Values) -> Array:
        """The codes, with every number that is out of range brought into it."""
        low, high = self.limits(values)
        folded = low + (codes.astype(np.int64) - low) % np.maximum(high - low + 1, 1)
        return np.where(self.holds(codes, values), codes, folded).astype(codes.dtype)

    def number_in(self, token: str) -> int | None:
        """The code of a number, be it in range or not. Raises ValueError if it has too many decimals."""
        if not self.decimals:
            return int(token) if NUMBER.fullmatch(token) else None
        if not (found := _REAL.fullmatch(token)):
            return None
        if len(fraction := found[2] or "") > self.decimals:
            raise ValueError(f"has {len(fraction)} decimals, but may have at most {self.decimals}")
        return int(found[1] + fraction.ljust(self.decimals, "0"))

    def written(self, number: int) -> str:
        return f"{Decimal(int(number)).scaleb(-self.decimals):f}" if self.decimals else str(number)

    def code(self, symbol: object) -> int | None:
        if self.decimals and isinstance(symbol, int | float | Decimal | np.number):
            symbol = round(Decimal(str(symbol)).scaleb(self.decimals))
        if isinstance(symbol, int | np.integer) and int(symbol) in self.number_codes:
            return int(symbol)
        return self.word_codes[self.words.index(symbol)] if symbol in self.words else None

    def symbol(self, code: int) -> Symbol:
        """A real number comes as its text."""
        if self.decimals:
            return self.written(code)
        return self.words[code - self.codes[0]] if self.words and code < self.word_codes.stop else int(code)

    def symbols(self, codes: Array) -> Any:
        """Nested lists of what the codes stand for."""
        if self.decimals:
            return np.frompyfunc(lambda code: Decimal(code).scaleb(-self.decimals), 1, 1)(codes).tolist()
        if not self.words:
            return codes.tolist()
        is_word, symbols = codes < self.word_codes.stop, codes.astype(object)
        symbols[is_word] = np.array(self.words, object)[codes[is_word] - self.codes[0]]
        return symbols.tolist()

    def text(self, codes: Array) -> Array:
        """Each code's bytes along a new last axis, in which a zero stands for nothing."""
        if self.characters:
            table = self.characters.encode().ljust(256)
            return np.frombuffer(codes.astype(np.uint8).tobytes().translate(table), np.uint8).reshape(*codes.shape, 1)
        if self.decimals:
            whole, fraction = np.divmod(np.abs(codes.astype(np.int64)), unit := 10**self.decimals)
            # A leading 1 keeps the zeros behind it, and then gives way to the point.
            (point := decimal(fraction + unit))[..., 0] = ord(".")
            return np.concatenate([(codes < 0)[..., None] * np.uint8(ord("-")), decimal(whole), point], axis=-1)
        if not self.words:
            return decimal(codes)
        words = np.array(list(self.known), np.bytes_).take(codes.astype(np.int64) - self.codes[0], mode="clip")
        return _bytes_of(
            np.where(codes < self.word_codes.stop, words, codes.astype(np.bytes_)) if self.numbers else words
        )

    def in_words(self, values: Values | None = None) -> str:
        """With `values`, the bounds are those of one case."""
        shown = " ".join("space" if word == " " else str(word) for word in self.words)
        if not self.numbers:
            return f"one of {shown}"
        if self.decimals:
            first, last = (self.written(each).rstrip("0").rstrip(".") for each in self.limits({}))
            return f"a number from {first} to {last}, with {self.decimals} decimal{'s' * (self.decimals > 1)}"
        low, high = self.numbers if values is None else self.limits(values)
        return (f"one of {shown} or " if shown else "") + f"a number from {low} to {high}"

    def cpp(self, variables: Mapping[str, str], packed: bool = False) -> str:
        """C++ that reads one value and gives its code. `packed` characters have no spaces between them."""
        if packed:
            return f"character({cpp_string(self.characters)})"
        low, high = (bound.cpp(variables) for bound in self.numbers) if self.numbers else ("1", "0")
        if not self.words:
            return f"real({low}, {high}, {self.decimals})" if self.decimals else f"number({low}, {high})"
        return f"word({{{', '.join(map(cpp_string, self.known))}}}, {self.codes[0]}LL, {low}, {high})"


def _in_units(real: Real, what: str) -> tuple[int, ...]:
    if not (isinstance(real.decimals, int) and 1 <= real.decimals <= MOST_DECIMALS):
        raise FormatError(f"{what} needs from 1 to {MOST_DECIMALS} decimals, not {real.decimals!r}")
    try:
        low, high = ends = [Decimal(str(end)).scaleb(real.decimals) for end in (real.low, real.high)]
        if -MAX_NUMBER <= low <= high <= MAX_NUMBER and not (low % 1 or high % 1):
            return tuple(map(int, ends))
    except InvalidOperation:
        pass
    raise FormatError(f"{what} needs two plain numbers in order, of at most {real.decimals} decimals and 18 digits")


@dataclass(frozen=True)
class Codes:
    """A range, which may be far too long to list, without a few holes, which are in order."""

    whole: range
    holes: Sequence[int]

    def __len__(self) -> int:
        return len(self.whole) - len(self.holes)

    def __contains__(self, code: int) -> bool:
        return code in self.whole and code not in self.holes

    def __iter__(self) -> Iterator[int]:
        return (code for code in self.whole if code not in self.holes)

    def __getitem__(self, place: int) -> int:
        return int(self.at(np.array(range(len(self))[place])))

    def at(self, places: Array) -> Array:
        codes = places.astype(np.int64) + self.whole.start
        for hole in self.holes:
            codes += codes >= hole
        return codes

    def below(self, codes: Any) -> Any:
        """How many of them are smaller, which for one of them is its place."""
        within = np.clip(np.asarray(codes, np.int64), self.whole.start, self.whole.stop)
        return within - self.whole.start - np.searchsorted(self.holes, within)


def cpp_string(text: str) -> str:
    escaped = re.sub(rb"[^\w ]", lambda found: b"\\%03o" % found[0][0], text.encode()).decode()
    return f'std::string("{escaped}")'


def decimal(values: Array) -> Array:
    """Each number's digits along a new last axis."""
    low, high = int(values.min()), int(values.max())
    if low >= 0 and high <= 9:
        return (values.astype(np.uint8) + np.uint8(ord("0")))[..., None]
    if high - low < values.size // 2:
        table = _digits(np.arange(low, high + 1), low, high)
        return _bytes_of(table.view(f"S{table.shape[1]}")[:, 0].take(values - values.dtype.type(low)))
    return _digits(values, low, high)


def _digits(values: Array, low: int, high: int) -> Array:
    """By division, which for many numbers is several times quicker than numpy's own conversion."""
    if values.size < FEW_NUMBERS:
        return _bytes_of(values.astype(f"S{max(len(str(low)), len(str(high)))}"))
    most, signed = max(high, -low), int(low < 0)
    rest: Array = np.abs(values.astype(np.int64)).astype(np.uint32 if most < 2**32 else np.uint64)
    text = np.zeros((*values.shape, len(str(most)) + signed), np.uint8)
    text[..., 0] = (values < 0) * np.uint8(ord("-"))
    for place in range(1, len(str(most)) + 1):
        higher = rest // 10
        digit = (rest - 10 * higher).astype(np.uint8) + np.uint8(ord("0"))
        text[..., -place], rest = digit if place == 1 else digit * (rest > 0), higher
    return text


def _bytes_of(texts: Array) -> Array:
    return np.ascontiguousarray(texts).view(np.uint8).reshape(*texts.shape, texts.itemsize)
