"""How well `diff` does from a problem's sample alone, and `check` from a package."""

import json
import os
import re
import subprocess
import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from ...core.errors import InputError
from ...generators.families import keyed_rng
from ...generators.generic import small_boards
from ...infer.diff.brute_force import BruteForce
from ...infer.diff.preparing import diff
from ...infer.diff.request import Request
from ...infer.guessing.guess import guesses
from ...infer.guessing.samples import Sample
from ...infer.probing import settled
from ...judging.budget import Budget
from ...model.format import Format
from ...model.writing import render
from ...packages.carried.standalone import oracle_submission
from ...parts.cells.grids import Cells
from ...parts.line import Line
from ...parts.lists import Lines
from ...parts.part import Part
from ...parts.table import Table
from ...problems import BUILT_IN, catalogue
from ...programs.build.tools import BuildOptions
from ...store.zoo import zoo
from ..rows import GRIDFUZZ, Bench, Figure, duration
from .packages import DRAFTS, PLANTED

LAYOUTS = Path(__file__).with_name("layouts")
DRAWN_SAMPLES, STRICT_SECONDS, LONGEST_COLD, MOST_COLD = 3, 3, 15, 2


def sampled_problems() -> list[str]:
    return [*BUILT_IN, *catalogue(), *map(str, sorted(LAYOUTS.glob("*.py")))]


def layout(bench: Bench) -> Iterator[Figure]:
    """The baseline is the simplest guess, with no oracle to ask."""
    oracle, true = BruteForce.built(_oracle(bench), BuildOptions(sandbox=False)).probed, shape_of(bench.problem.format)

    def shapes(data: bytes) -> tuple[str, str]:
        sample = Sample.of(data, "sample")
        try:
            return shape_of(settled([sample], sample, oracle, Budget()).guess.format), shape_of(
                next(guesses([sample])).format
            )
        except InputError as error:
            return str(error), ""

    for sample in bench.problem.samples[:1]:
        guessed, simplest = shapes(sample.encode())
        said = "right" if guessed == true else f"{guessed}, not {true}"
        yield Figure(
            "from its sample", said, f"unprobed: {'right' if simplest == true else 'wrong'}", "right", guessed == true
        )
    drawn = [shapes(_drawn_sample(bench, index)) for index in range(DRAWN_SAMPLES)]
    probed, unprobed = (each.count(true) for each in zip(*drawn, strict=True))
    yield Figure("from drawn samples", f"{probed} of {DRAWN_SAMPLES}", f"unprobed: {unprobed}")


def _drawn_sample(bench: Bench, index: int) -> bytes:
    """One or two small cases that no tuning has seen: of some drawn, those with most kinds of text."""
    rng = keyed_rng(bench.options.seed, "samples", index)
    cases = bench.setup.families.admitted(small_boards(bench.problem.format, rng, 8), rng)
    chosen = sorted(range(len(cases)), key=lambda place: -len(set(re.findall(rb"\d+|\S", render(cases[place])))))
    return render(cases[chosen[: min(bench.problem.format.cases_per_file(), 2)]])


def strict(bench: Bench) -> Iterator[Figure]:
    """The oracle behind assertions of every rule and bound of the Format; and then of `legal` too."""
    problem, oracle = bench.problem, BruteForce.built(_oracle(bench), BuildOptions(sandbox=False)).probed
    for held_to in dict.fromkeys([replace(problem, legal=None) if problem.legal else problem, problem]):

        def solution(text: str, reader: Any = held_to.reader) -> bytes:
            try:
                reader(text.encode(), "input").validate()
            except InputError as error:
                raise AssertionError(error) from None
            return oracle.output(text.encode(), STRICT_SECONDS) or b""

        request = Request([solution], _oracle(bench), [_sample(bench)])
        [report] = diff(request, replace(bench.options, seconds=STRICT_SECONDS)).reports
        said = f"{report.verdict}, {report.cases:,} cases" + ("" if report.passed else f": {report.input!r:.60}")
        yield (
            Figure("one that asserts legal() too", said)
            if held_to.legal
            else Figure("a strict program", said, "", "pass", report.passed)
        )


