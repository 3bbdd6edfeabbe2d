"""The points that `pack` and `score` give programs whose deserts are known, and how long that takes."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ...generators.families import keyed_rng
from ...model.writing import render
from ...pack.destination import write_tree
from ..rows import GRIDFUZZ, Bench, Figure, command_json, duration
from .graded import GRADED, graded_copy

LONGEST_PACK, LONGEST_SCORE, SCORED_FILES, SCORED_PROGRAMS = 240, 60, 300, 10


def points(bench: Bench) -> Iterator[Figure]:
    """The seconds are those of the whole command, with its builds and hunts."""
    if not (graded := graded_copy(bench.name, bench.scratch)):
        return
    problem, shown = graded.problem, ("--solutions", graded.programs)
    packed, seconds = command_json(GRIDFUZZ, bench, "pack", problem, "--out", bench.scratch / "data", *shown)
    said, met = _as_deserved(packed)
    yield Figure("programs with their deserved points", said, "", "all", met)
    what = f"the pack, with {len(packed['subtasks'])} subtasks"
    said = f"{len(packed['files'])} files, {duration(seconds)}"
    yield Figure(what, said, "", f"≤ {LONGEST_PACK} s", seconds <= LONGEST_PACK)


def _as_deserved(rating: Any) -> tuple[str, bool]:
    """Group by group, since two mistakes could add up to the right total."""
    attempts, subtasks, off = GRADED[rating["problem"]].attempts, list(enumerate(rating["subtasks"], 1)), []
    for path, rejecting in rating["solutions"].items():
        loses = attempts[stem].loses if (stem := Path(path).stem) in attempts else ""
        lost = "".join(str(number) for number, each in subtasks if set(each["files"]) & set(rejecting))
        deserved = sum(each["points"] for number, each in subtasks if str(number) not in loses)
        if (lost, rating["scores"][path]) != (loses, deserved):
            off.append(f", not {stem} (loses {lost or 'none'}, for {loses})")
    return f"{len(rating['solutions']) - len(off)} of {len(attempts) + 1}{''.join(off)}", not off


def scoring(bench: Bench) -> Iterator[Figure]:
    """On files of one case each, drawn from the families, and mostly small. The builds are included."""
    if not (graded := graded_copy(bench.name, bench.scratch)):
        return
    sources = sorted(graded.programs.iterdir())
    for number in range(len(sources), SCORED_PROGRAMS):
        (graded.programs / f"copy{number}.c").write_bytes(sources[number % len(sources)].read_bytes())
    cases = bench.setup.families.sample(keyed_rng(bench.options.seed, "scoring"), 2 * SCORED_FILES)
    tree: dict[str, bytes] = {}
    for number, case in enumerate(cases[:SCORED_FILES].chunks(1), 1):
        tree |= {f"{number}.in": render(case), f"{number}.out": bench.setup.oracle.answers(case).output}
    write_tree(tree, data := bench.scratch / "data")
    for what, problem in (("no subtasks", bench.name), ("subtasks", graded.problem)):
        rating, seconds = command_json(GRIDFUZZ, bench, "score", problem, data, "--solutions", graded.programs)
        what = f"{len(rating['files'])} files, {len(rating['solutions'])} programs, {what}"
        said = f"{duration(seconds)}, {sum(map(len, tree.values())) / 1e6:.1f} MB"
        yield Figure(what, said, "", f"≤ {LONGEST_SCORE} s", seconds <= LONGEST_SCORE)
