"""One corpus entry that is saved as soon as it exists, and replaced as it gets better."""

import fcntl
import os
import secrets
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from ..core.errors import GridfuzzError
from ..model.batch import Batch
from ..model.problem import Problem
from ..model.writing import render
from .atomic import write_atomically
from .corpus import Corpus, Entry, file_name, merged, read_record

# In a record: the drafts that hold this file for now. The last one to move on removes it.
HOLDERS = "drafts"


class Draft:
    """Nothing here raises: a folder that cannot be written must not cost a result. `error` says why."""

    def __init__(self, corpus: Corpus, problem: Problem) -> None:
        self.problem = problem
        self.path: Path | None = None
        self.error: str | None = None
        self._folder = corpus.folder / problem.name if corpus.folder else None
        self._token = secrets.token_hex(4)

    def update(self, cases: Batch, answer: bytes | None, record: Mapping[str, object]) -> None:
        """The answer is marked as one that the oracle has not confirmed."""
        self._save(cases, answer, record, confirmed=False, lasting=False)

    def finish(self, cases: Batch, answer: bytes | None, record: Mapping[str, object], confirmed: bool) -> None:
        self._save(cases, answer, record, confirmed, lasting=True)

    def discard(self) -> None:
        if self.path:
            with suppress(GridfuzzError), self._locked():
                self._let_go(self.path)
        self.path = None

    def _save(
        self, cases: Batch, answer: bytes | None, record: Mapping[str, object], confirmed: bool, lasting: bool
    ) -> None:
        if self._folder is None:
            return
        if any(self._folder.resolve() == folder.resolve() for folder in self.problem.shipped.cases):
            self.error = f"{self._folder.parent} is the shipped corpus, which is never written"
            return
        text = render(cases)
        path = self._folder / file_name(text)
        try:
            with self._locked():
                self._write(path, text, answer, record, confirmed, lasting)
        except GridfuzzError as error:
            self.error = str(error)

    def _write(
        self,
        path: Path,
        text: bytes,
        answer: bytes | None,
        record: Mapping[str, object],
        confirmed: bool,
        lasting: bool,
    ) -> None:
        old = read_record(path, lambda _: None) if path.exists() else {}
        passing = not path.exists() or HOLDERS in old
        others = {key: value for key, value in old.items() if key != HOLDERS and old.get(HOLDERS) != [self._token]}
        new = merged(others, dict(record))
        if passing and not lasting:
            new[HOLDERS] = sorted({*old.get(HOLDERS, ()), self._token})
        stored = Entry(path, old).answer(self.problem)
        vouched = stored is not None and (not confirmed or stored == answer)
        if new != old or not vouched:
            Entry(path, new).rewrite(self.problem, None if vouched else answer, confirmed or vouched)
        # The .in goes last, and an entry exists only once it is there.
        if not path.exists() or path.read_bytes() != text:
            write_atomically(path, text)
        previous, self.path, self.error = self.path, path, None
        if previous and previous != path:
            self._let_go(previous)

    def _let_go(self, path: Path) -> None:
        record = read_record(path, lambda _: None)
        if self._token not in record.get(HOLDERS, ()):
            return
        record[HOLDERS].remove(self._token)
        if record[HOLDERS]:
            Entry(path, record).rewrite(self.problem, None, confirmed=False)
            return
        for suffix in (".in", ".ans", ".json"):
            path.with_suffix(suffix).unlink(missing_ok=True)

    @contextmanager
    def _locked(self) -> Iterator[None]:
        """Two checks may shrink through the same file, so they take turns."""
        assert self._folder
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            lock = os.open(self._folder, os.O_RDONLY)
            try:
                with suppress(OSError):  # Some network folders have no locks.
                    fcntl.flock(lock, fcntl.LOCK_EX)
                yield
            finally:
                os.close(lock)
        except OSError as error:
            raise GridfuzzError(f"cannot write {self._folder}: {error.strerror}") from None
