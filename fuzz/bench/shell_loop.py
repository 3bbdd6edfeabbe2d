"""The generator of the loop that contestants write by hand: plain Python, uniform boards.

Run as a script, with the Format as JSON, a number of cases and a seed.
"""

import json
import random
import sys


def main() -> None:
    shape, cases = json.loads(sys.argv[1]), int(sys.argv[2])
    random.seed(sys.argv[3])
    for _ in range(cases):
        header = {name: random.randint(low, high) for name, (low, high) in shape["header"].items()}
        rows, cols = header[shape["rows"]], header[shape["cols"]]
        cells = [shape["wall"] if random.random() < 0.3 else shape["floor"] for _ in range(rows * cols)]
        for place, marker in zip(random.sample(range(rows * cols), 2), shape["markers"], strict=True):
            cells[place] = marker
        print(*header.values())
        for row in range(rows):
            print(shape["separator"].join(cells[row * cols : (row + 1) * cols]))
    print(shape["terminator"])


if __name__ == "__main__":
    main()
