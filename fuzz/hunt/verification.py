"""Derives stored answers again."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from ..core.errors import InputError
from ..judging.oracle import required
from ..judging.setup import ProblemSetup
from ..model.reading import read_bytes, tidied
from ..programs.run.workers import Workers, all_cores
from ..store.corpus import Corpus, Entry


@dataclass(frozen=True)
class Verified:
    path: Path
    # As an exit status: 1 for a wrong or illegal file, 3 if the solver and the oracle disagree.
    status: int = 0
    error: str | None = None


def verify_corpus(
    setups: Sequence[ProblemSetup],
    corpus: Corpus,
    jobs: int | None,
    complain: Callable[[str], None],
    progress: Callable[[str], None],
) -> list[Verified]:
    entries = [
        (index, entry)
        for index, setup in enumerate(setups)
        for entry in corpus.entries(setup.problem.name, setup.problem.shipped.cases, complain)
    ]
    results: list[Verified] = []
    with Workers(jobs or all_cores(), setups) as workers:
        for future in [workers.submit(_verify, *pair) for pair in entries]:
            progress(f"{len(results)} of {len(entries)} files")
            results.append(future.result())
    return results


def _verify(setups: Sequence[ProblemSetup], index: int, entry: Entry) -> Verified:
    problem, oracle, answer_file = setups[index].problem, setups[index].oracle, entry.path.with_suffix(".ans")
    try:
        cases = entry.cases(problem)
    except InputError as error:
        return Verified(entry.path, 1, str(error))
    own = required(cases, oracle.of_file(cases, oracle.answers(cases, own=True)))
    if problem.solver and oracle.comparer.mismatch(cases, own, oracle.answers(cases).output):
        return Verified(entry.path, 3, f"{entry.path}: the solver and the oracle disagree")
    if entry.outdated(problem):
        entry.rewrite(problem, own.output)
    elif not answer_file.exists():
        return Verified(entry.path, 1, f"{answer_file}: the answer file is missing")
    elif oracle.comparer.mismatch(cases, own, tidied(read_bytes(answer_file), answer_file)):
        return Verified(
            entry.path, 1, f"{answer_file}: wrong; the oracle says {own.output.decode(errors='replace')[:60].split()}"
        )
    return Verified(entry.path)
