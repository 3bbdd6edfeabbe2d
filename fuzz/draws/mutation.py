"""Recipes for files that are like a given one, and for files that lean to the ends of their ranges."""

from random import Random

from .recipe import Draw, Printed, Recipe, by_site, with_value

# A steered run gets one of the first so many seeds.
SEEDS = 1000
MOST_NUDGED = 100


def biased(rng: Random) -> Recipe:
    return Recipe(rng.randint(1, SEEDS), rng.getrandbits(60))


def mutated(parent: Printed, rng: Random) -> Recipe:
    """Every site is as likely to change as any other, so a size is not lost among the numbers that it counts."""
    recipe, sites = parent.recipe, by_site(parent.draws)
    for _ in range(rng.choice((1, 1, 2, 3)) if sites else 0):
        site, move = rng.choice(list(sites)), rng.random()
        own = sites[site]
        start, end = sorted(rng.randint(0, len(own)) for _ in range(2))
        if move < 0.25 or not own:
            recipe, own[:] = recipe._replace(salts={**recipe.salts, site: rng.getrandbits(60)}), []
        elif move < 0.7 or end - start < 2:
            place = rng.randrange(len(own))
            own[place] = own[place].at(_another(own[place], rng.choice(parent.draws), rng))
        elif move < 0.85:
            way = rng.choice(("low", "high", None))
            own[start:end] = [draw.at(getattr(draw, way) if way else own[start].value) for draw in own[start:end]]
        else:
            span = own[start:end]
            own[start:end] = rng.choice(([], 2 * span, span[::-1], sorted(span, key=lambda draw: draw.value)))
    return recipe.drawing(draw for own in sites.values() for draw in own)


def _another(draw: Draw, other: Draw, rng: Random) -> int:
    _, low, high, value = draw
    near = value + rng.choice((-1, 1)), rng.choice((2 * value, value // 2)), other.value + rng.choice((-1, 1))
    return rng.choice((low, high, draw.simplest, rng.randint(low, high), other.value, *near))


def neighbours(file: Printed) -> list[Recipe]:
    """With one draw changed by one. The last draws come first, since those change least of the file."""
    return [
        file.recipe.drawing(with_value(file.draws, place, value))
        for place, draw in reversed(list(enumerate(file.draws))[-MOST_NUDGED:])
        for value in (draw.value - 1, draw.value + 1)
        if draw.low <= value <= draw.high
    ]
