import sys

length, row = sys.stdin.read().split()
sys.exit(42 if int(length) == len(row) <= 6 and "#.#" not in row else 43)
