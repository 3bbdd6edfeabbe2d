"""Its arguments are the most rows, the cells, and those of them that occur once."""

import re
import sys

most_rows, cells, *markers = sys.argv[1:]
sizes, *grid, rest = sys.stdin.read().split("\n")
assert re.fullmatch(r"[1-9]\d* [1-9]\d*", sizes) and not rest
rows, cols = map(int, sizes.split())
assert len(grid) == rows <= int(most_rows) and cols <= 1000
assert all(len(line) == cols and not line.strip(cells) for line in grid)
assert all(sum(line.count(marker) for line in grid) == 1 for marker in markers)
sys.exit(42)
