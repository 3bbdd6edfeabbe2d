"""Stored cases: PROBLEM/NAME.in and NAME.ans, with a record in NAME.json. NAME comes from the input's bytes."""

import hashlib
import json
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest
from pathlib import Path
from typing import Any

from ..core.errors import GridfuzzError, InputError
from ..model.batch import Batch
from ..model.problem import Problem
from ..model.reading import read_bytes
from .atomic import write_atomically

RECORD_VERSION = 1
DEFAULT_FOLDER = Path("gridfuzz-corpus")
# The verdict of an entry that is stored for being hard rather than for failing a program.
HARD = "hard"


@dataclass(frozen=True)
class Entry:
    path: Path
    record: dict[str, Any]
    # Where the user has stored a case that is also shipped, the entry is both, and the path is the user's.
    own: bool = True
    shipped: bool = False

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
        ours = self.own and self.record.get("version") == RECORD_VERSION
        return ours and self.record.get("oracle") != problem.version

    def rewrite(self, problem: Problem, answer: bytes | None, confirmed: bool = True) -> None:
        """The answer goes first, so that a record never vouches for an answer that is not there yet."""
        oracle = problem.version if confirmed else None
        record = {"version": RECORD_VERSION, **self.record, "problem": problem.name, "oracle": oracle}
        if answer is not None:
            write_atomically(self.path.with_suffix(".ans"), answer)
        write_record(self.path, record)


Stored = Sequence[tuple[Entry, Batch]]


@dataclass(frozen=True)
class Corpus:
    """The user's folder, which is read and written; and a problem's shipped cases, which are only read."""

    folder: Path | None = DEFAULT_FOLDER
    fresh: bool = False

    def problem_names(self) -> list[str]:
        return sorted({path.parent.name for path in self.folder.glob("*/*.in")}) if self.folder else []

    def entries(self, name: str, shipped: Iterable[Path], complain: Callable[[str], None]) -> list[Entry]:
        """The user's, then those in the `shipped` folders. A damaged record is reported, and its input still used."""
        if self.fresh:
            return []
        theirs = {path.name: path for folder in shipped for path in sorted(folder.glob("*.in"))}
        own = sorted((self.folder / name).glob("*.in")) if self.folder else []
        found = {
            path.name: Entry(path, read_record(path, complain))
            for path in own
            if path.name not in theirs or not path.parent.samefile(theirs[path.name].parent)
        }
        for file, path in theirs.items():
            record = read_record(path, complain)
            if entry := found.get(file):
                found[file] = replace(entry, record=merged(entry.record, record), shipped=True)
            else:
                found[file] = Entry(path, record, own=False, shipped=True)
        return list(found.values())

    def load(self, problem: Problem, complain: Callable[[str], None]) -> Stored:
        """Each readable entry with its cases."""
        loaded = []
        for entry in self.entries(problem.name, problem.shipped.cases, complain):
            try:
                loaded.append((entry, entry.cases(problem)))
            except GridfuzzError as error:
                complain(f"skipped a stored case: {error}")
        return loaded


def wanted_of(problem: Problem, stored: Stored) -> Stored:
    """The files of which narrowing leaves every case."""
    return [(entry, wanted) for entry, cases in stored if len(wanted := problem.wanted(cases)) == len(cases)]


def hard_cases(problem: Problem, stored: Stored) -> list[Batch]:
    """The best of each goal, then the second best of each, and so on."""
    by_goal: dict[str, list[Batch]] = {goal.name: [] for goal in problem.goals}
    for entry, batch in sorted(stored, key=lambda pair: (-pair[0].score, pair[0].path.name)):
        if entry.hard:
            by_goal.setdefault(str(entry.record.get("goal")), []).append(batch)
    return [batch for rank in zip_longest(*by_goal.values()) for batch in rank if batch]


def merged(old: dict[str, Any], new: dict[str, Any]) -> dict[str, Any]:
    """Two records of one input. The first stands, but neither a failure nor a score is forgotten."""
    record = {**new, **old}
    if old.get("verdict") == HARD and new.get("verdict", HARD) != HARD:
        record["verdict"] = new["verdict"]
    return record


def file_name(text: bytes) -> str:
    return f"{hashlib.sha256(text).hexdigest()[:16]}.in"


def write_record(input_file: Path, record: dict[str, Any]) -> None:
    write_atomically(input_file.with_suffix(".json"), json.dumps(record, indent=1).encode() + b"\n")


def read_record(input_file: Path, complain: Callable[[str], None]) -> dict[str, Any]:
    path = input_file.with_suffix(".json")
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
