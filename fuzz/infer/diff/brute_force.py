"""The user's oracle: built, and held to the samples."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from ...judging.answerers import oracle_caps
from ...judging.checkers import ProgramChecker
from ...model.comparer import TokenComparer
from ...model.errors import BuildError, ProblemError
from ...programs.build.built import Built
from ...programs.build.sanitizers import build_sanitized, objection
from ...programs.build.solution import build
from ...programs.build.tools import BuildOptions
from ...programs.run.runner import Run
from ..guessing.samples import Sample
from ..probing import Witness

SAMPLE_SECONDS, SANITIZED_SECONDS = 5.0, 1.0
FileComparer = TokenComparer | ProgramChecker


@dataclass(frozen=True)
class BruteForce:
    source: Path
    program: Built
    # Whether its sanitizer build can be asked.
    vetted: bool = False
    notes: tuple[str, ...] = ()

    @staticmethod
    def built(source: Path, sandbox: bool) -> "BruteForce":
        try:
            return BruteForce(source, build(source, BuildOptions(sandbox=sandbox)))
        except BuildError as error:
            raise ProblemError(f"the oracle cannot be built: {error}") from None

    @property
    def witness(self) -> Witness:
        return witness_of(self.program)

    def run(self, data: bytes, seconds: float) -> Run:
        return self.program.runnable.run(data, oracle_caps(seconds))

    def held_to(self, samples: Sequence[Sample], comparer: FileComparer | None) -> "BruteForce":
        """Raises ProblemError if it fails one. It may be too slow for them."""
        for sample in samples:
            run = self.run(sample.data, SAMPLE_SECONDS)
            if run.stopped in ("time", "idle"):
                said = f"the oracle needs more than {SAMPLE_SECONDS:g} s for {sample.name}, so it was not held to that"
                return replace(self, notes=(*self.notes, said))
            if run.status or run.stopped:
                errors = run.errors[-500:].replace(next(iter(self.program.sources), "\0"), str(self.source))
                raise ProblemError(
                    f"the oracle fails the sample {sample.name}: {self.source} {run.ending}\n{errors}".strip()
                )
            if not run.output.strip():
                raise ProblemError(f"the oracle fails the sample {sample.name}: {self.source} prints nothing")
            if (
                comparer
                and sample.answer is not None
                and (found := comparer.of_files(sample.data, sample.answer, run.output))
            ):
                got, right = (
                    " ".join(text.decode(errors="replace").split())[:80] for text in (run.output, sample.answer)
                )
                advice = found.why or "if both are right, give --checker, --tolerance or --ignore-case"
                raise ProblemError(
                    f"the oracle fails the sample {sample.name}: {self.source} prints {got!r}, "
                    f"but {sample.answer_name} has {right!r}; {advice}"
                )
        return self

    def with_sanitizers(self, sample: Sample) -> "BruteForce":
        """Unless they object even to the sample."""
        with suppress(BuildError):
            if self.program.native:
                run = build_sanitized(self.program.native).run(sample.data, oracle_caps(SANITIZED_SECONDS))
                if found := objection(run):
                    said = f"a sanitizer objects to the oracle even on {sample.name} ({found.cause}): mend that first"
                    return replace(self, notes=(*self.notes, said))
                return replace(self, vetted=not run.status or bool(run.stopped))
        return self


def witness_of(built: Built) -> Witness:
    """A language that has no fork server starts anew for each file."""
    language = built.runnable.language
    return Witness(built.runnable, 0.5 * language.extra_seconds + 0.002 * language.slowdown)