def cold(bench: Bench) -> Iterator[Figure]:
    """The whole command with an empty cache, where the oracle and the solution both begin with bits/stdc++.h."""
    wrong = [
        each for each in zoo(bench.problem) if each.verdict == "wrong-answer" and each.path.suffix in (".c", ".cpp")
    ]
    for zoo_program in wrong[:MOST_COLD]:
        programs = [bench.scratch / f"{name}.cpp" for name in ("mine", "brute")]
        for path, source in zip(programs, (zoo_program.path, _oracle(bench)), strict=True):
            path.write_text(f"#include <bits/stdc++.h>\n{source.read_text(encoding='utf-8')}", encoding="utf-8")
        words = ["diff", programs[0], "--oracle", programs[1], "--sample", _sample(bench)]
        [report], seconds = _reports(bench, words, GRIDFUZZ_CACHE=str(bench.scratch / zoo_program.path.stem))
        if report["verdict"] == "pass":
            noted = any("wrong-answer" in text for text in report["notes"])
            yield Figure(zoo_program.path.name, f"{'only a note' if noted else 'not found'}, {duration(seconds)}")
        else:
            said = f"{report['verdict']}, {duration(seconds)}"
            yield Figure(zoo_program.path.name, said, "", f"≤ {LONGEST_COLD} s", seconds <= LONGEST_COLD)


def repacked(bench: Bench) -> Iterator[Figure]:
    """What `pack` writes is read again, in both versions."""
    for version in ("icpc", "icpc-legacy"):
        _reports(bench, ["pack", bench.name, "--out", folder := bench.scratch / version, "--format", version])
        yield from _audited(bench, folder)


def packages(bench: Bench) -> Iterator[Figure]:
    """It takes no problem."""
    for name, draft in DRAFTS.items():
        for legacy in (False, True):
            draft.write(folder := bench.scratch / f"{name}{'legacy' if legacy else ''}", legacy)
            yield from _audited(bench, folder)


def shape_of(fmt: Format) -> str:
    """Its lines, with each field by its place; and its points, unless they lie on a board of a fixed size."""
    places = {name: f"#{place}" for place, name in enumerate(fmt.layout.columns)}

    def part(each: Part) -> object:
        axes = each.axes if isinstance(each, Table) else ()
        sizes = [
            " ".join(places.get(node.head, getattr(node.head, "__name__", str(node.head))) for node in axis.nodes())
            for axis in axes
        ]
        if isinstance(each, Line | Lines):
            points = [point.at for point in each.columns.points if any(axis.names for axis in point.axes)]
            return type(each).__name__, *sizes, len(each.columns.slots), *((at.base, at.col_first) for at in points)
        return type(each).__name__, *sizes, *((each.spaced, each.gap) if isinstance(each, Cells) else ())

    return str([fmt.terminator or fmt.cases, fmt.gap, "{case}" in fmt.output, *map(part, fmt.layout.parts)])


def _audited(bench: Bench, folder: Path) -> Iterator[Figure]:
    reports, seconds = _reports(bench, ["check", folder])
    missed = [
        Path(each["solution"]).name for each in reports if each["as_filed"] is not (PLANTED not in each["solution"])
    ]
    planted = sum(PLANTED in each["solution"] for each in reports)
    said = f"{len(reports) - len(missed)} of {len(reports)}, {planted} planted, {duration(seconds)}"
    yield Figure(
        folder.name, said + "".join(f", not {name}" for name in missed), "", "all", bool(reports) and not missed
    )


def _reports(bench: Bench, words: list[Any], **environment: str) -> tuple[list[Any], float]:
    settings = ["--json", "--fresh", "--seed", str(bench.options.seed), "--corpus", str(bench.scratch / "corpus")]
    started = time.monotonic()
    run = subprocess.run([*GRIDFUZZ, *words, *settings], capture_output=True, check=False, env=os.environ | environment)
    return list(map(json.loads, run.stdout.splitlines())), time.monotonic() - started


def _oracle(bench: Bench) -> Path:
    """A shipped right program, which reads word by word; or else the Python oracle, which reads line by line."""
    if bench.textbook:
        return bench.textbook
    assert bench.problem.file
    (path := bench.scratch / "oracle.py").write_bytes(oracle_submission(bench.setup, bench.problem.file))
    return path


def _sample(bench: Bench) -> Path:
    (path := bench.scratch / "sample.in").write_text(bench.problem.samples[0], encoding="utf-8")
    return path
