"""The fixed order of a hunt's cases. It depends on the seed and the corpus, never on the clock."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count, islice

from ..generators.families import Mix, keyed_rng
from ..generators.symmetry import SYMMETRIES, turned
from ..model.batch import Batch
from ..model.errors import GridfuzzError
from ..model.problem import Problem
from ..programs.build.solution import command_program
from ..programs.run.runner import MB, Caps

CORPUS, EXHAUSTIVE, HARD_BOARDS = "corpus", "exhaustive", "hard_boards"
ONE_CASE_FILES, FULL_FILES, USER_GENERATOR = "one_case_files", "full_files", "user_generator"

# Nominal seconds of work for each family: tiny in the first round, so that a short budget reaches them all.
FIRST_WORK, GROWTH, MOST_WORK = 4e-4, 3, 0.04
# Smaller blocks share a process.
LEAST_TASK_WORK = 0.01
EXHAUSTIVE_SHARES = 4
GENERATOR_CAPS = Caps(seconds=20, idle_seconds=20, memory=2048 * MB)


@dataclass(frozen=True)
class Block:
    source: str
    index: int
    count: int = 1
    work: float = 0.0


@dataclass(frozen=True)
class Task:
    blocks: tuple[Block, ...]
    round: int = 0
    # The most cases in one run, if these cases are meant to meet the program in files of a certain size.
    file_cases: int | None = None


@dataclass(frozen=True)
class Plan:
    mix: Mix
    seed: int
    most: int
    # The stored files, and how many of the first are the user's own, which are also run one by one.
    stored: Sequence[Batch] = ()
    own: int = 0
    hard: Sequence[Batch] = ()
    hard_families: Sequence[str] = ()
    generator: str | None = None
    most_work: float = MOST_WORK
    hard_in_first_rounds: int = 1

    @property
    def problem(self) -> Problem:
        return self.mix.problem

    def tasks(self) -> Iterator[Task]:
        """Endless."""
        if self.stored:
            yield Task(tuple(Block(CORPUS, index) for index in range(len(self.stored))))
        own = (Task((Block(CORPUS, index),)) for index in range(self.own))
        hard = self._hard_blocks()
        enumerated = 0
        for number in count():
            work = min(FIRST_WORK * GROWTH ** min(number, 9), self.most_work)
            yield from islice(own, 12)
            if enumerated < len(self.mix.enumeration):
                each = float(self.mix.work(self.mix.enumeration.boards(enumerated, enumerated + 1))[0])
                size = int(EXHAUSTIVE_SHARES * work / (2 * each)) + 1
                for _ in range(2):
                    if size := min(size, len(self.mix.enumeration) - enumerated):
                        yield Task((Block(EXHAUSTIVE, enumerated, size, size * each),), number)
                        enumerated += size
            if self.generator:
                for index in range(4 * number, 4 * number + 4):
                    yield Task((Block(USER_GENERATOR, index),), number)
            yield from self._family_tasks(number, work)
            if self.most > 1:
                yield Task((Block(ONE_CASE_FILES, number, 4),), number, 1)
                yield Task((Block(FULL_FILES, number, self.most),), number, self.most)
            for block in islice(hard, 0 if number == 0 else self.hard_in_first_rounds if work < self.most_work else 2):
                yield Task((block,), number, 1)

    def cases(self, block: Block) -> Batch:
        rng = keyed_rng(self.seed, block.source, block.index)
        if block.source == CORPUS:
            return self.stored[block.index]
        if block.source == EXHAUSTIVE:
            boards = self.mix.enumeration.boards(block.index, block.index + block.count)
            return boards[self.problem.legal_mask(boards)] if self.problem.legal else boards
        if block.source == HARD_BOARDS:
            symmetry, index = divmod(block.index, len(self.hard))
            board = turned(self.hard[index], symmetry)
            return board[self.problem.legal_mask(board)]
        if block.source in (ONE_CASE_FILES, FULL_FILES):
            return self.mix.varied(rng, block.count)
        if block.source == USER_GENERATOR:
            return self._generated(int(rng.integers(1, 2**31)))
        return self.mix.draw(block.source, rng, block.count)

    def _family_tasks(self, number: int, work: float) -> Iterator[Task]:
        waiting: list[Block] = []
        for name in self.mix.names():
            each = self.mix.mean_work(name)
            size = min(max(1, int(work / each)), self.mix.most_cases)
            waiting.append(Block(name, number, size, size * each))
            if sum(block.work for block in waiting) >= LEAST_TASK_WORK:
                yield Task(tuple(waiting), number)
                waiting = []
        if waiting:
            yield Task(tuple(waiting), number)

    def _hard_blocks(self) -> Iterator[Block]:
        """The stored boards and then their rotations and reflections, with a fresh board after every third."""
        stored = (Block(HARD_BOARDS, index) for index in range(SYMMETRIES * len(self.hard)))
        for index in count():
            some = list(islice(stored, 5 if index == 0 else 3))
            if not some and not self.hard_families:
                return
            yield from some
            yield from (Block(name, index) for name in self.hard_families)

    def _generated(self, seed: int) -> Batch:
        name = f"the output of {self.generator} {seed}"
        run = command_program(str(self.generator), False, str(seed)).run(b"", GENERATOR_CAPS)
        if run.stopped or run.status:
            cause = f"was stopped at its {run.stopped} limit" if run.stopped else f"exited with status {run.status}"
            raise GridfuzzError(f"the generator {self.generator} {seed} {cause}\n{run.errors[-500:]}".strip())
        reader = self.problem.reader(run.output, name)
        batch = reader.whole()
        reader.require_legal_count()
        return batch
