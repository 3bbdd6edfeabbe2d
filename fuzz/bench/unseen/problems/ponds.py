import heapq

from gridfuzz import Case, Format, Grid, Line, Problem


def water(case: Case) -> int:
    grid, rows, cols = case.grid, case.height, case.width
    rim = {(r, c) for r in range(rows) for c in range(cols) if r in (0, rows - 1) or c in (0, cols - 1)}
    waiting, total = sorted((int(grid[r][c]), r, c) for r, c in rim), 0
    seen: set[tuple[int, ...]] = {*rim}
    while waiting:
        level, row, col = heapq.heappop(waiting)
        total += level - int(grid[row][col])
        for r, c in case.neighbours(row, col):
            if (r, c) not in seen:
                seen.add((r, c))
                heapq.heappush(waiting, (max(level, int(grid[r][c])), r, c))
    return total


problem = Problem(
    name="ponds",
    statement="The numbers are heights. Rain runs to the four neighbours and off the edge. Print how much stays.",
    format=Format(parts=[Line(R=(1, 250), C=(1, 250)), Grid("R", "C", range(1, 10**6 + 1))]),
    oracle=water,
)
