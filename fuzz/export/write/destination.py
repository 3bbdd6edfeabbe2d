"""Puts a finished tree of files in place, as a folder or a zip, without touching anything else."""

import io
import tempfile
import zipfile
from collections.abc import Mapping
from pathlib import Path

from ...model.errors import GridfuzzError
from ...store.atomic import require_room, write_atomically

# A fixed date, so that the same files give the same zip.
ZIP_DATE = (2000, 1, 1, 0, 0, 0)


def require_free(out: Path, zipped: bool) -> None:
    if out.exists() and (not out.is_dir() or _names_a_zip(out, zipped) or any(out.iterdir())):
        raise GridfuzzError(f"{out} exists and is not an empty folder; pack never writes beside other content")
    require_room(out)


def write_tree(tree: Mapping[str, bytes], out: Path, zip_name: str | None) -> Path:
    """With a `zip_name`, writes that zip inside `out`, or as `out` itself if that ends in .zip."""
    require_free(out, bool(zip_name))
    out.absolute().parent.mkdir(parents=True, exist_ok=True)
    if zip_name:
        target = out if _names_a_zip(out, True) else out / f"{zip_name}.zip"
        target.parent.mkdir(exist_ok=True)
        write_atomically(target, _zipped(tree))
        return target
    with tempfile.TemporaryDirectory(dir=out if out.exists() else out.absolute().parent, prefix=".pack-") as staging:
        root = Path(staging, "tree")
        for name, content in tree.items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_bytes(content)
        # A folder that exists may be someone's working directory, so it is filled rather than replaced.
        for source in list(root.iterdir()) if out.exists() else [root]:
            source.rename(out / source.name if source != root else out)
    return out


def _names_a_zip(out: Path, zipped: bool) -> bool:
    return zipped and out.suffix == ".zip"


def _zipped(tree: Mapping[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in tree.items():
            entry = zipfile.ZipInfo(name, ZIP_DATE)
            entry.external_attr = 0o100644 << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
