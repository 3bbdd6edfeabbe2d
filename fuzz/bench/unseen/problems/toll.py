import heapq

from gridfuzz import Case, Format, Problem

HEADER = {"R": (1, 150), "C": (1, 150)}


def cheapest(case: Case) -> int:
    waiting, seen = [(case.grid[0][0], 0, 0)], {(0, 0)}
    while waiting[0][1:] != (case.height - 1, case.width - 1):
        cost, *here = heapq.heappop(waiting)
        for row, col in case.neighbours(*here):
            if (row, col) not in seen:
                seen.add((row, col))
                heapq.heappush(waiting, (cost + case.grid[row][col], row, col))
    return int(waiting[0][0])


problem = Problem(
    name="toll",
    statement="Print the least sum of the cells on a way from the top left to the bottom right, in four directions.",
    format=Format(header=HEADER, rows="R", cols="C", cells=range(10**9 + 1), cases="count", max_cases=5),
    oracle=cheapest,
)
