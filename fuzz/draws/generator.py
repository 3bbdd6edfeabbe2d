"""Runs the user's generator."""

import marshal
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from ..core.errors import GridfuzzError
from ..generators.costs import SECONDS_PER_NUMBER
from ..generators.families import keyed_rng
from ..model.batch import Batch
from ..model.problem import Problem
from ..model.reading import MAX_INPUT_BYTES
from ..programs.build.commands import Command, command_program
from ..programs.build.serving import quick_runs
from ..programs.build.solution import name_of
from ..programs.run.runner import MB, Caps, Run
from .building import BuiltGenerator, build_generator
from .recipe import Draw, Printed, Recipe

CAPS = Caps(seconds=10, idle_seconds=10, memory=2048 * MB, output=MAX_INPUT_BYTES, stack=512 * MB)
# Its first files show whether it works, and what is usual for it.
PILOT_FILES, PILOT_BYTES, MOST_PILOT_RUNS = 8, 500_000, 24
# A run is stopped at so many times the pilot's time or draws, plus a little. A steered run may well never end.
LEEWAY, SPARE_SECONDS, SPARE_STEERED_SECONDS, SPARE_DRAWS = 15, 2.0, 0.2, 300
# In nominal seconds, for making a file and running both programs on it: by forks, and with a fresh generator.
FORKED_WORK, FRESH_WORK = 0.002, 0.02
MOST_REMEMBERED = 20_000
_TAPE = re.compile(rb"\0([0-9a-f]*)\0")


