"""All that the engine knows about a problem."""

import re
import traceback
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from .alarm import OutOfTime, alarm
from .answers import Answers
from .batch import Batch
from .case import Case, Cell, Step
from .errors import GridfuzzError, ProblemError
from .format import Array, Format
from .reading import Reader
from .writing import render_cases

ORACLE_SECONDS = 60.0
# What a misreading answers when its search gives up. Such a case is no evidence either way.
UNDECIDED = -(2**62)


@dataclass(frozen=True)
class Batched:
    """Marks a function that takes a whole Batch and returns one value per case."""

    function: Callable[[Batch], Iterable[Any]]


Rule = Callable[[Case], object] | Batched


@dataclass(frozen=True)
class Family:
    """A seeded generator with one idea behind it. `make(rng, count)` gives up to `count` cases."""

    name: str
    make: Callable[[np.random.Generator, int], Batch | Iterable[Case]]
    about: str = ""
    # Hard boards take a typical solution so long that each is run, and timed, alone.
    hard: bool = False


@dataclass(frozen=True, eq=False)
class Goal:
    """A number that `harden` raises. `sketches` are cheaper stand-ins, cheapest first, climbed before it."""

    name: str
    score: Rule
    about: str = ""
    sketches: Sequence[Rule] = ()


@dataclass(frozen=True)
class Misreading:
    """The rules with one mistake. `says` completes "answers as if ...". Variants of one share a name."""

    name: str
    says: str
    solver: Rule

    def differs(self, batch: Batch, answers: Array) -> Array:
        """A mask of the cases on which it gives another answer than these."""
        own = Answers.of(batch.format, apply(self.solver, batch, f"the misreading {self.name}")).array()
        return np.asarray((own != answers) & (own != str(UNDECIDED)))


@dataclass(frozen=True)
class Textbook:
    """The search that most people write: its nodes on each case, and how many C++ visits a second."""

    nodes: Rule
    nodes_per_second: float
    # The parts of the timing file, by the name of the pruning that each part needs.
    timing: Callable[[], Mapping[str, Batch]] | None = None


