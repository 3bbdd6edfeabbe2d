"""`harden --goal`: raises one of the problem's own measures."""

import time

from ..generators.families import Mix, keyed_rng
from ..hunt.options import Options
from ..model.batch import Batch
from ..model.errors import GridfuzzError
from .annealing import CHAINS, Scored, anneal, score, starting_points
from .result import HARDEN_SECONDS, Hardest


def harden_goal(mix: Mix, name: str | None, options: Options, keep: int, stored: list[Batch]) -> Hardest:
    """Goes on from the `stored` boards. An interrupt ends the search and keeps its best."""
    problem = mix.problem
    names = [goal.name for goal in problem.goals]
    if not names:
        raise GridfuzzError(f"{problem.name} defines no goal; give a SOLUTION to harden against")
    if (name := name or names[0]) not in names:
        raise GridfuzzError(f"no goal {name!r}; there are: {', '.join(names)}")
    index, seconds = names.index(name), options.seconds or HARDEN_SECONDS
    goal, rng = problem.goals[index], keyed_rng(options.seed, name)
    starts = starting_points(mix, goal, rng, min(seconds / 50, 0.5))

    started = time.monotonic()
    known = Batch.join([*stored, starts[:2]])
    best = Scored.best_of([Scored(known, score(goal, known))], max(keep, CHAINS))
    result = Hardest(problem.name, name, options.seed)

    def found(more: Scored) -> None:
        nonlocal best
        best = Scored.best_of([best, more], keep)
        result.cases, result.score = best.cases, best.scores[0].item()
        result.history.append((time.monotonic() - started, result.score))
        options.progress(f"{name}: best {result.score:,} after {time.monotonic() - started:.0f} of {seconds:g} s")

    chains = Batch.join([best.cases[: CHAINS // 2], starts])
    found(best)
    try:
        anneal(mix, options.jobs, index, chains, seconds, max(keep, 2), rng, found)
    except KeyboardInterrupt:
        result.interrupted = True
    command = f"gridfuzz harden {problem.name} --goal {name} --seconds {seconds:g} --seed {options.seed}"
    result.save(problem, options, command + " --fresh" * options.corpus.fresh)
    return result
