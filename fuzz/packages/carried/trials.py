"""Finds out, by running it, whether a script that holds the problem file works without gridfuzz."""

import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ...core.errors import writing
from ...judging.answerers import oracle_caps
from ...judging.time_limit import ORACLE_CASE_SECONDS
from ...pack.package import FinishedPack
from ...programs.run.program import Program
from ...programs.run.runner import runner


@dataclass(frozen=True)
class Call:
    data: bytes
    # The exit status that it must have.
    status: int
    arguments: Sequence[str] = ()
    files: Mapping[str, bytes] = field(default_factory=dict)


def why_it_fails(script: bytes, calls: Sequence[Call], who: str, package: FinishedPack) -> str | None:
    """If it works only with the libraries that are installed here, a note says so."""
    if (bare := _complaint(script, calls, package.setup.sandbox, "-S")) is None:
        return None
    if (complaint := _complaint(script, calls, package.setup.sandbox)) is None:
        package.notes.append(f"{who} needs a library that the judge's Python must have ({bare})")
    return complaint and f"it does not run without gridfuzz ({complaint})"


def _complaint(script: bytes, calls: Sequence[Call], sandbox: bool, *flags: str) -> str | None:
    for call in calls:
        folder = runner().scratch("trial")
        with writing(folder):
            for name, content in {"script.py": script, **call.files}.items():
                (folder / name).write_bytes(content)
        command = [sys.executable, "-I", "-B", *flags, "script.py", *call.arguments]
        program = Program(command, sandbox, readable=[Path(sys.prefix), Path(sys.base_prefix)])
        run = program.run(call.data, oracle_caps(ORACLE_CASE_SECONDS), folder)
        if run.status != call.status or run.stopped:
            return "".join(run.errors.strip().splitlines()[-1:])[:200] or f"it {run.ending}"
    return None
