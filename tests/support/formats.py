from gridfuzz import Format

SIZES = {"H": (1, 4), "W": (1, 5)}
# Between them, these use every feature of a Format.
FORMATS = {
    "terminator": Format(header=SIZES, rows="H", cols="W", cells=".#SG", counts={"S": 1, "G": 1}, terminator="0 0"),
    "count": Format(
        header={"N": (1, 5), "K": (-3, 1000)},
        rows="N",
        cols="N",
        cells=range(-120, 300),
        cases="count",
        max_cases=20,
        output="Case #{case}: {answer}",
    ),
    "eof": Format(header=SIZES, rows="W", cols="H", cells='.\\"r', counts={"r": (1, None)}, spaced=True, cases="eof"),
    "one": Format(header={}, rows=3, cols=4, cells=range(3), counts={2: (0, 2)}),
    "wide": Format(header=SIZES, rows="H", cols="W", cells=range(1, 10**12), terminator="-1"),
}
