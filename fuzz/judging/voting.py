"""A majority vote among programs."""

import operator
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Generic, TypeVar

Voter = TypeVar("Voter")
Choice = TypeVar("Choice")


@dataclass
class Vote(Generic[Voter, Choice]):
    agree: Callable[[Choice, Choice], bool] = operator.eq
    # Each choice with those who made it, the largest side first.
    sides: list[tuple[Choice, list[Voter]]] = field(default_factory=list)

    def cast(self, voter: Voter, choice: Choice) -> None:
        if not (side := next((each for each in self.sides if self.agree(each[0], choice)), None)):
            self.sides.append(side := (choice, []))
        side[1].append(voter)
        self.sides.sort(key=lambda side: -len(side[1]))

    @property
    def is_tied(self) -> bool:
        return len(self.sides) > 1 and len(self.sides[0][1]) == len(self.sides[1][1])

    @property
    def outvoted(self) -> list[Voter]:
        return [voter for _, voters in self.sides[1:] for voter in voters]
