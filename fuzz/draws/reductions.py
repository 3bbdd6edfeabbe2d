"""Proposes simpler draws. Whatever the generator makes of them is a file of its own, and so is legal."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from random import Random
from typing import NamedTuple

from ..generators.reductions import halvings
from .mutation import SEEDS
from .recipe import Draw, Printed, Recipe, by_site, with_value

Draws = Sequence[Draw]
# So many draws are tried as counts, those of the rarest sites first; and so many are lowered one by one.
MOST_COUNTS, MOST_LOWERED = 16, 80
# Of the spans of one length, only the first and the last so many are dropped.
MOST_SPANS = 16


class Count(NamedTuple):
    """A draw that says how many of something there are."""

    place: int
    # For each site, how many draws one item has there.
    item: Counter[int]
    # The sites whose range follows the count, such as the ends of an edge.
    referring: set[int]


def counts_of(file: Printed, printing: Callable[[list[Recipe]], Iterable[Printed]]) -> list[Count]:
    """Found by lowering each likely draw by one, to see which draws go with it."""
    draws, sites = file.draws, by_site(file.draws)
    lowerable = (place for place, draw in enumerate(draws) if draw.value > max(draw.low, 0))
    places = sorted(lowerable, key=lambda place: len(sites[draws[place].site]))[:MOST_COUNTS]
    lower = printing([file.recipe.drawing(with_value(draws, place, draws[place].value - 1)) for place in places])
    counts, words = [], len(file.data.split())
    for place, other in zip(places, lower, strict=True):
        item = Counter(draw.site for draw in draws) - Counter(draw.site for draw in other.draws)
        if other.data and (item or len(other.data.split()) < words):
            theirs = by_site(other.draws)
            changed = {site for site in theirs.keys() & sites.keys() if theirs[site][-1].high != sites[site][-1].high}
            counts.append(Count(place, item, changed - {draws[place].site}))
    return sorted(counts, key=lambda count: count.place)


def lowered(draws: Draws, place: int) -> Iterator[Draws]:
    """The lowest first."""
    draw = draws[place]
    distance, sign = abs(draw.value - draw.simplest), 1 if draw.value > draw.simplest else -1
    steps = {0, 1, 2, 3, 5, 9, distance >> 10, distance // 8, distance // 4, distance // 2, distance * 3 // 4}
    steps |= {distance - 1} if distance < 1000 else set()
    return (with_value(draws, place, draw.simplest + sign * step) for step in sorted(steps) if 0 <= step < distance)


def without_items(draws: Draws, count: Count) -> Iterator[Draws]:
    """Drops some of what is counted, and lowers the count to match. The longest spans come first."""
    counter, own = draws[count.place], _scope(draws, count)
    places = {site: [place for place in own if draws[place].site == site] for site in count.item}
    items = {site: len(each) // count.item[site] for site, each in places.items() if len(each) >= count.item[site]}
    if not items:
        return
    most, leading = min(max(items.values()), counter.value + 1), min(filter(None, places.values()))
    for length in halvings(min(most, counter.value - counter.low)):
        starts = range(0, most - length + 1, length)
        for start in dict.fromkeys([*starts[:MOST_SPANS], *starts[-MOST_SPANS:]]):
            fewer, span = with_value(draws, count.place, counter.value - length), range(start, start + length)
            # A site with fewer items lacks the first, as a list of parents does. An item is a row, or a column.
            numbered = [(it, n, site) for site in items for n, it in enumerate(places[site])]
            rows = {it for it, n, site in numbered if n // count.item[site] + most - items[site] in span}
            columns = {it for it, n, site in numbered if n % items[site] + most - items[site] in span}
            # Items of several kinds, such as queries, lie between the draws that begin them.
            whole = (
                set(range(*[*leading, own.stop][start : span.stop + 1 : length])) if span.stop <= len(leading) else rows
            )
            for dropped in dict.fromkeys(map(frozenset, (whole, rows, columns))):
                kept = [draw for place, draw in enumerate(fewer) if place not in dropped]
                if count.referring:
                    yield _renumbered(kept, count, counter.value - most + start, length, [draws[it] for it in dropped])
                yield kept


def simpler_values(draws: Draws) -> Iterator[Draws]:
    """Whole sites at once, since values that belong together must change together; and then one by one."""
    sites = by_site(draws)
    ranges = {(own[0].low, own[0].high) for own in sites.values()}
    alike = [{site for site, own in sites.items() if (own[0].low, own[0].high) == ends} for ends in sorted(ranges)]
    for group in dict.fromkeys(map(frozenset, [*({site} for site in sites), *alike, set(sites)])):
        chosen = [draw for draw in draws if draw.site in group]
        values, floor = sorted({draw.value for draw in chosen}), min(draw.simplest for draw in chosen)
        negative = sum(value < floor for value in values)
        ranks = {value: floor + rank - negative for rank, value in enumerate(values)}
        for new in (dict.fromkeys(values, floor), ranks, {value: value // 2 for value in values}):
            yield [draw.at(new[draw.value]) if draw.site in group else draw for draw in draws]
    for place in range(min(len(draws), MOST_LOWERED)):
        yield from lowered(draws, place)


def afresh(file: Printed, counts: Sequence[Count], rng: Random) -> Recipe:
    """Other draws altogether, with low counts: a smaller failure may look nothing like this one."""
    most = rng.choice((1, 2, 3, 4, 6, 9, 14))
    counters = [file.draws[count.place] for count in counts]
    lows = {draw.site: min(each.simplest for each in file.draws if each.site == draw.site) for draw in counters}
    given = {site: [low + rng.randint(0, most) for _ in range(2 * most)] for site, low in lows.items()}
    return Recipe(rng.randint(1, SEEDS), rng.getrandbits(60) if rng.random() < 0.6 or not given else None, given)


def _scope(draws: Draws, count: Count) -> range:
    """The places from its first item up to the next count of its kind, as of the next test case."""
    later = range(count.place + 1, len(draws))
    start = next((place for place in later if draws[place].site in count.item), len(draws))
    ends = (place for place in range(start + 1, len(draws)) if draws[place].site == draws[count.place].site)
    return range(start, next(ends, len(draws)))


def _renumbered(draws: Draws, count: Count, first: int, length: int, dropped: Draws) -> Draws:
    """What named a later item names it still. What named a dropped one names what that one did, such as its parent."""
    bases = {site: min(own[0].low, 1) for site, own in by_site(draws).items() if site in count.referring}
    heirs = {site: min(draw.value for draw in own) for site, own in by_site(dropped).items()}

    def renumbered(draw: Draw) -> Draw:
        if draw.site not in bases or (item := draw.value - bases[draw.site]) < first:
            return draw
        return draw.at(draw.value - length if item >= first + length else heirs.get(draw.site, draw.value - length))

    return list(map(renumbered, draws))
