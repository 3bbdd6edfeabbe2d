"""A fork server gives what a fresh process would, and where it does not, nobody is accused or let off."""

from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest
from helpers import checked, maze, maze_program, tool, write

from gridfuzz.programs.build.serving import close_servers, is_unforkable, new_server, server_of
from gridfuzz.programs.build.solution import build
from gridfuzz.programs.build.tools import BuildOptions
from gridfuzz.programs.run.runner import MB, Caps
from gridfuzz.search.tracers import ProgramTracer

CAPS = Caps(seconds=5, idle_seconds=5, memory=512 * MB)
# Each adds up the numbers to n, on top of what an earlier run left. It crashes on -1, and loops on -2.
LOOP = "if (n == -1) __builtin_trap(); while (n == -2) total++; for (int i = 1; i <= n; i++) total += i;"
SUMS = {
    "a.c": '#include <stdio.h>\nvolatile int total;\nint main() { int n; scanf("%d", &n); '
    + LOOP
    + ' printf("%d\\n", total); }',
    "a.cpp": "#include <iostream>\nvolatile int total;\nint n = (std::cin >> n, n);\nint main() { "
    + LOOP
    + ' std::cout << total << "\\n"; }',
    "a.py": "import math, sys\nn = int(sys.stdin.read())\nassert n != -1\nwhile n == -2:\n    pass\n"
    "math.total = getattr(math, 'total', 0)\nfor i in range(n + 1):\n    math.total += i\nprint(math.total)",
}


@pytest.mark.parametrize("sandbox", [False, True])
@pytest.mark.parametrize("name", SUMS)
def test_each_run_starts_afresh_whatever_became_of_the_one_before(name, sandbox):
    assert not sandbox or tool("bwrap")
    with closing(new_server(build(write(name, SUMS[name]), BuildOptions(sandbox=sandbox)).runnable, CAPS)) as server:
        runs = list(server.runs([b"1000 ", b"3", b"-1", b"4", b"-2", *[b"2"] * 100], 0.2))
    assert [run.output for run in runs] == [b"500500\n", b"6\n", b"", b"10\n", b"", *[b"3\n"] * 100]
    assert runs[2].status and runs[4].stopped == "time" and not any(run.status for run in runs[5:])


@pytest.mark.parametrize("name", SUMS)
def test_steps_are_counted_exactly_and_stop_a_run(name):
    with closing(ProgramTracer.of(build(write(name, SUMS[name]), BuildOptions(sandbox=False)), peaks=True)) as tracer:
        (first, few), (_, many), (hung, _), (_, again) = (tracer.run(b"%d" % n, 5000) for n in (3, 300, -2, 3))
    assert first.output == b"6\n" and hung.stopped == "time"
    assert np.array_equal(few, again) and many.steps > few.steps + 100


@pytest.mark.long
@pytest.mark.parametrize(("in_a_fork", "verdict"), [("-7 : steps", "pass"), ("steps : -7", "wrong-answer")])
def test_only_a_fresh_process_decides(in_a_fork, verdict):
    problem = maze(format=replace(maze().format, cases="one", terminator=""), sample="")
    # Only a server's children have a fourth file.
    solution = maze_program("mine.c", f"dup(4) >= 0 ? {in_a_fork}")
    assert checked(solution, problem, cases=100, explain=False).verdict == verdict


def test_a_server_that_differs_from_fresh_runs_is_dropped_and_the_hunt_starts_again():
    problem = maze(format=replace(maze().format, cases="one", terminator=""), sample="")
    # Every forked run passes, but only a fresh one has the trailing space, and the fault.
    solution = maze_program("mine.c", 'dup(4) >= 0 ? steps : (printf(" "), steps == 3 ? -7 : steps)')
    report = checked(solution, problem, cases=3000, explain=False)
    assert (report.verdict, report.expected.strip()) == ("wrong-answer", "3")
    assert any("behaves otherwise when it is forked" in text for text in report.notes)


def test_a_program_that_draws_on_chance_keeps_its_server():
    program = build(write("a.py", "import random\nprint(random.random())"), BuildOptions(sandbox=False)).runnable
    assert len(list(server_of(program, CAPS).runs([b"\n"] * 5, CAPS))) == 5 and not is_unforkable(program)
    close_servers()
