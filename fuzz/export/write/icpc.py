"""The ICPC problem package (Kattis, DOMjudge), in its 2025-09 and its legacy version."""

import re
import uuid
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from ...judging.verdict import Verdict
from ...model.problem import Problem
from ...model.writing import render
from ..data import Role
from ..rate.contestants import Contestant
from .package import Package, Written, as_yaml
from .standalone import answer_validator, oracle_submission, validator
from .statement import markdown_statement, tex_statement

FOLDERS = {
    Verdict.PASS: "accepted",
    Verdict.WRONG_ANSWER: "wrong_answer",
    Verdict.TIME_LIMIT: "time_limit_exceeded",
    Verdict.RUNTIME_ERROR: "run_time_error",
}
# The shipped programs in a package show that the data bites. A few of each kind are enough.
SHIPPED_PER_FOLDER = 2


def icpc(package: Package, legacy: bool) -> Written:
    problem = package.problem
    groups = ["sample" if file.role is Role.SAMPLE else "secret" for file in package.files]
    stems = [f"data/{group}/{stem}" for group, stem in zip(groups, package.stems, strict=True)]
    tree, inputs = package.data(stems, ".ans")
    for stem, file in zip(stems, package.files, strict=True):
        made = f"{file.about} (gridfuzz pack, seed {package.options.seed})"
        tree |= {f"{stem}.desc": f"{made}\n".encode()} if legacy else {f"{stem}.yaml": as_yaml({"description": made})}

    cases_per_file = problem.format.cases_per_file(package.options.terms.max_cases)
    tree["input_validators/format/validate.cpp"] = validator(problem.format, cases_per_file)
    if problem.legal:
        package.notes.append("the input validator checks the Format only; add what the problem's legal() demands")
    limits: dict[str, float] = {"memory": package.memory_limit}
    config = {
        "name": problem.title or problem.name,
        "uuid": str(uuid.uuid5(uuid.NAMESPACE_OID, f"gridfuzz {problem.name} {package.options.seed}")),
        "license": "unknown",
        "limits": limits,
    }
    if legacy:
        tree["problem_statement/problem.en.tex"] = tex_statement(problem, cases_per_file)
    else:
        config = {"problem_format_version": "2025-09", "type": "pass-fail", **config}
        limits["time_limit"] = problem.time_limit
        tree["statement/problem.en.md"] = markdown_statement(problem, cases_per_file)
        # Without these two, BAPCtools warns and exits with 1.
        tree["statement/problem.en.tex"] = tex_statement(problem, cases_per_file)
        tree["answer_validators/tidy/validate.cpp"] = answer_validator(
            problem.format, cases_per_file, b"".join(package.answers), sum(len(file.cases) for file in package.files)
        )
        valid = render(package.files[0].cases)
        for name, text in (("carriage-returns", valid.replace(b"\n", b"\r\n")), ("cut-short", valid[:-1])):
            tree[f"data/invalid_input/{name}.in"] = text
    return {"problem.yaml": as_yaml(config), **tree, **dict(_submissions(package))}, inputs


def _submissions(package: Package) -> Iterator[tuple[str, bytes]]:
    """Those that any judge can build, and whose failures are all of one kind, as the format demands."""
    by_verdict: dict[Verdict, list[Contestant]] = {verdict: [] for verdict in FOLDERS}
    for each in package.contestants:
        failures = {each.verdict_on(file) for file in package.files} - {Verdict.PASS}
        verdict = (failures or {Verdict.PASS}).pop()
        expected = each.declared == verdict if each.declared else not (verdict is Verdict.PASS and each.witnesses)
        if each.portable and not failures and verdict in by_verdict and expected:
            by_verdict[verdict].append(each)
    for verdict, members in by_verdict.items():
        shipped = sorted((each for each in members if each.declared), key=partial(_exemplars_first, package.problem))
        own = [each for each in members if not each.declared]
        for number, each in enumerate([*shipped[:SHIPPED_PER_FOLDER], *own], 1):
            stem = re.sub("[^A-Za-z0-9]+", "_", each.path.stem).strip("_") or "solution"
            name = f"{stem}{each.path.suffix}" if each.declared else f"{stem}_{number}{each.path.suffix}"
            yield f"submissions/{FOLDERS[verdict]}/{name}", each.path.read_bytes()
    oracle = package.problem.oracle
    source = oracle if isinstance(oracle, Path) else package.problem.file
    if not by_verdict[Verdict.PASS] and source:
        name = source.name if source.suffix == ".java" else f"oracle{source.suffix}"
        yield f"submissions/accepted/{name}", oracle_submission(package.kit, source)
        package.notes.append("the accepted submission is the oracle, which may be slow; give a fast one in --solutions")


def _exemplars_first(problem: Problem, contestant: Contestant) -> tuple[bool, int]:
    return contestant.path.stem not in problem.shipped.exemplars, contestant.path.stat().st_size
