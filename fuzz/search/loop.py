"""The one search: propose, measure, keep the best. Its archives are `SearchResult` and `Chains`."""

from collections.abc import Callable, Iterable
from typing import Protocol, TypeVar

from ..judging.budget import Budget

Proposed = TypeVar("Proposed", contravariant=True)
Measured = TypeVar("Measured", contravariant=True)


class Keeps(Protocol[Proposed, Measured]):
    def offer(self, proposed: Proposed, measured: Measured, /) -> None: ...


def search(
    archive: Keeps[Proposed, Measured],
    proposals: Iterable[Proposed],
    measure: Callable[[Proposed], Measured],
    budget: Budget,
) -> None:
    """The proposals are made one at a time, so that each can start from what the archive holds by then."""
    for proposed in proposals:
        archive.offer(proposed, measure(proposed))
        if budget.over:
            return
