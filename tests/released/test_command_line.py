"""A script written against a released command line keeps working."""

import json
from pathlib import Path

import pytest
from helpers import EXAMPLES, gridfuzz, write

from gridfuzz.cli import main

HERE = Path(__file__).parent
EVERY_FIELD = HERE / "stored/every_field.py"
FLAGS = json.loads((HERE / "flags.json").read_text())
CHECK = "problem solution seed verdict cases seconds coverage notes input expected got hint saved interrupted"
COVERAGE = "families answers exhausted sanitizers slowest_seconds slowest_input slowest_to_break_limit solution_seconds"
HARDEN = "problem goal seed score input saved interrupted"
HARDEN_PROGRAM = "solution verdict expected got hint notes hardest case_seconds file_seconds file_cases time_limit"
RATING = (
    "problem seed out files details solutions zoo build_errors illegal wrong_answers untouched_bounds "
    "surviving_misreadings surviving_solutions add notes"
)
ORDERINGS = "uniform large_then_small answers_alternate near_twins"
GENERIC = "small_boards densities mazes corridors extremes rare_answers largest_boards"
FAMILIES = {
    "hdu1010": "planted_path random_walls hamiltonian_path near_miss one_cell_short straight_run parity_trap "
    "walled_in_door door_in_corridor dead_end_pockets open_large_t longest_routes extreme_sizes open_full_size "
    f"{ORDERINGS}",
    "poj3009": "small_boards planted_throws at_the_limit random_blocks needs_broken_block crosses_start "
    "goal_in_mid_slide dense_no_route boxed_in_start one_row narrow tunnel full_size extreme_sizes rim_of_blocks "
    f"wide_search {ORDERINGS}",
    "curling-tnt": "small_boards needs_blast sticks_near_start planted_throws at_the_limit random_blocks "
    "needs_broken_block crosses_start goal_in_mid_slide dense_no_route boxed_in_start one_row narrow tunnel "
    f"full_size extreme_sizes rim_of_blocks wide_search {ORDERINGS}",
    str(EXAMPLES / "rescue.py"): f"{GENERIC} {ORDERINGS}",
    str(EXAMPLES / "skiing.py"): f"{GENERIC} slopes uniform",
}


@pytest.mark.parametrize("name", FLAGS)
def test_every_flag_stays(name):
    command = main
    for word in name.split():
        command = command.commands[word]
    assert set(FLAGS[name].split()) <= {flag for parameter in command.params for flag in parameter.opts}


@pytest.mark.parametrize("name", FAMILIES, ids=lambda name: Path(name).name)
def test_family_names_stay(name):
    listed = {line.split()[0] for line in gridfuzz("gen", name, "--list").out.splitlines()}
    assert set(FAMILIES[name].split()) <= listed


def first_object(status, keys, *words):
    run = gridfuzz(*words, "--json")
    found = json.loads(run.out.splitlines()[0])
    assert run.returncode == status and set(keys.split()) <= set(found), run.err
    return found


def test_json_keys_and_exit_statuses_of_checking_stay():
    wrong = ("--run", "echo Case 1: NO")
    report = first_object(1, CHECK, "check", EVERY_FIELD, *wrong, "--cases", 50)
    assert set(COVERAGE.split()) <= set(report["coverage"]) and isinstance(report["hint"], str | None)
    first_object(0, CHECK, "check", EVERY_FIELD, "--cases", 50)
    first_object(2, CHECK, "check", EVERY_FIELD, write("broken.py", "def ("))
    first_object(1, CHECK, "shrink", EVERY_FIELD, *wrong, report["saved"])
    first_object(1, CHECK, "corpus", "replay", EVERY_FIELD, *wrong)
    first_object(0, "version problem verdict seed origin oracle path shipped", "corpus", "list", EVERY_FIELD)
    first_object(0, "path ok error", "corpus", "verify", EVERY_FIELD)
    first_object(0, "file legal cases error", "validate", EVERY_FIELD, report["saved"])
    first_object(1, "file legal cases error", "validate", EVERY_FIELD, write("bad.in", "9"))


def test_json_keys_and_exit_statuses_of_making_data_stay():
    first_object(0, HARDEN, "harden", EVERY_FIELD, "--goal", "length", "--seconds", 0.2)
    first_object(1, f"{HARDEN} {HARDEN_PROGRAM}", "harden", EVERY_FIELD, "--run", "echo NO", "--seconds", 0.2)
    packed = first_object(0, RATING, "pack", EVERY_FIELD, "--out", "data", "--seed", 1)
    assert {"file", "name", "about", "cases", "bytes", "nodes"} <= set(packed["details"][0])
    first_object(0, RATING, "score", EVERY_FIELD, "data")
    first_object(0, "problem part what measured baseline target met", "bench", "curling", "--part", "prunings")
