"""Wraps a command in bubblewrap: no network, no home, and one writable folder."""

import os
import shutil
import subprocess
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

from ...core.errors import GridfuzzError

SYSTEM = ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/etc/alternatives", "/etc/ld.so.cache")


@cache
def require_sandbox() -> None:
    if shutil.which("bwrap") is None:
        raise GridfuzzError("--sandbox needs bubblewrap (the bwrap command), which is not installed")
    probe = subprocess.run(wrap(["true"], Path("/usr"), []), capture_output=True, text=True, errors="replace")
    if probe.returncode:
        raise GridfuzzError(f"--sandbox: bubblewrap cannot run here: {probe.stderr.strip()}")


def wrap(command: Sequence[str], writable: Path, readable: Iterable[Path]) -> list[str]:
    arguments = ["bwrap", "--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL"]
    arguments += ["--proc", "/proc", "--dev", "/dev"]
    for path in (*SYSTEM, *Path("/etc").glob("java*"), *readable):
        arguments += ["--ro-bind-try", str(path), str(path)]
    arguments += ["--bind", str(writable), str(writable), "--chdir", str(writable)]
    for path in ("/", "/dev", "/proc"):
        arguments += ["--remount-ro", path]
    return [*arguments, "--", *command]


def environment(sandboxed: bool, scratch: Path) -> dict[str, str]:
    """In the sandbox the user's variables, which may hold secrets, are left out."""
    inherited = {"PATH": os.environ.get("PATH", os.defpath), "HOME": str(scratch)} if sandboxed else os.environ
    return {**inherited, "TMPDIR": str(scratch), "LC_ALL": "C.UTF-8"}


def installation(tool: str) -> list[Path]:
    """The folders that a compiler or an interpreter needs to see, never the whole of a home."""
    real = Path(tool).resolve()
    # A link leads to the tool; a virtual environment's link also brings its packages.
    environment = Path(tool).parent.parent
    link = environment if (environment / "pyvenv.cfg").exists() else Path(tool)
    links = [link] if Path(tool) != real and not any(link.is_relative_to(path) for path in SYSTEM) else []
    prefix = real.parents[1] if real.parent.name in ("bin", "shims") else real
    if prefix in (Path.home(), *Path.home().parents, Path.home() / ".local"):
        return [*links, real, prefix / "lib"] if prefix.name == ".local" else [*links, real]
    return [*links, prefix]
