"""solve, gen, validate and new."""

import re
import shlex
import sys
from pathlib import Path

import click

from ..core.errors import GridfuzzError, InputError
from ..store.atomic import require_writable
from ..view.text import counted, printable
from . import arguments
from .output import emit, emit_json, note, say_error


@click.command()
@arguments.problem
@arguments.file
@click.option("--oracle", is_flag=True, help="Use the slow reference oracle.")
def solve(name: str, file: Path | None, oracle: bool) -> None:
    """Print the answers as a judge expects them."""
    from ..judging.oracle import Oracle

    problem = arguments.load_problem(name)
    reader = problem.reader(*arguments.read_input(file))
    emit(Oracle(problem, sandbox=False).output_for(reader, oracle))
    for text in reader.notes:
        note(text)


@click.command()
@arguments.problem
@click.option("--family", metavar="NAME", help="Draw from one family. Default: from all.")
@click.option("--cases", type=arguments.COUNT, metavar="N", help="Cases in the file. Default: 10.")
@arguments.where
@arguments.subtask
@arguments.seed
@arguments.max_cases
@click.option("--out", type=arguments.PATH, metavar="FILE", help="Write here, not to standard output.")
@arguments.force
@click.option("--list", "listing", is_flag=True, help="List the families.")
def gen(
    name: str,
    family: str | None,
    cases: int | None,
    where: str | None,
    subtask: str | None,
    seed: int | None,
    max_cases: int | None,
    out: Path | None,
    force: bool,
    listing: bool,
) -> None:
    """Print one legal input file."""
    from ..generators.legal_file import legal_file
    from ..hunt.options import new_seed
    from ..judging.setup import ProblemSetup

    families = ProblemSetup(arguments.load_problem(name, not listing, where, subtask), sandbox=False).families
    if listing:
        width = max(map(len, families.by_name))
        for known_as, each in families.by_name.items():
            click.echo(printable(f"{known_as:<{width}}  {each.about}".rstrip()))
        return
    if out:
        require_writable(out, force)
    chosen = new_seed() if seed is None else seed
    emit(legal_file(families, family, cases, chosen, max_cases), out)
    if seed is None:
        note(f"seed {chosen}")


@click.command()
@arguments.problem
@click.argument("paths", metavar="[FILE]...", nargs=-1, type=arguments.PATH)
@click.option("--strict", is_flag=True, help="Also demand exact whitespace and the terminator.")
@click.option("--max-cases", type=arguments.COUNT, metavar="N", help="Also refuse more than N cases.")
@arguments.as_json
def validate(name: str, paths: tuple[Path, ...], strict: bool, max_cases: int | None, as_json: bool) -> None:
    """Say whether input files are legal. A folder stands for the .in files in it."""
    from ..model.reading import input_files

    problem, illegal = arguments.load_problem(name, compiled=False), False
    for path in input_files(paths) or [Path("-")]:
        reader, cause = problem.reader(*arguments.read_input(path)), None
        try:
            reader.validate(strict=strict, max_cases=max_cases)
        except InputError as error:
            cause, illegal = str(error), True
        if as_json:
            emit_json({"file": reader.name, "legal": not cause, "cases": reader.count, "error": cause})
        elif not cause:
            click.echo(printable(f"{reader.name}: legal, {counted(reader.count, 'case')}"))
        if cause:
            say_error(cause)
        for text in () if cause else reader.notes:
            note(text)
    sys.exit(int(illegal))


@click.command()
@click.argument("name")
@arguments.samples
@click.option("--oracle", type=arguments.PATH, metavar="PROGRAM", help="A right program for the samples.")
@click.option("--from", "package", type=arguments.PATH, metavar="PACKAGE", help="A Kattis/ICPC package's folder.")
@arguments.force
def new(name: str, samples: tuple[Path, ...], oracle: Path | None, package: Path | None, force: bool) -> None:
    """Write NAME.py, a problem file to start from: a maze, or what samples or a package show."""
    from importlib.resources import files

    from ..problems.guessed_files import file_from_package, file_from_samples

    if (package and (samples or oracle)) or (oracle and not samples):
        raise click.UsageError("give either --sample, perhaps with --oracle, or --from")
    path = Path(name if name.endswith(".py") else f"{name}.py")
    if not re.fullmatch(r"\w[\w-]*", path.stem):
        raise GridfuzzError(f"a problem's name holds only letters, digits, _ and -, not {path.stem!r}")
    require_writable(path, force)
    if package:
        source = file_from_package(path, package, note)
    elif samples:
        source = file_from_samples(path, samples, oracle)
    else:
        blank = (files("gridfuzz.problems") / "templates" / "blank.py.txt").read_text(encoding="utf-8")
        source = blank.replace("NAME", path.stem)
    emit(source.encode(), path)
    click.echo(printable(f"wrote {path}; try: gridfuzz gen {shlex.quote(str(path))} --cases 3"))


@click.command()
@arguments.as_json
def problems(as_json: bool) -> None:
    """List the built-in problems."""
    from ..problems import listing

    for name, problem, others in listing():
        if as_json:
            emit_json(
                {"name": name, "title": problem.title, "also": others, "file": problem.file and str(problem.file)}
            )
        else:
            click.echo(f"{name:<12} {problem.title}" + (f" (also {', '.join(others)})" if others else ""))


COMMANDS = (solve, gen, validate, new, problems)
