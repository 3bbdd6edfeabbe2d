"""Small mechanical changes to the zoo's right programs: which `check` catches, and which a pack rejects."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from ..core.errors import BuildError
from ..generators.families import keyed_rng
from ..hunt.check import check
from ..hunt.options import Options, silent
from ..hunt.plan import Plan, make_plan
from ..judging.solution import prepare
from ..judging.verdict import Verdict
from ..model.batch import Batch
from ..pack.mutate.native import mutants_of
from ..pack.packing import Order, pack
from ..packages.writers import WRITERS
from ..programs.run.workers import Workers
from ..store.corpus import Corpus
from ..store.zoo import zoo
from .rows import Bench, Figure

SECONDS_EACH = 2.5


def mutants(bench: Bench) -> Iterator[Figure]:
    right = [each.path for each in zoo(bench.problem) if each.verdict == Verdict.PASS]
    native = [path for path in right if path.suffix in (".c", ".cpp")]
    every = [(path, mutant) for path in native for mutant in mutants_of(path.read_text(encoding="utf-8"))]
    # One of a first visit links only with a traced build.
    every = [(path, mutant) for path, mutant in every if "gridfuzz_first" not in str(mutant.source)]
    if not every:
        return
    rng = keyed_rng(bench.options.seed, "mutants")
    chosen = [every[index] for index in map(int, rng.permutation(len(every))[: bench.mutants])]
    shipped = replace(bench.options, corpus=Corpus(None))
    packed = [file.cases for file in pack(bench.setup, Order(bench.scratch / "pack", WRITERS["flat"]), shipped).files]
    uniform = [bench.setup.families.draw("uniform", rng, len(cases)) for cases in packed]
    options = replace(shipped, jobs=1, explain=False, seconds=SECONDS_EACH, progress=silent)
    results: list[tuple[Verdict, bool, bool]] = []
    with Workers(bench.options.jobs, (make_plan(bench.setup, options, print), options, packed, uniform)) as workers:
        paths = [bench.scratch / f"mutant{number}{path.suffix}" for number, (path, _) in enumerate(chosen)]
        for path, (_, mutant) in zip(paths, chosen, strict=True):
            path.write_text(str(mutant.source), encoding="utf-8")
        for (path, mutant), future in zip(chosen, [workers.submit(_try, path) for path in paths], strict=True):
            bench.options.progress(f"{len(results)} of {len(chosen)} mutants")
            verdict, by_pack, by_uniform = future.result()
            change = f"{path.name}:{mutant.place[0]}: {mutant.change}"
            results.append((verdict, by_pack, by_uniform))
            if verdict is Verdict.PASS:
                yield Figure("survives check" + (", but not the pack" if by_pack else ""), change)
            elif _judges_see(verdict) and not by_pack:
                yield Figure(f"survives the pack ({verdict})", change)
    built = [verdict for verdict, _, _ in results if verdict is not Verdict.BUILD_ERROR]
    yield Figure("mutants caught by check", f"{sum(verdict.is_fault for verdict in built)} of {len(built)}")
    if visible := [(by_pack, by_uniform) for verdict, by_pack, by_uniform in results if _judges_see(verdict)]:
        ours, theirs = (sum(column) for column in zip(*visible, strict=True))
        yield Figure(
            "of those that a judge can see, rejected by a pack",
            f"{ours} of {len(visible)}, {ours / len(visible):.1%}",
            f"uniform data {theirs / len(visible):.1%}",
            "≥ 99%",
            ours >= 0.99 * len(visible),
        )


def _judges_see(verdict: Verdict) -> bool:
    return verdict.is_fault and verdict is not Verdict.UNDEFINED_BEHAVIOUR


def _try(context: tuple[Plan, Options, Sequence[Batch], Sequence[Batch]], path: Path) -> tuple[Verdict, bool, bool]:
    plan, options, packed, uniform = context
    try:
        judge = prepare(plan.setup, path, options.terms).judge
    except BuildError:
        return Verdict.BUILD_ERROR, False, False
    by_pack, by_uniform = (any(not judge.trial(cases).passed for cases in data) for data in (packed, uniform))
    return check(plan.setup, path, options, plan).verdict, by_pack, by_uniform
