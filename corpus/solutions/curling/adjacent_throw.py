# wrong-answer: a throw at an adjacent block is allowed [adjacent-throw]
import sys


def fewest(cells, stone, allowed):
    best = 11
    for step in (1, -1, 21, -21):
        at = stone + step
        while cells[at] in "02":
            at += step
        if cells[at] == "3":
            return 1
        if cells[at] == "1" and min(allowed, best - 1) > 1:
            cells[at] = "0"
            best = min(best, 1 + fewest(cells, at - step, min(allowed, best - 1) - 1))
            cells[at] = "1"
    return best


words = iter(sys.stdin.read().split())
while width := int(next(words)):
    height = int(next(words))
    cells = ["#"] * (21 * 22)
    for row in range(1, height + 1):
        cells[21 * row : 21 * row + width] = [next(words) for _ in range(width)]
    throws = fewest(cells, cells.index("2"), 10)
    print(throws if throws <= 10 else -1)
