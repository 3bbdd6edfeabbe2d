"""Any shortest route from A to B. Its one argument is the letters for up, down, left and right."""

import sys
from pathlib import Path


def objection(grid, answer, output, letters):
    if output[:2] != answer[:2] or len(output) != len(answer):
        return "not the right verdict and length"
    if answer == ["NO"]:
        return None
    row = next(number for number, line in enumerate(grid) if "A" in line)
    col = grid[row].index("A")
    for letter in output[2]:
        row, col = (
            row + (letter == letters[1]) - (letter == letters[0]),
            col + (letter == letters[3]) - (letter == letters[2]),
        )
        if letter not in letters or not (0 <= row < len(grid) and 0 <= col < len(grid[0])) or grid[row][col] == "#":
            return "the route leaves the floor"
    return None if grid[row][col] == "B" and len(output[2]) == int(answer[1]) else "the route does not end at B"


given, right = (Path(name).read_text().split() for name in sys.argv[1:3])
if message := objection(given[2:], right, sys.stdin.read().split(), sys.argv[4]):
    Path(sys.argv[3], "judgemessage.txt").write_text(message)
sys.exit(43 if message else 42)
