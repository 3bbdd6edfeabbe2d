"""Puts a finished tree of files in place, as a folder or a zip, without touching anything else."""

import io
import os
import tempfile
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from ..core.errors import GridfuzzError, writing
from ..store.atomic import require_room, write_atomically

# A fixed date, so that the same files give the same zip.
ZIP_DATE = (2000, 1, 1, 0, 0, 0)


class Executable(bytes):
    pass


class Link(NamedTuple):
    """To another path of the tree. A zip gets a copy, since judges unpack a link as text."""

    target: str


Tree = Mapping[str, bytes | Link]


def require_free(out: Path, zipped: bool) -> None:
    if out.exists() and (not out.is_dir() or (zipped and out.suffix == ".zip") or any(out.iterdir())):
        raise GridfuzzError(f"{out} exists and is not an empty folder; pack never writes beside other content")
    require_room(out)


def archive_in(out: Path, name: str) -> Path:
    return out if out.suffix == ".zip" else out / f"{name}.zip"


def write_tree(tree: Tree, out: Path, archive: Path | None = None, beside: Tree | None = None) -> Path:
    """Writes the folder `out`; or an `archive`, which is `out` or lies in it with the files `beside` it."""
    require_free(out, bool(archive))
    out.absolute().parent.mkdir(parents=True, exist_ok=True)
    if archive == out:
        write_atomically(out, _zipped(tree))
        return out
    near = out if out.exists() else out.absolute().parent
    with writing(out), tempfile.TemporaryDirectory(dir=near, prefix=".pack-") as staging:
        root = Path(staging, "tree")
        for name, content in ({archive.name: _zipped(tree), **(beside or {})} if archive else tree).items():
            _write(root, root / name, content)
        # A folder that exists may be someone's working directory, so it is filled rather than replaced.
        for source in list(root.iterdir()) if out.exists() else [root]:
            source.rename(out / source.name if source != root else out)
    return archive or out


def _write(root: Path, path: Path, content: bytes | Link) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    if isinstance(content, Link):
        path.symlink_to(os.path.relpath(root / content.target, path.parent))
        return
    path.write_bytes(content)
    if isinstance(content, Executable):
        path.chmod(0o755)


def _zipped(tree: Tree) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in tree.items():
            while isinstance(content, Link):
                content = tree[content.target]
            entry = zipfile.ZipInfo(name, ZIP_DATE)
            entry.external_attr = (0o100755 if isinstance(content, Executable) else 0o100644) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
