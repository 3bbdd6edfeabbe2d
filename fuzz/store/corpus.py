"""Stored cases: PROBLEM/NAME.in and NAME.ans, with a record in NAME.json. NAME comes from the input's bytes."""

import hashlib
import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from importlib.resources import files
from itertools import zip_longest
from pathlib import Path
from typing import Any

from ..model.batch import Batch
from ..model.errors import GridfuzzError, InputError
from ..model.problem import Problem
from ..model.reading import read_bytes
from ..model.writing import render
from .atomic import write_atomically

RECORD_VERSION = 1
DEFAULT_FOLDER = Path("gridfuzz-corpus")
SHIPPED = Path(str(files("gridfuzz.corpus")))
# The verdict of an entry that is stored for being hard rather than for failing a program.
HARD = "hard"


@dataclass(frozen=True)
class Entry:
    path: Path
    record: dict[str, Any]

    @property
    def shipped(self) -> bool:
        return self.path.parents[1] == SHIPPED

    @property
    def hard(self) -> bool:
        return self.record.get("verdict") == HARD or "goal" in self.record

    @property
    def score(self) -> float:
        score = self.record.get("score")
        return score if isinstance(score, int | float) else 0

    def cases(self, problem: Problem) -> Batch:
        reader = problem.reader(read_bytes(self.path), str(self.path))
        batch = reader.whole()
        reader.require_legal_count()
        if not len(batch):
            raise InputError(f"{self.path}: the file holds no case")
        return batch

    def answer(self, problem: Problem) -> bytes | None:
        """The stored answer, unless it is missing or another oracle gave it."""
        stored = self.path.with_suffix(".ans")
        return read_bytes(stored) if self.record.get("oracle") == problem.version and stored.exists() else None

    def outdated(self, problem: Problem) -> bool:
        """Whether this answer of the user's is not from today's oracle."""
        ours = not self.shipped and self.record.get("version") == RECORD_VERSION
        return ours and self.record.get("oracle") != problem.version

    def rewrite(self, problem: Problem, answer: bytes, by_solver: bool = False) -> None:
        """The answer goes first, so that a record never vouches for an answer that is not there yet."""
        oracle = None if by_solver else problem.version
        record = {"version": RECORD_VERSION, **self.record, "problem": problem.name, "oracle": oracle}
        write_atomically(self.path.with_suffix(".ans"), answer)
        write_atomically(self.path.with_suffix(".json"), json.dumps(record, indent=1).encode() + b"\n")


@dataclass(frozen=True)
class Corpus:
    """The user's folder, which is read and written, and the shipped one, which is only read."""

    folder: Path | None = DEFAULT_FOLDER
    fresh: bool = False

    def roots(self) -> list[Path]:
        own = [self.folder] if self.folder and self.folder.resolve() != SHIPPED.resolve() else []
        return [] if self.fresh else [*own, SHIPPED]

    def problem_names(self) -> list[str]:
        return sorted({path.parent.name for root in self.roots() for path in root.glob("*/*.in")})

    def entries(self, name: str, complain: Callable[[str], None], shipped: bool = True) -> list[Entry]:
        """A damaged record is reported, and its input is still used."""
        found: dict[str, Entry] = {}
        for root in self.roots():
            for path in sorted((root / name).glob("*.in")) if shipped or root != SHIPPED else ():
                found.setdefault(path.name, Entry(path, _record(path.with_suffix(".json"), complain)))
        return list(found.values())

    def load(self, problem: Problem, complain: Callable[[str], None]) -> list[tuple[Entry, Batch]]:
        """Each readable entry with its cases."""
        loaded = []
        for entry in self.entries(problem.name, complain, shipped=problem.built_in):
            try:
                loaded.append((entry, entry.cases(problem)))
            except GridfuzzError as error:
                complain(f"skipped a stored case: {error}")
        return loaded

    def hard_cases(self, problem: Problem, complain: Callable[[str], None]) -> list[Batch]:
        """The best of each goal, then the second best of each, and so on."""
        by_goal: dict[str, list[Batch]] = {goal.name: [] for goal in problem.goals}
        for entry, batch in sorted(self.load(problem, complain), key=lambda pair: -pair[0].score):
            if entry.hard:
                by_goal.setdefault(str(entry.record.get("goal")), []).append(batch)
        return [batch for rank in zip_longest(*by_goal.values()) for batch in rank if batch]

    def save(
        self, problem: Problem, batch: Batch, answer: bytes, record: Mapping[str, object], by_solver: bool = False
    ) -> Path | None:
        """The .in goes last, and an entry exists only once it is there."""
        if self.folder is None:
            return None
        if self.folder.resolve() == SHIPPED.resolve():
            raise GridfuzzError(f"{self.folder} is the shipped corpus, which is never written")
        text = render(batch)
        path = self.folder / problem.name / file_name(text)
        stored = Entry(path, _record(path.with_suffix(".json"), lambda _: None))
        if not path.exists() or stored.answer(problem) != answer:
            try:
                path.parent.mkdir(parents=True, exist_ok=True)
            except OSError as error:
                raise GridfuzzError(f"cannot write {path.parent}: {error.strerror}") from None
            Entry(path, {**record, **stored.record}).rewrite(problem, answer, by_solver)
        if not path.exists() or path.read_bytes() != text:
            write_atomically(path, text)
        return path


def file_name(text: bytes) -> str:
    return f"{hashlib.sha256(text).hexdigest()[:16]}.in"


def _record(path: Path, complain: Callable[[str], None]) -> dict[str, Any]:
    try:
        record = json.loads(path.read_bytes())
    except FileNotFoundError:
        return {}
    except (OSError, ValueError) as error:
        complain(f"{path}: the record is damaged ({error})")
        return {}
    if not isinstance(record, dict):
        complain(f"{path}: the record is damaged (not a JSON object)")
        return {}
    if record.get("version") != RECORD_VERSION:
        complain(f"{path}: record version {record.get('version')!r} is not known to this gridfuzz")
    return record
