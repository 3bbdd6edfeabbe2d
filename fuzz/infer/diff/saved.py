"""The failures that an earlier `diff` has saved. Those that counted then are run before anything else."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from ...core.errors import GridfuzzError
from ...hunt.given import GivenRun
from ...hunt.options import Options, silent
from ...hunt.report import DiffReport, Report
from ...model.inferred import GivenData, GivenFile
from ...programs.build.solution import Solution
from ...store.corpus import Entry, read_record, write_record
from ..guessing.samples import Sample
from .request import Request, digest

# In a record: the digest of all that decided that the failure counts.
COUNTS_UNDER = "counts_under"


@dataclass
class SavedFailures:
    request: Request
    samples: Sequence[Sample]
    options: Options

    def __post_init__(self) -> None:
        # What was stored without a digest, as by the user, is left as it is.
        entries = replace(self.options.corpus, fresh=False).entries(self.request.name, (), silent)
        self._unmarked = {each.path for each in entries if COUNTS_UNDER not in each.record}

    def still_failing(self, solution: Solution) -> DiffReport | None:
        """A report of the shortest that it gets wrong, or crashes on."""
        entries = self._entries([self.request.name])
        return self._failure(solution, (each for each in entries if each.record.get(COUNTS_UNDER) == self._digest))

    def mark(self, report: Report) -> None:
        """Not with a generator's command line, since nothing tells whether what it prints has changed."""
        marking = report.findings if self.request.generator or not self.options.generator else []
        paths = {Path(each.saved) for each in marking if each.saved and each.verdict.ends_hunt and not each.given}
        for path in paths - self._unmarked:
            with suppress(GridfuzzError):
                write_record(path, read_record(path, silent) | {COUNTS_UNDER: self._digest})

    def doubt_by_other_generators(self, solution: Solution, report: Report) -> None:
        """A generator may have been edited because its files were illegal, so those accuse nobody."""
        own, folder = self.request.name, self.options.corpus.folder
        others = sorted(path.name for path in folder.glob(f"{own.rpartition('-')[0]}-*")) if folder else []
        entries = self._entries(name for name in others if name != own)
        if failed := self._failure(solution, (each for each in entries if COUNTS_UNDER in each.record)):
            report.doubt("it still fails a file that another generator printed")
            report.note(f"it ends in {failed.verdict} on {failed.saved}. If that is legal, give it as a --sample")

    def _entries(self, names: Iterable[str]) -> Iterator[Entry]:
        return (entry for name in names for entry in self.options.corpus.entries(name, (), silent))

    def _failure(self, solution: Solution, entries: Iterable[Entry]) -> DiffReport | None:
        pairs = ((each.path, each.path.with_suffix(".ans")) for each in entries)
        files = [GivenFile(str(path), path, answer, path.stat().st_size) for path, answer in pairs if answer.is_file()]
        # Whatever goes wrong here goes wrong again in the hunt, which reports it.
        with suppress(GridfuzzError):
            if files:
                comparer = self.request.comparer(self.options.terms.build.sandbox)
                data = GivenData(name=self.request.name, files=files, comparer=comparer)
                run = GivenRun(data, solution, replace(self.options, progress=silent))
                run.until_it_fails()
                report = DiffReport(**vars(run.report("corpus")))
                return report if report.verdict.ends_hunt else None
        return None

    @cached_property
    def _digest(self) -> str:
        request = self.request
        given = [sample.data for sample in self.samples], request.where, request.structure, self.options.terms.max_cases
        oracle = request.oracle_version, request.oracle_cflags
        return digest(repr((given, oracle)).encode())
