"""corpus list, verify and replay."""

import sys
from pathlib import Path
from typing import Any

import click

from . import arguments
from .output import emit_json, note, say_error, show, status

_optional_problem = click.argument("name", metavar="[PROBLEM]", required=False)


@click.group("corpus")
def group() -> None:
    """List, verify or replay the stored cases."""


@group.command("list")
@_optional_problem
@arguments.corpus
@arguments.as_json
def list_entries(name: str | None, corpus: Path, as_json: bool) -> None:
    """List the stored cases, yours and the shipped ones."""
    from ..problems import BUILT_IN
    from ..store.corpus import Corpus
    from ..view.terminal import plain, table

    store = Corpus(corpus)
    named = [name] if name else BUILT_IN
    shipped = {each.name: each.shipped.cases for each in (arguments.load_problem(one, compiled=False) for one in named)}
    rows = table("problem", "verdict", "origin", "file")
    for folder in shipped if name else sorted({*shipped, *store.problem_names()}):
        for entry in store.entries(folder, shipped.get(folder, ()), note):
            record = entry.record
            if as_json:
                emit_json({**record, "problem": folder, "path": str(entry.path), "shipped": not entry.own})
            origin = f"{record['goal']} = {entry.score:,}" if "goal" in record else record.get("origin", "")
            where = entry.path if entry.own else f"(shipped) {entry.path.name}"
            rows.add_row(*map(plain, (folder, record.get("verdict", ""), origin, where)))
    if not as_json:
        show(rows)


@group.command()
@_optional_problem
@arguments.corpus
@arguments.jobs
@arguments.as_json
def verify(name: str | None, corpus: Path, jobs: int | None, as_json: bool) -> None:
    """Derive every stored answer again, with the solver and the oracle.

    The cases of a problem file are verified when you name that file.
    """
    from ..hunt.verification import verify_corpus
    from ..judging.setup import ProblemSetup
    from ..problems import BUILT_IN
    from ..store.corpus import Corpus

    store = Corpus(corpus)
    names = [name] if name else sorted(BUILT_IN)
    for folder in () if name else sorted(set(store.problem_names()) - set(BUILT_IN)):
        note(f"{corpus / folder} was not verified: name its problem, or its file, as in `corpus verify {folder}.py`")
    setups = [ProblemSetup(arguments.load_problem(each), sandbox=False) for each in names]
    results = verify_corpus(setups, store, jobs, note, status)
    for result in results:
        if as_json:
            emit_json({"path": str(result.path), "ok": not result.status, "error": result.error})
        if result.error:
            say_error(result.error)
    if not as_json:
        click.echo(f"{sum(not result.status for result in results)} of {len(results)} stored files are right")
    sys.exit(max((result.status for result in results), default=0))


@group.command()
@arguments.problem
@click.argument("path", metavar="SOLUTION", required=False, type=arguments.PATH)
@arguments.run
@arguments.sanitize
@arguments.judging
def replay(name: str, path: Path | None, run: str | None, as_json: bool, **flags: Any) -> None:
    """Run a solution on the stored cases only."""
    from .. import api
    from ..core.errors import GridfuzzError
    from ..hunt import check
    from ..hunt.report import exit_status
    from .reports import Presenter, replay_command

    solution, options = arguments.one_solution(path, run), api.options_from(arguments.settings(flags))
    problem = arguments.load_problem(name)
    stored = sorted(options.corpus.load(problem, note), key=lambda pair: pair[0].hard)
    if not stored:
        raise GridfuzzError(f"{flags['corpus']} holds no case of {problem.name}")
    report = check.replay(api.setup_for(problem, options), solution, options, [cases for _, cases in stored], "corpus")
    Presenter(as_json, replay=replay_command(name, path, run, flags)).present(problem, report)
    sys.exit(exit_status([report]))


COMMANDS = (group,)
