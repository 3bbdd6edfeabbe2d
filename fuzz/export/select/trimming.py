"""Keeps a pack within its number of files, after the cases that particular programs need have been added."""

from collections.abc import Callable, Sequence

from ..data import DataFile, Role

MOST_FILES = 30


def trimmed(files: Sequence[DataFile], strength: Callable[[Sequence[DataFile]], object]) -> list[DataFile]:
    """Drops families' files and then learned ones, the last first, wherever the pack's `strength` stays the same."""
    kept = list(files)
    if len(kept) > MOST_FILES:
        whole = strength(kept)
        for spare in (file for role in (Role.FAMILY, Role.LEARNED) for file in reversed(files) if file.role is role):
            fewer = [file for file in kept if file is not spare]
            if len(kept) > MOST_FILES and strength(fewer) == whole:
                kept = fewer
    return kept
