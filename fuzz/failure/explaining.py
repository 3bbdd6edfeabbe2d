"""The hint for a minimal failure, from its symptoms, the diagnosis and the sanitizers."""

from collections.abc import Callable
from dataclasses import replace

from ..generators.families import Mix
from ..hunt.report import Verdict
from ..judging.judges import Judge, Trial
from ..programs.build import sanitizers
from ..programs.build.solution import Built
from ..programs.run.program import Program
from . import symptoms
from .diagnosis import diagnose

# Hints that leave nothing for a sanitizer to add, so its build is not waited for.
CONCLUSIVE = ("answers as if", "it reads no input", "the right answers")


def explain(
    judge: Judge, mix: Mix, built: Built, found: Trial, name: str, sanitized: Callable[[], Program | None]
) -> str | None:
    cases, unsafe = found.cases, found.verdict is Verdict.UNDEFINED_BEHAVIOUR
    symptom = symptoms.symptom(judge, built, found, name)
    if found.verdict is Verdict.WRONG_ANSWER and not symptom and len(cases) == 1:
        symptom = diagnose(judge, mix, cases)
    if unsafe:
        symptom = "the answers are right, and only a sanitizer objects"

    complaint, accuser = None, judge
    if built.native and not (symptom or "").startswith(CONCLUSIVE):
        if program := sanitized():
            watchful = replace(judge, runnable=sanitizers.symbolizing(program), sanitized=True)
            run = watchful.trial(cases, 5.0 if found.broke else 1.0).run
            complaint = sanitizers.objection(run, built.native.file_name, name)
            accuser = watchful if unsafe else judge
        if not complaint and found.verdict in (Verdict.RUNTIME_ERROR, Verdict.TIME_LIMIT):
            complaint = symptoms.missing_return(built, name)

    company = None
    if len(cases) > 1 and not accuser.screen(cases[-1:]).failed:
        before = "the case before it" if len(cases) == 2 else f"the {len(cases) - 1} cases before it"
        company = f"right alone, wrong after this case: the last case fails only after {before}"
    return "; ".join(filter(None, (company, complaint, symptom))) or None