@dataclass(frozen=True, kw_only=True, eq=False)
class Problem:
    """A Format and an oracle, and optionally more. See docs/problem-files.md for each field."""

    name: str
    format: Format
    oracle: Rule | str | Path
    title: str = ""
    statement: str = ""
    sample: str = ""
    time_limit: float = 1.0
    memory_limit: int = 256
    legal: Callable[[Case], bool] | None = None
    solver: Rule | None = None
    route: Callable[[Case], Sequence[Step | Cell] | None] | None = None
    families: Sequence[Family] = ()
    goals: Sequence[Goal] = ()
    misreadings: Sequence[Misreading] = ()
    textbook: Textbook | None = None
    # Whether turning or mirroring a board keeps its answer.
    symmetric: bool = False
    # Names the oracle in stored answers. A problem file's comes from its content.
    version: str = field(default="", repr=False)
    # Only a built-in problem has shipped cases and programs, whatever a problem file calls itself.
    built_in: bool = field(default=False, repr=False)
    # The file that holds the oracle, for a package that needs an accepted submission.
    oracle_source: Path | None = field(default=None, repr=False)

    def __post_init__(self) -> None:
        if not (isinstance(self.name, str) and re.fullmatch(r"\w[\w.-]*", self.name)):
            raise ProblemError(f"Problem: a name holds only letters, digits and _ . -, not {self.name!r}")
        if not isinstance(self.format, Format):
            raise ProblemError("Problem: format must be a Format")
        if not (callable(self.oracle) or isinstance(self.oracle, Batched | str | Path)):
            raise ProblemError("Problem: oracle must be a function, or the path of a program")
        if self.time_limit <= 0 or self.memory_limit <= 0:
            raise ProblemError("Problem: time_limit and memory_limit must be positive")
        lists = ((self.families, Family), (self.goals, Goal), (self.misreadings, Misreading))
        for items, kind in lists:
            if not all(isinstance(item, kind) for item in items):
                raise ProblemError(f"Problem: expected a list of {kind.__name__}, not {items!r}")

    def reader(self, data: bytes, name: str) -> Reader:
        return Reader(self.format, data, name, self._allows if self.legal else None)

    def answers(self, batch: Batch) -> Answers:
        """By the fast solver, if there is one."""
        return self._answers_by(self.solver, batch, "the solver") if self.solver else self.truth(batch)

    def truth(self, batch: Batch) -> Answers:
        """By the oracle."""
        assert not isinstance(self.oracle, str | Path), "loading a problem builds its oracle"
        return self._answers_by(self.oracle, batch, "the oracle")

    def output_for(self, reader: Reader, oracle: bool = False) -> bytes:
        """The right output for a whole file, read piece by piece."""
        output, first = [], 1
        for batch in reader.batches():
            output.append((self.truth(batch) if oracle else self.answers(batch)).output(self.format, first))
            first += len(batch)
        return b"".join(output)

    def _answers_by(self, rule: Rule, batch: Batch, who: str) -> Answers:
        return Answers.of(self.format, apply(rule, batch, who))

    def legal_mask(self, batch: Batch) -> Array:
        allowed = batch.conforms()
        if self.legal:
            allowed[allowed] = [self._allows(case) for case in batch[allowed].cases()]
        return allowed

    def steps(self, case: Case) -> list[Step]:
        """The right route, or nothing."""
        with blamed("route()", lambda: Batch.of(self.format, [case])):
            route = (self.route(case) if self.route else None) or []
            return [step if isinstance(step, Step) else Step((step[0], step[1])) for step in route]

    def _allows(self, case: Case) -> bool:
        with blamed("legal()", lambda: Batch.of(self.format, [case])):
            return self.legal is None or bool(self.legal(case))


def apply(rule: Rule, batch: Batch, who: str) -> Array | list[Any]:
    """A rule's value on each case."""
    values: Any = []
    if not len(batch):
        return np.zeros(0, np.int64)
    if isinstance(rule, Batched):
        with blamed(who, lambda: batch if len(batch) == 1 else None):
            result = rule.function(batch)
            values = result if isinstance(result, np.ndarray) else list(result)
            if len(values) != len(batch):
                raise ValueError(f"{len(values)} values for {len(batch)} cases")
    else:
        with blamed(who, lambda: batch[len(values)]), alarm(ORACLE_SECONDS) as wind_up:
            for case in batch.cases():
                wind_up()
                value = rule(case)
                if value is None and None not in batch.format.words:
                    raise ValueError("it returned None; is a return missing?")
                hash(tuple(value) if isinstance(value, list | np.ndarray) else value)
                values.append(value)
    return values  # type: ignore[no-any-return]


@contextmanager
def blamed(who: str, culprit: Callable[[], Batch | None] = lambda: None) -> Iterator[None]:
    """Turns a failure in a problem's own code into a message with the line and the case."""
    try:
        yield
    except GridfuzzError:
        raise
    except (Exception, OutOfTime, SystemExit) as error:
        cause = f"failed with {type(error).__name__}: {error}"
        if isinstance(error, OutOfTime):
            cause = f"ran out of time ({ORACLE_SECONDS:g} s)"
        case = culprit()
        shown = f"\non this case:\n{render_cases(case).decode()[:2000].rstrip()}" if case else ""
        raise ProblemError(f"{users_line(error)}{who} {cause}{shown}") from error


def users_line(error: BaseException) -> str:
    """The innermost "file:line: " of a traceback that lies in no library."""
    libraries = (str(Path(__file__).parents[1]), str(Path(traceback.__file__).parent), "<")
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        if not frame.filename.startswith(libraries) and "site-packages" not in frame.filename:
            return f"{frame.filename}:{frame.lineno}: "
    return ""
