"""What is worth telling about a program that passed, though it accuses of nothing."""

from ..generators.families import keyed_rng
from ..judging.time_limit import OracleTime
from ..model.batch import Batch
from ..model.files import legal_files, most_copies
from ..model.reading import Reader
from ..model.writing import render
from .examination import Examination

READING_CASES, READING_ORACLE_SECONDS = 30, 0.15


def note_slowest(exam: Examination) -> None:
    time, slowest = exam.judge.time, exam.tally.slowest
    copies, limit = slowest and time.copies_to_break_limit(slowest[0]), time.limit
    if copies == 1:
        exam.report.note(
            f"its slowest case took the limit of {limit:g} s or more, but not twice, "
            "or on a board that is hard for the textbook solution too"
        )
    elif copies and slowest and copies <= most_copies(slowest[1], exam.judge.cases_per_file):
        exam.report.note(f"a legal file with {copies} like the slowest case would break the limit of {limit:g} s")


def note_fragile_reading(exam: Examination) -> None:
    assert exam.entrant
    judge, kit = exam.entrant.judge, exam.judge.kit
    with kit.oracle.limited(OracleTime.cut_off_after(READING_ORACLE_SECONDS)):
        # What the oracle has answered already costs nothing, however slow it is.
        known = Batch.join([kit.problem.sample_cases, kit.families.lightest[:1]])
        some = kit.families.light_sample(keyed_rng(0, "whitespace"), READING_CASES, judge.time.slowdown**2)
        cases, answers = kit.oracle.answered(Batch.join([known, some]))
    # A line's ending can spoil only what comes after it, so the cases of most lines are taken.
    chosen = (-cases.rows).argsort(kind="stable")
    chosen = chosen[next(legal_files(cases[chosen], judge.cases_per_file), slice(0))]
    cases, answers = cases[chosen], answers[chosen]
    clean, seconds = render(cases), judge.time.glance
    if not len(cases) or not judge.trial_on_bytes(clean, cases, answers, seconds).passed:
        return
    for name, ending in (("trailing spaces", b" \n"), ("CRLF line endings", b"\r\n")):
        if not judge.trial_on_bytes(clean.replace(b"\n", ending), cases, answers, seconds).passed:
            exam.report.note(f"it would break on {name}, which some judges' data has: its reading is fragile")


def note_real_bytes(exam: Examination, given: Reader, cases: Batch) -> None:
    """The program was right on a clean copy of the user's file. A judge would give it the file itself."""
    assert exam.entrant
    judge = exam.entrant.judge
    if (untidiness := given.untidiness(cases)) and (answers := judge.ask(cases)).known.all():
        trial = judge.trial_on_bytes(given.data, cases, answers, judge.time.limit)
        if not trial.passed and not exam.time_outs:
            exam.report.note(
                f"{untidiness}. The program is right on a clean copy, but ends in {trial.verdict} "
                "on the file's own bytes: the file is what needs mending"
            )
