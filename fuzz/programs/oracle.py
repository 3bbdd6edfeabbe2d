"""A program in any supported language as a problem's oracle."""

from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from ..model.answers import split_output
from ..model.batch import Batch
from ..model.errors import BuildError, ProblemError
from ..model.format import Format
from ..model.problem import ORACLE_SECONDS
from ..model.writing import render
from .build.solution import build
from .build.tools import BuildOptions
from .run.program import Runnable
from .run.runner import MB, Caps

CAPS = Caps(seconds=ORACLE_SECONDS, idle_seconds=10, memory=2048 * MB, stack=512 * MB)


class ProgramOracle:
    """It is given legal files only, since it too may rely on the statement's bounds."""

    def __init__(self, source: Path, fmt: Format) -> None:
        self.source, self.format = source, fmt

    @cached_property
    def program(self) -> Runnable:
        try:
            return build(self.source, BuildOptions()).runnable
        except BuildError as error:
            raise ProblemError(f"the oracle cannot be built: {error}") from None

    def __call__(self, batch: Batch) -> Iterator[str]:
        for file in batch.chunks(self.format.file_cases()):
            yield from self._answers(file)

    def _answers(self, file: Batch) -> list[str]:
        run = self.program.run(render(file), CAPS)
        answers = None if run.status else split_output(self.format, run.output, len(file))
        if answers is not None:
            return answers
        if len(file) > 1:
            return self._answers(file[: len(file) // 2]) + self._answers(file[len(file) // 2 :])
        cause = f"printed {run.output[:80]!r}, which does not fit output={self.format.output!r}"
        if run.status:
            cause = f"was stopped at its {run.stopped} limit" if run.stopped else f"ended with status {run.status}"
        shown = render(file).decode()[:2000]
        raise ProblemError(f"{self.source}: the oracle {cause}\non this input:\n{shown}{run.errors[-500:]}".rstrip())
