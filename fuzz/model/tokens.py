"""What a checker function reads and raises. It needs nothing else of gridfuzz, so that a package can carry it."""

import re
from collections.abc import Iterable
from typing import Any


class Wrong(Exception):
    """The output is wrong. The sentence becomes the hint, and the cells of `route` are drawn."""

    def __init__(self, why: str = "the checker rejects it", route: Iterable[Any] = ()) -> None:
        super().__init__(why)
        self.route = route


class Better(Exception):
    """The output is right, and better than the oracle's answer."""


class Tokens:
    """The words of an output, in order. Each method raises Wrong if what comes is not what it asks for."""

    def __init__(self, text: str) -> None:
        self._words, self._at = text.split(), 0
        self._ran_out = False

    def __iter__(self) -> "Tokens":
        return self

    def __next__(self) -> str:
        if self.peek() is None:
            raise StopIteration
        return self.word()

    def peek(self) -> "str | None":
        """The next word, which stays; or None at the end."""
        self._ran_out |= self._at == len(self._words)
        return self._words[self._at] if self._at < len(self._words) else None

    def word(self) -> str:
        if (word := self.peek()) is None:
            raise Wrong("the output ends too soon")
        self._at += 1
        return word

    def number(self, low: float = float("-inf"), high: float = float("inf")) -> int:
        if not re.fullmatch(r"[-+]?[0-9]{1,4000}", word := self.word()):
            raise Wrong(f"expected a whole number, found {word[:40]!r}")
        if not low <= int(word) <= high:
            raise Wrong(f"expected a number from {low} to {high}, found {word[:40]}")
        return int(word)

    def real(self) -> float:
        if not re.fullmatch(r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]{1,2})?", word := self.word()):
            raise Wrong(f"expected a number, found {word[:40]!r}")
        return float(word)

    def expect(self, text: object) -> None:
        """Takes exactly the words of this text."""
        for wanted in str(text).split():
            if (word := self.word()) != wanted:
                raise Wrong(f"expected {wanted[:40]!r}, found {word[:40]!r}")


def passed_over(tokens: Tokens, text: str) -> bool:
    """Takes the words of the text, if they all come next."""
    words = text.split()
    found = tokens._words[tokens._at : tokens._at + len(words)] == words
    tokens._at += len(words) * found
    return found


def ran_out(tokens: Tokens, last_word_whole: bool) -> bool:
    """Whether more output could have changed what was made of it."""
    return tokens._ran_out or (tokens._at == len(tokens._words) and not last_word_whole)
