"""Five packages with weak data, in both versions, and with faults planted in what their folders claim."""

import random
import subprocess
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ...pack.destination import write_tree
from ...pack.package import as_yaml
from ...problems.shipping import SHIPPED
from ...programs.build.solution import build_helper
from ...programs.build.tools import BuildOptions
from ..unseen.fault import PROBLEMS, Fault, FaultKind
from ..unseen.tuning import FAULTS
from ..unseen.witnesses import drawn, sized, text

PROGRAMS = Path(__file__).with_name("programs")
# In a submission's name: it is not what its folder says.
PLANTED = "planted"
Maker = Callable[[random.Random], str]


@dataclass(frozen=True)
class MadeGroup:
    make: Maker
    validator_arguments: Sequence[str] = ()


@dataclass(frozen=True)
class MadePackage:
    right: Path
    # By their places under submissions/. None is the right program as it stands.
    submissions: Mapping[str, Fault | Path | None]
    # By their places under input_validators/, and under data/.
    validators: Mapping[str, str]
    groups: Mapping[str, MadeGroup]
    checker: str | None = None
    checker_arguments: Sequence[str] = ()
    constants: Mapping[str, int] = field(default_factory=dict)

    def write(self, folder: Path, legacy: bool) -> None:
        tree = {"problem.yaml": as_yaml(self._config(folder.name, legacy))}
        for place, name in self.validators.items():
            source = (PROGRAMS / name).read_text(encoding="utf-8")
            for constant, value in self.constants.items() if legacy else ():
                source = source.replace(f"{{{{{constant}}}}}", str(value))
            tree[f"input_validators/{place}"] = source.encode()
        if self.checker:
            tree[f"{'output_validators/route' if legacy else 'output_validator'}/check.py"] = (
                PROGRAMS / self.checker
            ).read_bytes()
        for place, each in self.submissions.items():
            tree[f"submissions/{place}"] = (
                each.source(self.right).encode() if isinstance(each, Fault) else (each or self.right).read_bytes()
            )
        rng, solver = random.Random(1), build_helper(self.right, BuildOptions(sandbox=False)).command
        for name, group in self.groups.items():
            tree |= {
                f"data/{name}/{file}": as_yaml(settings) for file, settings in self._settings(group, legacy).items()
            }
            for number in range(1, 2 if name == "sample" else 7):
                tree[f"data/{name}/{number}.in"] = data = group.make(rng).encode()
                tree[f"data/{name}/{number}.ans"] = subprocess.run(
                    solver, input=data, capture_output=True, check=True
                ).stdout
        write_tree(tree, folder)

    def _config(self, name: str, legacy: bool) -> dict[str, object]:
        config: dict[str, object] = {"name": name, "type": "scoring" if len(self.groups) > 2 else "pass-fail"}
        if legacy:
            return config | {
                "validation": "custom" if self.checker else "default",
                "validator_flags": " ".join(self.checker_arguments),
            }
        return {
            "problem_format_version": "2025-09",
            **config,
            "limits": {"time_limit": 1.0},
            "constants": dict(self.constants),
        }

    def _settings(self, group: MadeGroup, legacy: bool) -> dict[str, dict[str, object]]:
        if legacy:
            return {"testdata.yaml": {"input_validator_flags": " ".join(group.validator_arguments)}}
        arguments = {
            "input_validator_args": list(group.validator_arguments),
            "output_validator_args": list(self.checker_arguments),
        }
        return {"test_group.yaml": {**arguments}}


def _board(rng: random.Random, most_rows: int, markers: str = "") -> list[str]:
    rows, cols = rng.randint(min(3, most_rows), most_rows), rng.randint(3, 9)
    spots = dict(zip(rng.sample(range(rows * cols), len(markers)), markers, strict=True))
    return drawn(rows, cols, lambda row, col: spots.get(row * cols + col, rng.choice("...#")))


