"""HDU 1242, Rescue. The statement speaks of several friends, though the judge's own data seems to have one."""

import heapq

from gridfuzz import Case, Format, Misreading, Problem

FORMAT = Format(
    header={"N": (1, 200), "M": (1, 200)},
    rows="N",
    cols="M",
    cells=".#xra",  # road, wall, guard, friend, Angel
    counts={"r": (1, None), "a": 1},
    cases="eof",
    words={None: "Poor ANGEL has to stay in the prison all his life."},
)


def quickest(case: Case, only: int | None = None) -> list[tuple[int, ...]]:
    """The cells from the nearest friend to Angel. With `only`, the friend of that index alone sets out."""
    friends = [(r, c) for r, line in enumerate(case.grid) for c, cell in enumerate(line) if cell == "r"]
    waiting: list[tuple[int, tuple[int, ...], tuple[int, ...]]] = [(0, case.find("a"), ())]
    onward, wanted = {}, set(friends if only is None else [friends[only]])
    while waiting:
        minutes, here, after = heapq.heappop(waiting)
        if here not in onward:
            onward[here] = after
            if here in wanted:
                route: list[tuple[int, ...]] = [here]
                while onward[route[-1]]:
                    route.append(onward[route[-1]])
                return route
            for r, c in case.neighbours(*here):
                if case.grid[r][c] != "#":
                    heapq.heappush(waiting, (minutes + 1 + (case.grid[r][c] == "x"), (r, c), here))
    return []


def minutes(case: Case, only: int | None = None) -> int | None:
    route = quickest(case, only)
    return sum(1 + (case.grid[r][c] == "x") for r, c in route[1:]) if route else None


problem = Problem(
    name="rescue",
    title="Rescue",
    statement="Print the fewest minutes in which a friend r reaches Angel a. A step takes 1, and a guard x 1 more.",
    format=FORMAT,
    oracle=minutes,
    route=quickest,
    misreadings=[
        Misreading("one-friend", "only the first friend r could set out", lambda case: minutes(case, 0)),
        Misreading("last-friend", "only the last friend r could set out", lambda case: minutes(case, -1)),
    ],
    sample="2 4\nrx.a\n.##.\n1 3\nr#a\n",
    memory_limit=32,
)
