"""Keeps a group within its number of files, after the cases that particular programs need have been added."""

from collections.abc import Callable, Sequence

from ..data import DataFile, Role

MOST_FILES = 30
# So many learned files, the best, are the last to go.
BEST_LEARNED = 4


def trimmed(files: Sequence[DataFile], most: int, strength: Callable[[Sequence[DataFile]], object]) -> list[DataFile]:
    """Drops the least useful first, wherever the `strength` of the rest is the same."""
    kept = list(files)
    if len(kept) > most:
        whole = strength(kept)
        family, learned, chosen, heavy = (
            [file for file in files if file.role is role]
            for role in (Role.FAMILY, Role.LEARNED, Role.CHOSEN, Role.HEAVY)
        )
        for spare in reversed([*learned[:BEST_LEARNED], *heavy, *chosen, *learned[BEST_LEARNED:], *family]):
            fewer = [file for file in kept if file is not spare]
            if len(kept) > most and strength(fewer) == whole:
                kept = fewer
    return kept