def _numbers(rng: random.Random, low: int, high: int) -> str:
    cols = rng.randint(2, 6)
    return sized([[rng.randint(low, high) for _ in range(cols)] for _ in range(rng.randint(2, 6))])


def _tolls(rng: random.Random) -> str:
    return text([cases := rng.randint(1, 3)]) + "".join(_numbers(rng, 1, 99) for _ in range(cases))


def _both(make: Maker, *arguments: str) -> dict[str, MadeGroup]:
    return dict.fromkeys(("sample", "secret"), MadeGroup(make, arguments))


def _fault(problem: str, name: str) -> Fault:
    return next(fault for fault in FAULTS[problem] if fault.name == name)


def _edit(old: str, new: str) -> Fault:
    return Fault("", FaultKind.RULE, {old: new}, str)


_ZOO = SHIPPED / "solutions/cses1193"
DRAFTS = {
    "walls": MadePackage(
        PROBLEMS / "walls.c",
        {
            "accepted/one.c": None,
            "accepted/two/main.c": _edit("#include <stdio.h>", "#include <stdio.h>\n"),
            "accepted/planted_first_visit.c": _fault("walls", "first_visit"),
            "wrong_answer/byte_steps.c": _fault("walls", "byte_steps"),
            "wrong_answer/planted_right.c": None,
        },
        {"walls/validate.cpp": "walls_validator.cpp", "walls/validation.h": "validation.h"},
        _both(lambda rng: sized(_board(rng, 8, "SG"), rng.randint(1, 3))),
    ),
    "toll": MadePackage(
        PROBLEMS / "toll.c",
        {
            "accepted/a_planted_int.c": _fault("toll", "int_answer"),
            "accepted/heap.c": None,
            "accepted/heap_again.c": _edit("#include <stdio.h>", "#include <stdio.h>\n"),
            "wrong_answer/never_up.c": _fault("toll", "never_up"),
        },
        {"validate.py": "toll_validator.py"},
        _both(_tolls),
        constants={"max_side": 150},
    ),
    "labyrinth": MadePackage(
        _ZOO / "right.c",
        {
            "accepted/queue.c": None,
            "accepted/queue_again.c": _edit("#include <stdio.h>", "#include <stdio.h>\n"),
            "accepted/planted_stack.c": _ZOO / "stack_for_queue.c",
            "wrong_answer/up_for_down.c": _ZOO / "up_for_down.c",
        },
        {"validate.py": "grid_validator.py"},
        _both(lambda rng: sized(_board(rng, 8, "AB")), "1000", ".#AB", "A", "B"),
        "route_checker.py",
        ["UDLR"],
    ),
    "rooms": MadePackage(
        PROBLEMS / "rooms.c",
        {
            "accepted/flood.c": None,
            "partially_accepted/short_area.c": _fault("rooms", "short_area"),
            "partially_accepted/planted_right.c": None,
            "time_limit_exceeded/rescans.c": _fault("rooms", "scans_from_the_top"),
        },
        {"validate/main.py": "grid_validator.py"},
        {
            "sample": MadeGroup(lambda rng: sized(_board(rng, 5)), ["1000", ".#"]),
            "secret/one_row": MadeGroup(lambda rng: sized(_board(rng, 1)), ["1", ".#"]),
            "secret/any": MadeGroup(lambda rng: sized(_board(rng, 9)), ["1000", ".#"]),
        },
    ),
    "means": MadePackage(
        PROGRAMS / "means.c",
        {
            "accepted/nine_digits.c": None,
            "accepted/exponent.c": _edit("%.9f", "%.8E"),
            "accepted/planted_from_zero.c": _edit("-1e9", "0"),
            "wrong_answer/two_digits.c": _edit("%.9f", "%.2f"),
        },
        {"validate.ctd": "means.ctd"},
        _both(lambda rng: _numbers(rng, -200, 1000)),
        checker_arguments=["float_tolerance", "1e-6"],
    ),
}
