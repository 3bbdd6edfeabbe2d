"""Draws a design on cells: its floor and its walls, and the markers on them."""

from typing import Any

import numpy as np
from numpy.random import Generator

from ...core.alphabet import SMALL_ALPHABET, Alphabet
from ...core.arrays import Array
from ...core.case_arrays import Arrays
from ...core.expressions import Values
from ..designs import inks
from ..designs.design import Design
from ..designs.drawing import TO_END, TO_START, Drawing
from ..designs.landscape import Landscape, landscape_of, noise
from .markers import MOST_PLACED
from .rules import CellRules

# Up, down, left and right, as statements write them.
ARROWS = ("UDLR", "udlr", "^v<>", "^V<>", "NSWE", "nswe")
# So few numbers stand for things, as characters do.
FEW_SYMBOLS = 4


def sketch(rules: CellRules, batch: Arrays, drawing: Drawing) -> None:
    design, rng, name = drawing.design, drawing.rng, rules.name
    whole = batch.arrays[rules.index][0]
    margin = int(bool(rules.border) and min(whole.shape) > 2 and len(rules.axes) == 2)
    grid = whole[margin : len(whole) - margin, margin : whole.shape[1] - margin]
    layers = int(rules.axes[0](drawing.values)) if len(rules.axes) > 2 else 1
    landscape = landscape_of(design, name, rng, len(grid), grid.shape[1], layers)
    whole[:] = rules.plain
    for wall, where in ((False, ~landscape.wall), (True, landscape.wall)):
        if where.any():
            codes = _ink(
                design, f"{name} {'wall' if wall else 'floor'}", rng, landscape.level, rules, drawing.values, wall
            )
            np.copyto(grid, codes, "unsafe", where)
    if density := design.quirk(f"{name} litter", (0,) * 9 + (0.01, 0.04, 0.2)):
        wall = design.happens(f"{name} litter blocks", 0.5)
        codes = _ink(design, f"{name} litter", rng, landscape.level, rules, drawing.values, wall)
        np.copyto(grid, codes, "unsafe", noise(rng, grid.shape, density))
    _place_lone_symbols(rules, drawing, grid, landscape, bool(rules.counted or batch.layout.points))
    _place_markers(rules, drawing, whole, landscape, margin)
    if rules.is_board:
        drawing.board = landscape, margin


def _place_lone_symbols(rules: CellRules, drawing: Drawing, grid: Array, landscape: Landscape, marked: bool) -> None:
    """A symbol that may occur any number of times can still be a source or a goal, and then one is hardest."""
    design = drawing.design
    if len(rules.terrain) >= SMALL_ALPHABET:
        return
    unused = [code for code in rules.terrain if code not in grid]
    for spots, odds in ((TO_START, 0.15 if marked else 0.7), (TO_END, 0.15 if marked else 0.4)):
        name = f"{rules.name} lone symbol at the {spots[0]}"
        if unused and design.happens(f"{name} is there", odds):
            place = np.unravel_index(landscape.spot(design.quirk(f"{name} spot", spots), drawing.rng), grid.shape)
            unused.remove(code := design.pick(name, unused))
            grid[place] = code


def _place_markers(rules: CellRules, drawing: Drawing, whole: Array, landscape: Landscape, margin: int) -> None:
    design, taken = drawing.design, np.zeros(whole.size, bool)
    # Those of which there is one get the ends of the way, and no other takes their place.
    for marker in sorted((each for each in rules.markers if each.code in rules.counted), key=lambda each: each.high):
        name = f"{rules.name} {rules.alphabet.symbol(marker.code)}"
        fewest = max(int(marker.fewest(drawing.values)), 0)
        most = min(int(marker.most(drawing.values)), landscape.wall.size)
        count = fewest
        if fewest < most and not design.happens(f"{name} is left out", 0.15 + 0.7 * (len(rules.pairs) > 3)):
            paired = any(marker.code in pair for pair in rules.pairs)
            count = most if paired else inks.parameter(design, name, max(fewest, 1), most, landscape.wall.size)
        if not (count := min(count, most)):
            continue
        row, col = np.divmod(drawing.places(landscape, name, count, alone=count == 1), landscape.wall.shape[1])
        row, col = row + margin, col + margin
        if marker.code in rules.doors:
            row, col = _on_the_border(row, col, *whole.shape)
        places = row * whole.shape[1] + col
        for _ in range(3 if count == 1 else 0):
            places = (places + taken[places]) % whole.size
        whole.flat[places[~taken[places]]], taken[places] = marker.code, True


def _on_the_border(row: Array, col: Array, height: int, width: int) -> tuple[Array, Array]:
    """The nearest cells of it."""
    side = np.argmin([row, height - 1 - row, col, width - 1 - col], axis=0)
    return np.choose(side, [0, height - 1, row, row]), np.choose(side, [col, col, 0, width - 1])


def _ink(design: Design, name: str, rng: Generator, level: Array, rules: CellRules, values: Values, wall: bool) -> Any:
    """Codes for the floor or for the walls. Which symbol blocks the way is one of the choices."""
    terrain, alphabet = rules.terrain, rules.alphabet
    if len(level) > 1 and (arrows := _arrows(alphabet)) and not wall and design.happens(f"{name} points the way", 0.5):
        return _pointing(level, arrows)
    plentiful = [each.code for each in rules.markers if each.high > MOST_PLACED and each.fewest != each.most]
    few = len(terrain) <= FEW_SYMBOLS
    words = [code for code in alphabet.word_codes if code in terrain]
    words = list(terrain) if few else words
    # Digits and letters are mostly heights or costs, but not beside punctuation.
    graded = not alphabet.numbers and len(words) >= SMALL_ALPHABET and str(alphabet.symbol(rules.plain)).isalnum()
    odds = 0.85 if few else 0.3 if graded else 0.65 * bool(words)
    if len(terrain) == 1 or design.share(f"{name} is a symbol") < odds:
        others = [code for code in (*words, *plentiful) if code != rules.plain] or [rules.plain]
        # Of many symbols the usual wall, or else the first, is as likely as all the rest.
        likeliest = min(others, key=lambda code: alphabet.symbol(code) != "#")
        others = [likeliest] * (len(others) - 2) + others
        usual = not design.happens(f"{name} is unusual", 0.15 if wall else 0.3)
        return design.pick(f"{name} symbol", others) if usual == wall else rules.plain
    low, high = alphabet.limits(values) if alphabet.numbers else (terrain[0], terrain[-1])
    first, last = int(terrain.below(low)), int(terrain.below(high + 1)) - 1
    if not terrain.holes:
        return inks.numbers(design, name, rng, level, low, high, raised=wall)
    return rules.terrain_codes(np.asarray(inks.numbers(design, name, rng, level, min(first, last), last, raised=wall)))


def _arrows(alphabet: Alphabet) -> list[int]:
    known = alphabet.known
    return next(([known[each] for each in four] for four in ARROWS if set(four) <= set(known)), [])


def _pointing(level: Array, arrows: list[int]) -> Array:
    """Each cell points at its neighbour on the next level."""
    around = np.pad(level, 1, constant_values=-9)
    beside = (around[:-2, 1:-1], around[2:, 1:-1], around[1:-1, :-2], around[1:-1, 2:])
    return np.select([(other > level) & (other <= level + 2) for other in beside], arrows, arrows[0])
