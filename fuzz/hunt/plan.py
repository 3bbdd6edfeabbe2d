"""The fixed order of a hunt's own cases. It depends on the seed and the corpus, never on the clock."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import StrEnum, auto
from functools import partial
from itertools import count, islice
from math import inf

from ..core.errors import GridfuzzError
from ..draws.generator import Generator
from ..draws.recipe import Recipe
from ..generators.families import keyed_rng
from ..generators.fields import ANY_SIZE, largest_shapes
from ..generators.generic import SMALL_BOARDS
from ..generators.sketch import Sketch
from ..generators.symmetry import SYMMETRIES, turned
from ..generators.thresholds import at_thresholds
from ..judging.budget import Budget
from ..judging.judges import Judge
from ..judging.setup import ProblemSetup
from ..judging.verdict import Verdict
from ..model.answers import Ask, unasked
from ..model.batch import Batch
from ..model.problem import Problem
from ..search.observer import Observer
from ..search.result import SearchResult
from ..store.corpus import HARD, Stored, hard_cases, wanted_of
from .options import Options

# Nominal seconds of work for each family: tiny in the first round, so that a short budget reaches them all.
FIRST_WORK, GROWTH, MOST_WORK = 4e-4, 3, 0.04
# Each draw of a generic family has a fixed cost of milliseconds, which only large blocks repay.
MOST_GENERIC_WORK = 0.16
# Smaller blocks share a process.
LEAST_TASK_WORK = 0.01
# However large the largest case, a block of a problem's own family may hold so many.
LEAST_BLOCK_CAP = 32
# Of that work, for small cases, middling ones and so on. Most large cases come from exploring.py.
CLASS_SHARES = (2, 1, 0.4, 0.1, 0.03, 0.03)
EXHAUSTIVE_SHARES = 4
# Blocks of the enumeration in each round; and where it can be finished.
EXHAUSTIVE_BLOCKS, EXHAUSTING_BLOCKS = 2, 30
# Stored files heavier than this, in nominal seconds, are run one by one with the hard boards.
LIGHT_FILE_SECONDS, LIGHT_FILE_CASES = 0.003, 50
REFRESHING_SECONDS = 1.0
# In each round a user's generator gets so many blocks, of so many times a family's work and up to so many files.
GENERATOR_BLOCKS, GENERATOR_SHARES, MOST_GENERATED_FILES = 4, 8, 64
# What each family has saved up for its next case of each class.
Credit = dict[tuple[str, int], float]


class Origin(StrEnum):
    FAMILY = auto()
    HARD_FAMILY = auto()
    SAMPLE = auto()
    CORPUS = auto()
    EXHAUSTIVE = auto()
    HARD_BOARDS = auto()
    ONE_CASE_FILES = auto()
    FULL_FILES = auto()
    USER_GENERATOR = auto()
    STEERED_DRAWS = auto()
    FEEDBACK = auto()
    LEARNED_BOARDS = auto()
    LEARNED_THRESHOLDS = auto()

    def label(self, setup: ProblemSetup) -> str:
        """The origin's name in reports. A family of the same name keeps the plain one."""
        return f"{self} (built in)" if self in setup.families.by_name else str(self)


FROM_GENERATOR = (Origin.USER_GENERATOR, Origin.STEERED_DRAWS)


@dataclass(frozen=True)
class Block:
    origin: Origin
    # The family's name, or the origin's label.
    name: str
    index: int
    # The most cases that it has.
    count: int = 1
    work: float = 0.0
    # About the most cells of a family's case.
    cells: int = ANY_SIZE
    # A learned board is drawn from the one, or is the other.
    sketch: Sketch | None = None
    case: Batch | None = None
    # For the user's generator, one for each file.
    recipes: Sequence[Recipe] = ()


