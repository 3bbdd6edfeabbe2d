import heapq

from gridfuzz import At, Case, Format, Line, Lines, Problem

SIZES = Line(R=(1, 400), C=(1, 400), K=(1, 20_000))


def last_to_burn(case: Case) -> int:
    waiting, rows, cols = sorted((time, *cell) for cell, time in case["fires"]), case["R"], case["C"]
    burnt: dict[tuple[int, int], int] = {}
    while waiting:
        time, row, col = heapq.heappop(waiting)
        if (row, col) not in burnt:
            burnt[row, col] = time
            for r, c in ((row + 1, col), (row - 1, col), (row, col + 1), (row, col - 1)):
                if 0 <= r < rows and 0 <= c < cols and (r, c) not in burnt:
                    heapq.heappush(waiting, (time + 1, r, c))
    return max(burnt.values())


problem = Problem(
    name="wildfire",
    statement="Each fire starts at its time T, and spreads a cell a second. Print when the last cell catches fire.",
    format=Format(parts=[SIZES, Lines("fires", "K", at=At("R", "C"), T=(0, 10**9))]),
    oracle=last_to_burn,
)
