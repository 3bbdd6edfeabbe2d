"""The scheduler under a clock, which is what users get. Here time passes only as the solution reads."""

from functools import partial
from math import inf

from helpers import MAZE_SOLVER, checked, maze
from recording import bytes_as_seconds, recording

from gridfuzz.judging.budget import SLACK, Budget
from gridfuzz.judging.setup import ProblemSetup


def timed(seconds, bytes_a_second, **options):
    program, log = recording("mine.c", MAZE_SOLVER.read_text())
    clock = partial(bytes_as_seconds, log, bytes_a_second)
    return checked(program, maze(), cases=None, seconds=seconds, clock=clock, explain=False, **options)


def test_a_hunt_ends_with_its_budget_however_long_that_really_takes():
    report = timed(3600, 200)
    assert report.passed and 3600 <= report.seconds < 1.5 * 3600
    assert report.coverage.families["feedback"]


def test_however_short_the_budget_every_family_has_a_turn_and_so_have_the_sanitizers():
    report = timed(1e-6, 10**6, sanitize=True)
    assert set(ProblemSetup(maze(), sandbox=False).families.ordinary) <= set(report.coverage.families)
    assert report.coverage.sanitized_cases and report.seconds < 1


def test_a_program_too_slow_for_one_round_is_stopped_and_the_report_says_what_it_missed():
    report = timed(1, 100)
    assert report.passed and 0 < report.cases < 100
    assert any("there was no time for any case of these families" in text for text in report.notes)


def test_a_stage_is_cut_off_at_its_end_and_a_share_at_that_of_its_stage():
    now = [0]
    stage = Budget(10, clock=lambda: now[0]).stage(30)
    share = stage.share(2)
    now[0] = 2
    assert share.over and share.until_cutoff == 28 and not stage.over
    now[0] = 30
    assert stage.over and stage.share(inf).over


def test_by_count_a_stage_ends_with_its_work_and_the_clock_is_only_a_backstop():
    now = [0]
    counted = Budget(cases=100, clock=lambda: now[0])
    working, stuck = counted.stage(1), counted.stage(1)
    now[0] = SLACK - 0.1
    working.spend(1.1)
    assert working.over and not working.late and not stuck.over
    now[0] = SLACK
    assert stuck.late and not counted.over
