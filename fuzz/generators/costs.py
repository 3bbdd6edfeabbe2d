"""What cases cost, in nominal seconds of a plain C++ solution. It is counted, never timed."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..core.arrays import Array
from ..model.batch import Batch
from ..model.problem import Problem
from ..model.rules import Batched, apply
from .symmetry import SYMMETRIES, turned

SECONDS_PER_CASE = 8e-7
SECONDS_PER_CHARACTER = 2e-8
SECONDS_PER_NUMBER = 1.2e-7
SECONDS_PER_MADE_CELL = 4e-8
SECONDS_PER_PYTHON_CELL = 2e-6
SECONDS_PER_COMPILED_CELL = 1.5e-7
# A fork each for the solution and the oracle.
SECONDS_PER_PROCESS = 7e-4


@dataclass(frozen=True)
class Costs:
    problem: Problem

    @property
    def oracle_seconds_per_cell(self) -> float:
        problem = self.problem
        if isinstance(problem.solver, Batched):
            return 0.0
        compiled = (
            not problem.solver and isinstance(problem.oracle, str | Path) and Path(problem.oracle).suffix != ".py"
        )
        return SECONDS_PER_COMPILED_CELL if compiled else SECONDS_PER_PYTHON_CELL

    def work_at(self, cells: int) -> float:
        """The nominal seconds for one case of so many cells, estimated before it is drawn."""
        per_cell = self.oracle_seconds_per_cell + 2 * SECONDS_PER_MADE_CELL + self._validator_runs * SECONDS_PER_NUMBER
        return SECONDS_PER_PROCESS * (1 + self._validator_runs) + cells * per_cell

    @property
    def _validator_runs(self) -> float:
        return self.problem.inferred.validator_runs

    @property
    def _processes_per_case(self) -> float:
        """A solution may take thousands of cases at once, but an oracle program and validators only legal files."""
        fmt = self.problem.format
        programs = (fmt.cases == "one" or isinstance(self.problem.oracle, str | Path)) + self._validator_runs
        return programs / fmt.cases_per_file()

    def search_seconds(self, batch: Batch) -> Array:
        """The textbook search's nominal time on each case."""
        textbook = self.problem.textbook
        if textbook is None:
            return np.zeros(len(batch))
        return np.divide(apply(textbook.nodes, batch, "the textbook search"), textbook.nodes_per_second)

    def worst_seconds(self, batch: Batch) -> Array:
        """A solution's nominal time on each case, with its directions in the least lucky order."""
        turns = range(SYMMETRIES if self.problem.symmetric else 1)
        search = np.max([self.search_seconds(turned(batch, turn)) for turn in turns], axis=0)
        return np.asarray(search + self.reading_seconds(batch))

    def reading_seconds(self, batch: Batch) -> Array:
        seconds = np.full(len(batch), SECONDS_PER_CASE)
        for table, (rows, cols) in zip(batch.layout.tables, batch.shapes, strict=True):
            seconds += rows * cols * (SECONDS_PER_CHARACTER if table.packed else SECONDS_PER_NUMBER)
        return seconds

    def work(self, batch: Batch) -> Array:
        """What checking each case costs, making it and its expected answer included."""
        work = self.reading_seconds(batch) + self.search_seconds(batch)
        work += SECONDS_PER_MADE_CELL * batch.gathered(_padded_cells)
        work += (10 + batch.bulks) * (self.oracle_seconds_per_cell + self._validator_runs * SECONDS_PER_NUMBER)
        return np.asarray(work + SECONDS_PER_PROCESS * self._processes_per_case)


def _padded_cells(piece: Batch) -> Array:
    return np.full(len(piece), sum(array.shape[1] * array.shape[2] for array in piece.arrays))
