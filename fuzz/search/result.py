"""What one worker's search of a program finds: new records, right answers, and cases to look at again."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from ..draws.recipe import Printed
from ..model.answers import Answer
from ..model.batch import Batch
from ..parts.designs.design import Design
from .archive import Archive, Candidate
from .observer import Observation

# Cases, each with what made it, if that can be varied.
Drawn = tuple[Batch, Sequence[Design | Printed | None]]


@dataclass
class SearchResult:
    archive: Archive = field(default_factory=Archive)
    # Of all that it was offered, those that set a record; and all of the last offer.
    improved: list[Candidate] = field(default_factory=list)
    latest: list[Candidate] = field(default_factory=list)
    # The answers that the solution gave too; the hashes of a generator's files among them;
    # its time on them; and the last such case.
    agreed: list[Answer] = field(default_factory=list)
    fingerprints: list[int] = field(default_factory=list)
    seconds: float = 0.0
    last_agreed: Batch | None = None
    largest_agreed: Batch | None = None
    # Their runs went wrong in some way. Only the real judge can accuse.
    suspects: list[Batch] = field(default_factory=list)

    def offer(self, drawn: Drawn, observed: Sequence[Observation], /) -> None:
        cases, designs = drawn
        self.latest = []
        for index, (design, seen) in enumerate(zip(designs, observed, strict=True)):
            case = cases[index].cropped()
            if isinstance(design, Printed):
                candidate = Candidate(seen.traits, printed=design)
            else:
                candidate = Candidate(seen.traits, case, design)
            self.latest.append(candidate)
            if self.archive.offer(candidate):
                self.improved.append(candidate)
            if seen.agreed:
                self.agreed.append(seen.answer)
                self.fingerprints += map(hash, case.keys()) if candidate.printed else ()
                self.seconds, self.last_agreed = self.seconds + seen.seconds, case
                self.largest_agreed = max(self.largest_agreed or case, case, key=lambda each: each.bulks[0])
            elif seen.agreed is not None:
                self.suspects.append(case)
