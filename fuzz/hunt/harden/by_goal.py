"""`harden --goal`: raises one of the problem's own measures."""

from ...core.errors import GridfuzzError
from ...generators.families import keyed_rng
from ...judging.budget import Budget
from ...judging.setup import ProblemSetup
from ...model.batch import Batch
from ...search.annealing import CHAINS, anneal, score, starting_points
from ...search.chains import Scored
from ...store.draft import Draft
from ..options import Options
from .result import HARDEN_SECONDS, Hardest


def harden_goal(setup: ProblemSetup, name: str | None, options: Options, keep: int, stored: list[Batch]) -> Hardest:
    """Goes on from the `stored` boards. An interrupt ends the search and keeps its best."""
    problem = setup.problem
    names = [goal.name for goal in problem.goals]
    if not names:
        raise GridfuzzError(f"{problem.name} defines no goal; give a SOLUTION to harden against")
    if (name := name or names[0]) not in names:
        raise GridfuzzError(f"no goal {name!r}; there are: {', '.join(names)}")
    index, seconds = names.index(name), options.seconds or HARDEN_SECONDS
    goal, rng = problem.goals[index], keyed_rng(options.seed, name)
    starts = starting_points(setup, goal, rng, Budget(min(seconds / 50, 0.5), clock=options.clock))

    budget = Budget(seconds, clock=options.clock)
    known = Batch.join([*stored, starts[:2]])
    best = Scored.best_of([Scored(known, score(goal, known))], max(keep, CHAINS))
    command = f"gridfuzz harden {problem.name} --goal {name} --seconds {seconds:g} --seed {options.seed}"
    draft = Draft(options.corpus, problem)
    result = Hardest(problem.name, name, options.seed, draft, command + (" --fresh" if options.corpus.fresh else ""))

    def found(more: Scored) -> None:
        nonlocal best
        best = Scored.best_of([best, more], keep)
        result.advance(best.cases, best.scores[0].item(), budget.elapsed)
        options.progress(f"{name}: best {result.score:,} after {budget.elapsed:.0f} of {seconds:g} s")

    chains = Batch.join([best.cases[: CHAINS // 2], starts])
    found(best)
    try:
        anneal(setup, options.jobs, index, chains, budget, max(keep, 2), rng, found)
    except KeyboardInterrupt:
        result.interrupted = True
    result.settle(setup, options)
    return result
