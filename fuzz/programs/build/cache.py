"""Finished builds, kept for as long as they and the files that they came from stay as they were."""

import hashlib
import json
import os
import pickle
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from typing import TypeVar, cast

from platformdirs import user_cache_path

from ...core.errors import writing
from ..run.runner import runner

STAMPS, VALUE = "stamps.json", "value.pickle"
T = TypeVar("T")


def cache_folder(name: str) -> Path:
    folder = _root() / name
    with _writing():
        folder.mkdir(parents=True, exist_ok=True)
    return folder


def cached(tool: str, ingredients: Iterable[object], make: Callable[[Path], Iterable[Path]]) -> Path:
    """The folder that `make` fills. `make` returns the outside files that it read."""
    finished = _place(tool, ingredients)
    if _intact(finished):
        return finished
    folder = runner().scratch("build")
    with writing(folder, "; TMPDIR chooses where such files go"):
        sources = {str(path): _stamp(path) for path in make(folder)}
    with _writing(), tempfile.TemporaryDirectory(dir=cache_folder("builds")) as staging:
        built = shutil.copytree(folder, Path(staging, "build"), symlinks=True)
        products = {str(path.relative_to(built)): _stamp(path) for path in built.rglob("*") if path.is_file()}
        (built / STAMPS).write_text(json.dumps(sources | products))
        # Another process may have built the same meanwhile, and be running it.
        if not _intact(finished):
            with suppress(FileNotFoundError):
                finished.rename(Path(staging, "stale"))
            try:
                built.rename(finished)
            except OSError:
                if not finished.is_dir():
                    raise
    return finished


def remembered(ingredients: Sequence[object], sources: Iterable[Path], compute: Callable[[], T]) -> T:
    """What `compute` gave, for as long as the sources stay as they were."""
    if folder := already_cached(sys.executable, ingredients):
        return cast(T, pickle.loads((folder / VALUE).read_bytes()))
    value = compute()

    def make(folder: Path) -> Iterable[Path]:
        (folder / VALUE).write_bytes(pickle.dumps(value))
        return sources

    cached(sys.executable, ingredients, make)
    return value


def already_cached(tool: str, ingredients: Iterable[object]) -> Path | None:
    finished = _place(tool, ingredients)
    return finished if _intact(finished) else None


def _root() -> Path:
    return Path(os.environ.get("GRIDFUZZ_CACHE") or user_cache_path("gridfuzz")).absolute()


def _place(tool: str, ingredients: Iterable[object]) -> Path:
    key = repr((tool, _stamp(Path(tool)), *ingredients)).encode(errors="backslashreplace")
    return _root() / "builds" / hashlib.sha256(key).hexdigest()[:24]


def _stamp(path: Path) -> list[int] | None:
    """No edit, copy or change of mode leaves the change time alone."""
    try:
        about = path.stat()
    except OSError:
        return None
    return [about.st_size, about.st_mtime_ns, about.st_ctime_ns]


def _intact(folder: Path) -> bool:
    try:
        stamps = json.loads((folder / STAMPS).read_bytes())
    except (OSError, ValueError):
        return False
    return all(_stamp(folder / name) == stamp for name, stamp in stamps.items())


def _writing() -> AbstractContextManager[None]:
    return writing(f"the cache {_root()}", "; set GRIDFUZZ_CACHE to a folder that you can write")
