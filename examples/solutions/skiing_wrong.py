# wrong-answer: the best run is taken to start on the highest cell
rows, cols = map(int, input().split())
height = {(y, x): int(word) for y in range(rows) for x, word in enumerate(input().split())}
length = {}
for y, x in sorted(height, key=height.get):
    beside = ((y - 1, x), (y + 1, x), (y, x - 1), (y, x + 1))
    length[y, x] = 1 + max((length[cell] for cell in beside if height.get(cell, 10**9) < height[y, x]), default=0)
print(length[max(height, key=height.get)])
