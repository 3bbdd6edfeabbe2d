"""What one failing run shows by itself."""

import re
import signal

from ..hunt.report import Verdict
from ..judging.judges import Judge, Trial
from ..programs.build import dialects
from ..programs.build.solution import Built
from ..programs.run.runner import MB

_OPENS_A_FILE = re.compile(r"\b(freopen|fopen|ifstream|fstream|open|File|FileReader|FileInputStream)\b[\s\w]*\(")
_SIGNALS: dict[int, str] = {
    signal.SIGSEGV: "a segmentation fault",
    signal.SIGABRT: "an abort",
    signal.SIGFPE: "an arithmetic error, such as a division by zero",
}


def symptom(judge: Judge, built: Built, trial: Trial, name: str) -> str | None:
    run = trial.run
    if run.consumed == 0 and not run.stopped and not re.search(r"/dev/stdin|mmap", built.text):
        if _OPENS_A_FILE.search(dialects.code_only(built.text)):
            return "it reads no input, because it opens a file of its own; remove that, or guard it with ONLINE_JUDGE"
        if trial.verdict is Verdict.WRONG_ANSWER and built.text:
            return "it never reads its input"
    if trial.verdict is Verdict.RUNTIME_ERROR:
        return _crash(trial, name)
    if trial.verdict is Verdict.MEMORY_LIMIT:
        limit = judge.limits.memory_mb
        used = f"at least {run.memory // MB} MB, over" if run.memory > limit * MB else "all of"
        return f"it uses {used} the limit of {limit} MB"
    if trial.verdict is Verdict.TIME_LIMIT:
        if run.stopped == "idle":
            return "it waits for ever without using the processor"
        return f"over {judge.limits.seconds:g} s of CPU time, twice, on this one case"
    return _bad_output(trial, built) if trial.verdict is Verdict.WRONG_ANSWER else None


def missing_return(built: Built, name: str) -> str | None:
    lines = built.native.missing_returns if built.native else []
    if not lines:
        return None
    return f"{name}:{lines[0]}: a non-void function ends without a return, which is the likely cause"


def _crash(trial: Trial, name: str) -> str:
    run = trial.run
    if run.status < 0:
        number = -run.status
        return f"it dies of {_SIGNALS.get(number) or signal.strsignal(number) or 'a signal'} (signal {number})"
    lines = [line.strip() for line in run.errors.splitlines() if line.strip()]
    if java := re.search(r'^Exception in thread ".*?" (.*)', run.errors, re.M):
        place = re.search(r"^\s+at (?!java\.|jdk\.)\S+\(\S+\.java:(\d+)\)", run.errors, re.M)
        return f"{name}:{place[1]}: {java[1]}" if place else java[1]
    if places := re.findall(r'File ".*solution\.py", line (\d+)', run.errors):
        return f"{name}:{places[-1]}: {lines[-1][:200]}"
    said = f"it exits with status {run.status}"
    if run.output.split() == trial.expected.split():
        said += ", though its answers are right"
    return f"{said}: {lines[-1][:200]}" if lines else said


def _bad_output(trial: Trial, built: Built) -> str | None:
    output = trial.run.output
    got, expected = output.split(), trial.expected.split()
    if trial.run.stopped == "output":
        return "it prints for ever, or far more than the answers"
    if not got:
        opens = re.search(r"freopen\s*\([^;]*stdout", built.text)
        return "it prints nothing" + (", and it sends its output to a file of its own" if opens else "")
    if re.search("[\0-\x08\x0e-\x1a\ufffd]", output.decode(errors="replace")) and len(got) <= len(expected):
        return "it prints bytes that are not text"
    if output.lower().split() == trial.expected.lower().split():
        return "the answers differ only in upper and lower case"
    if b"".join(got) == b"".join(expected):
        return "the answers are right, but the spaces or line breaks between them are not"
    if len(got) > len(expected):
        remaining = iter(got)
        if all(token in remaining for token in expected) and not _only_answers(got, expected):
            return "the right answers are there, but other output is mixed in: debug prints?"
        return f"it prints {len(got)} words or numbers where {len(expected)} are expected"
    if len(got) < len(expected) and got == expected[: len(got)]:
        return "it prints too few answers"
    return None


def _only_answers(got: list[bytes], expected: list[bytes]) -> bool:
    """One answer more, as for the terminator, is no debug print."""
    alike = all(len(token) <= 3 and token.isalpha() == expected[-1].isalpha() for token in got)
    return alike and len(got) == len(expected) + 1
