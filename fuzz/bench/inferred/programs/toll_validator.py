import re
import sys

cases = sys.stdin.readline()
assert re.fullmatch(r"[1-5]\n", cases)
for _ in range(int(cases)):
    sizes = sys.stdin.readline()
    assert re.fullmatch(r"[1-9]\d* [1-9]\d*\n", sizes)
    rows, cols = map(int, sizes.split())
    assert max(rows, cols) <= int("{{max_side}}")
    for _ in range(rows):
        line = sys.stdin.readline()
        assert re.fullmatch(r"(\d+ )*\d+\n", line) and line.count(" ") == cols - 1
        assert max(map(int, line.split())) <= 10**9
assert not sys.stdin.read()
sys.exit(42)
