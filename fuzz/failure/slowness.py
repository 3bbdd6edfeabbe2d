"""When slowness is a fault: twice over the limit, on one case alone or on the problem's timing file."""

from collections.abc import Mapping

from ..generators.families import Mix
from ..hunt.report import Verdict
from ..judging.judges import Judge, Trial
from ..model.batch import Batch
from ..model.problem import Problem

PROBE_SECONDS = 0.15


def timing_parts(problem: Problem, most: int) -> Mapping[str, Batch]:
    """The timing file's parts, cut evenly so that together they are a legal file."""
    parts = problem.textbook.timing() if problem.textbook and problem.textbook.timing else {}
    return {name: part[: most // len(parts)] for name, part in parts.items() if most >= len(parts)}


def timing_file(problem: Problem, most: int) -> Batch | None:
    parts = list(timing_parts(problem, most).values())
    return Batch.join(parts) if parts else None


def lacking(judge: Judge) -> str:
    """Says which parts of the timing file are too slow on their own."""
    parts = timing_parts(judge.problem, judge.most)
    said = f"over {judge.limits.seconds:g} s of CPU time, twice, on a file that the textbook solution passes easily"
    if len(parts) == 1:
        return f"{said}, and that is built to need the {next(iter(parts))}"
    slow = [name for name, part in parts.items() if _too_slow(judge, part, judge.limits.seconds / len(parts))]
    return f"{said}: it lacks the {' and the '.join(slow)}" if slow else said


def fair_alone(judge: Judge, mix: Mix, case: Batch) -> bool:
    """Like the timing file, a board can accuse only if the textbook search, in this language, passes it easily."""
    if judge.problem.textbook is None:
        return True
    return bool(mix.worst_seconds(case)[0] * judge.slowdown <= max(judge.limits.seconds, judge.problem.time_limit) / 5)


def probe_seconds(judge: Judge) -> float:
    return min(PROBE_SECONDS + 2 * judge.startup, judge.limits.seconds)


def slow_case(judge: Judge, mix: Mix, timed_out: Trial) -> Trial | None:
    """A run of one case of the file that is over the limit alone, found by halving with short probes."""
    cases = timed_out.cases
    if len(cases) == 1 and (timed_out.run.stopped == "idle" or timed_out.run.seconds > judge.limits.seconds):
        return timed_out if fair_alone(judge, mix, cases) else None
    cases = cases[timed_out.suspect :]
    # A hang is likelier on a light board than plain slowness is, and light boards keep the probes honest.
    light = cases[mix.search_seconds(cases) * judge.slowdown < 1e-3]
    if 0 < len(light) < len(cases) and _too_slow(judge, light, probe_seconds(judge) + _needs(judge, mix, light)):
        cases = light
    while len(cases) > 1:
        first, second = cases[: len(cases) // 2], cases[len(cases) // 2 :]
        cases = first if _too_slow(judge, first, probe_seconds(judge) + _needs(judge, mix, first)) else second
    if not fair_alone(judge, mix, cases):
        return None
    trial = judge.trial(cases)
    return trial if trial.failed else None


def _needs(judge: Judge, mix: Mix, cases: Batch) -> float:
    """A generous guess at the time that these cases take without the slow one."""
    return min(3 * float((mix.reading_seconds(cases) + mix.search_seconds(cases)).sum()) * judge.slowdown, 0.5)


def _too_slow(judge: Judge, cases: Batch, seconds: float) -> bool:
    return judge.trial(cases, seconds).verdict is Verdict.TIME_LIMIT
