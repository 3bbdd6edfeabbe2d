"""Which faulty programs a folder of judge data lets through."""

from collections.abc import Sequence
from pathlib import Path

from ...judging.file_judge import FileJudge
from ...judging.solution import prepare
from ...judging.verdict import Verdict
from ...model.inferred import GivenFile
from ...programs.run.workers import Workers
from ..rows import Bench


def survivors(bench: Bench, data: Path, programs: Sequence[Path]) -> list[str]:
    """As on a judge, each runs until a file rejects it. A time-out has to repeat."""
    files = [GivenFile(str(it), it, it.with_suffix(".out"), it.stat().st_size) for it in data.glob("*.in")]
    with Workers(bench.options.jobs, (bench, sorted(files, key=lambda file: file.size))) as workers:
        return [path.stem for path, passes in zip(programs, workers.map(_passes, programs), strict=True) if passes]


def _passes(context: tuple[Bench, Sequence[GivenFile]], program: Path) -> bool:
    bench, files = context
    own = prepare(bench.setup, program, bench.options.terms).judge
    judge = FileJudge(own.runnable, bench.setup.comparer, own.time.limit, own.memory_mb)
    return all(judge.trial(file).verdict is Verdict.PASS for file in files)