class Generator:
    """It is built when it is first used. Do that before workers are forked, so that they inherit it."""

    def __init__(self, source: Path | Command, sandbox: bool) -> None:
        self.source, self.sandbox, self.name = source, sandbox, name_of(source)
        # Why each run of this process gave no file, unless it was steered.
        self.faults: list[str] = []
        self._recipes: dict[int, Recipe] = {}
        self._slowest, self._most_draws = CAPS.seconds, 2**40

    @cached_property
    def _built(self) -> BuiltGenerator:
        return build_generator(self.source, self.sandbox)

    @property
    def can_steer(self) -> bool:
        return self._built.records

    @property
    def forks(self) -> bool:
        return not self._built.needs_argument

    @cached_property
    def pilot(self) -> list[Printed]:
        """Its first files, the shortest first. Raises GridfuzzError if there is none."""
        files, slowest, most_draws = list[Printed](), 0.0, 0
        for recipe in self.seeds(0, 0, MOST_PILOT_RUNS):
            run = next(self._runs([recipe], self.can_steer))
            printed, draws = self._read(recipe, run)
            if printed.data:
                files.append(printed)
                slowest, most_draws = max(slowest, run.seconds), max(most_draws, draws)
            if run.stopped or len(files) == PILOT_FILES or sum(len(each.data) for each in files) > PILOT_BYTES:
                break
        if not files:
            raise GridfuzzError(self.faults[0])
        self._slowest, self._most_draws, self.faults = slowest, most_draws, []
        return sorted(files, key=lambda each: len(each.data))

    @cached_property
    def work(self) -> float:
        """The nominal seconds that one file takes."""
        size = sum(len(each.data) for each in self.pilot) / len(self.pilot)
        return (FORKED_WORK if self.forks else FRESH_WORK) + 4 * size * SECONDS_PER_NUMBER

    def seeds(self, seed: int, start: int, count: int) -> list[Recipe]:
        """A program gets 1, 2, 3 and so on, as from a shell loop: it may take its seed for a size."""
        first = int(keyed_rng(seed, "generator").integers(1, 2**30)) if isinstance(self.source, Command) else 1
        return [Recipe(first + index) for index in range(start, start + count)]

    def print(self, recipes: Sequence[Recipe], recorded: bool = False) -> Iterator[Printed]:
        """One for each recipe."""
        runs = self._runs(recipes, recorded and self.can_steer)
        return (self._read(recipe, run)[0] for recipe, run in zip(recipes, runs, strict=True))

    def fresh_seconds(self, recipe: Recipe) -> float:
        return self._fresh(recipe, CAPS).seconds

    def recipe_of(self, data: bytes) -> Recipe | None:
        """If this process has made that file of late."""
        return self._recipes.get(hash(data))

    def remember(self, data: bytes, recipe: Recipe) -> None:
        if len(self._recipes) > MOST_REMEMBERED:
            self._recipes.clear()
        self._recipes.setdefault(hash(data), recipe)

    def label(self, recipe: Recipe) -> str:
        return f"the output of {self.name} {recipe.seed}"

    def cases(self, problem: Problem, files: Sequence[Printed]) -> Batch:
        """Raises InputError for a file that the Format does not allow."""
        files = [each for each in files if each.data]
        if not problem.format.layout.can_change:
            return Batch.packed(problem.format, [([len(each.data)], [[each.data]]) for each in files])
        batches = [Batch.of(problem.format, [])]
        for each in files:
            reader = problem.reader(each.data, self.label(each.recipe))
            batches.append(problem.wanted(reader.whole()))
            reader.require_legal_count()
        return Batch.join(batches)

    def _runs(self, recipes: Sequence[Recipe], recorded: bool) -> Iterator[Run]:
        steered = any(recipe.is_steered for recipe in recipes)
        seconds = LEEWAY * self._slowest + (SPARE_STEERED_SECONDS if steered else SPARE_SECONDS)
        if not self.forks:
            return (self._fresh(recipe, CAPS) for recipe in recipes)
        caps, inputs = replace(CAPS, seconds=min(seconds, CAPS.seconds)), [self._input(it, recorded) for it in recipes]
        return quick_runs(self._built.program, inputs, caps, checked=not (steered or recorded))

    def _input(self, recipe: Recipe, recorded: bool = False) -> bytes:
        if not self.can_steer:
            return b"%d\n" % recipe.seed
        most = LEEWAY * self._most_draws + SPARE_DRAWS if recipe.is_steered else 2**60
        return marshal.dumps((*recipe, most) if recorded or recipe.is_steered else (recipe.seed,))

    def _fresh(self, recipe: Recipe, caps: Caps) -> Run:
        program = self._built.program
        if isinstance(self.source, Command):
            program = command_program(self.source.line, self.sandbox, str(recipe.seed))
        elif not self.forks:
            program = replace(program, arguments=[str(recipe.seed)])
        return program.run(self._input(recipe), caps)

    def _read(self, recipe: Recipe, run: Run) -> tuple[Printed, int]:
        """The file, and how many draws it took."""
        data, count, draws = run.output, 0, []
        if self.can_steer and (tape := _TAPE.search(data)):
            data, (count, draws) = (
                data[: tape.start()] + data[tape.end() :],
                marshal.loads(bytes.fromhex(tape[1].decode())),
            )
        if run.status or run.stopped or not data.strip() or b"\0" in data:
            if not recipe.is_steered:
                self._blame(recipe, replace(run, output=data))
            return Printed(recipe, b""), 0
        self.remember(data, recipe)
        return Printed(recipe, data, list(map(Draw._make, draws))), count

    def _blame(self, recipe: Recipe, run: Run) -> None:
        if run.stopped in ("time", "idle"):
            cause = "does not end" + (f": it was stopped after {run.seconds:.0f} s" if run.stopped == "time" else "")
        elif run.status or run.stopped:
            # A fork has no errors' text.
            errors = run if run.errors or run.stopped or self.faults else self._fresh(recipe, CAPS)
            lines = re.findall(r'/__main__\.py", line (\d+)', errors.errors)
            cause = run.ending + "".join(f" at line {line}" for line in lines[-1:]) + errors.last_words
            if "ModuleNotFoundError" in cause and self.can_steer:
                cause += "; install that where gridfuzz is, or use --gen-run"
        else:
            cause = (
                "prints a zero byte" if run.output.strip() else "prints nothing: does it write to a file of its own?"
            )
        self.faults.append(f"the generator {self.name}, given {recipe.seed}, {cause}")
        if isinstance(self.source, Command) and (run.status or run.stopped):
            raise GridfuzzError(self.faults[-1])
