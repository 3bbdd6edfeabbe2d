"""Writing files so that a reader, or a kill, never meets half of one."""

import os
import secrets
import tempfile
from collections.abc import Iterable
from pathlib import Path

from ..core.errors import GridfuzzError


def write_atomically(path: Path, content: bytes | Iterable[bytes]) -> None:
    staging = path.with_name(f".{secrets.token_hex(6)}.tmp")
    try:
        with staging.open("xb") as file:
            file.writelines([content] if isinstance(content, bytes) else content)
            file.flush()
            os.fsync(file.fileno())
        staging.replace(path)
    except OSError as error:
        raise GridfuzzError(f"cannot write {path}: {error.strerror}") from None
    finally:
        if staging.exists():
            staging.unlink()


def require_writable(path: Path, overwrite: bool = False) -> None:
    """Called before long work, so that the work is not lost."""
    if os.path.lexists(path) and not overwrite:
        raise GridfuzzError(f"{path} exists; choose another name, or pass --force to replace it")
    if path.exists() and not path.is_file():
        raise GridfuzzError(f"cannot write {path}: it is not a regular file")
    if not path.absolute().parent.is_dir():
        raise GridfuzzError(f"cannot write {path}: there is no folder {path.parent}")
    require_room(path)


def require_room(path: Path) -> None:
    """Raises unless something can be made at this path, or in it. Only trying shows that, for root too."""
    folder = next(each for each in (path.absolute(), *path.absolute().parents) if each.is_dir())
    try:
        with tempfile.TemporaryFile(dir=folder):
            pass
    except OSError as error:
        raise GridfuzzError(f"cannot write {path}: {error.strerror}") from None
    if blocker := next((each for each in path.parents if each.exists() and not each.is_dir()), None):
        raise GridfuzzError(f"cannot write {path}: {blocker} is not a folder")
