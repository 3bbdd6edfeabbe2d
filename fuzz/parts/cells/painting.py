"""Fills cells: at random, by the choices of Hypothesis, or in every way."""

import numpy as np
from numpy.random import Generator

from ...core.alphabet import SMALL_ALPHABET
from ...core.case_arrays import Arrays
from ...core.chances import chance
from ..choices import CellChoices, Choices
from ..table import MOST_CHOSEN, Choose, chosen_code
from . import terrain
from .markers import MOST_PLACED, add_markers
from .rules import CellRules

PAINTERS: dict[str, terrain.Painter] = {
    "plain": terrain.plain,
    "sparse": terrain.sparse,
    "uniform": terrain.uniform,
    "extremes": terrain.extreme,
    "mazes": terrain.mazes,
    "corridors": terrain.corridors,
    "slopes": terrain.slopes,
}
FEWEST_STEPS_OF_A_SLOPE = 4
MOST_CHOSEN_MARKERS = 50


def families(rules: CellRules) -> dict[str, str]:
    found = {"mazes": "mazes, some with loops", "corridors": "one winding corridor"} if rules.is_board else {}
    if rules.index == 0 and len(rules.terrain) >= FEWEST_STEPS_OF_A_SLOPE:
        found["slopes"] = "ramps, snakes and plateaus of numbers"
    return found


def draw(rules: CellRules, batch: Arrays, rng: Generator, shape: str) -> None:
    grid, (rows, cols) = batch.arrays[rules.index], batch.shapes[rules.index]
    # A pattern belongs inside the border, which repair draws.
    margin = int(bool(rules.border) and min(grid.shape[1:]) > 2)
    paint = PAINTERS.get(shape, terrain.varied) if rules.index == 0 or rng.random() < 0.5 else terrain.varied
    painted = paint(rules, rng, np.maximum(rows - 2 * margin, 1), np.maximum(cols - 2 * margin, 1))
    grid[:] = rules.plain
    grid[:, margin : margin + painted.shape[1], margin : margin + painted.shape[2]] = painted
    add_markers(rules, rng, grid, rows, cols, batch.values, shape in ("corridors", "extremes"))
    for marker in rules.markers:
        if marker.high > MOST_PLACED and marker.fewest != marker.most and marker.code in rules.counted:
            density = rng.random(len(batch)) * (rng.random(len(batch)) < 0.2)
            grid[chance(rng, rows, cols, density) & (grid == rules.plain)] = marker.code


def choose(rules: CellRules, case: Arrays, choose: Choose) -> None:
    """Only the cells that are not plain are named."""
    flat, values = case.arrays[rules.index].reshape(-1), case.fields_of_first()
    if not (cells := int(rules.cells(values))):
        return
    few = (
        sorted(rules.terrain, key=lambda code: abs(code - rules.plain)) if len(rules.terrain) <= SMALL_ALPHABET else []
    )
    for _ in range(choose(0, min(cells, MOST_CHOSEN))):
        flat[choose(0, cells - 1)] = (
            few[choose(0, len(few) - 1)] if few else chosen_code(rules.alphabet, values, choose)
        )
    for marker in rules.markers:
        low, high = (min(max(int(bound(values)), 0), MOST_CHOSEN_MARKERS) for bound in (marker.fewest, marker.most))
        for _ in range(choose(low, high)):
            flat[choose(0, cells - 1)] = marker.code


def choices(rules: CellRules, blank: Arrays, choices: Choices) -> CellChoices:
    values, zoned = blank.fields_of_first(), dict[int, list[int]]()
    places = range(int(rules.cells(values)))
    for zone in rules.zones(blank):
        for place in np.flatnonzero(zone.mask & blank.inside(rules.index)).tolist():
            zoned[place] = [code for code in zoned.get(place, zone.codes) if code in zone.codes]
    if rules.index:
        anything = choices.of_cell(rules.alphabet, values)
        return CellChoices([(place, np.array(zoned.get(place, anything))) for place in places])
    cells = [
        (place, np.setdiff1d(codes, rules.doors) if set(codes) - set(rules.doors) else np.array(codes[:1]))
        for place, codes in zoned.items()
    ]
    markers, doors = dict[int, range](), dict[int, range]()
    for code, fewest, most in (marker for marker in rules.markers if marker.code in rules.counted):
        # A cell of the border, or a fixed one, may hold it too.
        elsewhere = sum(code in codes for _, codes in cells)
        counts = range(max(int(fewest(values)) - elsewhere, 0), int(most(values)) + 1)
        (doors if code in rules.doors else markers)[code] = counts
    free = [place for place in places if place not in zoned]
    doorways = [place for place, codes in zoned.items() if set(codes) & set(rules.doors)]
    return CellChoices(cells, free, choices.of_cell(rules.alphabet, values, rules.counted), doorways, markers, doors)
