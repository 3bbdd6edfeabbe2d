"""The groups that an ICPC package's folders make of stored data."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from ...pack.data import DataFile
from ...pack.group import Group
from .settings import words_of, worth_of

_IN_A_GROUP = re.compile(r"((?:.*/)?)secret/([^/]+)/.+")


def groups_in_folders(data: Sequence[DataFile], settings: Mapping[str, Mapping[str, Any]]) -> Iterator[Group]:
    """The folders in `secret` whose settings give them points."""
    folders: dict[tuple[str, str], list[DataFile]] = {}
    for file in data:
        if found := _IN_A_GROUP.fullmatch(file.name):
            folders.setdefault((found[1], found[2]), []).append(file)
    for (top, name), files in folders.items():
        root, secret, own = (settings.get(top + path, {}) for path in ("", "secret/", f"secret/{name}/"))
        if worth := worth_of(own, {**root, **secret}, len(files), f"{top}secret/{name}"):
            needed = tuple(f"{top}{each}/" for outer in (secret, own) for each in words_of(outer.get("require_pass")))
            required = [file for file in data if file.name.startswith(needed)]
            yield Group(files, None, name, worth.points, worth.summed, required)