@dataclass(frozen=True)
class Task:
    blocks: tuple[Block, ...]
    round: int = 0
    # Set if these cases are meant to meet the program in files of a certain size.
    cases_per_run: int | None = None
    # It makes and observes cases of its own, in place of the blocks'.
    search: Callable[[Observer, Judge], SearchResult] | None = None

    @property
    def origin(self) -> Origin:
        return self.blocks[0].origin

    @property
    def most_cases(self) -> int:
        return sum(block.count for block in self.blocks)

    @property
    def work(self) -> float:
        return sum(block.work for block in self.blocks)


@dataclass(frozen=True)
class Plan:
    setup: ProblemSetup
    seed: int
    cases_per_file: int
    # Stored files: the user's own, which are also run one by one; the shipped ones; and the hard boards.
    own: Sequence[Batch] = ()
    shipped: Sequence[Batch] = ()
    hard: Sequence[Batch] = ()
    hard_families: Sequence[str] = ()
    generator: Generator | None = None
    most_work: float = MOST_WORK
    hard_in_first_rounds: int = 1
    # Whether a hunt of a program adds the tasks of exploring.py.
    explores: bool = False

    @property
    def problem(self) -> Problem:
        return self.setup.problem

    def beside_explorer(self) -> "Plan":
        return replace(self, hard_families=self.setup.families.hard_beside_learned)

    def tasks(self, start_work: float = 0.0) -> Iterator[Task]:
        """The tasks, without end.

        A program that is slow to start gets larger tasks if cases share a run, and otherwise small ones.
        """
        first_work, least_task_work = max(FIRST_WORK, start_work / 4), max(LEAST_TASK_WORK, 4 * start_work)
        most_work = self.most_work
        if start_work and self.problem.format.cases == "one":
            first_work, least_task_work, most_work = FIRST_WORK, 0, GROWTH * FIRST_WORK
        stored = [self._block(Origin.CORPUS, at, len(file)) for at, file in enumerate([*self.own, *self.shipped])]
        if stored:
            yield Task(tuple(stored))
        own = (Task((block,)) for block in stored[: len(self.own)])
        hard, enumeration, enumerated = self._hard_blocks(), self.setup.families.enumeration, 0
        credit: Credit = {}
        seeds = 0
        for number in count():
            work = min(first_work * GROWTH ** min(number, 9), most_work)
            yield from islice(own, 12)
            for _ in range(GENERATOR_BLOCKS) if self.generator else ():
                assert self.generator
                recipes = self.generator.seeds(self.seed, seeds, self.files_in_a_block(GENERATOR_SHARES * work))
                yield Task((self.generated(Origin.USER_GENERATOR, recipes),), number)
                seeds += len(recipes)
            if enumerated < len(enumeration):
                each = float(self.setup.costs.work(enumeration.boards(enumerated, enumerated + 1))[0])
                size = int(EXHAUSTIVE_SHARES * work / (2 * each)) + 1
                for _ in range(EXHAUSTING_BLOCKS if self.setup.families.can_exhaust else EXHAUSTIVE_BLOCKS):
                    if size := min(size, len(enumeration) - enumerated):
                        yield Task((self._block(Origin.EXHAUSTIVE, enumerated, size, size * each),), number)
                        enumerated += size
            yield from self._family_tasks(number, work, least_task_work, credit)
            if (full := self.cases_per_file) > 1:
                yield Task((self._block(Origin.ONE_CASE_FILES, number, 4),), number, 1)
                yield Task((self._block(Origin.FULL_FILES, number, full),), number, full)
            for block in islice(hard, 0 if number == 0 else self.hard_in_first_rounds if work < most_work else 2):
                if block.origin is Origin.HARD_BOARDS or self._can_afford(
                    block.name, ANY_SIZE, work, credit, first=True
                ):
                    yield Task((block,), number, 1)

    def files_in_a_block(self, work: float = inf) -> int:
        return min(int(min(work, MOST_GENERIC_WORK) / self._work_of_a_file) or 1, MOST_GENERATED_FILES)

    def generated(self, origin: Origin, recipes: Sequence[Recipe]) -> Block:
        cases, work = len(recipes) * self.problem.format.cases_per_file(), len(recipes) * self._work_of_a_file
        return replace(self._block(origin, 0, cases, work), recipes=recipes)

    @property
    def _work_of_a_file(self) -> float:
        assert self.generator
        return self.generator.work + (pace.oracle_seconds if (pace := self.problem.inferred.pace) else 0)

    def cases(self, block: Block, budget: Budget, for_sanitizers: bool = False) -> Batch:
        """The budget is for the answers by which some are made."""
        # On a doubtful case the oracle is waited for by the clock, which must not decide what the sanitizers get.
        blind = for_sanitizers and self.problem.policy.cases_may_be_illegal
        ask: Ask = unasked if blind else partial(self.setup.oracle.ask, budget=budget)
        families, rng = self.setup.families, keyed_rng(self.seed, block.name, block.index)
        match block.origin:
            case Origin.CORPUS:
                return [*self.own, *self.shipped][block.index]
            case Origin.EXHAUSTIVE:
                boards = families.enumeration.boards(block.index, block.index + block.count)
                return (
                    boards
                    if families.enumeration.conforming and not self.problem.legal
                    else families.legal_ones(boards)
                )
            case Origin.HARD_BOARDS:
                symmetry, index = divmod(block.index, len(self.hard))
                board = turned(self.hard[index], symmetry)
                return board[self.problem.legal_mask(board)]
            case Origin.ONE_CASE_FILES | Origin.FULL_FILES:
                return families.varied(rng, block.count, ask)
            case Origin.USER_GENERATOR | Origin.STEERED_DRAWS:
                assert self.generator
                files = list(self.generator.print(block.recipes))
                # Under a count, what a worker has seen must make no difference.
                only_new = self.problem.policy.generated and not (for_sanitizers or budget.counted)
                return self.generator.cases(self.problem, self.generator.unseen(files) if only_new else files)
            case Origin.LEARNED_BOARDS | Origin.LEARNED_THRESHOLDS:
                learned = families.sketched(block.sketch) if block.sketch else block.case
                assert learned is not None
                if block.origin is Origin.LEARNED_THRESHOLDS and len(learned):
                    return at_thresholds(
                        self.problem, lambda some: (unasked if budget.late else ask)(some), learned, rng
                    )
                return learned.under(self.problem.format)
        return families.draw(block.name, rng, block.count, block.cells, ask)

    def _block(self, origin: Origin, index: int, count: int = 1, work: float = 0.0) -> Block:
        return Block(origin, origin.label(self.setup), index, count, work)

    def _family_tasks(self, number: int, work: float, least_task_work: float, credit: Credit) -> Iterator[Task]:
        families, waiting = self.setup.families, list[Block]()
        classes = families.size_classes
        for rank, (cells, share) in enumerate(zip(classes, CLASS_SHARES if classes[1:] else [1], strict=False)):
            for name in families.ordinary:
                if (rank and name == SMALL_BOARDS) or not self._can_afford(name, cells, share * work, credit, not rank):
                    continue
                each, most = families.mean_work(name, cells), max(families.cases_per_batch_of(cells), LEAST_BLOCK_CAP)
                size = min(max(1, int(share * work / each)), most)
                waiting.append(Block(Origin.FAMILY, name, number * len(classes) + rank, size, size * each, cells))
                if sum(block.work for block in waiting) >= least_task_work:
                    yield Task(tuple(waiting), number)
                    waiting = []
            # Cases of two classes would be padded to the larger.
            if waiting:
                yield Task(tuple(waiting), number)
                waiting = []

    def _can_afford(self, family: str, cells: int, work: float, credit: Credit, first: bool) -> bool:
        """A family whose one case costs more than a round's share saves up for each, unless it may go `first`."""
        if self.problem.textbook:
            return True
        setup, free = self.setup, first and (family, cells) not in credit
        saved, most = credit.get((family, cells), 0) + work, min(cells, self.problem.format.layout.most_bulk)
        # The pilot of a hard family or a large class is costly itself.
        if family in self.hard_families:
            affords = free or saved >= setup.costs.work_at(most)
        else:
            hopeful = first or saved >= setup.costs.work_at(most // 10)
            affords = hopeful and setup.families.mean_work(family, cells) <= (1e9 if free else saved)
        credit[family, cells] = 0.0 if affords else saved
        return affords

    def _hard_blocks(self) -> Iterator[Block]:
        """The stored boards and then their rotations and reflections, with a fresh board after every third."""
        stored = (self._block(Origin.HARD_BOARDS, index) for index in range(SYMMETRIES * len(self.hard)))
        for index in count():
            some = list(islice(stored, 5 if index == 0 else 3))
            if not some and not self.hard_families:
                return
            yield from some
            shapes = len(largest_shapes(self.problem.format.layout)) if index == 0 else 1
            yield from (Block(Origin.HARD_FAMILY, name, index, shapes) for name in self.hard_families)


def make_plan(
    setup: ProblemSetup, options: Options, complain: Callable[[str], None], own_failures: bool = True
) -> Plan:
    """Reads the corpus, and compiles or loads every kernel, so that neither counts against the budget."""
    problem, families = setup.problem, setup.families
    for name in sorted(set(families.by_name) - {*families.ordinary, *families.hard}):
        complain(unproductive(name))
    if generator := options.generator:
        generator.cases(problem, generator.pilot)
    setup.oracle.warm_up(families.lightest, options.budget)
    stored = options.corpus.load(problem, complain)
    _refresh_answers(setup, stored, options.budget.stage(REFRESHING_SECONDS, patience=inf))
    stored = wanted_of(problem, stored)
    own, shipped, hard = list[Batch](), list[Batch](), hard_cases(problem, stored)
    for entry, cases in sorted(stored, key=lambda pair: pair[0].path.name):
        mine = entry.own and own_failures
        if entry.record.get("verdict") == HARD or not (mine or entry.shipped) or (entry.hard and not mine):
            continue
        # One that was drawn under some guess at the Format may be illegal.
        if problem.policy.generated and entry.record.get("origin") not in (None, *FROM_GENERATOR):
            continue
        # Several cases are too slow together only as the sample or the timing file, which have their own stages.
        if len(cases) > 1 and entry.record.get("verdict") == Verdict.TIME_LIMIT:
            continue
        if setup.costs.search_seconds(cases).sum() <= LIGHT_FILE_SECONDS and len(cases) < LIGHT_FILE_CASES:
            (own if mine else shipped).append(cases)
        elif own_failures and len(cases) == 1:
            hard.insert(0, cases)
        elif own_failures:
            own.append(cases)
    hard, hard_families = (hard, families.hard) if options.hard_boards else ([], [])
    cases_per_file = problem.format.cases_per_file(options.terms.max_cases)
    # A problem with a textbook search brings the boards that are hard for it.
    explores = options.hard_boards and not problem.textbook and problem.format.layout.can_change
    plan = Plan(setup, options.seed, cases_per_file, own, shipped, hard, hard_families, options.generator)
    return replace(plan, explores=explores, most_work=MOST_WORK if problem.families else MOST_GENERIC_WORK)


def unproductive(family: str) -> str:
    return f"the family {family} made no legal case"


def _refresh_answers(setup: ProblemSetup, stored: Stored, budget: Budget) -> None:
    """Stored answers are for other tools: no hunt reads them, so what cannot be done now waits for another time."""
    for entry, cases in stored:
        if entry.outdated(setup.problem) and entry.record.get("oracle") is not None:
            answers = setup.oracle.of_file(cases, setup.oracle.ask(cases, budget, own=True))
            with suppress(GridfuzzError):
                if answers.known.all():
                    entry.rewrite(setup.problem, answers.output)
