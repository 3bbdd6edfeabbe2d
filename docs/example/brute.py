# The fewest steps from S to G through at most K walls, or -1.
rows, cols, k = map(int, input().split())
cells = {(r, c): cell for r in range(rows) for c, cell in enumerate(input())}
reached = {(*place, 0) for place, cell in cells.items() if cell == "S"}
for steps in range(rows * cols):
    if any(cells[r, c] == "G" for r, c, _ in reached):
        print(steps)
        break
    moves = [(to, walls) for r, c, walls in reached for to in ((r + 1, c), (r - 1, c), (r, c + 1), (r, c - 1))]
    reached = {(*to, walls + (cells[to] == "#")) for to, walls in moves if to in cells}
    reached = {state for state in reached if state[2] <= k}
else:
    print(-1)
