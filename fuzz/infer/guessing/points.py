"""Tells which fields of an outline may be coordinates, and names the fields."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from math import inf
from string import ascii_lowercase
from typing import NamedTuple

import numpy as np

from ...core.arrays import Array
from .outline import Column, Listing, Names, Outline, SeenSeries, Spot
from .pieces import FREE_FIELD
from .structures import SIMPLE_GRAPH, with_graphs

# The fields of a single line have been paid for one by one, and a point is less of a surprise than that.
FREE_COLUMN, LISTED_POINT, POINT, POINT_BESIDE_SIZES, UNDRAWN_BOARD = 0.75, 0.2, -0.8, 3.2, 1.5
FROM_ZERO, COLUMN_FIRST, FROM_THE_RIGHT = 0.3, 0.4, 0.2
ON_WALL, ON_ANOTHER_SYMBOL = 1, 0.25


class _Reading(NamedTuple):
    """One way to take the numbers for points, on every line."""

    base: int
    col_first: bool
    from_the_right: bool


def with_points(outline: Outline, structure: bool) -> Iterator[tuple[float, Outline]]:
    """Each way to read it, with what that adds to its cost. Some are the same."""
    yield from (ways := [_named(outline), *_with_points(outline)])
    for cost, graph in with_graphs(outline) if structure else ():
        more, named = _named(graph)
        # Points may explain more of a header, but a list that is counted as a graph's edges are is a graph.
        usual = cost <= SIMPLE_GRAPH and any("NM" in "".join(each.fields) for each in named.listings)
        yield min(cost + more, min(each for each, _ in ways) - 0.5 if usual else inf), named


def _with_points(outline: Outline) -> Iterator[tuple[float, Outline]]:
    for framed, lengths in _boards(outline):
        for reading in map(_Reading._make, product((1, 0), (False, True), (False, True))):
            entries = [
                _pointed(entry, framed, lengths, reading) if isinstance(entry, Listing) else entry
                for entry in framed.entries
            ]
            cost, named = _named(replace(framed, entries=entries))
            if spots := [each for it in named.listings for each in it.fields.values() if isinstance(each, Spot)]:
                odd = FROM_ZERO * (not reading.base) + COLUMN_FIRST * reading.col_first
                yield cost + odd + FROM_THE_RIGHT * reading.from_the_right + _standing(named, spots), named


def _boards(outline: Outline) -> Iterator[tuple[Outline, Array]]:
    """With each case's length along each axis. If none is drawn, the first free numbers may be a board's sides."""
    if outline.board:
        yield outline, outline.board.lengths
        return
    if any(each.kind is not None for each in outline.listings):
        return
    header = outline.listings[0] if outline.listings and not outline.listings[0].count else Listing({})
    columns = outline.columns
    free = [name for name in header.fields if name not in outline.sizes and name in columns and columns[name].whole]
    free = [name for name in free if columns[name].seen.min() > 0]
    for sides in ([free[:2]] if free[1:] else []) + ([free[:1] * 2] if free else []):
        names = Names(set(outline.sizes))
        wishes = ["NS"] if sides[0] == sides[1] else ["RH", "CW"]
        renamed = {side: names.new(*each) for side, each in zip(sides, wishes, strict=False)}
        fields = {renamed.get(name, name): each for name, each in header.fields.items()}
        entries = [replace(header, fields=fields) if entry is header else entry for entry in outline.entries]
        sizes = {**outline.sizes, **{renamed[side]: columns[side].seen for side in sides}}
        framed = replace(outline, entries=entries, sizes=sizes, frame=[renamed[side] for side in sides])
        yield framed, np.column_stack([columns[side].seen for side in sides])


def _pointed(listing: Listing, outline: Outline, lengths: Array, reading: _Reading) -> Listing:
    step, axes = -1 if reading.from_the_right else 1, lengths.shape[1]
    waiting, fields = list(listing.fields.items())[::step], list[tuple[str, Column | Spot | SeenSeries]]()
    while waiting:
        free = [each for name, each in waiting[:axes][::step] if isinstance(each, Column) and name not in outline.sizes]
        columns = [each._replace(seen=each.seen - reading.base) for each in free if each.whole and len(each.seen)]
        columns = columns[::-1] if reading.col_first else columns
        on_board = all(
            ((seen >= 0) & (seen < lengths[case, axis])).all() for axis, (seen, case, _) in enumerate(columns)
        )
        is_point = len(columns) == axes and on_board
        fields.append((waiting[0][0], Spot(columns, reading.base, reading.col_first)) if is_point else waiting[0])
        del waiting[: axes if is_point else 1]
    return replace(listing, fields=dict(fields[::step]))


def _named(outline: Outline) -> tuple[float, Outline]:
    names, cost, entries = Names(set(outline.sizes)), 0.0, list(outline.entries)
    for place, listing in enumerate(entries):
        if not isinstance(listing, Listing):
            continue
        beside_sizes = any(name in outline.sizes for name in listing.fields)
        fields, point = {}, LISTED_POINT if listing.count else POINT_BESIDE_SIZES if beside_sizes else POINT
        edges, weighted = listing.edges, "WXYZ" if listing.edges else "XYZABCDEFG" if listing.kind is not None else ""
        ends = dict(zip(edges.ends, (names.new("u"), names.new("v")), strict=True)) if edges else {}
        for name, each in listing.fields.items():
            if name in ends:
                name = ends[name]
            elif isinstance(each, SeenSeries):
                name, cost = names.new(*("stwz" if each.is_word else ["values"])), cost + FREE_COLUMN
            elif isinstance(each, Spot):
                name, cost = names.new(*ascii_lowercase), cost + point
            elif name not in outline.sizes:
                name = (
                    names.new(*(weighted or "XYZVU" if listing.count else "KTABDEFG"))
                    if each.numeric
                    else names.new("word")
                )
                cost += FREE_COLUMN if listing.count else FREE_FIELD
            fields[name] = each
        entries[place] = replace(listing, fields=fields, edges=edges and edges._replace(ends=tuple(ends.values())))
    return cost, replace(outline, entries=entries)


def _standing(outline: Outline, spots: Sequence[Spot]) -> float:
    """Points that are read rightly mostly stand on one kind of cell, and not on walls."""
    if not (board := outline.board):
        return UNDRAWN_BOARD
    under = set().union(*map(board.under, spots))
    return ON_WALL * ("#" in under) + ON_ANOTHER_SYMBOL * (len(under) > 1)
