import random
import sys

random.seed(int(sys.argv[1]))
rows, cols = random.randint(1, 12), random.randint(2, 12)
cells = [random.choice(".#") for _ in range(rows * cols)]
start, goal = random.sample(range(rows * cols), 2)
cells[start], cells[goal] = "S", "G"
print(rows, cols, random.randint(0, 3))
for row in range(rows):
    print("".join(cells[row * cols : (row + 1) * cols]))
