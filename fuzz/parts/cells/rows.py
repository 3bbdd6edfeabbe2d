"""One line of cells."""

import ast
from collections.abc import Iterable, Iterator, Mapping
from typing import Unpack

import numpy as np
from numpy.random import Generator

from ...core.arrays import Array, for_each_case, spread
from ...core.case_arrays import Arrays
from ...core.errors import FormatError
from ...core.field_kinds import Size
from ...core.schema import Schema
from ..designs import sequences
from ..designs.drawing import Drawing
from ..designs.picks import Picks, Shape, families_of
from ..part import Breach, Variables
from ..sums import summing_to
from .grids import Cells, CellValues
from .rules import Rules


class Row(Cells):
    """One line of `length` cells, such as an array or a string of moves. It may be `sorted`, or have a fixed `sum`."""

    def __init__(
        self,
        name: str,
        length: Size,
        cells: CellValues,
        *,
        sorted: bool = False,
        sum: Size | None = None,
        **rules: Unpack[Rules],
    ) -> None:
        super().__init__(name, {"length": length}, cells, rules)
        self.sorted, self._given_sum = bool(sorted), sum

    def join(self, schema: Schema) -> None:
        super().join(schema)
        rules = self.rules
        self.sum = None if self._given_sum is None else schema.scope.size(self._given_sum, "sum")
        if (self.sorted or self.sum) and (rules.markers or rules.fixed or not sequences.shapes_for(self.alphabet)):
            raise FormatError(
                "a row that is sorted or has a sum is all numbers or all symbols, with no counts or fixed cells"
            )
        if self.sum:
            if rules.distinct or not self.alphabet.is_whole or not self.alphabet.numbers:
                raise FormatError("a row with a sum holds whole numbers, which need not be distinct")
            for sign, bound in zip((ast.GtE, ast.LtE), self.alphabet.numbers, strict=True):
                times = bound.then(ast.Mult, self.width, f"({bound})*({self.width})")
                schema.narrow(self.sum, sign, times, f"for the sum of the {self.name}")
        self.enumerates_only_legal &= not (self.sorted or self.sum)
        # Beside a board a row is mostly moves or clues, which the board's own patterns serve.
        self._has_shapes = bool(self.name and not schema.board)

    @property
    def _shapes(self) -> Mapping[str, Shape]:
        return sequences.shapes_for(self.alphabet) if self._has_shapes else {}

    def breaches(self, batch: Arrays) -> Iterator[Breach]:
        yield from super().breaches(batch)
        row, inside = batch.arrays[self.index][:, 0], batch.inside(self.index)[:, 0]
        if self.sorted:
            falls = np.asarray(((row[:, 1:] < row[:, :-1]) & inside[:, 1:]).any(axis=1))[:, None]
            yield self.breach(falls, f"the {self.name} must be sorted, from the lowest up")
        if self.sum:
            other = (row * inside).sum(axis=1, dtype=np.int64) != self.sum(batch.values)
            yield self.breach(other[:, None], f"the {self.name} must add up to {self.sum}")

    def repair(self, batch: Arrays, rng: Generator) -> None:
        super().repair(batch, rng)
        row, inside = batch.arrays[self.index][:, 0], batch.inside(self.index)[:, 0]
        if self.sum:
            total = for_each_case(self.sum(batch.values), len(batch))[:, None]
            row[:] = summing_to(total, row, inside, *self.alphabet.limits(spread(batch.values, 1)))
        if self.sorted:
            row[:] = np.sort(np.where(inside, row, np.iinfo(row.dtype).max)) * inside

    @property
    def families(self) -> Mapping[str, str]:
        return {**super().families, **families_of(self._shapes)}

    def draw(self, batch: Arrays, rng: Generator, shape: str, spread: float | None) -> None:
        if shape in self._shapes:
            self._shaped(batch, Picks(len(batch), rng, family=shape))
        else:
            super().draw(batch, rng, shape, spread)

    def sketch(self, batch: Arrays, drawing: Drawing) -> None:
        if self._shapes and drawing.design.happens(f"{self.name} has a shape", 0.5, classic=True):
            self._shaped(batch, Picks(1, drawing.rng, drawing.design))
        else:
            super().sketch(batch, drawing)

    def _shaped(self, batch: Arrays, picks: Picks) -> None:
        row: Array = batch.arrays[self.index][:, 0]
        place, length = np.arange(row.shape[1]), batch.shapes[self.index][1][:, None]
        row[:] = sequences.drawn(picks, self.name, self.alphabet, spread(batch.values, 1), place, length)

    def description(self) -> str:
        rules = [" They are sorted, from the lowest up."] * self.sorted + [f" They add up to {self.sum}."] * bool(
            self.sum
        )
        return super().description() + "".join(rules)

    def cpp_checks(self, variables: Variables) -> Iterable[str]:
        yield from super().cpp_checks(variables)
        row = f"table{self.index}[0]"
        if self.sorted:
            yield f'require(std::is_sorted({row}.begin(), {row}.end()), "the row is not sorted");'
        if self.sum:
            yield f"sums_to({row}, {self.sum.cpp(variables)});"
