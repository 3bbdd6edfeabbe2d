"""Derives stored answers again."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from ..model.errors import InputError
from ..model.problem import Problem
from ..model.reading import read_bytes
from ..programs.run.workers import Workers, all_cores
from ..store.corpus import Corpus, Entry


@dataclass(frozen=True)
class Verified:
    path: Path
    # As an exit status: 1 for a wrong or illegal file, 3 if the solver and the oracle disagree.
    status: int = 0
    error: str | None = None


def verify_corpus(
    problems: Sequence[Problem],
    corpus: Corpus,
    jobs: int | None,
    complain: Callable[[str], None],
    progress: Callable[[str], None],
) -> list[Verified]:
    entries = [
        (index, entry)
        for index, problem in enumerate(problems)
        for entry in corpus.entries(problem.name, complain, shipped=problem.built_in)
    ]
    results: list[Verified] = []
    with Workers(jobs or all_cores(), problems) as workers:
        for future in [workers.submit(_verify, *pair) for pair in entries]:
            progress(f"{len(results)} of {len(entries)} files")
            results.append(future.result())
    return results


def _verify(problems: Sequence[Problem], index: int, entry: Entry) -> Verified:
    problem, answer_file = problems[index], entry.path.with_suffix(".ans")
    try:
        cases = entry.cases(problem)
    except InputError as error:
        return Verified(entry.path, 1, str(error))
    truth = problem.truth(cases).output(problem.format)
    if problem.solver and problem.answers(cases).output(problem.format) != truth:
        return Verified(entry.path, 3, f"{entry.path}: the solver and the oracle disagree")
    if entry.outdated(problem):
        entry.rewrite(problem, truth)
    elif not answer_file.exists():
        return Verified(entry.path, 1, f"{answer_file}: the answer file is missing")
    elif read_bytes(answer_file).decode("utf-8-sig", "replace").split() != truth.decode().split():
        return Verified(entry.path, 1, f"{answer_file}: wrong; the oracle says {truth.decode()[:60].split()}")
    return Verified(entry.path)
