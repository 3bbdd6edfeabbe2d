# pass: flood fill, colour counts and a memo of failed states
import sys


def escapes(dog, door, floor, left, failed):
    steps = (1, -1, 8, -8)
    if left == 1:
        return door - dog in steps
    reached, frontier = set(), [dog]
    while frontier:
        here = frontier.pop()
        for cell in (here + step for step in steps):
            if cell in floor and cell not in reached:
                reached.add(cell)
                frontier.append(cell)
    other_colour = sum((cell // 8 + cell + dog // 8 + dog) % 2 for cell in reached)
    if other_colour < left // 2 or len(reached) - other_colour < (left - 1) // 2:
        return False
    state = (dog, left, frozenset(reached))
    if state in failed or not any(door + step in reached for step in steps):
        return False
    failed.add(state)
    ahead = [dog + step for step in steps if dog + step in reached]
    return any(escapes(cell, door, reached - {cell}, left - 1, failed) for cell in ahead)


words = iter(sys.stdin.read().split())
while rows := int(next(words)):
    cols, seconds = int(next(words)), int(next(words))
    cells = "".join(next(words).ljust(8, "X") for _ in range(rows))
    dog, door = cells.index("S"), cells.index("D")
    floor = {place for place, cell in enumerate(cells) if cell == "."}
    parity_fits = (dog // 8 + dog + door // 8 + door + seconds) % 2 == 0
    print("YES" if parity_fits and escapes(dog, door, floor, seconds, set()) else "NO")
