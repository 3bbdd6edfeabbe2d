"""From what the user named to something that runs."""

import ast
import re
import shlex
import shutil
import sys
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from ...model.errors import BuildError, GridfuzzError
from ..languages import JAVA, LANGUAGES, PYTHON, language_of, language_of_command
from ..run import sandbox
from ..run.program import Function, Program, Runnable
from . import dialects
from .native import NativeBuild, build_native
from .tools import COMPILER_CAPS, BuildOptions, cached, compile_error, find_tool, run_tool

MAX_SOURCE_BYTES = 2**20
_PYTHON_2_NAMES = {"raw_input", "xrange"}


@dataclass(frozen=True)
class Command:
    """A command line in place of a source file."""

    line: str


Solution = Path | Command | Callable[[str], object]


@dataclass(frozen=True)
class Built:
    runnable: Runnable
    text: str = ""
    native: NativeBuild | None = None


def name_of(solution: Solution) -> str:
    if isinstance(solution, Path):
        return str(solution)
    return solution.line if isinstance(solution, Command) else getattr(solution, "__name__", repr(solution))


def build(solution: Solution, options: BuildOptions, heap_mb: int = 1024) -> Built:
    """Raises BuildError. `heap_mb` bounds a Java program's heap."""
    if options.sandbox:
        sandbox.require_sandbox()
    if isinstance(solution, Command):
        return Built(command_program(solution.line, options.sandbox))
    if not isinstance(solution, Path):
        if options.sandbox:
            raise GridfuzzError("a Python callable cannot be sandboxed; pass the path of a program")
        return Built(Function(solution))
    language = language_of(solution)
    if language is None:
        known = ", ".join(suffix for language in LANGUAGES for suffix in language.suffixes)
        raise BuildError(f"{solution}: not a known language ({known}); for anything else use --run")
    try:
        if solution.stat().st_size > MAX_SOURCE_BYTES or not solution.is_file():
            raise BuildError(f"{solution}: not a source file of at most {MAX_SOURCE_BYTES >> 20} MB")
        text = dialects.source_text(solution.read_bytes())
    except OSError as error:
        raise BuildError(f"{solution}: {error.strerror}") from None
    if "\0" in text:
        raise BuildError(f"{solution}: holds zero bytes; save it as UTF-8, not UTF-16")
    if language is JAVA:
        return Built(_build_java(solution, text, options, heap_mb), text)
    if language is PYTHON:
        return Built(_build_python(solution, text, options), text)
    native = build_native(solution, text, language, options)
    return Built(native.program, text, native)


def command_program(line: str, sandboxed: bool, *arguments: str) -> Program:
    """Runs in the user's folder, by the shell. In the sandbox it sees only the files that it names."""
    try:
        words = shlex.split(line)
    except ValueError as error:
        raise BuildError(f"cannot read the command {line!r}: {error}") from None
    if not words:
        raise BuildError("the command is empty")
    language = language_of_command(words[0])
    if not sandboxed:
        shell = ["/bin/sh", "-c", f"{line} {shlex.join(arguments)}"]
        return Program(shell, language, folder=Path.cwd(), wrapped=True)
    tool = find_tool(words[:1], "the command")
    named = {word: Path(word).absolute() for word in words[1:] if word and Path(word).exists()}
    readable = [*sandbox.installation(tool), *(path for path in named.values() if path != Path.home())]
    command = [str(Path(tool).resolve()), *(str(named.get(word, word)) for word in words[1:]), *arguments]
    return Program(command, language, True, readable)


def _build_java(source: Path, text: str, options: BuildOptions, heap_mb: int) -> Program:
    javac, java = (str(Path(find_tool([tool], "running Java")).resolve()) for tool in ("javac", "java"))
    # javac wants the file named after its public class, which is the one outside all braces.
    outline, nested = dialects.code_only(text), 1
    while nested:
        outline, nested = re.subn(r"\{[^{}]*\}", " ", outline)
    public = re.search(r"\bpublic\s+(?:\w+\s+)*?(?:class|interface|enum|record)\s+([\w$]+)", outline)
    name = public[1] if public else "Main"

    def make(folder: Path) -> None:
        (folder / f"{name}.java").write_text(text, encoding="utf-8")
        command = [javac, "-J-XX:TieredStopAtLevel=1", "-J-XX:-UsePerfData", "-encoding", "UTF-8", "-nowarn"]
        run = run_tool([*command, "-d", "classes", f"{name}.java"], folder, options)
        if run.status:
            raise compile_error(run, f"{name}.java", source)

    classes = cached(javac, (text, options.sandbox), make) / "classes"
    # These two constants are in a class file's pool if it declares main(String[]).
    marks = (b"\x00\x04main", b"([Ljava/lang/String;)V")
    mains = [path for path in sorted(classes.rglob("*.class")) if all(m in path.read_bytes() for m in marks)]
    if not mains:
        raise BuildError(f"{source}: no class has a main method")
    main = min(mains, key=lambda path: (path.stem != name, "$" in path.stem))
    command = [java, "-XX:+UseSerialGC", "-XX:-UsePerfData", "-Xss64m", f"-Xmx{max(heap_mb, 8)}m"]
    command += ["-DONLINE_JUDGE=true", "-cp", str(classes), ".".join(main.relative_to(classes).with_suffix("").parts)]
    return Program(command, JAVA, options.sandbox, [*sandbox.installation(java), classes])


def _build_python(source: Path, text: str, options: BuildOptions) -> Program:
    # The copy is UTF-8, whatever the original declared.
    text = re.sub(r"(?m)^([ \t\f]*#.*?coding[:=][ \t]*)[-\w.]+", r"\1utf-8", text, count=1)
    python, readable = sys.executable, [Path(sys.prefix), Path(sys.base_prefix)]
    if objection := _why_not_python_3(source, text):
        python = _python_2(text, objection)
        readable = sandbox.installation(python)

    def make(folder: Path) -> None:
        (folder / "solution.py").write_text(text, encoding="utf-8")

    folder = cached(python, [text], make)
    environment = {"ONLINE_JUDGE": "1", "PYTHONHASHSEED": "0", "PYTHONUNBUFFERED": ""}
    command = [python, "-B", str(folder / "solution.py")]
    return Program(command, PYTHON, options.sandbox, [*readable, folder], environment)


def _why_not_python_3(source: Path, text: str) -> str | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(text)
            compile(tree, "solution.py", "exec")
    except (SyntaxError, RecursionError, MemoryError) as error:
        return f"{source}:{getattr(error, 'lineno', 1)}: {getattr(error, 'msg', 'nested too deeply')}"
    names = [node for node in ast.walk(tree) if isinstance(node, ast.Name) and node.id in _PYTHON_2_NAMES]
    provided = {node.id for node in names if isinstance(node.ctx, ast.Store)}
    missing = [node for node in names if node.id not in provided and f"def {node.id}" not in text]
    if missing and not re.search(r"NameError|version_info", text):
        return f"{source}:{missing[0].lineno}: {missing[0].id} is Python 2"
    return None


def _python_2(text: str, objection: str) -> str:
    """The path of a Python 2 that accepts the source."""
    script = "import sys; compile(sys.stdin.read(), 'solution.py', 'exec'); sys.stdout.write(sys.executable)"
    for tool in filter(None, map(shutil.which, ("python2", "python2.7", "pypy"))):
        run = Program([tool, "-c", script]).run(text.encode(), COMPILER_CAPS)
        if not run.status:
            return run.output.decode()
    looks_old = "Python 2" in objection or "Missing parentheses" in objection
    raise BuildError(objection + (" (to run Python 2, put a python2 on PATH)" if looks_old else ""))
