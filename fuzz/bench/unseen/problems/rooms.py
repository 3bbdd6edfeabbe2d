from gridfuzz import Case, Format, Problem


def rooms(case: Case) -> tuple[int, int]:
    floor = {(row, col) for row, line in enumerate(case.grid) for col, cell in enumerate(line) if cell == "."}
    areas = []
    while floor:
        room = [floor.pop()]
        for here in room:
            for cell in case.neighbours(*here):
                if cell in floor:
                    floor.remove(cell)
                    room.append(cell)
        areas.append(len(room))
    return len(areas), max(areas, default=0)


problem = Problem(
    name="rooms",
    statement="Print the number of connected regions of floor, and the area of the largest.",
    format=Format(header={"R": (1, 1000), "C": (1, 1000)}, rows="R", cols="C", cells=".#"),
    oracle=rooms,
)
