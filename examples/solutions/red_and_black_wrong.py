# wrong-answer: an index of -1 wraps round to the far side of the room
import sys

words = iter(sys.stdin.read().split())
while width := int(next(words)):
    room = [list(next(words)) for _ in range(int(next(words)))]
    reached = [(y, x) for y, line in enumerate(room) for x, tile in enumerate(line) if tile == "@"]
    for y, x in reached:
        for row, col in ((y - 1, x), (y + 1, x), (y, x - 1), (y, x + 1)):
            if -1 <= row < len(room) and -1 <= col < width and room[row][col] == ".":
                room[row][col] = "#"
                reached.append((row, col))
    print(len(reached))
