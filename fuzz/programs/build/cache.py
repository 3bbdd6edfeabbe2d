"""Finished builds, kept for as long as they and the files that they came from stay as they were."""

import hashlib
import json
import os
import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from platformdirs import user_cache_path

from ...model.errors import GridfuzzError
from ..run.runner import runner

STAMPS = "stamps.json"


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


@contextmanager
def _writing() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        advice = "set GRIDFUZZ_CACHE to a folder that you can write"
        raise GridfuzzError(f"cannot write the cache {_root()}: {error.strerror or error}; {advice}") from None
