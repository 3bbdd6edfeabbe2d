"""The oracle's last word, without asking it again about a shipped case."""

from functools import cache

import numpy as np

from ..generators.symmetry import SYMMETRIES, turned
from ..model.answers import Answers, split_output
from ..model.batch import Batch
from ..model.problem import Problem
from ..store.corpus import Corpus

# The oracle answers smaller boards sooner than the shipped ones can be read.
SMALL_BOARD = 25


def oracle_output(problem: Problem, cases: Batch) -> bytes:
    known = dict(_shipped_answers(problem)) if problem.built_in and cases.sizes.max() > SMALL_BOARD else {}
    keys = cases.keys()
    unknown = cases[[index for index, key in enumerate(keys) if key not in known]].distinct()
    known.update(zip(unknown.keys(), problem.truth(unknown).array(), strict=True))
    return Answers([known[key] for key in keys], np.arange(len(keys))).output(problem.format)


@cache
def _shipped_answers(problem: Problem) -> dict[bytes, str]:
    known: dict[bytes, str] = {}
    for entry, cases in Corpus(None).load(problem, lambda _: None):
        if answers := split_output(problem.format, entry.answer(problem) or b"", len(cases)):
            for turn in range(SYMMETRIES if problem.symmetric and entry.hard else 1):
                known.update(zip(turned(cases, turn).keys(), answers, strict=True))
    return known
